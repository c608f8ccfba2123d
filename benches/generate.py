"""Inputs for the benchmark: folders of skills, and packed histories. Seeded, so runs compare."""

import random
import subprocess
from pathlib import Path

SYLLABLES = ["ka", "lo", "mi", "ren", "tu", "sa", "vor", "ne", "pli", "do", "gan", "shu", "be", "tri", "om", "fa"]
WORDS = [a + b + c for a in SYLLABLES for b in SYLLABLES for c in SYLLABLES]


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


def history(root: Path, commits: int) -> Path:
    """69 skills and 200 other files. Every commit edits another file, and one in three a body too."""
    pick = random.Random(commits)
    subprocess.run(["git", "init", "-qb", "main", str(root)], check=True)
    bodies = {f"claude/skills/skill-{n}/SKILL.md": body(pick, f"skill-{n}") for n in range(69)}
    others = {f"src/part-{n % 10}/file-{n}.txt": sentence(pick, 30) for n in range(200)}
    files = bodies | others
    with subprocess.Popen(["git", "fast-import", "--quiet"], cwd=root, stdin=subprocess.PIPE) as importer:
        assert importer.stdin
        for number in range(commits + 1):
            edited = [pick.choice(list(others))] + ([pick.choice(list(bodies))] if number % 3 == 0 else [])
            who = f"Bench <bench@example.com> {1_700_000_000 + 60 * number} +0000"
            record = f"commit refs/heads/main\ncommitter {who}\ndata 5\nedit\n"
            for path in edited if number else files:
                text = f"{files[path]}\nRevision {number}.\n"
                record += f"M 100644 inline {path}\ndata {len(text)}\n{text}\n"
            importer.stdin.write(record.encode())
    for step in (["repack", "-adfq"], ["reset", "-q", "--hard"]):
        subprocess.run(["git", *step], cwd=root, check=True)
    return root
