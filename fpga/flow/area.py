"""A synthesized netlist's use of the ECP5, by block."""

from collections import Counter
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


def top_name(netlist: dict[str, Any]) -> str:
    modules: dict[str, Any] = netlist["modules"]
    return next(name for name, module in modules.items() if "top" in module["attributes"])


def block_rows(modules: dict[str, Any], module: str) -> list[Row]:
    """A row for the module with all that it holds, then indented rows for the blocks inside."""
    total: Counter[str] = Counter()
    inner: dict[str, Counter[str]] = {}  # instances of one module share a row
    for _, cell in sorted(modules[module]["cells"].items()):
        kind = cell["type"]
        if kind in RESOURCES:
            column, amount = RESOURCES[kind]
            total[column] += amount
        elif kind in modules and "blackbox" not in modules[kind]["attributes"]:
            rows = block_rows(modules, kind)
            total += rows[0][1]
            for label, used in rows:
                inner.setdefault("  " + label, Counter()).update(used)
    return [(module.split("$")[0], total), *inner.items()]


def area_rows(netlist: dict[str, Any]) -> list[Row]:
    return block_rows(netlist["modules"], top_name(netlist))


def area_table(rows: list[Row]) -> str:
    lines = [f"{'':26}" + "".join(f"{column:>13}" for column in COLUMNS)]
    for label, used in rows:
        lines.append(f"{label:26}" + "".join(f"{used[column]:13,}" for column in COLUMNS))
    return "\n".join(lines)
