"""Planning the installation of the shipped skills. Each is one file in `shipped_skills`, named as the skill is."""

from collections.abc import Sequence
from importlib.resources import files
from typing import NamedTuple

from memory_atlas.agents.loading import AGENTS
from memory_atlas.edits.plan import Edit, read_for_edit
from memory_atlas.graph.project import Project
from memory_atlas.repo.paths import join, parent_of
from memory_atlas.repo.snapshot import Snapshot
from memory_atlas.text.decoding import decode

_SHARED, _CLAUDE = ".agents/skills", ".claude/skills"
_READ_CLAUDES = frozenset(("claude", "cursor", "copilot"))


class SkillPlan(NamedTuple):
    """The skills to write, and what to say about those that are left as they are."""

    edits: list[Edit]
    advice: list[str]


def plan_skills(project: Project, planned: Sequence[Edit] = ()) -> SkillPlan:
    """Put each skill in the fewest folders that reach all the agents in use. An existing copy is kept."""
    snapshot, plan = project.snapshot, SkillPlan([], [])
    agents = _agents_in_use(project, planned)
    # Claude Code alone does not read the shared folder.
    folders = (
        [_SHARED] if "claude" not in agents else [_CLAUDE] if agents <= _READ_CLAUDES else [_SHARED, _CLAUDE]
    )
    for source in sorted(
        (files("memory_atlas.edits") / "shipped_skills").iterdir(), key=lambda file: file.name
    ):
        name, text = source.name.removesuffix(".md"), decode(source.read_bytes())
        for path in dict.fromkeys(_real(snapshot, f"{folder}/{name}/SKILL.md") for folder in folders):
            existing = read_for_edit(snapshot.root, path)
            if existing is None:
                plan.edits.append(Edit(snapshot.root, path, None, text.encode()))
            elif decode(existing) != text:
                plan.advice.append(
                    f"{path} differs from this version's skill. To replace it, delete it first."
                )
    return plan


def _agents_in_use(project: Project, planned: Sequence[Edit]) -> set[str]:
    """The agents in use once the `planned` edits are made, such as a first `CLAUDE.md`."""
    paths = [f"/{edit.path}/" for edit in planned] if project.config.agents is None else []
    new = (
        agent
        for agent in AGENTS.values()
        for sign in agent.signs
        if any(f"/{sign}/" in path for path in paths)
    )
    return {agent.name for agent in (*project.loading.in_use, *new)}


def _real(snapshot: Snapshot, path: str) -> str:
    """Where a path leads, since one agent's folder of skills is often a symlink to another's."""
    link = next(snapshot.symlinks_on(path), None)
    target = link and snapshot.link_target(link)
    if not link or not target or target.startswith("/"):
        return path
    return join(parent_of(link), target + path[len(link) :]) or path
