"""A shop's logs, as untidy as real ones."""

import urllib.parse
from pathlib import Path

import numpy as np
import polars as pl
from generate import MIDNIGHT, Logs

FORMAT = (
    '$remote_addr - $remote_user [$time_local] "$request" $status $body_bytes_sent '
    '"$http_referer" "$http_user_agent" "$http_x_forwarded_for" $request_time '
    "$upstream_response_time"
)
GOODS = ["龙井茶 500克", "保温杯", "运动鞋, 42码", "充电宝 20000mAh", '15"笔记本内胆包']
BROWSER = "Mozilla/5.0 (Linux; Android 14; V{0}A Build/UP1A.{0}; wv) AppleWebKit/537.36 "
AGENTS = [
    BROWSER + "(KHTML, like Gecko) Chrome/126.0.{0}.122 Mobile Safari/537.36",
    BROWSER + "(KHTML, like Gecko) Version/4.0 Chrome/126.0.{0}.188 Mobile Safari/537.36 "
    "XWEB/12600 MMWEBSDK/20260501 MicroMessenger/8.0.50.2701(0x28003255) WeChat/arm64 Weixin "
    "NetType/WIFI Language/zh_CN ABI/arm64",
    "Shop/7.{0} (iPhone; iOS 19.1; Scale/3.00)",
    "Mozilla/5.0 (compatible; Bytespider/{0}; spider-feedback@example.com)",
]


def write(logs: Logs, count: int, directory: Path) -> None:
    """Writes access.log, orders.csv and orders.jsonl: a month of so many records each."""
    rng = np.random.default_rng(2)

    def numbers(high: int) -> pl.Series:
        return pl.Series(rng.integers(0, high, count))

    def popular(high: int) -> pl.Series:
        return pl.Series((high ** rng.random(count)).astype(np.int64) - 1)

    def one_of(*texts: str) -> pl.Series:
        return pl.Series(texts).gather(popular(len(texts) + 1))

    clients = [logs.ipv4_clients(rng, count // 5), logs.ipv6_clients(rng, count // 50)]
    ip = pl.concat(clients).shuffle(2).gather(numbers(count // 5))
    second = pl.Series(np.sort(rng.integers(MIDNIGHT, MIDNIGHT + 30 * 86400, count)))
    time = (second * 1000).cast(pl.Datetime("ms"))
    item, seconds = popular(10**6).cast(pl.String), popular(30_000).cast(pl.Float64) / 1000
    search = one_of(*(f"?from=home&q={urllib.parse.quote(it)}" for it in GOODS), "")
    path = one_of("/item/", "/api/v2/recommendations/similar-items/", "/s/") + item + search
    pl.DataFrame(
        {
            "ip": ip,
            "user": "- " + one_of(*["-"] * 9, "wang.fang"),
            "time": time.dt.strftime("[%d/%b/%Y:%T +0800]"),
            "request": one_of('"GET ', '"POST ', '"HEAD ') + path + ' HTTP/2.0"',
            "status": one_of("200", "304", "404", "499", "502"),
            "bytes": popular(10**7),
            "referer": one_of('"-"', '"https://m.example.com/cart"', '"https://www.sogou.com/"'),
            "agent": one_of(*(f'"{it.format(n)}"' for n in range(5000) for it in AGENTS)),
            "forwarded": one_of(*['"-"'] * 30, '"10.0.0.1, 10.0.0.2"', r'"\x22"'),
            "seconds": seconds,
            "upstream": one_of("0.012", "-", "0.250", "1.001, 0.004"),
        }
    ).write_csv(directory / "access.log", include_header=False, separator=" ", quote_style="never")

    orders = pl.DataFrame(
        {
            "created": time.dt.strftime("%F %T"),
            "client_ip": ip,
            "buyer": "u" + numbers(count // 3).cast(pl.String),
            "goods": one_of(*GOODS),
            "amount": popular(10**6).cast(pl.Float64) / 100,
            "extra": '{"pay":{"by":"' + one_of("alipay", "wechat", "card") + '"},"n":' + item + "}",
        }
    )
    orders.write_csv(directory / "orders.csv", line_terminator="\r\n")
    orders.write_ndjson(directory / "orders.jsonl")
