"""The table of files and folders that agents read. Discovery, the agents' models and the rules all go by it."""

import re
from enum import Enum, auto
from typing import NamedTuple

from memory_atlas.repo.paths import name_of, parent_of


class Role(Enum):
    """What an agent keeps at a path."""

    INSTRUCTIONS = auto()
    RULE_FILE = auto()
    RULE_FOLDER = auto()
    SKILL_FOLDER = auto()
    MEMORY_FOLDER = auto()
    COMMAND_FOLDER = auto()
    SUBAGENT_FOLDER = auto()
    REFERENCE_FOLDER = auto()
    SPEC_FOLDER = auto()
    ARCHIVE_FOLDER = auto()
    SETTINGS = auto()


class AgentPath(NamedTuple):
    """One place that agents read. `path` counts from the folder that it applies to, at any depth."""

    path: str
    """A `*` stands for the rest of a name."""
    role: Role
    readers: tuple[str, ...] = ()
    """Those of the modelled agents that read it."""
    is_on_request: bool = False
    """Whether a rule there that has no globs must be asked for. Otherwise it always loads."""
    is_advisory: bool = False
    """Whether findings there are warnings at most. Every new row is, so that an upgrade fails no build."""
    is_source: bool = False
    """Whether a generator makes the agents' own files from it."""


def _advisory(role: Role, *paths: str, **flags: bool) -> list[AgentPath]:
    return [AgentPath(path, role, (), is_advisory=True, **flags) for path in paths]


# An agent tries its instruction files in this order.
AGENT_PATHS = (
    AgentPath(".github/copilot-instructions.md", Role.INSTRUCTIONS, ("copilot",)),
    AgentPath("AGENTS.override.md", Role.INSTRUCTIONS, ("codex",)),
    AgentPath("AGENTS.md", Role.INSTRUCTIONS, ("codex", "claude", "cursor", "copilot")),
    AgentPath("CLAUDE.md", Role.INSTRUCTIONS, ("claude", "cursor", "copilot")),
    AgentPath(".claude/CLAUDE.md", Role.INSTRUCTIONS, ("claude", "copilot")),
    AgentPath(".claude/AGENTS.md", Role.INSTRUCTIONS, ("claude",)),
    AgentPath("CLAUDE.local.md", Role.INSTRUCTIONS, ("claude", "cursor")),
    AgentPath("GEMINI.md", Role.INSTRUCTIONS, ("copilot", "gemini")),
    AgentPath(".cursorrules", Role.RULE_FILE, ("cursor",)),
    AgentPath(".windsurfrules", Role.RULE_FILE),
    AgentPath(".clinerules", Role.RULE_FILE),
    AgentPath(".claude/rules", Role.RULE_FOLDER, ("claude", "copilot")),
    AgentPath(".cursor/rules", Role.RULE_FOLDER, ("cursor",), is_on_request=True),
    AgentPath(".github/instructions", Role.RULE_FOLDER, ("copilot",), is_on_request=True),
    AgentPath(".windsurf/rules", Role.RULE_FOLDER),
    AgentPath(".devin/rules", Role.RULE_FOLDER),
    AgentPath(".clinerules", Role.RULE_FOLDER),
    AgentPath(".cursor/skills", Role.SKILL_FOLDER, ("cursor",)),
    AgentPath(".agents/skills", Role.SKILL_FOLDER, ("codex", "cursor", "copilot", "gemini")),
    AgentPath(".claude/skills", Role.SKILL_FOLDER, ("claude", "cursor", "copilot")),
    AgentPath(".github/skills", Role.SKILL_FOLDER, ("copilot",)),
    AgentPath(".gemini/skills", Role.SKILL_FOLDER, ("gemini",)),
    AgentPath(".codex/skills", Role.SKILL_FOLDER, ("codex", "cursor")),
    AgentPath(".claude/agent-memory", Role.MEMORY_FOLDER, ("claude",)),
    AgentPath(".codex/config.toml", Role.SETTINGS, ("codex",)),
    AgentPath(".claude/settings.json", Role.SETTINGS, ("claude",)),
    AgentPath(".gemini/settings.json", Role.SETTINGS, ("gemini",)),
    AgentPath(".cursorignore", Role.SETTINGS, ("cursor",)),
    *_advisory(Role.INSTRUCTIONS, "QWEN.md"),
    *_advisory(Role.RULE_FILE, ".junie/AGENTS.md", ".junie/guidelines.md", ".rules", ".goosehints"),
    *_advisory(Role.RULE_FILE, ".cursor/BUGBOT.md", ".specify/memory/constitution.md", is_on_request=True),
    *_advisory(Role.RULE_FOLDER, ".agents/rules", ".agent/rules", ".aiassistant/rules", ".amazonq/rules"),
    *_advisory(Role.RULE_FOLDER, ".augment/rules", ".continue/rules", ".junie/rules", ".kiro/steering"),
    *_advisory(Role.RULE_FOLDER, ".kilo/rules", ".kilocode/rules", ".roo/rules"),
    *_advisory(Role.RULE_FOLDER, ".roo/rules-*", is_on_request=True),
    *_advisory(Role.RULE_FOLDER, ".ruler", ".rulesync/rules", is_source=True),
    *_advisory(Role.COMMAND_FOLDER, ".claude/commands", ".cursor/commands", ".github/prompts"),
    *_advisory(Role.COMMAND_FOLDER, ".opencode/commands", ".opencode/command", ".junie/commands"),
    *_advisory(Role.COMMAND_FOLDER, ".agents/workflows", ".agent/workflows", ".windsurf/workflows"),
    *_advisory(Role.COMMAND_FOLDER, ".roo/commands"),
    *_advisory(Role.COMMAND_FOLDER, ".rulesync/commands", is_source=True),
    *_advisory(Role.SUBAGENT_FOLDER, ".claude/agents", ".cursor/agents", ".github/agents", ".gemini/agents"),
    *_advisory(Role.SUBAGENT_FOLDER, ".opencode/agents", ".opencode/agent", ".junie/agents"),
    *_advisory(Role.SUBAGENT_FOLDER, ".ruler/agents", ".rulesync/subagents", is_source=True),
    *_advisory(Role.REFERENCE_FOLDER, ".serena/memories"),
    *_advisory(Role.SPEC_FOLDER, ".kiro/specs", "openspec/specs", "openspec/changes"),
    *_advisory(Role.ARCHIVE_FOLDER, "openspec/changes/archive"),
)


