"""Inputs for the benchmark: folders of skills, and packed histories. Seeded, so runs compare."""

import json
import random
import subprocess
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path

SYLLABLES = ["ka", "lo", "mi", "ren", "tu", "sa", "vor", "ne", "pli", "do", "gan", "shu", "be", "tri", "om", "fa"]
WORDS = [a + b + c for a in SYLLABLES for b in SYLLABLES for c in SYLLABLES]
# The file, at the top of an input, that holds what the hook reads on stdin.
EVENT = "event.json"


def sentence(pick: random.Random, words: int) -> str:
    return " ".join(pick.choices(WORDS, k=words)).capitalize() + "."


def body(pick: random.Random, name: str) -> str:
    """About 4 KB, with headings, a list, code and a link."""
    sections = "".join(
        f"## Step {step}\n\n{sentence(pick, 40)} Run `tool --step {step}`.\n\n"
        f"- {sentence(pick, 12)}\n- {sentence(pick, 12)}\n\n```sh\ntool run {step}\n```\n\n"
        for step in range(1, 8)
    )
    description = f"{sentence(pick, 14)} Use when asked to {sentence(pick, 10).lower()}"
    return f"---\nname: {name}\ndescription: {description}\n---\n\n# {name}\n\nSee [why](REQUIREMENT.md).\n\n{sections}"


def skills(root: Path, count: int, corpus: str = "claude/skills") -> Path:
    pick = random.Random(count)
    for number in range(count):
        name = f"skill-{number}"
        folder = root / corpus / name
        folder.mkdir(parents=True)
        (folder / "SKILL.md").write_text(body(pick, name))
        requirement = f"# Why\n\n## Gap\n\n{sentence(pick, 90)}\n\n## Must\n\n- {sentence(pick, 90)}\n"
        (folder / "REQUIREMENT.md").write_text(requirement)
    return root


def shared_skills(root: Path, count: int) -> Path:
    """A checkout whose skills every agent reads."""
    skills(root, count, ".agents/skills")
    (root / ".git").mkdir()
    (root / ".claude").mkdir()
    (root / ".claude/skills").symlink_to("../.agents/skills")
    return root


def claude_state(root: Path) -> Path:
    """A `.claude.json` of 5 MB, most of it the history of other projects."""
    pick = random.Random(0)
    projects = {f"/code/{number}": {"history": [sentence(pick, 30) for _ in range(20)]} for number in range(960)}
    usage = {f"skill-{number}": {"usageCount": number, "lastUsedAt": 0} for number in range(50)}
    root.mkdir()
    (root / ".claude.json").write_text(json.dumps({"projects": projects, "skillUsage": usage}, indent=2))
    return root


def project_skills(count: int) -> dict[str, str]:
    """The files of `count` skills in `.claude/skills`, one in ten with a finding."""
    pick = random.Random(count)
    files = {}
    for number in range(count):
        folder = f".claude/skills/skill-{number}"
        broken_link = "" if number % 10 else "\nSee [the notes](notes.md).\n"
        files[f"{folder}/SKILL.md"] = body(pick, f"skill-{number}") + broken_link
        files[f"{folder}/REQUIREMENT.md"] = f"# Why\n\n{sentence(pick, 180)}\n"
    return files


def one_changed_skill(root: Path, count: int) -> Path:
    """`count` skills, and then a commit that gives one of them a grant."""
    files = project_skills(count)
    changed = ".claude/skills/skill-1/SKILL.md"
    granted = files[changed].replace("\n---\n", "\nallowed-tools: Read\n---\n", 1)
    first = "".join(entry("100644", path, text) for path, text in files.items())
    return repository(root, [first, entry("100644", changed, granted)])


def authored_skills(root: Path, count: int, others: int) -> Path:
    """A checkout of `count` skills, and of `others` files in folders of ten."""
    files = {f"src/part-{n // 1000}/unit-{n // 10}/file-{n}.txt": f"{n}\n" for n in range(others)}
    files |= project_skills(count)
    return repository(root, ["".join(entry("100644", path, text) for path, text in files.items())])


def templated_skills(root: Path, count: int) -> Path:
    """Descriptions and queries that follow one template, so that a few words are in them all."""
    pick = random.Random(count)
    return tested_skills(root, count, lambda: f"Automate {sentence(pick, 1)} tasks via the API for {sentence(pick, 1)}")


def overlapping_skills(root: Path, count: int) -> Path:
    """Descriptions and queries from 200 words, so that each word is in one description of 17."""
    pick = random.Random(count)
    return tested_skills(root, count, lambda: " ".join(pick.sample(WORDS[:200], 12)))


def tested_skills(root: Path, count: int, text: Callable[[], str]) -> Path:
    """`count` skills with a trigger case each, and then a commit that rewrites one description."""

    def described(number: int) -> str:
        return entry("100644", f"skills/s{number}/SKILL.md", f"---\nname: s{number}\ndescription: {text()}\n---\n")

    def tested(number: int) -> str:
        cases = json.dumps([{"query": text(), "should_trigger": True}])
        return entry("100644", f"skills/s{number}/evals/trigger.json", cases)

    return repository(root, ["".join(described(number) + tested(number) for number in range(count)), described(0)])


