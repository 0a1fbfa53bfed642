#!/usr/bin/env python3
"""Fails if a function of the C API is used by one binding and not by the other."""

import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, "src/bindings/generator")
from headers import names_in, read_headers  # noqa: E402

DOTNET_ONLY = {
    "tx_world_new tx_world_apply tx_world_set_time": "in JavaScript a simulator is the world",
    "tx_reply_error": "JavaScript adds a callback's exception to the message itself",
    "tx_program_is_current": "a JavaScript program compiles itself again",
}
JAVASCRIPT_ONLY = {
    "tx_regex_new tx_regex_match": ".NET has these regexes itself",
    "tx_status_name": "an error's code is an enum in .NET",
    "tx_vm_compile": "a .NET engine compiles for any number of states",
    "tx_log_flush": "a live plugin is given whole lines, and never bytes",
}


def complaints(host: str, found: set[str], reasons: dict[str, str]) -> list[str]:
    excused = set(" ".join(reasons).split())
    return [f"only {host} uses {name}" for name in sorted(found - excused)] + [
        f"{name} needs its exception no longer" for name in sorted(excused - found)
    ]


def main() -> int:
    # The .NET handles that free objects are generated.
    functions = {name for name in read_headers().functions if not name.endswith("_free")}
    dotnet = functions & names_in(Path("src/bindings/dotnet").rglob("*.cs"))
    javascript = functions & names_in(Path("src/bindings/js/src").rglob("*.ts"))
    faults = complaints(".NET", dotnet - javascript, DOTNET_ONLY)
    faults += complaints("JavaScript", javascript - dotnet, JAVASCRIPT_ONLY)
    print(*faults, f"both bindings use {len(dotnet & javascript)} functions", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
