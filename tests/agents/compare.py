"""Finds the differences between two recordings, or between a recording and `skills status`."""

import json
import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

import sandbox
from listings import Row
from machine import Case, Machine, laid_out

OFFERED = ("listed", "name-only")


class Skill(TypedDict):
    """The part of a row of `skills status --json` that is compared."""

    name: str
    path: str | None
    scope: str
    fate: str
    listed: str | None


@dataclass(frozen=True)
class Offer:
    """A skill in the form that is compared. What a client does not tell is empty."""

    name: str
    listed: str = ""
    path: str = ""

    def __str__(self) -> str:
        return f"{self.name} {json.dumps(self.listed, ensure_ascii=False)} {self.path}".rstrip()


@dataclass(frozen=True)
class Verdict:
    """How `skills status` did on one case. Skills that it calls `unknown` are counted, not compared."""

    differences: list[str]
    unknown: int


def differences(old: list[Offer], new: list[Offer]) -> list[str]:
    """`-` for what only the first has, `+` for what only the second has."""
    lines = [f"- {offer}" for offer in (Counter(old) - Counter(new)).elements()]
    lines += [f"+ {offer}" for offer in (Counter(new) - Counter(old)).elements()]
    return sorted(lines, key=lambda line: line[2:].split(" ")[0])


def recorded_offers(agent: str, rows: list[Row]) -> list[Offer]:
    offers = [Offer(row["name"], row["listed"] or "", row.get("path", "")) for row in rows]
    if agent == "opencode":
        # Which copy of a name it keeps changes from run to run.
        return [Offer(offer.name) for offer in offers]
    return offers


def between_recordings(agent: str, old: list[Row] | None, new: list[Row] | None) -> list[str]:
    if old is None and new is None:
        return []
    if old is None:
        return ["the client now starts"]
    if new is None:
        return ["the client now refuses to start"]
    before, after = recorded_offers(agent, old), recorded_offers(agent, new)
    lines = differences(before, after)
    if not lines and before != after:
        return [f"the order is now {', '.join(offer.name for offer in after)}"]
    return lines


def real_key(machine: Machine, path: str | None, base: Path) -> str:
    """One spelling for a file, whichever link led to it. A relative path starts at `base`."""
    if not path:
        return ""
    file = machine.locate(path) if path.startswith("~/") else base / path
    return machine.key(str(file.resolve()))


def judge(agent: str, machine: Machine, rows: list[Row], skills: list[Skill]) -> Verdict:
    unknown = [skill for skill in skills if skill["fate"] == "unknown"]
    unknown_paths = {real_key(machine, skill["path"], machine.cwd) for skill in unknown}
    unknown_names = {skill["name"] for skill in unknown}
    without_path = {row["name"] for row in rows if "path" not in row}

    theirs = []
    for row in rows:
        path = real_key(machine, row.get("path"), machine.project)
        is_unknown = path in unknown_paths if path else row["name"] in unknown_names
        if not is_unknown:
            theirs.append(Offer(row["name"], (row["listed"] or "").strip(), path))
    ours = []
    for skill in skills:
        if skill["fate"] in OFFERED and skill["scope"] != "built-in":
            has_path = agent != "claude-code" and skill["name"] not in without_path
            path = real_key(machine, skill["path"], machine.cwd) if has_path else ""
            ours.append(Offer(skill["name"], (skill["listed"] or "").strip(), path))
    if agent == "opencode":
        theirs = [Offer(offer.name) for offer in theirs]
        ours = [Offer(offer.name) for offer in ours]
    return Verdict(differences(theirs, ours), len(unknown))


def with_status(binary: Path, agent: str, case: Case, rows: list[Row] | None) -> Verdict:
    """Ask the binary about a case. Where the client refused to start, it must name a file for that."""
    command = [str(binary), "status", "--agent", agent, "--json"]
    if "model" in case:
        command += ["--model", case["model"]]
    with laid_out(case) as machine, sandbox.system_files(machine):
        done = subprocess.run(command, cwd=machine.cwd, env=machine.env, capture_output=True, encoding="utf-8")
        if done.returncode != 0:
            return Verdict([f"exit {done.returncode}: {done.stderr.strip()}"], 0)
        [answer] = json.loads(done.stdout)["agents"]
        if rows is None:
            stops = any("does not start" in file["reason"] for file in answer["invalidFiles"])
            # Gemini CLI also stops, when headless, in a folder that is not trusted.
            stops |= any("not trusted" in skill["cause"]["reason"] for skill in answer["skills"] if skill["cause"])
            return Verdict([] if stops else ["the client refused to start, and no file is named for it"], 0)
        return judge(agent, machine, rows, answer["skills"])
