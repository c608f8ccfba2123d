"""Reads the skill listing out of the request that each client sends its model."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NotRequired, TypedDict


class Row(TypedDict):
    """One offered skill, as it is stored."""

    name: str
    listed: str | None
    path: NotRequired[str]


@dataclass
class Entry:
    """One skill as the model is offered it."""

    name: str
    listed: str | None
    path: str | None
    source: str
    """The whole entry as it was sent, which is what a budget pays for."""

    def row(self) -> Row:
        row: Row = {"name": self.name, "listed": self.listed}
        if self.path:
            row["path"] = self.path
        return row


def strings(value: object) -> Iterator[str]:
    """Every string in a JSON value."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from strings(list(value.values()))
    elif isinstance(value, list):
        for item in value:
            yield from strings(item)


def section(request: object, opener: str, closer: str) -> str:
    """The text between the first `opener` and the `closer` after it. Empty if there is none."""
    for text in strings(request):
        if opener in text:
            return text.split(opener, 1)[1].split(closer, 1)[0]
    return ""


def claude_code(request: object) -> list[Entry]:
    """`- name (other name): text`, of which only the name is certain. A built-in may span lines."""
    block = section(request, "skills are available for use with the Skill tool:\n\n", "\n\n")
    block = block.split("\n</system-reminder>")[0]
    entries = []
    for item in ("\n" + block).split("\n- ")[1:]:
        label, _, text = item.partition(": ")
        entries.append(Entry(label.split(" (")[0], text or None, None, f"- {item}"))
    return entries


def codex(request: object) -> list[Entry]:
    """`- name: text (file: r0/folder/SKILL.md)`, after a table that says what `r0` stands for."""
    lines = section(request, "<skills_instructions>", "</skills_instructions>").split("\n")
    roots = {}
    entries = []
    for line in lines:
        if root := re.fullmatch(r"- `(\w+)` = `(.+)`", line):
            roots[root[1]] = root[2]
        elif line.startswith("- ") and "(file: " in line:
            head, _, path = line[2:-1].rpartition("(file: ")
            name, _, text = head.partition(": ")
            alias, _, below = path.partition("/")
            entries.append(Entry(name, text.strip() or None, f"{roots.get(alias, alias)}/{below}", line))
    return entries


def field(element: str, tag: str) -> str | None:
    found = re.search(f"<{tag}>(.*)</{tag}>", element, re.DOTALL)
    return found[1] if found else None


def elements(request: object) -> list[Entry]:
    """The `<skill>` elements of `<available_skills>`, with their fields as they were sent."""
    block = section(request, "<available_skills>\n", "</available_skills>")
    entries = []
    for element in re.findall(r"<skill>.*?</skill>", block, re.DOTALL):
        name = field(element, "name") or ""
        entries.append(Entry(name, field(element, "description"), field(element, "location"), element))
    return entries


def copilot(request: object) -> list[Entry]:
    """Escaped elements, then one line of names for skills past the budget. It sends no paths."""
    entries = []
    for entry in elements(request):
        listed = entry.listed and html.unescape(entry.listed)
        entries.append(Entry(html.unescape(entry.name), listed, None, entry.source))
    line = section(request, "Additional skills available (invoke by name): ", "\n")
    names = re.sub(r"\.\.\. and \d+ more$", "", line)
    if names:
        entries.extend(Entry(name, None, None, name) for name in names.split(", "))
    return entries
