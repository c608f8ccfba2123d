#!/usr/bin/env python3
"""Records what real agents offer their model, and compares `skills status` with it. See docs/recording.md."""

import argparse
import re
import sys
from pathlib import Path

import advice
import compare
import generator
import sandbox
import store
from clients import AGENTS, Client
from machine import Case
from store import BuiltIn, Recording
from troubles import TROUBLES

STORED = Path(__file__).resolve().parent


def chosen(folder: Path, agent: str, names: list[str] | None) -> dict[str, Case]:
    return {name: case for name, case in store.read_cases(folder, agent).items() if not names or name in names}


def start_recording(client: Client) -> Recording:
    built_in = []
    for name, entry in client.built_in.items():
        built_in.append(BuiltIn(name=name, width=len((entry.listed or "").replace("\n", ""))))
    return {"version": client.version, "builtIn": built_in, "cases": {}}


def report(title: str, lines: list[str]) -> None:
    if lines:
        print(title, *lines, sep="\n  ", flush=True)


def record_again(agent: str, names: list[str] | None, save: bool) -> int:
    """Run the stored cases, print what changed, and return how many things did."""
    cases = chosen(STORED, agent, names)
    if not cases:
        return 0
    client = Client(agent)
    new = start_recording(client)
    old = store.read_recording(STORED, agent) or start_recording(client)
    changed = 0
    if old["builtIn"] != new["builtIn"]:
        report(f"{agent}: built-in skills", [f"- {old['builtIn']}", f"+ {new['builtIn']}"])
        changed += 1
    for name in store.read_cases(STORED, agent):
        if name not in cases:
            if name in old["cases"]:
                new["cases"][name] = old["cases"][name]
            continue
        new["cases"][name] = client.offered(cases[name])
        lines = ["not recorded before"]
        if name in old["cases"]:
            lines = compare.between_recordings(agent, old["cases"][name], new["cases"][name])
        report(f"{agent}: {name}", lines)
        changed += bool(lines)
    print(f"{agent} {old['version']} -> {new['version']}: {len(cases)} cases, {changed} changes", flush=True)
    if save:
        keep(agent, old, new)
    return changed


def keep(agent: str, old: Recording, new: Recording) -> None:
    """Of a client that is older than the stored one, only the cases that differ are kept, in a file apart."""
    numbers = [[int(part) for part in re.findall(r"\d+", recording["version"])] for recording in (new, old)]
    if numbers[0] >= numbers[1]:
        store.write_recording(STORED, agent, new)
        return
    differing = {}
    for name, rows in new["cases"].items():
        if name in old["cases"] and compare.between_recordings(agent, old["cases"][name], rows):
            differing[name] = rows
    new["cases"] = differing
    store.write_recording(STORED, f"older/{agent}-{new['version']}", new)


def follow_advice(binary: Path, names: list[str] | None, show: bool) -> int:
    """Print what went wrong with each trouble, and return with how many something did."""
    failed = 0
    for name in names or TROUBLES:
        print(name, flush=True)
        try:
            faults = advice.follow(binary, TROUBLES[name], show)
        except RuntimeError as error:
            faults = [str(error)]
        report(f"{name}: failed", faults)
        failed += bool(faults)
    print(f"total: {failed} of {len(names or TROUBLES)} troubles were not mended")
    return failed


def record_generated(agent: str, folder: Path, seeds: range) -> None:
    """Record one machine for each seed, in place of any that the folder holds for this agent."""
    client = Client(agent)
    cases = {f"{agent}-{seed}": generator.machine(agent, seed) for seed in seeds}
    store.write_cases(folder, agent, cases)
    recording = start_recording(client)
    for name, case in cases.items():
        recording["cases"][name] = client.offered(case)
        store.write_recording(folder, agent, recording)
    print(f"{agent} {client.version}: recorded {len(cases)} machines in {folder}", flush=True)


def compare_status(binary: Path, agent: str, folder: Path, names: list[str] | None) -> int:
    """Print where the binary differs from the recordings, and return on how many cases."""
    recording = store.read_recording(folder, agent)
    recorded = recording["cases"] if recording else {}
    cases = chosen(folder, agent, names)
    differing = unknown = missing = 0
    for name, case in cases.items():
        if name not in recorded:
            missing += 1
            continue
        verdict = compare.with_status(binary, agent, case, recorded[name])
        report(f"{agent}: {name}", verdict.differences)
        differing += bool(verdict.differences)
        unknown += verdict.unknown
    compared = len(cases) - missing
    print(f"{agent}: {differing} of {compared} machines differ, {unknown} skills unknown, {missing} not recorded")
    return differing + missing


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    verbs = parser.add_subparsers(dest="verb", required=True)
    record = verbs.add_parser("record", help="run the stored cases on the real clients, and show what changed")
    record.add_argument("--store", action="store_true", help="keep the new recordings")
    mix = verbs.add_parser("generate", help="record generated machines into a folder")
    mix.add_argument("folder", type=Path)
    mix.add_argument("--count", type=int, default=20, help="machines for each agent")
    mix.add_argument("--seed", type=int, default=0, help="the first machine's seed; the others count up")
    check = verbs.add_parser("compare", help="compare `BINARY status` with recordings")
    check.add_argument("binary", type=Path)
    check.add_argument("folder", type=Path, nargs="?", default=STORED, help="default: the stored cases")
    mend = verbs.add_parser("advice", help="run the fixes that `BINARY status` prints, on the real clients")
    mend.add_argument("binary", type=Path)
    mend.add_argument("--case", action="append", choices=TROUBLES, metavar="NAME", help="repeatable; default: all")
    mend.add_argument("--show", action="store_true", help="print each report as a user sees it")
    for verb in (record, mix, check):
        verb.add_argument("--agent", action="append", choices=AGENTS, help="repeatable; default: all")
    for verb in (record, check):
        verb.add_argument("--case", action="append", metavar="NAME", help="repeatable; default: all")
    return parser.parse_args()


def require_cases(folder: Path, agents: list[str], names: list[str] | None) -> None:
    """Refuse to report no differences when there is nothing to compare."""
    known = {name for agent in agents for name in store.read_cases(folder, agent)}
    if not known:
        sys.exit(f"{folder} holds no case for {', '.join(agents)}")
    for name in names or []:
        if name not in known:
            sys.exit(f"{folder} holds no case named {name} for {', '.join(agents)}")


def main() -> int:
    args = arguments()
    sandbox.enter()
    if args.verb == "advice":
        return 1 if follow_advice(args.binary.resolve(), args.case, args.show) else 0
    agents = args.agent or list(AGENTS)
    if args.verb == "generate":
        if args.folder.resolve().is_relative_to(STORED.parents[1]):
            sys.exit("generated machines belong outside the project")
        for agent in agents:
            record_generated(agent, args.folder, range(args.seed, args.seed + args.count))
        return 0
    if args.verb == "record":
        require_cases(STORED, agents, args.case)
        changed = sum(record_again(agent, args.case, args.store) for agent in agents)
        return 1 if changed and not args.store else 0
    require_cases(args.folder, agents, args.case)
    failed = sum(compare_status(args.binary.resolve(), agent, args.folder, args.case) for agent in agents)
    print(f"total: {failed} machines differ or are not recorded")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
