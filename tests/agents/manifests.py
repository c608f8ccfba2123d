#!/usr/bin/env python3
"""Records what Claude Code makes of generated plugin files. See docs/recording.md."""

import json
import re
import subprocess
from collections.abc import Callable
from pathlib import Path

import clients
import listings
import sandbox
import store
from generator import manifests
from generator.manifests import Json
from machine import Machine, laid_out

AGENT = "claude-code"
RECORDING = Path(__file__).resolve().parent / "recorded" / "manifests.json"
MANIFEST = ".claude-plugin/plugin.json"
MARKETPLACE = ".claude-plugin/marketplace.json"
PAGE = "---\ndescription: Tidies.\n---\nSort.\n"
# What each plugin holds, so that the paths in a sound manifest lead somewhere.
PLUGIN = {"skills/t/SKILL.md": PAGE, "c.md": PAGE, "h.json": "{}"}


def merged(base: dict[str, Json], part: Json) -> Json:
    assert isinstance(part, dict)
    return base | part


def shop(entries: list[Json]) -> dict[str, Json]:
    return {"name": "shop", "owner": {"name": "A"}, "plugins": entries}


def run(machine: Machine, *words: str) -> subprocess.CompletedProcess[str]:
    """One of the client's `plugin` commands."""
    return subprocess.run(
        [clients.installed(clients.PROGRAMS[AGENT]), "plugin", *words],
        cwd=machine.cwd,
        env=machine.env | {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=sandbox.TIMEOUT_SECONDS,
    )


def invalid_entries(machine: Machine) -> set[int]:
    """The entries in which `plugin validate` finds an error."""
    errors = json.loads(run(machine, "validate", "--json", ".").stdout)["manifest"]["errors"]
    return {int(found[1]) for error in errors if (found := re.match(r"plugins[.\[](\d+)", error["path"]))}


def loaded_plugins(machine: Machine, names: list[str]) -> set[str]:
    """Install every plugin of the marketplace at once, and see whose skill the model is offered."""
    run(machine, "marketplace", "add", "./").check_returncode()
    # Where an entry is refused, the client falls back on the installed copy. So there is none.
    records = {f"{name}@shop": [{"scope": "user", "installPath": str(machine.home / name)}] for name in names}
    store.write(machine.home / ".claude/plugins/installed_plugins.json", json.dumps({"version": 2, "plugins": records}))
    store.write(machine.home / ".claude/settings.json", json.dumps({"enabledPlugins": dict.fromkeys(records, True)}))
    with sandbox.mock_model() as model:
        launch = clients.launch_claude_code(str(clients.installed(clients.PROGRAMS[AGENT])), machine, model.url)
        launch.command.append("--strict-mcp-config")
        turn = sandbox.first_turn(launch, machine, model)
    offered = {entry.name for entry in listings.claude_code(turn.request)}
    if "base:t" not in offered:
        raise RuntimeError(f"the sound plugin was not loaded\n{turn.printed}")
    return {name for name in names if f"{name}:t" in offered}


def judge_plugins(subject: str, parts: list[Json]) -> list[str]:
    """One plugin for each part, all in one marketplace."""
    names = [f"k{number}" for number in range(len(parts))] + ["base"]
    files = {f"{name}/{path}": text for name in names for path, text in PLUGIN.items()}
    entries: list[Json] = []
    for name, part in zip(names, [*parts, {}], strict=True):
        entries.append(merged({"name": name, "source": f"./{name}"}, part if subject == "entry" else {}))
        if subject != "entry":
            files[f"{name}/{MANIFEST}"] = json.dumps(merged({"name": name}, part if subject == "manifest" else {}))
        if subject == "hooks" and part:
            files[f"{name}/hooks/hooks.json"] = json.dumps(part)
    files[MARKETPLACE] = json.dumps(shop(entries))
    with laid_out({"agents": [AGENT], "cwd": ".", "files": files}) as machine:
        invalid, loaded = invalid_entries(machine), loaded_plugins(machine, names)
    verdicts = ["invalid" if number in invalid else "sound" for number in range(len(parts))]
    return [verdict if names[number] in loaded else "refused" for number, verdict in enumerate(verdicts)]


def judge_sources(_: str, parts: list[Json]) -> list[str]:
    """Nothing is fetched, so `plugin validate` alone decides."""
    entries: list[Json] = [{"name": f"k{number}", "source": part} for number, part in enumerate(parts)]
    with laid_out({"agents": [AGENT], "cwd": ".", "files": {MARKETPLACE: json.dumps(shop(entries))}}) as machine:
        invalid = invalid_entries(machine)
    return ["refused" if number in invalid else "sound" for number in range(len(parts))]


def judge_marketplaces(_: str, parts: list[Json]) -> list[str]:
    """Whether `plugin marketplace add` takes each."""
    verdicts = []
    for part in parts:
        files = {MARKETPLACE: json.dumps(merged(shop([]), part))}
        with laid_out({"agents": [AGENT], "cwd": ".", "files": files}) as machine:
            verdicts.append("refused" if run(machine, "marketplace", "add", "./").returncode else "sound")
    return verdicts


SUBJECTS: dict[str, tuple[Callable[[], list[Json]], Callable[[str, list[Json]], list[str]]]] = {
    "manifest": (manifests.plugin_fields, judge_plugins),
    "entry": (manifests.entries, judge_plugins),
    "hooks": (manifests.hook_files, judge_plugins),
    "source": (manifests.sources, judge_sources),
    "marketplace": (manifests.marketplaces, judge_marketplaces),
}


def main() -> None:
    sandbox.enter()
    sections = [f'"version": {json.dumps(clients.version(AGENT))}']
    for subject, (generate, judge) in SUBJECTS.items():
        parts = list({json.dumps(part): part for part in generate()}.values())
        rows = [json.dumps(row, separators=(",", ":")) for row in zip(judge(subject, parts), parts, strict=True)]
        sections.append(f'"{subject}": [\n' + ",\n".join(rows) + "\n]")
        print(f"{subject}: {len(rows)} cases", flush=True)
    store.write(RECORDING, "{\n" + ",\n".join(sections) + "\n}")


if __name__ == "__main__":
    main()