def agent_paths(role: Role, reader: str | None = None) -> tuple[str, ...]:
    """The paths with a role: all of them, or those that one agent reads."""
    return tuple(row.path for row in AGENT_PATHS if row.role is role and reader in (None, *row.readers))


INSTRUCTION_NAMES = frozenset(map(name_of, agent_paths(Role.INSTRUCTIONS)))
TOOL_FOLDERS = frozenset(
    row.path.partition("/")[0] for row in AGENT_PATHS if "/" in row.path and row.path.startswith(".")
)
"""Folders such as `.claude`, which hold a tool's files and no code."""
INSTRUCTION_FOLDERS = TOOL_FOLDERS.intersection(map(parent_of, agent_paths(Role.INSTRUCTIONS)))
"""The tool folders in which an agent looks for instructions."""

_FILE_ROLES = (Role.INSTRUCTIONS, Role.RULE_FILE, Role.SETTINGS)
_LONGEST_FIRST = sorted(AGENT_PATHS, key=lambda row: -len(row.path))
_PLACE = re.compile(
    "/(?:"
    + "|".join(
        "(" + re.escape(row.path).replace(r"\*", "[^/]*") + (")$" if row.role in _FILE_ROLES else ")/")
        for row in _LONGEST_FIRST
    )
    + ")"
)
# With no groups, this is many times as quick.
_MAY_HAVE_PLACE = re.compile("|".join(re.escape(f"/{row.path.partition('*')[0]}") for row in AGENT_PATHS))


class Place(NamedTuple):
    """A row of the table, and the folder that it applies to."""

    row: AgentPath
    home: str


def place_of(path: str) -> Place | None:
    """The outermost place of the table that a file is, or lies in."""
    slashed = f"/{path}"
    match = _PLACE.search(slashed) if _MAY_HAVE_PLACE.search(slashed) else None
    if match is None or match.lastindex is None:
        return None
    return Place(_LONGEST_FIRST[match.lastindex - 1], path[: max(0, match.start() - 1)])
