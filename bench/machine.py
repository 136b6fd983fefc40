"""On one machine, beside the peers."""

import math
import sys
from functools import partial
from pathlib import Path

import measure
from cases import TRAFFIC, Case
from generate import Logs
from measure import Cost, quoted

PEERS = ["Polars", "DuckDB", "ClickHouse"]
NOWHERE = Path("/dev/null")


def heading() -> None:
    measure.heading("Job", "`wc -l`", "Ours", *PEERS, "Faster by", "Less CPU by", "Less memory by")


def times(ratio: float) -> str:
    return f"{ratio:.1f}×" if ratio >= 0.95 else f"{ratio:.2g}×"


def report(job: str, costs: dict[str, Cost]) -> None:
    """The ratios are to the fastest peer."""
    ours, reading = costs.pop("ours"), costs.pop("wc", None)
    best = min(costs.values(), key=lambda cost: cost.wall)
    seconds = [f"{costs[peer].wall:.2f} s" if peer in costs else "" for peer in PEERS]
    ratios = best.wall / ours.wall, best.cpu / ours.cpu, best.memory / ours.memory
    if "datamash" in costs:
        job += f" (datamash: {best.wall:.2f} s)"
    measure.row(
        job,
        f"{reading.wall:.2f} s" if reading else "",
        f"{ours.wall:.2f} s",
        *seconds,
        *map(times, ratios),
    )


def ours(case: Case, logs: Logs, output: Path) -> Cost:
    log = quoted(logs.path(case.log))
    mapper = f"ip-enrich --db {quoted(logs.database)} {case.log.flags} {case.flags}"
    pipeline = [f"cat {log}", mapper] if case.through_pipe else [f"{mapper} <{log}"]
    if case.is_report:
        pipeline[-1] += " --format tsv --no-header" + (f" --top {case.top}" if case.top else "")
    elif case.values:
        pipeline.append("traffic-sum")
    pipeline[-1] += f" >{quoted(output)}"
    return measure.run(pipeline)


def peer(name: str, case: Case, logs: Logs, output: Path) -> Cost:
    log = logs.path(case.log)
    ranges = logs.range_table(case.places) if case.places else NOWHERE
    script = Path(__file__).with_name("peers.py")
    command = quoted(sys.executable, script, name, case.name, log, ranges, output)
    cost = measure.run([f"{case.feeder} {quoted(log)}", command] if case.feeder else [command])
    cost.wall, start_up_cpu = map(float, cost.printed.split())
    cost.cpu -= start_up_cpu
    return cost


def check_report(case: Case, our_file: Path, their_file: Path) -> None:
    """Counts must be equal. The peers' averages are floats, and our percentiles may be 0.5% off."""

    def rows(file: Path, limit: int | None) -> list[list[str]]:
        return sorted(line.split("\t") for line in file.read_text("utf-8").splitlines()[:limit])

    # Our last row under --top is the sum of all others.
    our_rows, their_rows = rows(our_file, case.top or None), rows(their_file, None)
    if not our_rows or [row[0] for row in our_rows] != [row[0] for row in their_rows]:
        sys.exit(f"{case.name}: {their_file.name} has other keys")
    for our_row, their_row in zip(our_rows, their_rows):
        for value, our, their in zip(case.values, our_row[1:], their_row[1:], strict=True):
            share = 0.005 if value.startswith("p95:") else 0
            if not math.isclose(float(our), float(their), rel_tol=share, abs_tol=1e-9):
                sys.exit(f"{case.name}: we have {our_row}, and {their_file.name} has {their_row}")


def compare(case: Case, logs: Logs, runs: int, scratch: Path) -> None:
    """The first run of each is checked and warms the cache. The others are timed."""
    jobs = {"ours": partial(ours, case, logs)}
    jobs |= {name: partial(peer, name, case, logs) for name in case.peers}
    for name, job in jobs.items():
        job(scratch / name)
    if case.is_report:
        for name in case.peers:
            check_report(case, scratch / "ours", scratch / name)
    else:
        measure.check_agreement(case.name, {name: [scratch / name] for name in jobs})

    def timed(name: str) -> Cost:
        (scratch / name).unlink(missing_ok=True)
        return jobs[name](scratch / name if case.to_file else NOWHERE)

    # What it costs one thread to read the log at all.
    reading = f"wc -l <{quoted(logs.path(case.log))}"
    contenders = {name: partial(timed, name) for name in jobs}
    report(case.name, measure.medians({**contenders, "wc": partial(measure.run, [reading])}, runs))


def compare_reducers(logs: Logs, runs: int, scratch: Path) -> None:
    pairs = quoted(scratch / "pairs")
    log = quoted(logs.path(TRAFFIC))
    measure.run([f"cut -f 2,7-10 {log}", f"env LC_ALL=C sort --buffer-size 2G -o {pairs}"])
    programs = {"ours": "traffic-sum", "datamash": "env LC_ALL=C datamash -g 1 sum 2-5"}
    jobs = {
        name: partial(measure.run, [f"{program} <{pairs} >{quoted(scratch / name)}"])
        for name, program in programs.items()
    }
    costs = measure.medians(dict(jobs), runs)
    measure.check_agreement("traffic-sum", {name: [scratch / name] for name in jobs})
    report("traffic-sum", costs)
