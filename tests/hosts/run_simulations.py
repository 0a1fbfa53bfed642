#!/usr/bin/env python3
"""Plays simulation cases through the command: run_simulations.py TRIGEX CASES.jsonl"""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def stores(state: Json) -> Json:
    """The stores that hold variables. A dict becomes its pairs, since their order matters."""
    found = {kind: state.get(kind) for kind in ("scalars", "lists", "tables")}
    found["dicts"] = {name: [*pairs.items()] for name, pairs in state.get("dicts", {}).items()}
    found["persistent"] = state.get("persistent") and stores(state["persistent"])
    return {kind: held for kind, held in found.items() if held}


def complaint(trigex: str, case: Json) -> str:
    """Says what is wrong with the case's run, or nothing."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "日志.log").write_bytes("\r\n".join([*case["log"], ""]).encode())
        Path(folder, "包.xml").write_bytes(case["pack"].encode())
        command = [trigex, "simulate", "日志.log", "包.xml", "--json", "--save-state", "状态.json"]
        command += case.get("args", [])
        run = subprocess.run(command, cwd=folder, capture_output=True, check=False)
        if run.returncode not in (0, 1):
            return f"{case['id']}: status {run.returncode}: {run.stderr!r}"
        state = stores(json.loads(Path(folder, "状态.json").read_bytes()))

    effects, expected = list(map(json.loads, run.stdout.splitlines())), case["expect"]["effects"]
    if len(effects) != len(expected) or any(got | e != got for got, e in zip(effects, expected)):
        return f"{case['id']}: the effects are {effects}"
    return "" if state == stores(case["expect"]["state"]) else f"{case['id']}: the state is {state}"


def main(trigex: str, path: str) -> int:
    cases = list(map(json.loads, Path(path).read_bytes().splitlines()))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = list(filter(None, pool.map(partial(complaint, os.path.abspath(trigex)), cases)))
    print(*failures, f"{len(cases) - len(failures)} of {len(cases)} simulations passed", sep="\n")
    return 1 if failures or not cases else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
