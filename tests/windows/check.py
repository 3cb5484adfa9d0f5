"""Holds the zip file for Windows, under Wine, against the build for Linux. scripts/test-windows runs it.

    check.py LINUX_BUILD MINGW_BUILD

It leaves pictures of both games, taken in their windows, in MINGW_BUILD.
"""

import json
import os
import pty
import re
import shutil
import subprocess
import sys
import unittest
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LINUX, MINGW = (Path(name).resolve() for name in sys.argv[1:3])
# On drive C, from where no path of the host can be reached by accident.
HOME = Path(os.environ["WINEPREFIX"]) / "drive_c/分身 の 術"
INSTALLED = HOME / "解凍 先"
WORK = HOME / "作業 表"
SYSTEM_LIBRARIES = {"advapi32", "gdi32", "imm32", "kernel32", "msvcrt", "ole32", "oleaut32", "opengl32", "setupapi",
                    "shell32", "user32", "version", "winmm"}


def setUpModule():
    shutil.rmtree(HOME, ignore_errors=True)
    WORK.mkdir(parents=True)
    [archive] = MINGW.glob("bunshin-*.zip")
    zipfile.ZipFile(archive).extractall(HOME)
    (HOME / archive.stem).rename(INSTALLED)
    shutil.copy(INSTALLED / "share/bunshin/assets/ninja.glb", WORK / "忍者 ソ.glb")


def run(*words):
    done = subprocess.run(words, cwd=WORK, stdin=subprocess.DEVNULL, capture_output=True, timeout=600)
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def windows(*words):
    return run("wine", INSTALLED / "bin/bunshin.exe", *words)


def linux(*words):
    return run(LINUX / "bunshin", *words)


class Case(unittest.TestCase):
    maxDiff = None

    def output(self, outcome):
        self.assertEqual(outcome[0], 0, outcome)
        return outcome[1]


class Zip(Case):
    def test_needs_only_libraries_of_windows(self):
        for name in ("bunshin.exe", "libbunshin_c.dll"):
            table = self.output(run("x86_64-w64-mingw32-objdump", "-p", INSTALLED / "bin" / name))
            needed = set(re.findall(r"dll name: (\S+)\.dll", table.lower()))
            self.assertIn("kernel32", needed)
            self.assertLessEqual(needed, SYSTEM_LIBRARIES)

    def test_both_games_play_in_a_window(self):
        for game, *words in (("fight", "--players", "0"), ("bullets", "--pilot", "--count", "2000")):
            self.output(windows(game, *words, "--ticks", "150", "--size", "960x540", "--screenshot", "画面 写真.png"))
            self.assertGreater((WORK / "画面 写真.png").stat().st_size, 50_000, "a plain picture would be smaller")
            (WORK / "画面 写真.png").replace(MINGW / f"{game}.png")

    def test_a_console_shows_japanese(self):
        for words, expected in ((["info", "忍者 ソ.glb", "--cut", "歩く=walk:0..0.5"], "歩く"),
                                (["info", "無い物.glb"], "無い物.glb")):
            child, terminal = pty.fork()  # Wine gives a program on a terminal a console, with its code page
            if child == 0:
                os.chdir(WORK)
                os.execvp("wine", ["wine", INSTALLED / "bin/bunshin.exe", *words])
            shown = b""
            try:
                while chunk := os.read(terminal, 4096):
                    shown += chunk
            except OSError:
                pass  # the program has closed it
            os.close(terminal)
            os.waitpid(child, 0)
            self.assertIn(expected, re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", shown.decode()))

    def test_expands_wildcards(self):
        self.output(windows("convert", "忍*.glb", "-o", "焼いた 物\\"))
        self.assertTrue((WORK / "焼いた 物/忍者 ソ.bunshin").exists())


class BothWays(Case):
    def test_replays(self):
        for record, play in ((linux, windows), (windows, linux)):
            recorded = self.output(record("fight", "--headless", "--json", "--seed", "3", "--record", "試合 1.replay"))
            self.assertEqual(self.output(play("fight", "--headless", "--json", "--replay", "試合 1.replay")), recorded)
            (WORK / "試合 1.replay").unlink()

    def test_snapshots(self):
        shutil.copy(WORK / "忍者 ソ.glb", WORK / "ninja.glb")
        tools = [[LINUX / "tests/exchange_snapshot"], ["wine", MINGW / "tests/exchange_snapshot.exe"]]
        for saver, restorer in (tools, tools[::-1]):
            course = self.output(run(*saver, "save", "ninja.glb", "crowd.snapshot"))
            self.assertEqual(self.output(run(*restorer, "restore", "ninja.glb", "crowd.snapshot")), course)
            (WORK / "crowd.snapshot").unlink()

    def test_hashes_on_threads(self):
        for words in (["synctest", "忍者 ソ.glb", "--clones", "300", "--ticks", "60"],
                      ["bullets", "--headless", "--count", "5000", "--ticks", "120"]):
            ours, theirs = (json.loads(self.output(system(*words, "--threads", "3", "--json")))
                            for system in (linux, windows))
            self.assertEqual((ours["hash"], ours.get("palette_hash")), (theirs["hash"], theirs.get("palette_hash")))


class BadInput(Case):
    def same(self, *words):
        status, out, err = linux(*words)
        with self.subTest(words=words):
            self.assertEqual(windows(*words), (status, out, err))
        return status

    def test_files_that_are_cut_short(self):
        refused = 0
        for kind in ("anim", "bunshin", "bvh", "fbx_ascii", "fbx_binary", "gltf", "maya", "x", "xsi"):
            for seed in sorted((ROOT / "tests/fuzz/seeds" / kind).iterdir()):
                whole = seed.read_bytes()
                (WORK / f"半分 {seed.name}").write_bytes(whole[:len(whole) // 2])
                refused += self.same("pose", f"半分 {seed.name}") == 1
        self.assertGreater(refused, 10)

    def test_paths_and_arguments(self):
        (WORK / "空.glb").touch()
        (WORK / "箱.glb").mkdir()
        (WORK / "壊れた.toml").write_text("name = é")
        for words in (["info", "無い.glb"], ["info", "無い.bunshin"], ["info", "無い/a.glb"], ["info", "空.glb"],
                      ["info", "箱.glb"], ["info", "空.glb/a.glb"], ["info"], ["踊る"],
                      ["pose", "忍者 ソ.glb", "--clip", "走る"], ["pose", "忍者 ソ.glb", "--clip", "0", "--time", "1,5"],
                      ["convert", "忍者 ソ.glb", "-o", "無い/a.glb"], ["convert", "忍者 ソ.glb", "-o", "忍者 ソ.glb"],
                      ["convert", "忍者 ソ.glb", "-o", "空.glb/"],
                      ["fight", "--headless", "--replay", "無い.replay"], ["fight", "--headless", "--replay", "箱.glb"],
                      ["fight", "--headless", "--fighter", "壊れた.toml"],
                      ["fight", "--headless", "--ticks", "1", "--record", "無い/a.replay"]):
            self.assertNotEqual(self.same(*words), 0, words)


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[3:]])
