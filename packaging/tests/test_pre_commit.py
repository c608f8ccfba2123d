"""The pre-commit hooks' entry, in projects where `skills` finds no skill."""

import shutil
import sys
import tarfile

import pytest
from support import HOST, PACKAGES, VERSION
from tools import ROOT

MODULE = ROOT / "packaging" / "pre-commit" / "skills_pre_commit.py"
ENTRY = [sys.executable, "-c", f"import runpy, sys; sys.exit(runpy.run_path({str(MODULE)!r})['main']())"]
VERBS = [["lint"], ["audit", "--requirements-only"]]
KEEP = "mkdir -p .claude/skills && touch .claude/skills/.gitkeep"
SUBMODULE = "mkdir -p {0} && git update-index --add --cacheinfo 160000," + "1" * 40 + ",{0}"


def lay_out(project, tracked, untracked="true"):
    """Puts `skills` on PATH, and runs one piece of shell before a commit and one after."""
    name = f"skills-v{VERSION}-{HOST.target}"
    with tarfile.open(PACKAGES / f"{name}.tar.gz") as archive:
        (project.commands / "skills").write_bytes(archive.extractfile(f"{name}/skills").read())
    (project.commands / "skills").chmod(0o755)
    project.provide("ln")
    shutil.rmtree(project.root / ".claude")
    project.run("sh", "-c", f"git init -q && {tracked}")
    project.commit()
    project.run("sh", "-c", untracked)


@pytest.mark.parametrize(
    "tracked",
    [
        KEEP,
        "mkdir -p claude/skills && touch claude/skills/.keep claude/skills/README.md",
        "mkdir -p .claude .agents/skills && touch .agents/skills/.gitkeep && ln -s ../.agents/skills .claude/skills",
        "mkdir config && touch config/notes.md && ln -s config .claude",
    ],
)
def test_a_folder_that_only_waits_for_skills_passes(project, tracked):
    lay_out(project, tracked)
    for verb in VERBS:
        assert "git tracks no skill here" in project.run(*ENTRY, *verb)


@pytest.mark.parametrize(
    ("tracked", "untracked"),
    [
        (f"{KEEP} && ln -s ../../gone .claude/skills/tidy", "true"),
        (f"{KEEP} && mkdir .claude/skills/tidy && touch .claude/skills/tidy/SKILL.md.txt", "true"),
        (KEEP, "ln -s ../../gone .claude/skills/tidy"),
        ("mkdir .claude && printf ../shared > .claude/skills", "true"),
        ("ln -s gone .claude", "true"),
        (SUBMODULE.format(".claude/skills"), "true"),
        (SUBMODULE.format(".claude"), "true"),
    ],
)
def test_skills_that_could_not_be_read_do_not_pass(project, tracked, untracked):
    lay_out(project, tracked, untracked)
    assert "Passed over" not in project.run(*ENTRY, *VERBS[1], exits=1)
