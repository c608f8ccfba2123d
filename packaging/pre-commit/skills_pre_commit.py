"""The entry of the pre-commit hooks."""

import os
import subprocess
import sys
from pathlib import Path

REFUSED = 1
# A body, even a misnamed one, or a link or submodule that could lead to one.
SIGNS_OF_SKILLS = [
    ":(glob,icase)**/skill.md",
    ":(glob,icase)**/skill.md.*",
    ":(glob)**/skills",
    ":(glob)**/.*/skills/**",
    "claude/skills",
    ":(glob)**/.claude",
]


def main() -> int:
    """`skills` refuses a project with no skills, which must not block each commit to it."""
    code = subprocess.call(["skills", *sys.argv[1:]])
    if code == REFUSED and has_no_skills():
        print("Passed over: git tracks no skill here.")
        return 0
    return code


def has_no_skills() -> bool:
    tracked = subprocess.run(["git", "ls-files", "-z", "--", *SIGNS_OF_SKILLS], stdout=subprocess.PIPE)
    signs = [Path(os.fsdecode(name)) for name in tracked.stdout.split(b"\0") if name]
    try:
        return tracked.returncode == 0 and all(map(leads_to_no_skill, signs))
    except OSError:
        return False


def leads_to_no_skill(sign: Path) -> bool:
    """Raises for a folder that cannot be read, as a broken link or one left as text cannot."""
    if is_placeholder(sign):
        return holds_only_placeholders(sign.parent)
    if sign.name == ".claude":
        names = os.listdir(sign)
        return holds_only_placeholders(sign / "skills") if "skills" in names else bool(names)
    return holds_only_placeholders(sign)


def holds_only_placeholders(folder: Path) -> bool:
    """An empty folder does not count: a submodule that is not checked out is one."""
    entries = list(folder.iterdir())
    return bool(entries) and all(map(is_placeholder, entries))


def is_placeholder(path: Path) -> bool:
    """A file such as `.gitkeep`, which only keeps a folder in git or says what it is for."""
    is_named_so = path.name.lower() == "readme.md" or (path.name.startswith(".") and path.name != ".claude")
    return is_named_so and path.is_file()
