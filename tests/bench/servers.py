"""Starts the daemon and its peers on loopback, and talks to them."""

import contextlib
import http.client
import os
import re
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD = Path(os.environ.get("BUILD", "build")).resolve()
SERVER_CORE, CLIENT_CORE = sorted(os.sched_getaffinity(0))[0], max(os.sched_getaffinity(0))

NGINX_CONF = """daemon off; worker_processes 1; worker_rlimit_nofile 12000; pid nginx.pid;
events {{ worker_connections {connections}; }}
http {{
  access_log off; keepalive_requests 1000000000; keepalive_timeout 600; default_type text/plain;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .;
  scgi_temp_path .;
  server {{ listen 127.0.0.1:{port} backlog=4096; return 200 "I'm alive!\\n"; }}
}}
"""

PIPELINE_LUA = """init = function() batch = string.rep(wrk.format(), 16) end
request = function() return batch end
"""


class Missing(Exception):
    """A peer is not installed."""


def tool(name: str) -> str:
    path = shutil.which(name, path=os.environ["PATH"] + ":/usr/sbin")
    if path is None:
        raise Missing(name)
    return path


def output(*command: object, env: dict[str, str] | None = None) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, env={**os.environ, **(env or {})}, timeout=300,
                          capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError(f"{' '.join(words)[:200]} failed:\n{done.stderr}")
    return done.stdout


def expect(condition: bool, what: str) -> None:
    if not condition:
        raise RuntimeError(f"wrong result: {what}")


@dataclass
class Server:
    port: int
    pid: int

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def connect(self) -> http.client.HTTPConnection:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        connection.connect()
        return connection

    def get(self, target: str) -> bytes:
        with contextlib.closing(self.connect()) as connection:
            connection.request("GET", target)
            return connection.getresponse().read()

    def cpu_seconds(self) -> float:
        files = Path(f"/proc/{self.pid}/task").glob("*/schedstat")
        return sum(int(file.read_text().split()[0]) for file in files) / 1e9

    def mebibytes(self, key: str) -> float:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.split(key + ":")[1].split()[0]) / 1024

    def load(self, target: str, connections: int, flags: Sequence[str] = ()) -> tuple[float, float]:
        """Two seconds of wrk. Gives requests a second, and microseconds of CPU for each."""
        before = self.cpu_seconds()
        report = output("taskset", "-c", CLIENT_CORE, tool("wrk"), "-t1", f"-c{connections}",
                        "-d2s", *flags, self.url + target)
        expect("Non-2xx" not in report and "Socket errors" not in report, report)
        count, rate = re.findall(r"(?s)(\d+) requests in.*Requests/sec: *(\S+)", report)[0]
        return float(rate), (self.cpu_seconds() - before) * 1e6 / int(count)


def command_for(name: str, port: int, connections: int) -> list[str]:
    if name == "node":
        return [tool("node"), str(HERE / "node_server.js"), str(port)]
    if name == "nginx":
        Path("nginx.conf").write_text(NGINX_CONF.format(port=port, connections=connections))
        return [tool("nginx"), "-p", os.getcwd(), "-c", "nginx.conf", "-e", "stderr"]
    return [str(BUILD / "bin/poollabd"), "--listen", f"127.0.0.1:{port}", "--grace-ms", "0"]


@contextlib.contextmanager
def serving(name: str, *flags: str, pinned: bool = True,
            connections: int = 1024) -> Iterator[Server]:
    """Runs poollab, node or nginx in the working directory."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    pin = ["taskset", "-c", str(SERVER_CORE)] if pinned else []
    process = subprocess.Popen([*pin, *command_for(name, port, connections), *flags],
                               stdout=subprocess.DEVNULL)
    try:
        server = Server(port, process.pid)
        for _ in range(500):
            with contextlib.suppress(ConnectionError):
                expect(server.get("/") == b"I'm alive!\n", f"{name}'s ping")
                break
            time.sleep(0.01)
        if name == "nginx":  # its worker does the work
            server.pid = int(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text())
        yield server
    finally:
        process.terminate()
        process.wait()
