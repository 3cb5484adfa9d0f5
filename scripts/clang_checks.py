"""The checks that parse C++ with Clang, for scripts/lint and scripts/test-libc++.

    clang_checks.py tidy             every source, a folder at a time; then, each alone, those that changed
    clang_checks.py tidy FILE...     those sources, each alone
    clang_checks.py libc++ FOLDER    the libraries and public headers, against the libc++ headers in that folder

The flags come from build/debug. What passed is skipped until it, a header of ours or its command changes.
"""

import functools
import glob
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
UNITY = ROOT / "build/lint"
PASSED = Path(os.environ.get("BUNSHIN_LINT_CACHE", UNITY / "passed"))
CHECKED_ALONE = ROOT / "scripts/checked-alone"
INCLUDE_FOLDERS = ["include", "src", "apps", "tests", "build/debug/src/generated"]
# From version 22, clang-tidy passes over system headers, which halves its time. It would warn of libstdc++ 12's
# stable_sort and of Google Benchmark's __COUNTER__.
TIDY = ["clang-tidy-22", "--quiet", f"--config-file={ROOT}/.clang-tidy",
        "--extra-arg=-Wno-deprecated-declarations", "--extra-arg=-Wno-c2y-extensions"]
# A unity file hides a missing include, and what Clang and this check report only in the main file.
TIDY_MAIN_FILE = [*TIDY, "--checks=-*,misc-unused-using-decls"]


@dataclass(frozen=True)
class Source:
    path: Path
    target: str
    flags: tuple[str, ...]


@dataclass(frozen=True)
class Job:
    command: list[str]
    files: list[Path]


def git(*arguments: str) -> list[str]:
    return subprocess.check_output(["git", *arguments], cwd=ROOT, text=True).splitlines()


def project_sources() -> dict[Path, Source]:
    """Every .cpp file of the checkout, with the flags that it is built with."""
    built: dict[Path, Source] = {}
    for entry in json.loads((ROOT / "build/debug/compile_commands.json").read_text()):
        _, *flags, _, output, _, name = shlex.split(entry["command"])
        path = Path(name).resolve()
        built.setdefault(path, Source(path, output.split(".dir/")[0], tuple(flags)))

    # These folders are not part of the Linux build.
    plain = ("-std=c++20", f"-I{ROOT}/include")
    mingw = glob.glob("/usr/lib/gcc/x86_64-w64-mingw32/*-posix/include/c++")
    windows = [f"-isystem{folder}{below}" for folder in mingw for below in ("", "/x86_64-w64-mingw32")]
    unbuilt = {
        ROOT / "examples/direct3d": (*plain, "-DNOMINMAX", "--target=x86_64-w64-mingw32", *windows),
        ROOT / "tests/compilers": (*plain, f"-I{ROOT}/src", "-isystem/usr/include/utf8cpp"),
        ROOT / "tests/package": (*plain, "-DWITH_PLAY", "-DWITH_RENDER", "-DWITH_TBB"),
    }
    paths = [ROOT / name for name in git("ls-files", "--cached", "--others", "--exclude-standard", "*.cpp")]
    return {path: built.get(path) or Source(path, path.name, unbuilt.get(path.parent, plain))
            for path in paths if path.exists()}


@functools.cache
def direct_includes(path: Path) -> list[Path]:
    folders = [path.parent, *(ROOT / folder for folder in INCLUDE_FOLDERS)]
    names = re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', path.read_text(), re.MULTILINE)
    return [(folder / name).resolve() for name in names for folder in folders if (folder / name).is_file()]


def with_includes(files: list[Path]) -> set[Path]:
    """The files and every header of ours that they reach."""
    found: set[Path] = set()
    waiting = list(files)
    while waiting:
        path = waiting.pop()
        if path not in found:
            found.add(path)
            waiting += direct_includes(path)
    return found


def write_unity(name: str, files: list[Path]) -> Path:
    unity = UNITY / f"{name}.cpp"
    unity.write_text("".join(f'#include "{path}"  // NOLINT(bugprone-suspicious-include)\n' for path in files))
    return unity


