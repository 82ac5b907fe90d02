"""What is compared with a peer. Each function measures one side once, and checks its answer."""

import contextlib
import hashlib
import json
import random
import statistics
import time
from pathlib import Path

from rows import Row
from servers import BUILD, HERE, PIPELINE_LUA, Missing, expect, output, serving, tool

CLIENT = BUILD / "bin/poollab"
ENDLESS = "/subsetSum?algo=brute&sum=0&data=1" + ",1" * 59
REFERENCE = "/subsetSum?sum=0&data=[16,19,1,1,-16,9,1,-5,-2,17,-15,-97,19,-16,-4,-5,15]"
REFERENCE_SHA256 = "0debc452b0216d354d58c37c56f90a66973ec608b674d999908aafb3773b6bc1"


def ping(name: str, figure: int = 0, pipelined: bool = False) -> float:
    Path("pipeline.lua").write_text(PIPELINE_LUA)
    with serving(name) as server:
        flags = ["-s", "pipeline.lua"] if pipelined else []
        if name == "node":
            server.load("/", 64)  # for its compiler
        return server.load("/", 64, flags)[figure]


def directory_of(count: int, letters: str = "abcdefghijklmnopqrstuvwxyz", longest: int = 16) -> str:
    folder = Path(f"names-{count}-{ord(letters[0])}-{longest}")
    if not folder.exists():
        folder.mkdir()
        chance = random.Random(count)
        for i in range(count):
            stem = "".join(chance.choices(letters, k=chance.randint(3, longest)))
            (folder / f"{stem}-{i}.txt").touch()
    return folder.name


def readdir(name: str, folder: str, connections: int) -> float:
    names = sorted((path.name for path in Path(folder).iterdir()), key=str.encode)
    with serving(name) as server:
        expect(json.loads(server.get(f"/readdir?path={folder}")) == names, f"{name}'s listing")
        if name == "node":
            server.load(f"/readdir?path={folder}", connections)
        return server.load(f"/readdir?path={folder}", connections)[0]


def reference(name: str) -> float:
    with serving(name) as server:
        digest = hashlib.sha256(server.get(REFERENCE)).hexdigest()
        expect(digest == REFERENCE_SHA256, f"{name}'s matches")
        return 1000 / server.load(REFERENCE, 1)[0]


