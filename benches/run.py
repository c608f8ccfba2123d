#!/usr/bin/env python3
"""Time `skills` beside its yardsticks, and print the ratios as Markdown tables.

Needs git, hyperfine and GNU time; agnix is compared when it is on PATH.
"""

import argparse
import itertools
import json
import os
import resource
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import generate

PROJECT = Path(__file__).resolve().parent.parent
ROUNDS = 5
AGENTS = ("claude-code", "codex", "gemini", "opencode", "copilot")
# How many times as long ten times the work may take: ten, and a margin for noise.
GROWTH_LIMIT = 13


class Bench:
    def __init__(self, binary: Path, scratch: Path) -> None:
        self.skills = str(binary)
        self.scratch = scratch
        folders = {"HOME": "home", "XDG_STATE_HOME": "state", "CLAUDE_CONFIG_DIR": "user"}
        self.env = os.environ | {name: str(scratch / folder) for name, folder in folders.items()}

    def made(self, name: str, make: Callable[[Path], Path]) -> Path:
        folder = self.scratch / name
        return folder if folder.exists() else make(folder)

    def seconds(self, cwd: Path, command: list[str], runs: int) -> float:
        report = self.scratch / "hyperfine.json"
        options = ["-N", "-i", "--warmup", "1", "--runs", str(runs), "--export-json", str(report)]
        subprocess.run(
            ["hyperfine", *options, shlex.join(command)], cwd=cwd, env=self.env, check=True, capture_output=True
        )
        result = json.loads(report.read_text())["results"][0]
        if command[0] == self.skills and 1 in result["exit_codes"]:
            sys.exit(f"{shlex.join(command)} was refused in {cwd}")
        return float(result["median"])

    def compare(
        self, work: str, cwd: Path, ours: list[str], theirs: list[str], yardstick: str, target: float, runs: int
    ) -> None:
        """The two take turns, so that a slow spell on the machine falls on both."""
        rounds = [
            (self.seconds(cwd, [self.skills, *ours], runs), self.seconds(cwd, theirs, runs)) for _ in range(ROUNDS)
        ]
        row(work, yardstick, target, rounds)

    def audit(self, project: Path) -> None:
        files = [
            str(file.relative_to(project))
            for corpus in ("claude/skills", ".claude/skills")
            for name in ("SKILL.md", "REQUIREMENT.md")
            for file in sorted(project.glob(f"{corpus}/*/{name}"))
        ]
        count = f"{sum(file.endswith('SKILL.md') for file in files)} skills"
        version = [self.skills, "--version"]
        self.compare(
            f"`audit --requirements-only`, {count}",
            project,
            ["audit", "--requirements-only"],
            version,
            "`skills --version`",
            1.75,
            200,
        )
        self.compare(
            f"`audit --json`, {count}", project, ["audit", "--json"], ["cat", *files], "`cat` of its files", 1.5, 200
        )

    def drift(self, name: str, repository: Path) -> None:
        for commits, target in ((20, 1.0), (1000, 0.8)):
            work = f"`drift`, {commits:,} {name} commits"
            found = subprocess.run(
                ["git", "rev-parse", "--verify", "--quiet", f"HEAD~{commits}"],
                cwd=repository,
                capture_output=True,
                text=True,
                check=False,
            )
            if found.returncode != 0:
                print(f"| {work} | | {repository} has no HEAD~{commits} | | not measured | |")
                continue
            base = found.stdout.strip()
            log = ["git", "log", "--name-only", "--no-renames", f"{base}..", "--", "claude/skills"]
            self.compare(work, repository, ["drift", base, "--json"], log, "`git log`", target, 40)

    def diff(self) -> None:
        repository = self.made("one-changed-500", partial(generate.one_changed_skill, count=500))
        lint = [self.skills, "lint", "--new-since", "HEAD~1", "--json"]
        ours = ["diff", "HEAD~1", "--json"]
        self.compare("`diff`, one skill of 500", repository, ours, lint, "`lint --new-since`", 1, 10)

    def lint(self, name: str, folder: Path) -> None:
        if shutil.which("agnix"):
            self.compare(
                f"`lint --json`, {name}",
                folder,
                ["lint", "--json"],
                ["agnix", "--format", "json", "."],
                "agnix",
                0.125,
                2,
            )
        else:
            print(f"| `lint --json`, {name} | | agnix is not on PATH | | not measured | |")

    def history(self, commits: int) -> None:
        """What history adds is the time that `lint` saves in a copy with none."""
        repository = self.made(f"moved-{commits}", partial(generate.moved_history, commits=commits))
        copy = self.made(
            f"moved-{commits}-files",
            lambda root: shutil.copytree(repository, root, ignore=shutil.ignore_patterns(".git")),
        )
        lint = [self.skills, "lint", "--json"]
        added = [
            (
                self.seconds(repository, lint, 10) - self.seconds(copy, lint, 10),
                self.seconds(repository, ["git", "log", "--name-status"], 3),
            )
            for _ in range(ROUNDS)
        ]
        row(f"What {commits:,} commits add to `lint`, with 69 moved paths", "`git log --name-status`", 1, added)

    def status(self) -> None:
        """All five agents read the skills: four in their shared folder, and Claude Code through a link."""
        project = self.made("team", partial(generate.shared_skills, count=200))
        status = ["status", "--json", *(f"--agent={agent}" for agent in AGENTS)]
        listing = [self.skills, "list", "--json"]
        self.compare("`status --json`, five agents, 200 skills", project, status, listing, "`list --json`", 2, 40)

        # The listing is past its budget, so the history of use at the end of the file is needed.
        large = self.made("large-state", generate.claude_state)
        added = []
        for _ in range(ROUNDS):
            ours = [
                self.seconds(project, ["env", f"CLAUDE_CONFIG_DIR={it}", self.skills, *status], 40)
                for it in (large, self.scratch / "user")
            ]
            added.append((ours[0] - ours[1], self.seconds(large, ["cat", ".claude.json"], 40)))
        row("What a 5 MB `.claude.json` adds to that", "`cat` of it", 1, added)

    def hook(self, invoked: int) -> None:
        project = self.made("hook", lambda root: generate.skills(root, 100, ".claude/skills"))
        conversation = Conversation(self, project, f"invoked-{invoked}")
        for number in range(invoked):
            conversation.send("UserPromptExpansion", command_name=f"skill-{number}")
        prompt = partial(conversation.send, "UserPromptSubmit", prompt="go")
        prompt()
        rounds = turns(prompt, partial(conversation.run, "--version"), 200)
        row(f"`hook` at a prompt, 100 skills, {invoked} invoked", "`skills --version`", 3, rounds)

    def authoring(self, skills: int, others: int) -> "Conversation":
        make = partial(generate.authored_skills, count=skills, others=others)
        return Conversation(self, self.made(f"authored-{skills}-{others}", make), "authoring")

    def hook_after_other_work(self) -> None:
        conversation = self.authoring(100, 50_000)
        source = "src/part-0/unit-0/file-0.txt"
        calls: list[tuple[str, Callable[[], float]]] = [
            ("a shell command", conversation.idle),
            ("an edit of a source file", partial(conversation.write, "Edit", source, "0\n")),
            ("a new page at the top, by the shell", conversation.scratch_page),
        ]
        for work, call in calls:
            rounds = turns(call, partial(conversation.run, "--version"), 100)
            row(f"`hook` after {work}, 100 skills in 50,000 files", "`skills --version`", 3, rounds)

    def hook_after_an_edit(self) -> None:
        """Each edit makes a fault or mends it, in turn. The skills are those on which `lint` is quickest."""
        conversation = Conversation(self, self.made("edited", partial(generate.skills, count=1000)), "authoring")
        body = "claude/skills/skill-1/SKILL.md"
        sound = (conversation.project / body).read_text()
        for tool in ("Edit", "Bash"):
            texts = itertools.cycle([f"{sound}\nSee [the list](list.md).\n", sound])

            def edit(tool: str = tool, texts: Iterator[str] = texts) -> float:
                text = next(texts)
                seconds = conversation.write(tool, body, text)
                if ("list.md" in conversation.printed) != (text != sound):
                    sys.exit(f"after an edit by {tool}, the hook said {conversation.printed!r}")
                return seconds

            rounds = turns(edit, partial(conversation.run, "lint", "--json"), 20)
            row(f"`hook` after `{tool}` changes one skill of 1,000", "`lint --json`", 0.25, rounds)

    def hook_growth(self) -> None:
        """What a call that changed nothing of ours costs, and what the start of a conversation does."""
        print("\n| Skills | Other files | After a shell command | After another edit | At the start | `lint` |")
        print("|--:|--:|--:|--:|--:|--:|")
        for skills, others in ((100, 500), (100, 50_000), (1000, 500), (10_000, 500)):
            conversation = self.authoring(skills, others)
            calls: list[tuple[Callable[[], float], int]] = [
                (conversation.idle, 100),
                (partial(conversation.write, "Edit", "src/part-0/unit-0/file-0.txt", "0\n"), 100),
                (partial(conversation.send, "SessionStart", source="startup"), ROUNDS),
                (partial(conversation.run, "lint", "--json"), ROUNDS),
            ]
            times = " | ".join(f"{median_of(call, runs) * 1000:,.1f} ms" for call, runs in calls)
            print(f"| {skills:,} | {others:,} | {times} |", flush=True)

    def growth(self) -> None:
        """Inputs on which a careless walk takes the square of the time. Each is run at two sizes."""
        print("\n| Work | Size | CPU time | At a tenth | Growth | Target |\n|---|--:|--:|--:|--:|---|")
        cases: list[tuple[str, Callable[[Path, int], Path], int, Callable[[int], list[str]]]] = [
            ("`drift`: commits, with a linked skill for every 20", generate.linked_history, 4000, drift_all),
            ("`lint`: skills that link to one body", generate.cross_linked_skills, 3000, lint_all),
            ("`lint`: paths on the command line", generate.skills, 10_000, lint_each),
            ("`lint`: links in the wrong case into one folder", generate.wrong_case_links, 20_000, lint_all),
            ("`match --evals`: skills of one template, a case each", generate.templated_skills, 10_000, evals),
            ("`match --evals`: skills that share 200 words", generate.overlapping_skills, 10_000, evals),
            ("`diff`: skills of one template, a case each", generate.templated_skills, 10_000, diff_last),
            ("`diff`: skills that share 200 words", generate.overlapping_skills, 10_000, diff_last),
            ("`hook`: loads before a resume", generate.resumed_conversation, 600, hook),
        ]
        for work, make, size, arguments in cases:
            times = []
            for count in (size // 10, size):
                folder = self.made(f"{make.__name__}-{count}", lambda root: make(root, count))  # noqa: B023
                times.append(min(self.cpu_seconds(folder, arguments(count)) for _ in range(ROUNDS)) * 1000)
            small, large = times
            verdict = f"{GROWTH_LIMIT}x" + ("" if large / small <= GROWTH_LIMIT else ", missed")
            print(f"| {work} | {size:,} | {large:,.0f} ms | {small:,.0f} ms | {large / small:.1f}x | {verdict} |")

    def cpu_seconds(self, cwd: Path, arguments: list[str]) -> float:
        """Not through hyperfine, whose one argument cannot hold 10,000 paths."""
        event = cwd / generate.EVENT
        stdin = event.read_bytes() if event.exists() else b""
        # With what it stored in an earlier round, the hook would have less to do.
        shutil.rmtree(self.env["XDG_STATE_HOME"], ignore_errors=True)
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        done = subprocess.run(
            [self.skills, *arguments], cwd=cwd, env=self.env, input=stdin, capture_output=True, check=False
        )
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        if done.returncode not in (0, 2):
            sys.exit(f"`skills {arguments[0]}` was refused in {cwd}")
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    def scale(self, cwd: Path, command: list[str], size: int, unit: str) -> None:
        seconds = self.seconds(cwd, [self.skills, *command], 3)
        timed = subprocess.run(
            ["time", "-f", "%M", self.skills, *command],
            cwd=cwd,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            check=False,
        )
        megabytes = int(timed.stderr.splitlines()[-1]) / 1000
        verb = " ".join(word for word in command if not word.startswith("HEAD"))
        times = f"{seconds * 1000:,.0f} ms | {seconds / size * 1e6:.0f} µs"
        print(f"| `{verb}` | {size:,} {unit} | {times} | {megabytes:.0f} MB |", flush=True)


class Conversation:
    """Plays Claude Code's part. Timed here: the hyperfine in Debian 12 cannot give a command its stdin."""

    def __init__(self, bench: Bench, project: Path, session: str) -> None:
        self.bench = bench
        self.project = project
        self.session = session
        self.event = bench.scratch / "event.json"
        self.printed = ""
        self.send("SessionStart", source="startup")

    def run(self, *args: str) -> float:
        command = [self.bench.skills, *args]
        with self.event.open() as stdin:
            began = time.perf_counter()
            done = subprocess.run(
                command, cwd=self.project, env=self.bench.env, stdin=stdin, stdout=subprocess.PIPE, check=False
            )
            seconds = time.perf_counter() - began
        if done.returncode not in (0, 2):
            sys.exit(f"`skills {args[0]}` was refused in {self.project}")
        self.printed = done.stdout.decode()
        return seconds

    def send(self, name: str, **fields: object) -> float:
        event = {"session_id": self.session, "cwd": str(self.project), "hook_event_name": name}
        self.event.write_text(json.dumps(event | fields))
        return self.run("hook")

    def shell(self, command: str) -> float:
        return self.send("PostToolUse", tool_name="Bash", tool_input={"command": command}, duration_ms=10)

    def idle(self) -> float:
        return self.shell("ls src/part-0")

    def write(self, tool: str, path: str, text: str) -> float:
        (self.project / path).write_text(text)
        if tool == "Bash":
            return self.shell(f"./generate > {path}")
        return self.send("PostToolUse", tool_name=tool, tool_input={"file_path": str(self.project / path)})

    def scratch_page(self) -> float:
        """A watched folder gains a file that could be an item, which is the most that other work costs."""
        page = f"notes-{time.monotonic_ns()}.md"
        seconds = self.write("Bash", page, "Notes.\n")
        (self.project / page).unlink()
        return seconds


def median_of(call: Callable[[], float], runs: int) -> float:
    return statistics.median(call() for _ in range(runs))


def turns(ours: Callable[[], float], theirs: Callable[[], float], runs: int) -> list[tuple[float, float]]:
    return [(median_of(ours, runs), median_of(theirs, runs)) for _ in range(ROUNDS)]


def drift_all(commits: int) -> list[str]:
    return ["drift", f"HEAD~{commits}", "--json"]


def diff_last(_: int) -> list[str]:
    return ["diff", "HEAD~1", "--json"]


def evals(_: int) -> list[str]:
    return ["match", "--evals", "--json"]


def hook(_: int) -> list[str]:
    return ["hook"]


def lint_all(_: int) -> list[str]:
    return ["lint", "--json"]


def lint_each(skills: int) -> list[str]:
    return ["lint", "--json", *(f"claude/skills/skill-{number}" for number in range(skills))]


def row(work: str, yardstick: str, target: float, rounds: list[tuple[float, float]]) -> None:
    ours, theirs = (statistics.median(side) * 1000 for side in zip(*rounds, strict=True))
    ratio = statistics.median(a / b for a, b in rounds)
    verdict = f"{target}x" + ("" if ratio <= target else ", missed")
    print(f"| {work} | {ours:,.2f} ms | {yardstick} | {theirs:,.2f} ms | {ratio:.2f}x | {verdict} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--project", type=Path, help="a project to audit, in place of 69 generated skills")
    parser.add_argument("--repository", type=Path, help="a clone with claude/skills, for drift on real history")
    parser.add_argument("--corpus", type=Path, help="a folder to lint, beside 1,000 generated skills")
    parser.add_argument(
        "--scale", action="store_true", help="add runs of up to 100,000 skills and commits (minutes, and 2 GB of disk)"
    )
    parser.add_argument("--keep", type=Path, help="keep the generated inputs here, and use them again")
    parser.add_argument("--binary", type=Path, help="time this binary, in place of a fresh dist build")
    args = parser.parse_args()
    if missing := [tool for tool in ("git", "hyperfine", "time") if not shutil.which(tool)]:
        sys.exit(f"not on PATH: {', '.join(missing)}")
    if not args.binary:
        subprocess.run(["cargo", "build", "--profile", "dist", "--locked", "--quiet"], cwd=PROJECT, check=True)

    with tempfile.TemporaryDirectory() as temporary:
        scratch = (args.keep or Path(temporary)).resolve()
        scratch.mkdir(parents=True, exist_ok=True)
        bench = Bench((args.binary or PROJECT / "target/dist/skills").resolve(), scratch)

        def skills(count: int) -> Path:
            return bench.made(f"skills-{count}", lambda root: generate.skills(root, count))

        print("| Work | Time | Beside | Its time | Ratio | Target |\n|---|--:|---|--:|--:|---|")
        bench.audit(args.project or skills(69))
        bench.drift("generated", bench.made("history-1000", partial(generate.history, commits=1000)))
        if args.repository:
            bench.drift("real", args.repository)
        bench.diff()
        if args.corpus:
            bench.lint(f"{len(list(args.corpus.rglob('SKILL.md')))} given skills", args.corpus)
        bench.lint("1,000 generated skills", skills(1000))
        for commits in (1000, 10_000):
            bench.history(commits)
        bench.status()
        for invoked in (5, 100):
            bench.hook(invoked)
        bench.hook_after_other_work()
        bench.hook_after_an_edit()
        if args.scale:
            print("\n| Command | Size | Time | Each | Peak memory |\n|---|--:|--:|--:|--:|")
            for command in (["audit", "--json"], ["lint", "--json"], ["match", "--overlaps"]):
                for count in (1000, 10_000, 100_000):
                    bench.scale(skills(count), command, count, "skills")
            for count in (1000, 10_000, 100_000):
                repository = bench.made(f"history-{count}", partial(generate.history, commits=count))
                bench.scale(repository, drift_all(count), count, "commits")
            bench.growth()
            bench.hook_growth()


if __name__ == "__main__":
    main()
