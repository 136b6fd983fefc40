"""Times ip-enrich and traffic-sum, and prints Markdown tables. scripts/bench.sh runs this."""

import argparse
import os
import tempfile
from pathlib import Path

import features
import limits
import machine
import ratios
import streaming
from cases import CASES, SUITES
from generate import Logs

ALL_SUITES = [*SUITES, "features", "ratios", "limits", "hadoop"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench.sh")
    parser.add_argument("--records", type=int, default=10_000_000, help="in each log")
    parser.add_argument("--runs", type=int, default=3, help="of each job; the median counts")
    parser.add_argument(
        "names",
        nargs="*",
        default=["main"],
        metavar="NAME",
        help=f"a suite ({', '.join(ALL_SUITES)}) or a job of the first four; default: main",
    )
    args = parser.parse_args()
    if unknown := set(args.names) - {*ALL_SUITES, *CASES}:
        parser.error(f"no suite or job is named {unknown.pop()}")

    cache = Path(os.environ["CACHE"])
    logs = Logs(cache / "logs", args.records, cache)
    groups = SUITES | {name: [case] for name, case in CASES.items()}
    cases = [case for name in args.names for case in groups.get(name, [])]
    with tempfile.TemporaryDirectory(dir=cache) as directory:
        # A dirtydata.txt in the caller's directory must not apply to some results only.
        os.chdir(directory)
        scratch = Path(directory)
        if cases:
            machine.heading()
        for case in cases:
            machine.compare(case, logs, args.runs, scratch)
        if "main" in args.names:
            machine.compare_reducers(logs, args.runs, scratch)
        if "features" in args.names:
            features.measure_all(logs, args.runs, scratch)
        if "ratios" in args.names:
            ratios.measure_all(logs, args.runs, scratch)
        if "limits" in args.names:
            limits.measure_all(logs, args.runs, cache)
        if "hadoop" in args.names:
            streaming.compare(logs, args.runs, scratch)


if __name__ == "__main__":
    main()
