#!/usr/bin/env python3
"""What trigex.exe does as a Windows program. tests/hosts/windows runs this, with Wine set up."""

import fcntl
import os
import pty
import re
import select
import shutil
import struct
import subprocess
import tempfile
import termios
import time
import unittest
from pathlib import Path

TRIGEX = str(Path(os.environ["TRIGEX_BUILD"], "trigex"))
EXE = str(next(Path(TRIGEX).parent.parent.glob("独自*/trigex.exe")))
EXAMPLES = Path("examples").resolve()
ESCAPE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|\x1b\].*?\x07")
PATIENCE = 60  # seconds


class InFolder(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="触发器 "))
        self.addCleanup(shutil.rmtree, self.folder)

    def copy(self, example: str, name: str) -> Path:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        return Path(shutil.copy(EXAMPLES / example, self.folder / name))

    def trigex(self, *words: str, status: int = 0, given: str = "", **settings: str) -> str:
        """Returns all that it printed, with the line endings as they were."""
        run = subprocess.run(
            [TRIGEX, *words],
            cwd=self.folder,
            env=os.environ | settings,
            input=given.encode(),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=PATIENCE,
            check=False,
        )
        self.assertEqual(run.returncode, status, run.stdout.decode(errors="replace"))
        return run.stdout.decode()


class Text(InFolder):
    def test_arguments_outside_the_ansi_code_page(self) -> None:
        self.assertEqual(self.trigex("text", '${名} "🐦"', "名=北 θ"), '北 θ "🐦"\n')

    def test_a_star_in_a_formula_is_no_wildcard(self) -> None:
        (self.folder / "213").touch()
        self.assertEqual(self.trigex("eval", "2*3"), "6\n")

    def test_ctrl_z_does_not_end_piped_input(self) -> None:
        self.assertEqual(self.trigex(given="1\r\n# \x1a\r\n2\r\n"), "1\n2\n")

    def test_chinese_is_converted_by_the_system(self) -> None:
        both = "${f:tosimpcn:觸發器 a🐦}|${f:totradcn:实体}|${f:tosimpcn:}"
        said = self.trigex("text", both)  # on Linux this is an error
        if said == "觸發器 a🐦|实体|\n":
            self.skipTest("this Wine has no tables for it, and gives the text back")
        self.assertEqual(said, "触发器 a🐦|實體|\n")

    def test_a_pack_in_a_chinese_code_page(self) -> None:
        pack = """<?xml version="1.0" encoding="GB2312"?><TriggernometryExport>
            <ExportedTrigger Enabled="true" Name="钢铁" RegularExpression="(" />
            </TriggernometryExport>"""
        (self.folder / "a.xml").write_bytes(pack.encode("gb2312"))
        self.assertIn("钢铁", self.trigex("check", "a.xml", status=1))

    def cmd(self, line: str) -> str:
        shutil.copy(EXE, self.folder)
        (self.folder / "line.bat").write_text(f"@{line} 2>&1\r\n", "utf-8")
        return subprocess.check_output(["wine", "cmd", "/c", "line.bat"], cwd=self.folder).decode()

    def test_single_quotes_in_cmd_get_a_warning(self) -> None:
        self.assertIn("use double quotes", self.cmd("trigex text '${n:1+2}'"))
        self.assertEqual(self.cmd("""trigex text "a 'b'" """), "a 'b'\n")

    def test_the_manuals_quoting_for_cmd(self) -> None:
        manual = Path("docs/windows.md").read_text("utf-8")
        session = manual.split("```bat\n")[1].split("```")[0].splitlines()
        typed = [line.removeprefix("> ") for line in session if line.startswith("> ")]
        for line, expected in zip(typed, (line for line in session if not line.startswith("> "))):
            self.assertEqual(self.cmd(line), expected + "\n")
        self.assertGreater(len(typed), 1)


