"""The five real clients: where npm puts each, how to start it, and what it offers on a case."""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import listings
import sandbox
from listings import Entry, Row
from machine import Case, Machine, laid_out
from sandbox import Launch, Turn

AGENTS = ("claude-code", "codex", "gemini", "opencode", "copilot")
PACKAGES = {
    "claude-code": "@anthropic-ai/claude-code",
    "codex": "@openai/codex",
    "gemini": "@google/gemini-cli",
    "opencode": "opencode-ai",
    "copilot": "@github/copilot",
}
PROGRAMS = {
    "claude-code": "@anthropic-ai/claude-code-linux-x64/claude",
    "codex": "@openai/codex-linux-x64/vendor/x86_64-unknown-linux-musl/bin/codex",
    "gemini": "@google/gemini-cli/bundle/gemini.js",
    "opencode": "opencode-linux-x64/bin/opencode",
    "copilot": "@github/copilot-linux-x64/copilot",
}
PARSERS = {
    "claude-code": listings.claude_code,
    "codex": listings.codex,
    "gemini": listings.elements,
    "opencode": listings.elements,
    "copilot": listings.copilot,
}
BUILT_IN_PATH = re.compile(r"/skills/\.system/|/bundle/builtin/|/copilot/pkg/|built-in")
# Enough of a built-in's text to tell it from a namesake's, when a setting has cut it short.
OPENING_CHARACTERS = 15
PROMPT = "Hello"
# Choosing an API key in the system defaults leaves a case's own settings files as they are.
GEMINI_DEFAULTS = {
    "/etc/gemini-cli/system-defaults.json": json.dumps(
        {"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": False}}
    )
}


@dataclass(frozen=True)
class Observation:
    """One run of a client. `entries` is None if it ended without asking the model."""

    entries: list[Entry] | None
    turn: Turn


def installed(path: str) -> Path:
    if "AGENTS_DIR" not in os.environ:
        sys.exit("set AGENTS_DIR to the folder where npm installed the clients (see docs/recording.md)")
    found = Path(os.environ["AGENTS_DIR"], "node_modules", path).resolve()
    if not found.exists():
        sys.exit(f"{found} is not installed (see docs/recording.md)")
    return found


def version(agent: str) -> str:
    return str(json.loads(installed(f"{PACKAGES[agent]}/package.json").read_text())["version"])


def launch_claude_code(program: str, machine: Machine, url: str) -> Launch:
    model = ["--model", machine.case["model"]] if "model" in machine.case else []
    env = {
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": "none",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_AUTOUPDATER": "1",
    }
    return Launch([program, *model, "--print", PROMPT], env)


def launch_codex(program: str, machine: Machine, url: str) -> Launch:
    command = [program, "exec", "--skip-git-repo-check", "--config", "model_provider=mock"]
    for setting in ("name=mock", f"base_url={url}/v1", "wire_api=responses"):
        command += ["--config", f"model_providers.mock.{setting}"]
    if "model" in machine.case:
        command += ["--model", machine.case["model"]]
    return Launch([*command, PROMPT], {})


def launch_gemini(program: str, machine: Machine, url: str) -> Launch:
    env = {"GEMINI_API_KEY": "none", "GEMINI_CLI_NO_RELAUNCH": "true", "GOOGLE_GEMINI_BASE_URL": url}
    # A case that has a trust file decides trust for itself.
    if not any(key.endswith("trustedFolders.json") for key in machine.case["files"]):
        env["GEMINI_CLI_TRUST_WORKSPACE"] = "true"
    model = machine.case.get("model", "gemini-2.5-pro")
    return Launch([shutil.which("node") or "node", program, "--model", model, "--prompt", PROMPT], env)


