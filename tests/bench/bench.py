"""bench.py [ROW... | wide] prints the table, and fails if a target is missed."""

import os
import resource
import sys
import tempfile

import peer_rows
import wide_rows
from rows import HEADER


def main(names: list[str]) -> int:
    every = {row.name: row for row in peer_rows.rows() + wide_rows.rows()}
    if names == ["wide"]:
        chosen = wide_rows.rows()
    elif set(names) <= every.keys():
        chosen = [every[name] for name in names] or peer_rows.rows()
    else:
        print("ROW must be wide alone, or some of:", *every, file=sys.stderr)
        return 2

    for variable in list(os.environ):
        if variable.startswith(("POOLLAB_", "UV_")):
            del os.environ[variable]
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    all_met = True
    with tempfile.TemporaryDirectory(prefix="poollab-bench-") as scratch:
        os.chdir(scratch)
        print(HEADER, flush=True)
        for row in chosen:
            line, met = row.run()
            print(line, flush=True)
            all_met &= met
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