def large_sum(name: str, count: int, seed: int) -> float:
    chance = random.Random(seed)
    numbers = [chance.randint(-10**12, 10**12) for _ in range(count)]
    target = sum(chance.sample(numbers, count // 2))
    peer_ms, matches = output(BUILD / "bench/merge_solver", target, *numbers).split("\n", 1)
    expect(matches != "", "the planted subset")
    if name != "poollab":
        return float(peer_ms)
    with serving(name) as server:
        start = time.perf_counter()
        answer = server.get(f"/subsetSum?sum={target}&data={','.join(map(str, numbers))}")
        elapsed = time.perf_counter() - start
        expect(answer.decode() == matches, "the matches")
        expect(server.mebibytes("VmHWM") < 128, "a job's memory")
        return elapsed * 1000


def round_trip(name: str, in_flight: int) -> float:
    jobs = 30_000 if in_flight == 1 else 2_000_000
    return float(output(BUILD / "bench/round_trip", name, in_flight, jobs))


def idle_cpu() -> float:
    with serving("poollab", pinned=False) as server:
        server.load("/readdir", 8)
        time.sleep(2.5)
        before = server.cpu_seconds()
        time.sleep(1)
        return (server.cpu_seconds() - before) * 1e6


def busy_ping(name: str) -> float:
    workers = max(4, int(output("nproc")))
    flags = ["--threadpool-size", str(workers)] if name == "poollab" else []
    with serving(name, *flags, pinned=False) as server, contextlib.ExitStack() as jobs:
        for _ in range(workers):
            connection = jobs.enter_context(contextlib.closing(server.connect()))
            connection.request("GET", ENDLESS if name == "poollab" else "/compute")
        load = (CLIENT, "load", "--json", "--url", server.url, "--rate", 500, "--duration")
        output(*load, "1s")
        before = server.cpu_seconds()
        summary = json.loads(output(*load, "2s"))
        expect(server.cpu_seconds() - before > 1.7 * int(output("nproc")), "every core computing")
    return float(summary["p99_ms"])


def cancel(name: str, mode: str) -> float:
    if name == "piscina":
        modules = BUILD / "bench/node_modules"
        if not (modules / "piscina").exists():
            raise Missing(name)
        script = HERE / "piscina_cancel.js"
        return float(output(tool("node"), script, env={"NODE_PATH": str(modules)}))
    times = []
    with serving(name, "--cpu-mode", mode, "--cpu-pool-size", "1", pinned=False) as server:
        job, control = server.connect(), server.connect()
        for _ in range(21):
            job.request("GET", ENDLESS + "&id=x")
            time.sleep(0.05)
            start = time.perf_counter()
            control.request("POST", "/cancel?id=x")
            control.getresponse().read()
            control.request("GET", "/subsetSum?data=1,2&sum=3")
            answer = control.getresponse().read()
            times.append((time.perf_counter() - start) * 1000)
            expect(answer == b"Match: [1,2]\n", "the next job")
            expect(b"cancelled after" in job.getresponse().read(), "the cancelled job")
    return statistics.median(times)


def added_ns(name: str, traced: bool) -> float:
    timer = [str(BUILD / "bench/call_timer"), "21" if traced else "501", "4000"]
    alone = float(output(*timer))
    if name == "libfiu":
        return float(output(tool("fiu-run"), "-x", "-f", "", "-c", "enable name=posix/io/dir/mkdir",
                            *timer)) - alone
    if name == "strace":
        return float(output(tool("strace"), "-f", "--seccomp-bpf", "-o", "calls", "-T", "-e",
                            "trace=close", *timer)) - alone
    if not traced:
        return float(output(CLIENT, "run", "-q", "--inject", "mkdir:hold", *timer)) - alone
    time_ns = output(CLIENT, "run", "-q", "--trace", "calls", "--inject", "close:delay=0", *timer)
    expect(Path("calls").read_text().count("injected") == 21 * 4000, "every call traced")
    return float(time_ns) - alone


def delay_error() -> float:
    time_ns = output(CLIENT, "run", "-q", "--inject", "close:delay=10ms",
                     BUILD / "bench/call_timer", 51, 1)
    return abs(float(time_ns) / 1e7 - 1) * 100


def idle_memory(name: str) -> float:
    with serving(name, connections=11000) as server, contextlib.ExitStack() as stack:
        for _ in range(10_000):
            connection = stack.enter_context(contextlib.closing(server.connect()))
            connection.request("GET", "/")
            expect(connection.getresponse().read() == b"I'm alive!\n", f"{name}'s ping")
        expect(len(list(Path(f"/proc/{server.pid}/fd").iterdir())) > 10_000, "open connections")
        resident = server.mebibytes("VmRSS")
    return resident


def rows() -> list[Row]:
    return [
        Row("ping", "GET /, 64 connections", "/s", lambda n, _: ping(n), "node", 2),
        Row("ping-cpu", "the same, CPU a request", "us", lambda n, _: ping(n, 1), "nginx", 1),
        Row("pipelined", "the same, pipelined by 16", "/s",
            lambda n, _: ping(n, pipelined=True), "nginx", 5),
        Row("readdir-100", "/readdir, 100 names, 64 connections", "/s",
            lambda n, _: readdir(n, directory_of(100), 64), "node", 2),
        Row("readdir-10k", "/readdir, 10,000 names", "ms",
            lambda n, _: 1000 / readdir(n, directory_of(10_000), 1), "node", 2),
        Row("reference", "the 17-number subset-sum", "ms", lambda n, _: reference(n), "node", 100),
        Row("sum-40", "subset-sum, 40 numbers", "ms",
            lambda n, seed: large_sum(n, 40, seed), "sorted merge", 3),
        Row("sum-48", "subset-sum, 48 numbers", "ms",
            lambda n, seed: large_sum(n, 48, seed), "sorted merge", 2),
        Row("pool-1", "empty job and back, 1 in flight", "us",
            lambda n, _: 1e6 / round_trip(n, 1), "libuv", 2),
        Row("pool-64", "the same, 64 in flight", "/s", lambda n, _: round_trip(n, 64), "libuv", 2),
        Row("idle", "CPU in an idle second", "us", lambda n, _: idle_cpu(), below=1),
        Row("busy-ping", "ping p99, every core computing", "ms",
            lambda n, _: busy_ping(n), "node", 5),
        Row("cancel-threads", "cancel, then the next job: threads", "ms",
            lambda n, _: cancel(n, "threads"), "piscina", 20),
        Row("cancel-processes", "the same: processes", "ms",
            lambda n, _: cancel(n, "processes"), "piscina", 5),
        Row("shim-unnamed", "shim, added to a call no rule names", "ns",
            lambda n, _: added_ns(n, False), "libfiu", below=10),
        Row("shim-traced", "shim, added to a matched, traced call", "ns",
            lambda n, _: added_ns(n, True), "strace", 50),
        Row("shim-delay", "shim, error of a 10 ms delay", "%", lambda n, _: delay_error(), below=2),
        Row("memory", "memory, 10,000 idle connections", "MiB",
            lambda n, _: idle_memory(n), "nginx", 1),
    ]
