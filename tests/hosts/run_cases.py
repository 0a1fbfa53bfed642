#!/usr/bin/env python3
"""Runs case files through a host's runner: run_cases.py [--no-regex] FILE... -- COMMAND...

So that a runner needs no JSON, it gets one command per line: a word, then fields in hex, with a
tab before each. It answers a `run` with two lines, for the compiled and the pasted path:
`number X`, `vector X Y`, `text HEX` or `error CODE`.

With --batch in place of --no-regex, COMMAND is trigex itself, and gets the cases as requests.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

Json = dict[str, Any]
Command = tuple[Any, ...]

# The numbers of tx_store and tx_status.
STORES = {"captures": 0, "env": 1, "specials": 2, "scalars": 3, "lists": 4, "dicts": 5, "tables": 6}
PERSISTENT = 4
UNSUPPORTED = "error 14"
DECIMAL = re.compile(r"-?\d+(?:\.\d+)?")
REGEX_FUNCTION = re.compile(r":\s*(match|ifmatch|capture)\s*\(", re.IGNORECASE)


def variable_commands(kind: str, store: int, name: str, value: Any) -> Iterator[Command]:
    if kind not in ("lists", "dicts", "tables"):
        yield "set", store, name, value
        return
    yield "empty", store, name
    if kind == "lists":
        yield from (("push", store, name, item) for item in value)
    elif kind == "dicts":
        yield from (("key", store, name, *pair) for pair in value.items())
    else:
        for row, cells in enumerate(value, 1):
            for column, cell in enumerate(cells, 1):
                yield "cell", store, name, column, row, cell


def entity_commands(entity: Json) -> Iterator[Command]:
    yield "entity", int(entity.get("ID", "0"), 16)
    for key, value in entity.items():
        if key == "Statuses":
            for status in value:
                yield "status", status["ID"], status.get("Stack", 0), status.get("Timer", 0)
        elif key != "ID":
            yield "property", key, int(value) if isinstance(value, bool) else value


def case_commands(case: Json) -> Iterator[Command]:
    state = case.get("state", {})
    for name, value in state.get("names", {}).items():
        yield ("vector", name, *value) if isinstance(value, list) else ("number", name, value)
    for offset, stores in (0, state), (PERSISTENT, state.get("persistent", {})):
        for kind, store in STORES.items():
            for name, value in stores.get(kind, {}).items():
                yield from variable_commands(kind, store + offset, name, value)
    for entity in state.get("entities", []):
        yield from entity_commands(entity)
    yield "player", int(state.get("me", "0"), 16)
    yield "run", int(case["mode"] == "text"), case["expr"]


def encode(command: Command) -> str:
    word, *fields = command
    return "\t".join([word, *(str(field).encode().hex() for field in fields)]) + "\n"


def close(a: float, b: float) -> bool:
    return abs(a - b) <= 1e-9 * max(1, abs(a), abs(b))


def same_text(expected: str, actual: str) -> bool:
    """Each system's libm has its own last digit, so long fractions get a tolerance."""
    pairs = zip(DECIMAL.findall(expected), DECIMAL.findall(actual))
    return DECIMAL.split(expected) == DECIMAL.split(actual) and all(
        a == b or (re.search(r"\.\d{10}", f"{a} {b}") and close(float(a), float(b)))
        for a, b in pairs
    )


def holds(case: Json, reply: str) -> bool:
    kind, _, rest = reply.partition(" ")
    if case.get("error"):
        return kind == "error"
    expected = case["expect"]
    if isinstance(expected, str):
        return kind == "text" and same_text(expected, bytes.fromhex(rest).decode())
    wanted, numbers = ("vector", expected) if isinstance(expected, list) else ("number", [expected])
    return kind == wanted and all(map(close, numbers, map(float, rest.split())))


def read_cases(paths: list[str]) -> Iterator[Json]:
    for path in paths:
        with open(path, encoding="utf-8") as lines:
            yield from map(json.loads, lines)


def output_lines(command: list[str], given: str) -> list[str]:
    run = subprocess.run(command, input=given.encode(), stdout=subprocess.PIPE, check=False)
    if run.returncode:
        sys.exit(f"{command} ended with status {run.returncode}")
    return [line.decode() for line in run.stdout.splitlines()]


def runner_replies(runner: list[str], cases: list[Json]) -> list[str]:
    commands = (encode(command) for case in cases for command in case_commands(case))
    return output_lines(runner, "".join(commands))


def as_runner_reply(line: str) -> str:
    value = json.loads(line).get("value")
    if value is None:
        return f"error {line}"
    if isinstance(value, str):
        return f"text {value.encode().hex()}"
    return "vector {} {}".format(*value) if isinstance(value, list) else f"number {value}"


def batch_replies(trigex: list[str], cases: list[Json]) -> list[str]:
    asked = ({key: case[key] for key in ("expr", "mode", "state") if key in case} for case in cases)
    requests = "".join(json.dumps(request, ensure_ascii=False) + "\n" for request in asked)
    paths = (output_lines([*trigex, "batch", *flags], requests) for flags in ([], ["--paste"]))
    return [as_runner_reply(line) for both in zip(*paths) for line in both]


def main(arguments: list[str]) -> int:
    split = arguments.index("--")
    paths, runner = arguments[:split], arguments[split + 1 :]
    lacks_regex = "--no-regex" in paths
    cases = list(read_cases([path for path in paths if not path.startswith("--")]))
    replies = (batch_replies if "--batch" in paths else runner_replies)(runner, cases)
    if not cases or len(replies) != 2 * len(cases):
        print(f"{len(replies) // 2} of {len(cases)} cases ran")
        return 1

    failed = refused = 0
    for case, *both in zip(cases, replies[::2], replies[1::2]):
        if lacks_regex and REGEX_FUNCTION.search(case["expr"]) and set(both) == {UNSUPPORTED}:
            refused += 1
        elif not all(holds(case, reply) for reply in both):
            failed += 1
            print(json.dumps(case, ensure_ascii=False)[:500], "\n    got", both)
    note = f", {refused} refused for want of a regex service" if refused else ""
    print(f"{len(cases) - failed - refused} cases passed on both paths, {failed} failed{note}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
