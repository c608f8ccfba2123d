"""The Action's scripts, with the variables that GitHub's runner sets."""

import shutil

import pytest
from support import HOST, PACKAGES, SKILL, TIDY, VERSION
from tools import ROOT

ARCHIVE = f"skills-v{VERSION}-{HOST.target}.tar.gz"


class Runner:
    """One job, with a release to download."""

    def __init__(self, project, server):
        self.project = project
        self.release = server.folder / "owner/skills/releases/download" / f"v{VERSION}"
        self.release.mkdir(parents=True)
        for name in [ARCHIVE, "SOURCE", "SHA256SUMS"]:
            shutil.copy(PACKAGES / name, self.release)
        self.outputs = project.scratch / "outputs"
        self.summary = project.scratch / "summary"
        self.folder = project.scratch / "skills-action"
        self.variables = {
            "ACTION_REPOSITORY": "owner/skills",
            "GITHUB_SERVER_URL": server.url,
            "GITHUB_OUTPUT": str(self.outputs),
            "GITHUB_STEP_SUMMARY": str(self.summary),
            "RUNNER_TEMP": str(project.scratch),
            "RUNNER_OS": {"linux": "Linux", "darwin": "macOS"}[HOST.os],
            "RUNNER_ARCH": HOST.cpu.upper(),
            "FOLDER": str(self.folder),
        }

    def step(self, script, **options):
        return self.project.run("bash", ROOT / "packaging" / "action" / script, **{**self.variables, **options})


@pytest.fixture
def runner(project, server):
    return Runner(project, server)


def test_lint_annotates_by_default(project, runner):
    runner.step("fetch")
    assert "released=true" in runner.outputs.read_text()
    project.write("other one/broken/SKILL.md", "No frontmatter.\n")
    assert "::error" not in runner.step("run", PATHS=".claude\n")
    assert "::error" in runner.step("run", COMMAND="lint -- 'other one'", exits=2)
    log = runner.step("run", PATHS=".claude\nother one", PROFILE="portable", STRICT="true", exits=2)
    assert "::error file=other one/broken/SKILL.md" in log
    assert "::stop-commands::" not in log


def test_lint_fetches_the_history_that_a_shallow_checkout_lacks(project, runner):
    runner.step("fetch")
    project.write(".claude/skills/tidy/SKILL.md", "---\nname: tidy\ndescription: Tidies.\n---\nEdit `src/logs.ts`.\n")
    project.write("src/logs.ts", "export {};\n")
    project.commit()
    (project.root / "src/logs.ts").unlink()
    removal = project.commit()
    clone = project.scratch / "clone"
    project.run("git", "clone", "-q", "--depth=1", project.root.as_uri(), clone)
    assert f"was removed in {removal[:7]}" in runner.step("run", cwd=clone)


def test_any_verb_runs_and_nothing_is_expanded(project, runner):
    runner.step("fetch")
    assert "tidy" in runner.step("run", COMMAND="audit --requirements-only", exits=2)
    assert "$(touch made) *" in runner.step("run", COMMAND="why '$(touch made) *'", exits=1)
    assert not (project.root / "made").exists()


@pytest.mark.parametrize("format", ["", "--format text", "--json"])
def test_diff_writes_the_summary_and_keeps_its_exit_code(project, runner, format):
    runner.step("fetch")
    project.commit()
    project.write(f"{TIDY}/SKILL.md", SKILL.replace("name:", "allowed-tools: Bash(rm *)\nname:"))
    log = runner.step("run", COMMAND=f"diff HEAD {format} --fail-on powers", exits=2).splitlines()
    summary = runner.summary.read_text()
    assert summary.startswith("### Skills") and "Bash(rm *)" in summary
    token = log[0].removeprefix("::stop-commands::")
    assert log[-1] == f"::{token}::"


def test_an_archive_that_fails_its_checksum_fails_the_job(runner):
    with (runner.release / ARCHIVE).open("ab") as archive:
        archive.write(b"\0")
    assert "does not match its checksum" in runner.step("fetch", exits=1)
    assert not runner.folder.exists()


def test_it_builds_only_when_no_release_has_this_binary(runner):
    assert "no binary for" in runner.step("fetch", RUNNER_ARCH="ARM")
    assert "could not be read" in runner.step("fetch", ACTION_REPOSITORY="owner/fork")
    (runner.release / "SOURCE").write_text("0" * 40)
    assert "another commit" in runner.step("fetch")
    assert runner.outputs.read_text().count("released=false") == 3
    assert not runner.folder.exists()