def unity_sources(sources: list[Source], purpose: str) -> list[tuple[Source, list[Path]]]:
    """Joins sources as cmake/targets.cmake does, and gives each joined file with its parts."""
    groups: dict[tuple[Path, str, tuple[str, ...]], list[Path]] = defaultdict(list)
    for source in sources:
        apart = re.search(r"^#define ", source.path.read_text(), re.MULTILINE)
        groups[source.path if apart else source.path.parent, source.target, source.flags].append(source.path)
    joined = []
    for (_, target, flags), files in groups.items():
        name = "-".join([purpose, *files[0].relative_to(ROOT).with_suffix("").parts])
        joined.append((Source(write_unity(name, files) if len(files) > 1 else files[0], target, flags), files))
    return joined


def not_yet_checked_alone(sources: list[Source]) -> list[Source]:
    """The sources that, with their headers, differ from the commit at which every source last passed alone."""
    commit = CHECKED_ALONE.read_text().strip()
    if subprocess.run(["git", "cat-file", "-e", commit], cwd=ROOT, capture_output=True).returncode != 0:
        return sources  # a shallow clone, or rewritten history
    names = git("diff", "--name-only", "--no-renames", commit) + git("ls-files", "--others", "--exclude-standard")
    changed = {ROOT / name for name in names}
    return [source for source in sources if changed & with_includes([source.path])]


def tidy_job(tidy: list[str], source: Source, files: list[Path]) -> Job:
    return Job([*tidy, str(source.path), "--", *source.flags], files)


def tidy_project(sources: list[Source]) -> list[Job]:
    folders = unity_sources(sources, "tidy")
    joined = {path for _, files in folders if len(files) > 1 for path in files}
    alone = not_yet_checked_alone([source for source in sources if source.path in joined])
    print(f"clang-tidy: {len(sources)} sources as {len(folders)} files, and {len(alone)} of them alone", flush=True)
    if len(alone) > 100:
        print("Once these pass, `scripts/lint --record` spares later runs the single files.", flush=True)
    return ([tidy_job(TIDY, source, files) for source, files in folders] +
            [tidy_job(TIDY_MAIN_FILE, source, [source.path]) for source in alone])


def libcxx_jobs(sources: list[Source], headers: str) -> list[Job]:
    # The iterators of vector, string and span are classes already.
    clang = ["clang++-19", "-fsyntax-only", "-nostdinc++", "-isystem", headers,
             "-D_LIBCPP_ABI_USE_WRAP_ITER_IN_STD_ARRAY", "-D_LIBCPP_ABI_USE_WRAP_ITER_IN_STD_STRING_VIEW"]
    libraries = [source for source in sources if source.path.is_relative_to(ROOT / "src")]
    public = sorted(ROOT.glob("include/**/*.h"))
    base = next(source for source in libraries if source.path.parent.name == "base")
    units = [*unity_sources(libraries, "libc++"), (Source(write_unity("public", public), "", base.flags), public)]
    print(f"Clang 19 on libc++: {len(libraries)} sources and {len(public)} public headers", flush=True)
    return [Job([*clang, *source.flags, str(source.path)], files) for source, files in units]


def run(job: Job) -> bool:
    digest = hashlib.sha256(shlex.join(job.command).replace(str(ROOT), "").encode())
    for path in [ROOT / ".clang-tidy", *sorted(with_includes(job.files))]:
        digest.update(bytes(path.relative_to(ROOT)) + path.read_bytes())
    passed = PASSED / digest.hexdigest()[:32]
    if passed.exists():
        return True
    result = subprocess.run(job.command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if result.returncode != 0:
        print(f"{result.stdout}FAILED: {shlex.join(job.command)}\n", flush=True)
        return False
    passed.touch()
    return True


def main(check: str, *arguments: str) -> int:
    UNITY.mkdir(parents=True, exist_ok=True)
    PASSED.mkdir(parents=True, exist_ok=True)
    sources = project_sources()
    if check == "libc++":
        jobs = libcxx_jobs(list(sources.values()), arguments[0])
    elif arguments:
        paths = [Path(name).resolve() for name in arguments if name.endswith(".cpp")]
        jobs = [tidy_job(TIDY, sources[path], [path]) for path in paths]
    else:
        jobs = tidy_project(list(sources.values()))
    jobs.sort(key=lambda job: -len(job.files))  # long jobs first, so that the cores finish together
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return 0 if all(list(pool.map(run, jobs))) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
