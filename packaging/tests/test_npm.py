"""The npm packages, under bun alone, npm and pnpm."""

import json
import os
import shutil
import signal
import subprocess
import time

import pytest
from support import LAUNCHER, PACKAGES, PLATFORM_PACKAGE, REQUIREMENT, TIDY, TIMEOUT, VERSION

TARBALLS = [LAUNCHER, PACKAGES / f"{PLATFORM_PACKAGE}-{VERSION}.tgz"]
NEEDS = {"bun": ["bun"], "npm": ["npm", "node"], "pnpm": ["pnpm", "node"]}
RUNTIMES = [("bun", "bun"), ("npm", "node")]
SCRIPT = "node_modules/skills-lint/bin/skills.js"


def install(project, manager, packages):
    project.provide(*NEEDS[manager])
    scripts = {"check": "skills audit --requirements-only", "other": "skills-lint -V", "hook": "skills hook install"}
    project.write("package.json", json.dumps({"name": "mine", "private": True, "scripts": scripts}))
    project.run(manager, "add", "--ignore-scripts", "-D", *packages)


def assert_works(project, manager):
    project.run("sh", "-c", "! command -v cargo")
    assert "tidy" in project.run(manager, "run", "check", exits=2)
    project.write(f"{TIDY}/REQUIREMENT.md", REQUIREMENT)
    project.run(manager, "run", "check")
    assert f"skills {VERSION}" in project.run(manager, "run", "other")
    project.run(manager, "run", "hook")
    project.assert_hook_tells_of_an_edit()


def forbid_node(project):
    (project.commands / "node").unlink(missing_ok=True)
    (project.commands / "node").write_text("#!/bin/sh\necho Node was started\nexit 99\n")
    (project.commands / "node").chmod(0o755)


@pytest.mark.parametrize("manager", NEEDS)
def test_from_the_tarballs(project, manager):
    # pnpm 12 fails on a local tarball's optional dependency that no registry has.
    project.write("pnpm-workspace.yaml", 'ignoredOptionalDependencies: ["skills-lint-*"]\n')
    install(project, manager, TARBALLS)
    assert_works(project, manager)


@pytest.mark.parametrize("manager", NEEDS)
def test_by_name_from_a_registry(project, server, manager):
    server.publish_to_npm()
    install(project, manager, ["skills-lint"])
    assert_works(project, manager)


@pytest.mark.parametrize(
    ("manager", "options", "commands"),
    [
        ("bun", [], "node_modules/.bin"),
        ("bun", ["--linker", "isolated"], "node_modules/.bin"),
        ("bun", ["--global"], "../home/.bun/bin"),
        ("npm", [], "node_modules/.bin"),
        ("npm", ["--global", "--prefix", "my tools"], "my tools/bin"),
    ],
)
def test_only_the_first_run_starts_node(project, server, manager, options, commands):
    server.publish_to_npm()
    project.provide(*{manager, "node"})
    project.write("package.json", "{}")
    project.run(manager, "add", "--ignore-scripts", *options, "skills-lint")
    commands = project.root / commands
    project.run(commands / "skills", "--version")

    forbid_node(project)
    odd = "a 'b' \"$HOME\" é*"
    for name in ["skills", "skills-lint"]:
        assert "tidy" in project.run(commands / name, "audit", "--requirements-only", exits=2)
        assert odd in project.run(commands / name, "lint", odd, exits=1)
        assert "line 3" in project.run(commands / name, "hook", stdin="{\n\n?", exits=1)


def test_bun_s_cache_keeps_the_launcher_as_it_was_published(project, server):
    server.publish_to_npm()
    install(project, "bun", ["skills-lint"])
    project.run("bun", "run", "other")
    assert (project.root / SCRIPT).read_text().startswith("#!/bin/sh\n")
    shutil.rmtree(project.root / "node_modules")
    project.run("bun", "install")
    # What Windows' shims are made from.
    assert (project.root / SCRIPT).read_text().startswith("#!/usr/bin/env node\n")


@pytest.mark.parametrize(("manager", "verb"), [("bun", ["x"]), ("npm", ["exec", "--yes", "--"])])
def test_with_no_install(project, server, manager, verb):
    server.publish_to_npm()
    project.provide(*NEEDS[manager])
    for _ in range(2):
        assert f"skills {VERSION}" in project.run(manager, *verb, "skills-lint", "--version")


def test_runs_that_start_together_all_answer(project):
    install(project, "npm", TARBALLS)
    script = "for run in 1 2 3 4 5 6 7 8; do node_modules/.bin/skills --version & done; wait"
    assert project.run("sh", "-c", script) == f"skills {VERSION}\n" * 8
    assert sorted(os.listdir((project.root / SCRIPT).parent)) == ["native.sh", "skills.js"]


@pytest.mark.parametrize(("manager", "runtime"), RUNTIMES)
def test_arguments_and_input_pass_whole(project, manager, runtime):
    install(project, manager, TARBALLS)
    odd = "a 'b' \"$HOME\" é*"
    assert odd in project.run(runtime, SCRIPT, "lint", odd, exits=1)
    assert "line 3" in project.run(runtime, SCRIPT, "hook", stdin="{\n\n?", exits=1)


@pytest.mark.parametrize(("manager", "runtime"), RUNTIMES)
@pytest.mark.parametrize("sent", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_ends_the_binary_and_the_launcher_alike(project, manager, runtime, sent):
    install(project, manager, TARBALLS)
    command = [runtime, SCRIPT, "hook"]
    launcher = subprocess.Popen(command, cwd=project.root, env=project.environment, stdin=subprocess.PIPE, bufsize=0)
    # More than a pipe holds, so the write returns only once the binary is reading.
    launcher.stdin.write(b" " * 1_000_000)
    launcher.send_signal(sent)
    assert launcher.wait(TIMEOUT) == -sent
    with pytest.raises(BrokenPipeError):
        for _ in range(100):
            os.write(launcher.stdin.fileno(), b" ")
            time.sleep(0.05)


def test_a_missing_binary_is_explained(project):
    install(project, "npm", TARBALLS)
    project.write("elsewhere.js", "Object.defineProperty(process, 'platform', { value: 'aix' });")
    message = project.run("node", "--require", "./elsewhere.js", SCRIPT, "audit", exits=1)
    assert "no prebuilt binary for aix" in message

    # After a first run, the shell has to hand back to Node.
    command = project.root / "node_modules/.bin/skills"
    project.run(command, "--version")
    shutil.rmtree(project.root / "node_modules" / PLATFORM_PACKAGE)
    assert f"{PLATFORM_PACKAGE}, which holds the binary" in project.run(command, "audit", exits=1)
