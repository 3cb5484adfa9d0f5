#!/usr/bin/env python3
"""Gives the program hostile files, and checks its answers and its peak memory.

    check.py PROGRAM [NAME...]    the test, or those of its files whose names contain one of these
    check.py PROGRAM --measure    also times them, and how loading grows with ten times the vertices, joints or keys
"""

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median

import hostile
from rigs import WRITERS, Rig

MOST_MEGABYTES = 500
# Linux counts the memory of the process that forks in its child's peak, so a small one stands between.
MEASURER = """import os, sys, resource
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
_, status, usage = os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[2], sys.argv[2:]), 0)
print(os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, usage.ru_maxrss, file=open(sys.argv[1], "w"))
"""


@dataclass
class Outcome:
    status: int
    seconds: float
    megabytes: float
    out: bytes
    err: bytes


def run(program, *arguments):
    report = Path("usage")
    done = subprocess.run([sys.executable, "-S", "-c", MEASURER, report, program, *arguments], capture_output=True)
    status, seconds, kilobytes = report.read_text().split()
    return Outcome(int(status), float(seconds), int(kilobytes) * 1024 / 1e6, done.stdout, done.stderr)


def save(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def check_limit(name, outcome, words, timed):
    said = outcome.err.decode() if outcome.status else " ".join(json.loads(outcome.out)["warnings"])
    cause = said.replace(name, "")
    good = outcome.status in (0, 1) and outcome.megabytes < MOST_MEGABYTES
    good = good and (any(word in cause for word in words) if words else outcome.status == 0 or cause.strip() != "")
    time = f"{outcome.seconds:5.2f} s" if timed else ""
    print(f"{'ok  ' if good else 'FAIL'} {name:24} {time} {outcome.megabytes:5.0f} MB  {cause.strip()[:150]}")
    return good


def check_limits(program, names, timed):
    with open("size.glb", "wb") as file:
        file.truncate((1 << 30) + 1)
    results = [check_limit("size.glb", run(program, "info", "size.glb", "--json"), ["file_bytes"], timed)]
    for name, make, words in hostile.cases():
        if not names or any(part in name for part in names):
            results.append(check_limit(name, run(program, "info", save(name, make()), "--json"), words, timed))
            os.remove(name)
    return all(results)


def check_names(program):
    """A name with a terminal's escapes, JSON's quotes, a format and a path in it."""
    name = "../a\x1b[2J\x9b\x07\\%n%s##b"
    good = True
    for extension, write in WRITERS.items():
        file = save(f"names.{extension}", write(Rig(name=name + '"' * (extension == "gltf"))))
        for arguments in (["info"], ["pose", "--clip", "0"], ["pose", "--clip", "none"], ["info", "--json"],
                          ["pose", "--json"], ["convert", "-o", "names_out.x"]):
            outcome = run(program, arguments[0], file, *arguments[1:])
            text = (outcome.out + outcome.err).decode()
            if outcome.status not in (0, 1) or any(letter in text for letter in "\x1b\x9b\x07"):
                print(f"FAIL {file} {' '.join(arguments)}: {text!a}")
                good = False
            elif arguments == ["pose", "--json"] and extension == "gltf":
                good = good and json.loads(outcome.out)["joints"][0]["name"] == name + '"'
    print(f"{'ok  ' if good else 'FAIL'} names stay text")
    return good


def measure_growth(program):
    def run_round(files):
        """The smallest rig, then the tenth, which is quick and so is repeated, then the whole."""
        rounds = [[run(program, "info", file, "--json") for _ in range(count)] for file, count in zip(files, (3, 3, 1))]
        assert all(outcome.status == 0 for outcomes in rounds for outcome in outcomes)
        return [[mean(getattr(outcome, cost) for outcome in outcomes) for outcomes in rounds]
                for cost in ("seconds", "megabytes")]

    def growth(rounds):
        return median((large - idle) / (small - idle) for idle, small, large in rounds), median(r[2] for r in rounds)

    print("\nFrom a tenth of the size to all of it, over the cost of the smallest rig; medians of five rounds:")
    sizes = {"500,000 vertices": lambda n: Rig(20, 50000 * n, 10),
             "20,000 joints": lambda n: Rig(2000 * n, 2000 * n, 30),
             "20,000 keys": lambda n: Rig(20, 100, 2000 * n)}
    for extension, write in WRITERS.items():
        for size, make in sizes.items():
            if extension != "bvh" or "vertices" not in size:
                files = [save(f"{i}.{extension}", write(rig)) for i, rig in enumerate((Rig(), make(1), make(10)))]
                (time, seconds), (memory, megabytes) = map(growth, zip(*(run_round(files) for _ in range(5))))
                print(f"{extension:5} {size:17} time x{time:5.1f} ({seconds:.2f} s)"
                      f"   memory x{memory:5.1f} ({megabytes:.0f} MB)", flush=True)


def main():
    program, names = os.path.abspath(sys.argv[1]), [word for word in sys.argv[2:] if word != "--measure"]
    timed = "--measure" in sys.argv
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        good = check_limits(program, names, timed) & check_names(program)
        if timed:
            measure_growth(program)
    return 0 if good else 1


if __name__ == "__main__":
    sys.exit(main())
