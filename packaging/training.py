"""The work on which a binary is profiled, so that the compiler can lay it out for speed.

It is all generated or the project's own. What it leaves out still works, only no faster.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from tools import ROOT

sys.path.append(str(ROOT / "benches"))
import generate  # noqa: E402

# Most runs are short, and so mostly start-up.
REPEATS = 5


def train(binary: Path, scratch: Path) -> None:
    def run(folder: Path, *args: str, stdin: str = "") -> None:
        # The user's own skills and settings must neither be read nor changed.
        env = {"HOME": str(scratch / "home")}
        done = subprocess.run([binary, *args], cwd=folder, env=env, input=stdin, capture_output=True, text=True)
        if done.returncode not in (0, 2):
            sys.exit(f"`skills {args[0]}` failed in {folder}: {done.stderr}")

    (scratch / "home").mkdir()
    corpus = generate.skills(scratch / "corpus", 300)
    moved = generate.moved_history(scratch / "moved", 300)
    team = generate.shared_skills(scratch / "team", 100)
    history = generate.history(scratch / "history", 300)
    manual = manual_as_skills(scratch / "manual")
    for _ in range(REPEATS):
        for folder in (corpus, moved, team, manual, ROOT / "fixtures/silent"):
            run(folder, "lint", ".", "--json")
        run(moved, "lint")
        run(corpus, "audit")
        run(corpus, "audit", "--requirements-only")
        run(history, "drift", "HEAD~200", "--json")
        run(team, "list")
        run(team, "status")
        for event in edits(team):
            run(team, "hook", stdin=json.dumps({"session_id": "training", "cwd": str(team)} | event))


def manual_as_skills(root: Path) -> Path:
    """A marketplace whose skills are the pages of the manual, which have real prose, links and tables."""
    pages = sorted((ROOT / "docs").glob("*.md"))
    for page in pages:
        folder = root / "skills" / page.stem
        folder.mkdir(parents=True)
        title, _, text = page.read_text().partition("\n")
        front = f"name: {page.stem}\ndescription: {json.dumps(title)}\nmetadata:\n  tags: [manual]"
        (folder / "SKILL.md").write_text(f"---\n{front}\n---\n{text}")
    plugins = [{"name": page.stem, "source": f"./skills/{page.stem}"} for page in pages]
    (root / ".claude-plugin").mkdir()
    marketplace = {"name": "manual", "owner": {"name": "skills"}, "plugins": plugins}
    (root / ".claude-plugin/marketplace.json").write_text(json.dumps(marketplace, indent=2))
    return root


def edits(project: Path) -> Iterator[dict[str, object]]:
    """The events of a conversation in which a shell command changes a skill, and then nothing."""
    yield {"hook_event_name": "SessionStart", "source": "startup"}
    with (project / ".agents/skills/skill-1/SKILL.md").open("a") as body:
        body.write("\nSee [the list](list.md).\n")
    for _ in range(REPEATS):
        yield {"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": "make"}}
