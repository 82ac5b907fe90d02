"""Each feature through curl and the client, small and large. These have no target."""

import json
import random
import subprocess
import time
from functools import partial
from pathlib import Path

from peer_rows import CLIENT, directory_of, readdir
from rows import Row
from servers import expect, output, serving

BROWSER_HEADERS = [word for header in (
    "User-Agent: Mozilla/5.0 (X11; Linux x86_64) " + "Engine/1.0 " * 8,
    "Accept: text/html,application/xhtml+xml,application/xml;q=0.9,image/avif,*/*;q=0.8",
    "Accept-Language: en-GB,en;q=0.9", "Accept-Encoding: gzip, deflate, br, zstd",
    "Sec-Fetch-Site: none", "Sec-Fetch-Mode: navigate", "Sec-Fetch-Dest: document",
    "Cookie: " + "name=0123456789abcdef; " * 40) for word in ("-H", header)]


def timed(lines: int, *command: object) -> float:
    """Milliseconds for a command whose output must have this many lines."""
    start = time.perf_counter()
    with subprocess.Popen([str(word) for word in command], stdout=subprocess.PIPE) as process:
        counted = subprocess.run(["wc", "-l"], stdin=process.stdout, capture_output=True)
    expect(process.returncode == 0 and int(counted.stdout) == lines, f"{command[:2]}: {counted}")
    return (time.perf_counter() - start) * 1000


def many_matches(mode: str, zeros: int, through: str, _name: str, _round: int) -> float:
    with serving("poollab", "--cpu-mode", mode, pinned=False) as server:
        data = ",".join("0" * zeros)
        if through == "curl":
            return timed(2**zeros - 1, "curl", "-s", f"{server.url}/subsetSum?sum=0&data={data}")
        return timed(2**zeros - 1, CLIENT, "sum", "--url", server.url, "--target", 0, data)


def no_matches(count: int, bound: int, algorithm: str, _name: str, seed: int) -> float:
    chance = random.Random(seed)
    numbers = [2 * chance.randint(-bound, bound) for _ in range(count)]
    with serving("poollab", pinned=False) as server:
        return timed(0, CLIENT, "sum", "--url", server.url, "--algo", algorithm, "--target", 1,
                     *numbers)


def listing(count: int, _name: str, _round: int) -> float:
    folder = directory_of(count)
    with serving("poollab", pinned=False) as server:
        return timed(count, CLIENT, "readdir", "--url", server.url, folder)


def pings(connections: int, flags: list[str], name: str, _round: int) -> float:
    with serving(name, connections=2048) as server:
        return server.load("/", connections, flags)[0]


def start_up(_name: str, _round: int) -> float:
    with serving("poollab", pinned=False) as server:
        return min(timed(1, CLIENT, "ping", "--url", server.url) for _ in range(20))


def timeline(events: int, _name: str, _round: int) -> float:
    file = Path(f"trace-{events}.json")
    if not file.exists():
        rows = [{"ph": "M", "name": "thread_name", "tid": tid,
                 "args": {"name": f"io worker {tid}", "kind": "worker", "group": "io", "from": 0}}
                for tid in range(8)]
        spans = [{"ph": "X", "name": "readdir", "cat": "worker", "pid": 1, "tid": i % 8,
                  "ts": i * 10.5, "dur": 70.25, "args": {"detail": f"@{i}"}} for i in range(events)]
        file.write_text(json.dumps({"otherData": {"poollab": 1, "origin_ns": 0, "dropped": 0},
                                    "traceEvents": rows + spans}))
    start = time.perf_counter()
    expect("at most 7 of its 8" in output(CLIENT, "timeline", file), "the verdict")
    return (time.perf_counter() - start) * 1000


def rows() -> list[Row]:
    return [
        *(Row(f"matches-{mode}", f"4 million matches by curl: {mode}", "ms",
              partial(many_matches, mode, 22, "curl"))
          for mode in ("inline", "interleave", "microtask", "threads", "processes")),
        Row("matches-client", "the same by the client: threads", "ms",
            partial(many_matches, "threads", 22, "client")),
        Row("brute-28", "brute force, 28 numbers", "ms", partial(no_matches, 28, 10**6, "brute")),
        Row("small-44", "44 numbers to ±100, no match", "ms", partial(no_matches, 44, 50, "split")),
        Row("huge-44", "44 numbers to ±2^53, no match", "ms",
            partial(no_matches, 44, 2**52, "split")),
        Row("names-100k", "100,000 names by the client", "ms", partial(listing, 100_000)),
        Row("names-1m", "a million names by the client", "ms", partial(listing, 1_000_000)),
        Row("names-chinese", "/readdir, 10,000 long Chinese names", "ms",
            lambda n, _: 1000 / readdir(n, directory_of(10_000, "中文名字目录测试", 60), 1), "node"),
        Row("ping-1", "GET /, 1 connection", "/s", partial(pings, 1, []), "nginx"),
        Row("ping-1000", "GET /, 1,000 connections", "/s", partial(pings, 1000, []), "nginx"),
        Row("ping-browser", "GET /, 1.3 KB of headers", "/s",
            partial(pings, 64, BROWSER_HEADERS), "nginx"),
        Row("start-up", "poollab ping, start to exit", "ms", start_up),
        Row("timeline-100k", "timeline of 100,000 events", "ms", partial(timeline, 100_000)),
        Row("timeline-1m", "timeline of a million events", "ms", partial(timeline, 1_000_000)),
    ]
