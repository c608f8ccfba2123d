"""The wheel, under pip, uvx and pre-commit."""

import json
import shutil
import sys
import zipfile

import pytest
from support import HOST, PACKAGES, REQUIREMENT, SKILL, TIDY, VERSION
from tools import ROOT


def test_pip_in_a_new_virtual_environment(project):
    commands = project.new_virtual_environment()
    project.run(commands / "python", "-m", "pip", "install", "skills-lint")
    [agent] = json.loads(project.run(commands / "skills", "status", "--agent", "claude-code", "--json"))["agents"]
    assert ("tidy", "listed") in [(skill["name"], skill["fate"]) for skill in agent["skills"]]
    assert "tidy" in project.run(commands / "skills-lint", "status")

    # Activated now, but the hook's shell will not be.
    project.run("skills", "hook", "install", PATH=f"{commands}:{project.commands}")
    project.assert_hook_tells_of_an_edit()


@pytest.mark.skipif(HOST.os != "linux", reason="reads an ELF header")
def test_the_linux_binary_is_static_and_position_independent():
    machine = HOST.target.split("-")[0]
    [wheel] = PACKAGES.glob(f"*musllinux*{machine}*.whl")
    binary = zipfile.ZipFile(wheel).read(f"skills_lint-{VERSION}.data/scripts/skills")
    shared_object = 3
    assert int.from_bytes(binary[16:18], "little") == shared_object
    assert b"/ld-" not in binary[:4096]


def test_uvx(project):
    project.provide("uvx")
    uvx = ["uvx", "--offline", "--no-index", "--find-links", PACKAGES, "--python", sys.executable, "skills-lint"]
    assert f"skills {VERSION}" in project.run(*uvx, "--version")
    assert "tidy" in project.run(*uvx, "audit", "--requirements-only", exits=2)
    assert "cache" in project.run(*uvx, "hook", "install", "--user")


def test_pre_commit(project):
    project.provide("pre-commit")
    hooks = project.scratch / "hooks"
    shutil.copytree(ROOT / "packaging" / "pre-commit", hooks / "packaging" / "pre-commit")
    for name in [".pre-commit-hooks.yaml", "setup.py", "Cargo.toml"]:
        shutil.copy(ROOT / name, hooks)
    ids = [{"id": name, "additional_dependencies": []} for name in ["skills-lint", "skills-audit"]]
    config = {"repos": [{"repo": str(hooks), "rev": project.commit(hooks), "hooks": ids}]}
    project.write(".pre-commit-config.yaml", json.dumps(config))
    project.commit()

    assert "REQUIREMENT.md" in project.run("pre-commit", "run", exits=1)
    assert "skills" not in project.run("pre-commit", "run", "--hook-stage", "post-commit")
    project.write(f"{TIDY}/REQUIREMENT.md", REQUIREMENT)
    project.commit()
    assert project.run("pre-commit", "run").count("Passed") == 2

    project.write(f"{TIDY}/SKILL.md", f"\n{SKILL}")
    project.commit()
    assert "frontmatter" in project.run("pre-commit", "run", "skills-lint", exits=1)

    # The gate does not read this folder, and must not pass as if it had.
    (project.root / ".claude").rename(project.root / ".agents")
    project.commit()
    project.run("pre-commit", "run", "skills-audit", exits=1)

    shutil.rmtree(project.root / ".agents")
    project.write("src/skills/index.ts", "")
    project.commit()
    assert project.run("pre-commit", "run", "--verbose").count("git tracks no skill here") == 2
