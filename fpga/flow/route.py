"""Place and route a netlist on the ECP5-85F at speed grade 6, and report its clock.

nextpnr packs cells at about 70% density however empty the chip is, and a 256-bit datapath then
runs out of wires. So every third row of logic is filled with unconnected cells first. Whole rows,
because carry chains run along them.
"""

import argparse
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

LOGIC_COLUMNS = range(2, 125)
LOGIC_ROWS = [y for y in range(2, 94) if y not in range(10, 94, 12)]  # the rest hold RAM and DSP

# A router that has not improved on its best for this many iterations never will, nor stop.
PATIENCE = 60
PROGRESS = re.compile(r"iter=(\d+) .*overused=(\d+)")


def reserve_rows(netlist: dict[str, Any], one_in: int) -> None:
    top = next(module for module in netlist["modules"].values() if "top" in module["attributes"])
    for y in LOGIC_ROWS[one_in - 1 :: one_in]:
        for x in LOGIC_COLUMNS:
            for site in (f"SLICE{letter}.K{lut}" for letter in "ABCD" for lut in "01"):
                top["cells"][f"reserved_{x}_{y}_{site}"] = {
                    "type": "LUT4",
                    "parameters": {"INIT": "0" * 16},
                    "attributes": {"BEL": f"X{x}/Y{y}/{site}"},
                    "port_directions": {},
                    "connections": {},
                }


def run_nextpnr(command: list[str], log_path: Path) -> None:
    best, best_iteration = sys.maxsize, 0
    with (
        log_path.open("w", buffering=1) as log,
        subprocess.Popen(
            command,
            cwd=log_path.parent,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as nextpnr,
    ):
        assert nextpnr.stdout
        for line in nextpnr.stdout:
            log.write(line)
            if progress := PROGRESS.search(line):
                iteration, overused = map(int, progress.groups())
                if overused < best:
                    best, best_iteration = overused, iteration
                elif iteration - best_iteration > PATIENCE:
                    nextpnr.kill()
                    sys.exit(f"error: routing is stuck at {best} overused wires; see {log_path}")
    if nextpnr.returncode != 0:
        sys.exit(f"error: nextpnr failed; see {log_path}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("netlist", type=Path, help="Yosys's JSON; the results go beside it")
    parser.add_argument("--nextpnr", required=True)
    parser.add_argument("--clock-mhz", type=float, required=True, help="fail below this")
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--empty-rows", type=int, default=3, metavar="N", help="one in N")
    arguments = parser.parse_args()

    folder = arguments.netlist.parent
    netlist = json.loads(arguments.netlist.read_text())
    reserve_rows(netlist, arguments.empty_rows)
    (folder / "spread.json").write_text(json.dumps(netlist))

    # File names are relative because YoWASP's programs have a /tmp of their own.
    program = arguments.nextpnr
    command = [
        str(Path(program).absolute()) if "/" in program else program,
        *("--85k", "--package", "CABGA381", "--speed", "6", "--router", "router2"),
        *("--placer", "static"),  # the default one squeezes the datapath into half of the chip
        *("--json", "spread.json", "--textcfg", "routed.config", "--report", "timing.json"),
        *("--freq", str(arguments.clock_mhz), "--seed", str(arguments.seed)),
        "--timing-allow-fail",  # so that the report is written; it is judged below
    ]
    run_nextpnr(command, folder / "nextpnr.log")

    clocks = json.loads((folder / "timing.json").read_text())["fmax"]
    reached = min(clock["achieved"] for clock in clocks.values())
    print(f"Routed: {reached:.2f} MHz. The critical path is in {folder / 'nextpnr.log'}.")
    if reached < arguments.clock_mhz:
        sys.exit(f"error: that is below the {arguments.clock_mhz:g} MHz required")


if __name__ == "__main__":
    main()
