"""Reads and writes a folder of `cases/*.json` and `recorded/AGENT.json`."""

import json
from pathlib import Path
from typing import TypedDict

from listings import Row
from machine import Case


class BuiltIn(TypedDict):
    """A built-in skill without its text. `width` is that of the text, in characters less line ends."""

    name: str
    width: int


class Recording(TypedDict):
    """What one version of a client offered. A case is None if the client refused to start on it."""

    version: str
    builtIn: list[BuiltIn]
    cases: dict[str, list[Row] | None]


def read_cases(folder: Path, agent: str) -> dict[str, Case]:
    """The cases that name this agent."""
    cases: dict[str, Case] = {}
    for file in sorted(folder.glob("cases/*.json")):
        for name, case in json.loads(file.read_text(encoding="utf-8")).items():
            if name in cases:
                raise ValueError(f"{file}: another case is already named {name}")
            cases[name] = case
    return {name: case for name, case in cases.items() if agent in case["agents"]}


def read_recording(folder: Path, agent: str) -> Recording | None:
    file = folder / "recorded" / f"{agent}.json"
    if not file.exists():
        return None
    recording: Recording = json.loads(file.read_text(encoding="utf-8"))
    return recording


def write(file: Path, text: str) -> None:
    """Replace a file at once, so that a reader never sees half of it."""
    file.parent.mkdir(parents=True, exist_ok=True)
    partial = file.with_suffix(".partial")
    partial.write_text(text + "\n", encoding="utf-8")
    partial.replace(file)


def write_cases(folder: Path, topic: str, cases: dict[str, Case]) -> None:
    write(folder / "cases" / f"{topic}.json", json.dumps(cases, indent=1, ensure_ascii=False))


def one_to_a_line(rows: list[Row] | list[BuiltIn] | None) -> str:
    if not rows:
        return json.dumps(rows)
    return "[\n" + ",\n".join(f"  {json.dumps(row, ensure_ascii=False)}" for row in rows) + "\n ]"


def write_recording(folder: Path, name: str, recording: Recording) -> None:
    """One skill to a line, so that a diff shows which one changed."""
    cases = [f" {json.dumps(case)}: {one_to_a_line(rows)}" for case, rows in recording["cases"].items()]
    lines = [
        "{",
        f'"version": {json.dumps(recording["version"])},',
        f'"builtIn": {one_to_a_line(recording["builtIn"])},',
        '"cases": {',
        ",\n".join(cases),
        "}}",
    ]
    write(folder / "recorded" / f"{name}.json", "\n".join(lines))
