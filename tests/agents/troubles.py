"""Machines that the real installers build and that then age, each with what its advice must bring about."""

import json
from dataclasses import dataclass, field

from clients import AGENTS

# Git is told to take this address for the folder ~/shop, so that a marketplace is cloned without a network.
REMOTE = "https://example.invalid/shop.git"
OLD, NEW = "Old text.", "New text."
EDIT = "sed -i s/Old/New/"
PUBLISH = f"{EDIT} ~/shop/*/skills/*/SKILL.md; git -C ~/shop commit -qam edit"
RAISE = "sed -i s/1.0.0/1.1.0/ ~/shop/kit/.claude-plugin/plugin.json ~/shop/kit/gemini-extension.json"
CLAUDE = f"claude plugin marketplace add {REMOTE}; claude plugin install kit@shop"
CODEX = "codex plugin marketplace add ~/shop; codex plugin add kit@shop"
COPILOT = f"copilot plugin marketplace add {REMOTE}; copilot plugin install kit@shop"
GEMINI = "gemini extensions install ~/shop/kit --consent"


def page(name: str) -> str:
    return f"---\nname: {name}\ndescription: {OLD}\n---\n"


MANIFEST = json.dumps({"name": "kit", "version": "1.0.0"})
FILES = {
    "~/shop/.claude-plugin/marketplace.json": json.dumps(
        {"name": "shop", "owner": {"name": "shop"}, "plugins": [{"name": "kit", "source": "./kit"}]}
    ),
    "~/shop/kit/.claude-plugin/plugin.json": MANIFEST,
    "~/shop/kit/gemini-extension.json": MANIFEST,
    "~/shop/kit/skills/tidy/SKILL.md": page("tidy"),
    **{f"~/library/skills/{name}/SKILL.md": page(name) for name in ("edited", "copied", "linked", "lost")},
    "~/.gitconfig": f'[url "{{HOME}}/shop"]\ninsteadOf = {REMOTE}\n[protocol "file"]\nallow = always\n'
    "[user]\nname = Test\nemail = test@example.com\n",
    "~/.codex/config.toml": "[features]\nomit_skill_descriptions = false\n",
    "~/.claude/settings.json": "{}",
}
START = "git -C ~/shop init -q; git -C ~/shop add -A; git -C ~/shop commit -qm start"


@dataclass(frozen=True)
class Trouble:
    """`script` makes it. Afterwards each agent must list each name with this text, or not at all for None."""

    script: str
    wanted: dict[str, dict[str, str | None]]
    files: dict[str, str] = field(default_factory=dict)
    by_hand: str = ""
    """What follows the advice that holds no command."""


def claude(script: str, text: str | None, files: dict[str, str] | None = None) -> Trouble:
    return Trouble(script, {"claude-code": {"kit:tidy": text}}, files or {})


def everywhere(plugin_names: dict[str, str]) -> dict[str, dict[str, str | None]]:
    wanted: dict[str, dict[str, str | None]] = {}
    for agent in AGENTS:
        wanted[agent] = {"edited": NEW, "copied": NEW, "linked": OLD, "lost": OLD}
        if agent in plugin_names:
            wanted[agent][plugin_names[agent]] = NEW
    return wanted


TROUBLES = {
    "claude-files-gone": claude(f"{CLAUDE}; rm -r ~/.claude/plugins/cache", OLD),
    "claude-clone-gone": claude(f"{CLAUDE}; rm -rf ~/.claude/plugins/marketplaces/shop", OLD),
    "claude-not-enabled": claude(f"{CLAUDE}; echo {{}} > ~/.claude/settings.json", OLD),
    "claude-off-by-default": claude(
        "cp -r ~/shop/kit/skills ~/.claude/skills/kit",
        OLD,
        {"~/.claude/skills/kit/.claude-plugin/plugin.json": json.dumps({"name": "kit", "defaultEnabled": False})},
    ),
    "claude-never-used": claude(CLAUDE, None),
    "claude-never-used-in-project": claude(f"{CLAUDE} --scope project", None),
    "claude-new-version": claude(
        f"{CLAUDE} --scope project; {RAISE}; {PUBLISH}; claude plugin marketplace update", NEW
    ),
    "claude-same-version": claude(f"{CLAUDE}; {PUBLISH}; claude plugin marketplace update", NEW),
    "codex-files-gone": Trouble(f"{CODEX}; rm -r ~/.codex/plugins/cache", {"codex": {"kit:tidy": OLD}}),
    "codex-same-version": Trouble(f"{CODEX}; {PUBLISH}", {"codex": {"kit:tidy": NEW}}),
    "copilot-files-gone": Trouble(f"{COPILOT}; rm -r ~/.copilot/installed-plugins", {"copilot": {"tidy": OLD}}),
    "copilot-disabled": Trouble(f"{COPILOT}; copilot plugin disable kit@shop", {"copilot": {"tidy": OLD}}),
    "copilot-direct": Trouble(f"copilot plugin install ~/shop/kit; {PUBLISH}", {"copilot": {"tidy": NEW}}),
    "gemini-disabled": Trouble(
        f"{GEMINI}; gemini extensions disable --scope workspace kit", {"gemini": {"tidy": OLD}}
    ),
    "gemini-same-version": Trouble(f"{GEMINI}; {PUBLISH}", {"gemini": {"tidy": NEW}}),
    "link-left-as-text": Trouble(
        "mkdir .agents .claude; cp -r ~/library/skills .agents; ln -s ../.agents/skills .claude/skills; git add -A;"
        "git config core.symlinks false; rm .claude/skills; git checkout .claude",
        {"claude-code": {"linked": OLD}},
    ),
    "aged-machine": Trouble(
        f"{CLAUDE}; {CODEX}; {COPILOT}; {GEMINI};"
        "npx skills add ~/library --yes --skill edited linked;"
        "npx skills add ~/library --yes --skill lost --global;"
        "npx skills add ~/library --yes --skill copied --copy --agent claude-code codex; sleep 1;"
        f"{RAISE}; {PUBLISH}; claude plugin marketplace update; copilot plugin marketplace update shop;"
        f"{EDIT} ~/library/skills/edited/SKILL.md .claude/skills/copied/SKILL.md;"
        "ln -sfn ../moved .claude/skills/linked; rm -r ~/.agents/skills/lost",
        everywhere({"claude-code": "kit:tidy", "codex": "kit:tidy", "copilot": "tidy", "gemini": "tidy"}),
        by_hand="cp .claude/skills/copied/SKILL.md ~/library/skills/copied; cp -r .claude/skills/copied .agents/skills",
    ),
}
