#!/usr/bin/env python3
"""same_timeline.py TRIGEX CASES.jsonl... -- HOST...: checks a host against the command.

The host reads lines that each have the paths of a pack and a log, the player and the seats, with
tabs between; the last two may be empty. For each it prints one line of JSON: a list of the
timeline's effects, as [t, trigger, kind, name, text].
"""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

OPTIONS = ["--me", "--seats"]


def write_case(folder: Path, source: Path, case: dict[str, Any]) -> list[str]:
    """A `pack_file` is named from the folder above that of the cases."""
    pack, log = (folder / f"{source.parent.name}-{case['id']}.{end}" for end in ("xml", "log"))
    log.write_bytes("\n".join([*case["log"], ""]).encode())
    if "pack_file" in case:
        pack = source.resolve().parent.parent / case["pack_file"]
    else:
        pack.write_bytes(case["pack"].encode())
    given = case.get("args", [])
    values = (given[given.index(option) + 1] if option in given else "" for option in OPTIONS)
    return [str(pack), str(log), *values]


def play_by_command(trigex: str, case: list[str]) -> list[list[Any]]:
    pack, log, *values = case
    options = [f"{option}={value}" for option, value in zip(OPTIONS, values) if value]
    command = [trigex, "simulate", "--json", log, pack, *options]
    run = subprocess.run(command, capture_output=True, check=False, env={"LANG": "C.UTF-8"})
    if run.returncode not in (0, 1):
        sys.exit(f"{Path(log).stem}: {run.stderr.decode()}")
    return [
        [each["t"], each["trigger"], each["kind"], each.get("name"), each.get("text")]
        for each in map(json.loads, run.stdout.splitlines())
    ]


def without_wording(effects: list[list[Any]]) -> list[list[Any]]:
    """The text of an error is left out, since .NET words those about regexes itself."""
    return [effect[:4] if effect[2] == "error" else effect for effect in effects]


def main(trigex: str, sources: list[Path], host: list[str]) -> int:
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        cases = [
            write_case(Path(folder), source, json.loads(line))
            for source in sources
            for line in source.read_bytes().splitlines()
        ]
        expected = list(pool.map(partial(play_by_command, trigex), cases))
        request = "".join("\t".join(case) + "\n" for case in cases).encode()
        played = list(map(json.loads, subprocess.check_output(host, input=request).splitlines()))
    failures = [
        f"{Path(log).stem}: the command gives {wanted}, and the host {got}"
        for (_, log, *_), wanted, got in zip(cases, expected, played, strict=True)
        if without_wording(wanted) != without_wording(got)
    ]
    print(*failures, f"{len(cases) - len(failures)} of {len(cases)} timelines agree", sep="\n")
    return 1 if failures or not any(expected) else 0


if __name__ == "__main__":
    split = sys.argv.index("--")
    sys.exit(main(sys.argv[1], list(map(Path, sys.argv[2:split])), sys.argv[split + 1 :]))