class Files(InFolder):
    def test_wildcards(self) -> None:
        for name in "包/乙/二.xml", "包/甲/一.xml", "包/甲/other.txt":
            self.copy("pack.xml", name).write_text("<broken")
        said = self.trigex("check", "包\\*\\?.xml", status=1)
        self.assertEqual(re.findall(r"^(包\S+?):", said, re.M), ["包\\乙\\二.xml", "包\\甲\\一.xml"])
        self.assertIn("*.none: ", self.trigex("check", "*.none", status=2))

    def test_the_tests_of_the_example_pack(self) -> None:
        for name in "pack.xml", "sparks.trigex", "bombs.trigex":
            self.copy(name, f"包/甲/{name}")
        self.assertRegex(self.trigex("test", "包\\"), r"^[1-9]\d+ passed, 0 failed\n$")

    def test_a_saved_test_finds_its_pack(self) -> None:
        self.copy("pack.xml", "包/一.xml")
        self.copy("fight.log", "测试/fight.log")
        self.trigex("simulate", "测试\\fight.log", "包\\一.xml", "--save-test", "测试\\一.trigex")
        self.assertIn("\npack ../包/一.xml\n", (self.folder / "测试/一.trigex").read_text("utf-8"))
        self.assertEqual(self.trigex("test", "测试"), "1 passed, 0 failed\n")

    def test_saving_replaces_only_its_own_kind(self) -> None:
        pack = self.copy("pack.xml", "包.xml")
        script = ":set v:a = 1\n:save 状态.json\n:set v:a = 二\n:save .\\状态.JSON\n:save 包.XML\n"
        self.assertIn("not be replaced", self.trigex(given=script, status=1))
        self.assertEqual(pack.read_bytes(), (EXAMPLES / "pack.xml").read_bytes())
        self.assertEqual(len(list(self.folder.iterdir())), 2)
        self.assertEqual(self.trigex("text", "${v:a}", "--state", "状态.json"), "二\n")

    def test_a_log_is_not_replaced_under_another_spelling(self) -> None:
        (self.folder / "空.log").touch()
        said = self.trigex("replay", "空.log", "--save-state", ".\\空.LOG", status=2)
        self.assertIn("being read", said)

    def test_plots_are_svg(self) -> None:
        self.trigex("plot", "x", "-o", "图.svg")
        self.assertIn("<svg", (self.folder / "图.svg").read_text("utf-8"))
        self.assertIn(".svg", self.trigex("plot", "x", "-o", "图.png", status=2))

    def test_the_newest_log_in_acts_folder(self) -> None:
        data = next(Path(os.environ["WINEPREFIX"]).glob("drive_c/users/*/AppData/Roaming"))
        logs = data / "Advanced Combat Tracker" / "FFXIVLogs"
        logs.mkdir(parents=True, exist_ok=True)
        self.addCleanup(shutil.rmtree, logs)
        log = shutil.copy(EXAMPLES / "fight.log", logs / "Network_1.log")
        (logs / "Network_2.log").touch()
        os.utime(logs / "Network_2.log", (1e9, 1e9))

        pack = str(EXAMPLES / "pack.xml")
        for command, *rest in ("simulate", pack), ("replay", "--on", " 14:", "${_me}"):
            notice, said = self.trigex(command, "newest", *rest).split("\n", 1)
            self.assertIn("FFXIVLogs\\Network_1.log", notice)
            self.assertEqual(said.count("\n"), self.trigex(command, str(log), *rest).count("\n"))


class Console(InFolder):
    """Wine's console, on a pseudo-terminal."""

    def start(self, *words: str, **settings: str) -> None:
        self.child, self.terminal = pty.fork()
        if self.child == 0:
            fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("4H", 24, 100, 0, 0))
            os.chdir(self.folder)
            os.execve(TRIGEX, [TRIGEX, *words], os.environ | {"TERM": "xterm"} | settings)
        self.addCleanup(os.close, self.terminal)
        self.shown = b""

    def type(self, keys: str, expected: str) -> None:
        """Waits until the pattern has been drawn."""
        self.shown = b""
        deadline = time.monotonic() + PATIENCE
        while keys and termios.tcgetattr(self.terminal)[3] & termios.ICANON:
            self.assertLess(time.monotonic(), deadline, "Wine has not taken over the terminal")
            time.sleep(0.01)
        os.write(self.terminal, keys.encode())
        while not re.search(expected, ESCAPE.sub("", self.shown.decode(errors="replace")), re.S):
            is_ready = select.select([self.terminal], [], [], max(deadline - time.monotonic(), 0))
            self.assertTrue(is_ready[0], f"no {expected!r} in {self.shown!r}")
            self.shown += os.read(self.terminal, 4096)

    def assert_ends_well(self) -> None:
        self.assertEqual(os.waitpid(self.child, 0)[1], 0)

    def test_without_arguments_it_is_the_repl(self) -> None:
        self.start(NO_COLOR="1")
        self.type("", r":help.*>")
        self.type("let 北 = 6 * 8\x7f7\r", r"\n.*>")
        self.type("北 + 58\r", r"100.*>")
        self.type("\x1b[A", r"58")
        self.type("0\r", r"622.*>")
        self.type("sqr\t", r"sqrt")
        self.type("81)\r", r"\n *9.*>")
        self.type("\x03", "")  # Wine, unlike Windows, goes on reading the line
        self.type("北 * 北\r", r"1764.*>")
        self.type("\x04", "")
        self.assert_ends_well()

    def test_tab_lists_choices_and_completes_files(self) -> None:
        (self.folder / "状态.json").write_text('{"scalars": {"a": "loaded"}}')
        self.start(NO_COLOR="1")
        self.type("", r":help.*>")
        self.type(":l\t", r":list.*:load.*> ?:l")
        self.type("oad 状\t", r"\.json")
        self.type("\r", r"\n.*>")
        self.type("${v:a}\r", r"loaded.*>")
        self.type(":quit\r", "")
        self.assert_ends_well()

    def test_ctrl_c_stops_a_plot_and_keeps_the_state(self) -> None:
        self.start(NO_COLOR="1")
        self.type("", r":help.*>")
        self.type("let a = 7\r", r"\n.*>")
        self.type(":plot ${f:length:${f:repeat(200000):${n:x}}} -o a.svg --pixels 2000\r", r"\n")
        time.sleep(0.5)
        self.type("\x03", r"interrupted.*>")
        self.type("a * 111\r", r"777.*>")
        self.assertFalse((self.folder / "a.svg").exists())
        self.type(":quit\r", "")
        self.assert_ends_well()

    def test_errors_are_in_colour(self) -> None:
        self.start("text", "${n:目标(}")
        self.type("", r"目 ?标")
        self.assertIn(b"31m", self.shown)
        os.waitpid(self.child, 0)


if __name__ == "__main__":
    unittest.main()
