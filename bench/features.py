"""Each feature on a small and a large log, of another shape than the peers are timed on."""

import shlex
from functools import partial
from pathlib import Path

import measure
import shop
from generate import Logs
from measure import quoted

SMALL = 2000
ACCESS, ORDERS = "access.log", "orders.csv --time created"
COMMANDS = [
    ACCESS,
    f"{ACCESS} --log-format FORMAT --sum max:upstream_response_time",
    f"{ACCESS} --where 'agent!~(?i)bot|spider' --where ip!=10.0.0.0/8 --where 'bytes>1000'",
    f"{ACCESS} --where province=广东 --by city,isp",
    f"{ACCESS} --by request:path --format table --top 20",
    f"{ACCESS} --by referer:host,request:param.q",
    f"{ACCESS} --by ip:/24",
    f"{ACCESS} --extract 'model=agent~Android [0-9]+; (\\w+)' --by model",
    f"{ACCESS} --by time:5m --sum bytes,avg:11,p99:11",
    f"{ACCESS} --by day,province --sum count,distinct:ip --format html",
    f"{ACCESS} --by agent --format csv",
    f"{ACCESS} --append",
    f"{ORDERS} --by city,goods --sum amount,min:amount",
    f"{ORDERS} --by day --sum distinct:buyer --format json",
    f"{ORDERS} --by extra:json.pay.by",
    "orders.jsonl --ip client_ip --by province,goods --sum amount",
]


def measure_all(logs: Logs, runs: int, scratch: Path) -> None:
    sizes = [SMALL, logs.records // 5]
    for size in sizes:
        (scratch / str(size)).mkdir()
        shop.write(logs, size, scratch / str(size))
    program = (
        f"ip-enrich --max-bad 0 --db {quoted(logs.database)} --db {quoted(logs.ipv6_database)}"
    )
    measure.heading("`ip-enrich …`", *(f"{size:,} records" for size in sizes))
    for command in COMMANDS:
        typed = f"{program} {command.replace('FORMAT', shlex.quote(shop.FORMAT))} >/dev/null"
        jobs = {str(size): partial(measure.run, [typed], scratch / str(size)) for size in sizes}
        small, large = measure.medians(dict(jobs), runs).values()
        cell = command.replace("|", r"\|")
        measure.row(f"`{cell}`", f"{1000 * small.wall:.0f} ms", f"{large.wall:.2f} s")