def resumed_conversation(root: Path, count: int) -> Path:
    """A transcript that loaded `count` skills, each edited since, and the event of its resume."""
    lines = []
    for number in range(count):
        text = f"Step {number}. " * 150 + "\n"
        folder = write_skill(root, f"s{number}", f"{text}Edited.\n", ".claude/skills")
        said = {"type": "text", "text": f"Base directory for this skill: {folder}\n\n{text}"}
        now = datetime.now(UTC).isoformat()
        lines.append(json.dumps({"type": "user", "timestamp": now, "message": {"content": [said]}}) + "\n")
    transcript = root / "transcript.jsonl"
    transcript.write_text("".join(lines))
    event = {"session_id": root.name, "cwd": str(root), "transcript_path": str(transcript)}
    (root / EVENT).write_text(json.dumps(event | {"hook_event_name": "SessionStart", "source": "resume"}))
    return root


def cross_linked_skills(root: Path, count: int) -> Path:
    """Each skill links to the body of the first."""
    for number in range(count):
        write_skill(root, f"s{number}", "See [the first](../s0/SKILL.md).\n")
    return root


def wrong_case_links(root: Path, count: int) -> Path:
    """One skill, which links to each file of one folder in the wrong letter case."""
    links = "".join(f"- [Page {number}](references/Page-{number}.md)\n" for number in range(count))
    references = write_skill(root, "s0", links) / "references"
    references.mkdir()
    for number in range(count):
        (references / f"page-{number}.md").write_text("A page.\n")
    return root


def write_skill(root: Path, name: str, text: str, corpus: str = "claude/skills") -> Path:
    folder = root / corpus / name
    folder.mkdir(parents=True)
    (folder / "SKILL.md").write_text(f"---\nname: {name}\ndescription: Runs {name}. Use when asked to.\n---\n\n{text}")
    return folder


def history(root: Path, commits: int) -> Path:
    """69 skills and 200 other files. Every commit edits another file, and one in three a body too."""
    pick = random.Random(commits)
    bodies = {f"claude/skills/skill-{n}/SKILL.md": body(pick, f"skill-{n}") for n in range(69)}
    return repository(root, edits(pick, bodies, {}, commits))


def linked_history(root: Path, commits: int) -> Path:
    """As `history`, with a skill for every 20 commits. Each is a link to a folder elsewhere."""
    pick = random.Random(commits)
    names = [f"skill-{n}" for n in range(commits // 20)]
    bodies = {f"shared/{name}/SKILL.md": body(pick, name) for name in names}
    links = {f"claude/skills/{name}": f"../../shared/{name}" for name in names}
    return repository(root, edits(pick, bodies, links, commits))


def moved_history(root: Path, commits: int) -> Path:
    """As `history`, in `.claude/skills`. Each body names a source file, which was moved long ago."""
    pick = random.Random(commits)
    bodies = {
        f".claude/skills/skill-{n}/SKILL.md": body(pick, f"skill-{n}") + f"Edit `src/part-{n % 10}/old-{n}.txt`.\n"
        for n in range(69)
    }
    changes = list(edits(pick, bodies, {}, commits))
    for n in range(69):
        old = f"src/part-{n % 10}/old-{n}.txt"
        changes[0] += entry("100644", old, sentence(pick, 30))
        changes[n + 1] += f"R {old} lib/new-{n}.txt\n"
    return repository(root, changes)


def edits(pick: random.Random, bodies: dict[str, str], links: dict[str, str], commits: int) -> Iterator[str]:
    """The changes of each commit, for `git fast-import`. The first adds everything."""
    others = {f"src/part-{n % 10}/file-{n}.txt": sentence(pick, 30) for n in range(200)}
    files = bodies | others
    for number in range(commits + 1):
        edited = [pick.choice(list(others))] + ([pick.choice(list(bodies))] if number % 3 == 0 else [])
        changes = [
            entry("100644", path, f"{files[path]}\nRevision {number}.\n") for path in (edited if number else files)
        ]
        if number == 0:
            changes += [entry("120000", path, target) for path, target in links.items()]
        yield "".join(changes)


def entry(mode: str, path: str, text: str) -> str:
    return f"M {mode} inline {path}\ndata {len(text)}\n{text}\n"


def repository(root: Path, commits: Iterable[str]) -> Path:
    subprocess.run(["git", "init", "-qb", "main", str(root)], check=True)
    with subprocess.Popen(["git", "fast-import", "--quiet"], cwd=root, stdin=subprocess.PIPE) as importer:
        assert importer.stdin
        for number, changes in enumerate(commits):
            who = f"Bench <bench@example.com> {1_700_000_000 + 60 * number} +0000"
            importer.stdin.write(f"commit refs/heads/main\ncommitter {who}\ndata 5\nedit\n{changes}".encode())
    for step in (["repack", "-adfq"], ["reset", "-q", "--hard"]):
        subprocess.run(["git", *step], cwd=root, check=True)
    return root
