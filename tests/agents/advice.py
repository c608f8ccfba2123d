"""Runs the commands that `skills status` gives as fixes, and asks the real clients whether they worked."""

import json
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

import clients
import compare
import sandbox
from listings import Row
from machine import Case, Machine, laid_out
from troubles import FILES, START, Trouble

COMMAND = re.compile(r"`((?:claude|codex|copilot|gemini|npx|git) [^`]+)`")
PROGRAM_NAMES = {"claude-code": "claude"}
QUIET = {
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "COPILOT_OFFLINE": "true",
    "DISABLE_TELEMETRY": "1",
    "GEMINI_API_KEY": "none",
    "GEMINI_CLI_NO_RELAUNCH": "true",
    "GEMINI_CLI_TRUST_WORKSPACE": "true",
}


def install_programs(folder: Path) -> None:
    """A script for each client under its usual name, and an `npx` that knows only the installer."""
    node = shutil.which("node") or "node"
    scripts = {"npx": f"shift; exec {shlex.join([node, str(clients.installed('skills/bin/cli.mjs'))])}"}
    for agent, path in clients.PROGRAMS.items():
        program = str(clients.installed(path))
        command = [node, program] if program.endswith(".js") else [program]
        scripts[PROGRAM_NAMES.get(agent, agent)] = f"exec {shlex.join(command)}"
    folder.mkdir()
    for name, script in scripts.items():
        (folder / name).write_text(f'#!/bin/sh\n{script} "$@"\n')
        (folder / name).chmod(0o755)


def run(machine: Machine, command: list[str]) -> str:
    """What the command prints. Every question is answered with yes."""
    env = machine.env | QUIET | {"PATH": f"{machine.root}/bin:{machine.env['PATH']}"}
    done = subprocess.run(
        command, cwd=machine.cwd, env=env, input="y\n", capture_output=True, text=True, timeout=sandbox.TIMEOUT_SECONDS
    )
    if done.returncode != 0:
        raise RuntimeError(f"{shlex.join(command)} ended with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def texts_under(value: object, key: str) -> Iterator[str]:
    """Every string that a JSON value holds under this key, at any depth."""
    if isinstance(value, dict):
        if isinstance(value.get(key), str):
            yield value[key]
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from texts_under(item, key)


def examine(machine: Machine, trouble: Trouble, status: str) -> tuple[list[str], list[str]]:
    """Where `status` disagrees with the clients, and where they do not list what is wanted."""
    disagreements, unmet = [], []
    for answer in json.loads(status)["agents"]:
        agent = answer["agent"]
        built_in = {skill["name"] for skill in answer["skills"] if skill["scope"] == "built-in"}
        rows: list[Row] = []
        for entry in clients.ask(agent, machine).entries or []:
            if entry.name not in built_in:
                rows.append(entry.row())
        verdict = compare.judge(agent, machine, rows, answer["skills"])
        disagreements += [f"{agent} {line}" for line in verdict.differences]
        listed = {row["name"]: row["listed"] for row in rows}
        for name, text in trouble.wanted[agent].items():
            if listed.get(name) != text:
                unmet.append(f"{agent} lists {name} as {listed.get(name)!r}, not {text!r}")
    return disagreements, unmet


def follow(binary: Path, trouble: Trouble, show: bool) -> list[str]:
    """Make the trouble, follow the advice, and return what went wrong."""
    case: Case = {"agents": [], "cwd": ".", "files": FILES | clients.GEMINI_DEFAULTS | trouble.files}
    status = [str(binary), "status", *(f"--agent={agent}" for agent in trouble.wanted)]
    with laid_out(case) as machine, sandbox.system_files(machine):
        install_programs(machine.root / "bin")
        run(machine, ["sh", "-ec", f"{START}; {trouble.script}"])
        if show:
            print(run(machine, status), flush=True)
        before = run(machine, [*status, "--json"])
        faults, unmet = examine(machine, trouble, before)
        if not unmet:
            faults.append("there was no trouble to mend")

        is_unwanted = any(None in texts.values() for texts in trouble.wanted.values())
        advice = " ".join(texts_under(json.loads(before), "turnOff" if is_unwanted else "fix"))
        run(machine, ["sh", "-ec", trouble.by_hand])
        for command in dict.fromkeys(COMMAND.findall(advice)):
            print(f"  $ {command}", flush=True)
            run(machine, ["env", *shlex.split(command)])

        after = run(machine, [*status, "--json"])
        disagreements, unmet = examine(machine, trouble, after)
        record = json.loads(after)
        left = record["copies"] + record["outdated"]
        left += [file for answer in record["agents"] for file in answer["invalidFiles"]]
        return faults + disagreements + unmet + [f"still reported: {json.dumps(item)}" for item in left]
