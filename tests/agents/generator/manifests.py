"""Sound parts of Claude Code's plugin files, and each way to spoil one value in them."""

from collections.abc import Iterator

Json = None | bool | int | float | str | list["Json"] | dict[str, "Json"]
Part = dict[str, Json]

ODD_VALUES: list[Json] = ["odd one", "", -1.5, True, None, [7], {"odd": 7}]
# Nothing connects to it: servers are not started, no tool is called, and no source is fetched.
URL = "https://example.invalid/kit"
OPTION: Part = {"type": "string", "title": "T", "description": "D"}
LSP: Part = {"command": "true", "extensionToLanguage": {".go": "go"}}
MONITOR: Part = {"name": "m", "command": "true", "description": "D"}
COMMAND: Part = {"type": "command", "command": "true"}


def spoiled(value: Json) -> Iterator[Json]:
    """`value` with one thing in it replaced, left out or added."""
    if isinstance(value, dict):
        yield value | {"odd": 7}
        for key, inner in value.items():
            yield {other: kept for other, kept in value.items() if other != key}
            for changed in [*ODD_VALUES, *spoiled(inner)]:
                yield value | {key: changed}
    elif isinstance(value, list):
        yield []
        for changed in [*ODD_VALUES, *spoiled(value[0])]:
            yield [changed]


def variants(sound: Part, **optional: Json) -> list[Json]:
    """`sound` and its spoiled forms, and the same for each optional key beside it."""
    found: list[Json] = [sound, *spoiled(sound)]
    for key, value in optional.items():
        found += [sound | {key: changed} for changed in [value, *ODD_VALUES, *spoiled(value)]]
    return found


def plugin_fields() -> list[Json]:
    """What a `plugin.json` and a marketplace's entry may both hold."""
    found = variants(
        {},
        version="1.0.0", description="D", displayName="Kit", homepage=URL, repository=URL, license="MIT",
        keywords=["a"], author={"name": "A", "email": "a@example.invalid", "url": URL}, defaultEnabled=True,
        dependencies=["base"], settings={}, metadata={}, skills=["./skills"], commands=["./c.md"],
        agents=["./c.md"], outputStyles=["./c.md"], workflows=["./skills"], themes=["./skills"], hooks="./h.json",
        mcpServers="./h.json", lspServers="./h.json", userConfig={}, monitors=[MONITOR],
        experimental={"monitors": [MONITOR]}, channels=[{"server": "s", "displayName": "S"}],
    )
    found += [{"dependencies": [form]} for form in variants({"name": "base"}, marketplace="shop")]
    found += [{"commands": {"c": form}} for form in variants(
        {"source": "./c.md"}, content="C", description="D", argumentHint="A", model="m", allowedTools=["Read"])]
    found += [{"userConfig": {"k": form}} for form in variants(
        OPTION, required=False, sensitive=True, multiple=True, default="a", min=1, max=2)]
    choices: list[Part] = [{"options": ["a"]}, {"options": []}, {"options": [7]}, {"options": "a"}]
    chosen: list[Part] = [{}, {"required": True}, {"default": "a"}]
    found += [{"userConfig": {"k": OPTION | options | more}} for options in choices for more in chosen]
    found += [{"userConfig": {key: OPTION}} for key in ("api-key", "1st", "_Key2")]
    found += [{"userConfig": {"k": OPTION | {"type": kind}}} for kind in ("number", "boolean", "file", "directory")]
    found += [{"monitors": [MONITOR | {"when": when}]} for when in ("always", "on-skill-invoke:t", "odd", 7)]
    found += [{"lspServers": {"s": form}} for form in variants(
        LSP, args=["a"], transport="stdio", env={"A": "a"}, initializationOptions={}, settings={}, workspaceFolder="a",
        startupTimeout=1, shutdownTimeout=1, restartOnCrash=True, maxRestarts=0, diagnostics=True)]
    servers = variants({"command": "true"}, type="stdio", args=["a"], env={"A": "a"}, timeout=1)
    servers += variants({"type": "http", "url": URL}, headers={"A": "a"}, headersHelper="true", oauth={})
    servers += [{"type": kind, "url": URL} for kind in ("sse", "ws", "streamable-http", "url")]
    found += [{"mcpServers": {"s": form}} for form in servers]
    for key, server in (("mcpServers", COMMAND), ("lspServers", LSP)):
        found += [{key: [{"s": form}]} for form in (server, 7)]
    return found + [{"hooks": {event: [{"hooks": [hook]}]}} for event in ("PreToolUse", "Stop")
                    for hook in (COMMAND, COMMAND | {"async": "true"})]


def hook_files() -> list[Json]:
    python_keywords: Part = {"async": True, "if": "Bash(git *)"}
    hooks = variants(
        COMMAND, args=["a"], shell="bash", timeout=1, statusMessage="S", once=True, asyncRewake=True,
        **python_keywords)
    hooks += variants({"type": "prompt", "prompt": "P"}, model="m", continueOnBlock=True, shell="odd")
    hooks += variants({"type": "agent", "prompt": "P"}, model="m")
    hooks += variants({"type": "http", "url": URL}, headers={"A": "a"}, allowedEnvVars=["A"])
    hooks += variants({"type": "mcp_tool", "server": "s", "tool": "t"}, input={})
    return [{"hooks": {"PreToolUse": [{"hooks": [hook]}]}} for hook in hooks]


def entries() -> list[Json]:
    return plugin_fields() + variants({}, category="c", tags=["a"], strict=True)


def sources() -> list[Json]:
    found = variants({"source": "github", "repo": "a/b"}, ref="main", sha="a" * 40)
    found += variants({"source": "url", "url": URL}, ref="main", sha="a" * 40)
    found += variants({"source": "git-subdir", "url": URL, "path": "kit"})
    return found + variants({"source": "npm", "package": "kit"}, version="1.0.0")


def marketplaces() -> list[Json]:
    names = """a/b a\\b a..b . Shop shop_2 shop.v2 shöp a@b a:b -a inline builtin skills-dir synced npm github
        agent-skills Agent-Skills anthropic-agent-skills claude-code-marketplace claude-code-plugins
        claude-plugins-official claude-plugins-community claude-community anthropic-marketplace anthropic-plugins
        knowledge-work-plugins life-sciences healthcare first-party-plugins claude-for-legal
        claude-for-financial-services financial-services-plugins official-claude-tools claude-official
        my-anthropic-official anthropic-plugins-v2 claude-marketplace claude-plugins claude-skills
        my-claude-plugins official-tools""".split()
    found: list[Json] = [{"name": name} for name in [*names, "a b", ""]]
    owners: list[Json] = ["A", {}, {"name": ""}, {"name": "A", "email": 7}]
    found += [{"name": 7}, *({"owner": owner} for owner in owners)]
    found += [{key: 7} for key in ("plugins", "version", "description", "metadata", "odd")]
    return found + [{"metadata": {key: 7}} for key in ("version", "description", "pluginRoot")]
