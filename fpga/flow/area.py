"""Print a synthesized netlist's use of the ECP5 by block, and fail if it is over a limit."""

import argparse
import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any

# Each primitive's column, and how many of that resource it takes.
RESOURCES = {
    "LUT4": ("logic cells", 1),
    "CCU2C": ("logic cells", 2),
    "TRELLIS_DPR16X4": ("logic cells", 6),
    "TRELLIS_FF": ("flip-flops", 1),
    "DP16KD": ("block RAMs", 1),
    "PDPW16KD": ("block RAMs", 1),
    "MULT18X18D": ("multipliers", 1),
}
COLUMNS = list(dict.fromkeys(column for column, _ in RESOURCES.values()))

Row = tuple[str, Counter[str]]


def block_rows(modules: dict[str, Any], module: str, label: str) -> list[Row]:
    """A row for the module with all that it holds, then indented rows for the blocks inside."""
    total: Counter[str] = Counter()
    inner: list[Row] = []
    for name, cell in sorted(modules[module]["cells"].items()):
        kind = cell["type"]
        if kind in RESOURCES:
            column, amount = RESOURCES[kind]
            total[column] += amount
        elif kind in modules and "blackbox" not in modules[kind]["attributes"]:
            rows = block_rows(modules, kind, name.split(".")[-1].removeprefix("u_"))
            total += rows[0][1]
            inner += [("  " + text, used) for text, used in rows]
    return [(label, total), *inner]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("netlist", type=Path, help="Yosys's JSON")
    parser.add_argument("--limit", type=int, required=True, help="logic cells")
    arguments = parser.parse_args()

    modules = json.loads(arguments.netlist.read_text())["modules"]
    top = next(name for name, module in modules.items() if "top" in module["attributes"])
    rows = block_rows(modules, top, top)

    print(f"{'':20}" + "".join(f"{column:>13}" for column in COLUMNS))
    for label, used in rows:
        print(f"{label:20}" + "".join(f"{used[column]:13,}" for column in COLUMNS))

    cells = rows[0][1]["logic cells"]
    if cells > arguments.limit:
        sys.exit(f"error: {cells:,} logic cells are over the limit of {arguments.limit:,}")


if __name__ == "__main__":
    main()