def launch_opencode(program: str, machine: Machine, url: str) -> Launch:
    provider = {"npm": "@ai-sdk/openai-compatible", "models": {"mock": {}}, "options": {"baseURL": f"{url}/v1"}}
    env = {
        "OPENCODE_CONFIG_CONTENT": json.dumps({"snapshot": False, "provider": {"mock": provider}}),
        "OPENCODE_DISABLE_AUTOUPDATE": "1",
        "OPENCODE_DISABLE_MODELS_FETCH": "1",
    }
    return Launch([program, "run", "--model", "mock/mock", "--title", PROMPT, PROMPT], env)


def launch_copilot(program: str, machine: Machine, url: str) -> Launch:
    model = machine.case.get("model", "mock")
    env = {"COPILOT_MODEL": model, "COPILOT_OFFLINE": "true", "COPILOT_PROVIDER_BASE_URL": f"{url}/v1"}
    return Launch([program, "--prompt", PROMPT], env)


LAUNCHERS = {
    "claude-code": launch_claude_code,
    "codex": launch_codex,
    "gemini": launch_gemini,
    "opencode": launch_opencode,
    "copilot": launch_copilot,
}


def copilot_paths(launch: Launch, machine: Machine) -> dict[str, str]:
    """The file behind each name. Copilot CLI tells only its `skill list`, and gives the folder."""
    report = subprocess.run(
        [launch.command[0], "skill", "list", "--json"],
        cwd=machine.cwd,
        env=launch.env | machine.env,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=sandbox.TIMEOUT_SECONDS,
    )
    paths: dict[str, str] = {}
    for skill in json.loads(report.stdout or "[]"):
        for file in (Path(skill["path"], "SKILL.md"), Path(skill["path"], f"{skill['name']}.md")):
            if file.exists():
                paths.setdefault(skill["name"], str(file))
    return paths


def ask(agent: str, machine: Machine) -> Observation:
    """Everything that the client offers on this machine, built-ins included."""
    with sandbox.mock_model() as model:
        launch = LAUNCHERS[agent](str(installed(PROGRAMS[agent])), machine, model.url)
        turn = sandbox.first_turn(launch, machine, model)
    if turn.request is None:
        return Observation(None, turn)
    entries = PARSERS[agent](turn.request)
    paths = copilot_paths(launch, machine) if agent == "copilot" else {}
    for entry in entries:
        path = paths.get(entry.name, entry.path)
        entry.path = path and machine.key(path)
    return Observation(entries, turn)


def observe(agent: str, case: Case) -> Observation:
    """The same on a case."""
    if agent == "gemini":
        case = case.copy()
        case["files"] = GEMINI_DEFAULTS | case["files"]
    with laid_out(case) as machine, sandbox.system_files(machine):
        return ask(agent, machine)


class Client:
    """One installed client, with the built-in skills that it offers on an empty machine."""

    def __init__(self, agent: str) -> None:
        self.agent = agent
        self.version = version(agent)
        empty = observe(agent, {"agents": [agent], "cwd": ".", "files": {}})
        if not empty.entries:
            sys.exit(f"{agent} listed no built-in skill: has its listing changed?\n{empty.turn.printed}")
        self.built_in = {entry.name: entry for entry in empty.entries}

    def is_built_in(self, entry: Entry, case: Case) -> bool:
        if entry.path:
            return bool(BUILT_IN_PATH.search(entry.path))
        if entry.name not in self.built_in:
            return False
        namesake = (f"/{entry.name}/SKILL.md", f"/{entry.name}.md")
        if not any(key.endswith(namesake) for key in case["files"]):
            return True
        text = self.built_in[entry.name].listed or ""
        return entry.listed is not None and text.startswith(entry.listed[:OPENING_CHARACTERS])

    def offered(self, case: Case) -> list[Row] | None:
        """The case's own skills that the model is offered, in listing order."""
        observation = observe(self.agent, case)
        if observation.entries is None:
            return None
        rows = []
        for entry in observation.entries:
            if self.is_built_in(entry, case):
                # Claude Code lists its own last, which settles whose a bare `init` is.
                if self.agent == "claude-code":
                    break
                continue
            rows.append(entry.row())
        return rows
