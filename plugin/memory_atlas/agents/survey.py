"""When each note reaches one agent, over all the folders that it may start or work in."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memory_atlas.agents.files import AgentFiles
from memory_atlas.agents.records import Cause, Load, Skip, When
from memory_atlas.agents.scoped import Mode, RuleSet
from memory_atlas.agents.trace import Agent, LoadStep
from memory_atlas.notes.agent_files import INSTRUCTION_FOLDERS, TOOL_FOLDERS, Role, agent_paths
from memory_atlas.repo.paths import name_of, parent_of

_SOONEST_FIRST = tuple(When)


class FirstLoad(NamedTuple):
    """When a file first reaches an agent, if it does, with a remark for the reader."""

    when: When | None = None
    is_unknown: bool = False
    is_cut: bool = False
    is_repeat: bool = False
    """Whether it is left out because another file has brought the same text."""
    remark: str = ""


class Survey:
    """One agent's loads and skips, gathered over every folder that holds an agent's file."""

    def __init__(
        self, agent: Agent, files: AgentFiles, ends: Sequence[LoadStep], starts: Sequence[LoadStep]
    ) -> None:
        """`ends` begin with a launch at the root. `starts` are launches in other folders."""
        self.agent = agent
        self.steps = list({id(step): step for end in (*ends, *starts) for step in end.so_far()}.values())
        skips = dict.fromkeys(skip for step in self.steps for skip in step.skips)
        self.skips = [skip for skip in skips if skip.written or not _is_in_unread_tool_folder(skip.path)]
        self.rule_sets: list[RuleSet] = [rules for step in self.steps for rules in step.rule_sets]
        self.standings: dict[str, FirstLoad] = {}
        """By path: each file that loads or is passed over, and the real file behind it."""
        self._files = files
        for step in self.steps:
            for load in step.loads:
                when = When.STARTED_THERE if step.cwd else load.when
                if when is When.LAUNCH or load.imported_by or not _is_in_unread_tool_folder(load.path):
                    self._add_load(load, when)
        for rule in (rule for rules in self.rule_sets for rule in rules.rules if rule.mode is Mode.SCOPED):
            self._add(rule.path, FirstLoad(When.TOUCH, remark=f"For `{', '.join(rule.patterns)}`."))
        self._add_skills(agent.skill_folders)
        for folder in agent_paths(Role.MEMORY_FOLDER, agent.name):
            self._add_memories(folder)
        for skip in self.skips:
            self._add_skip(skip)

    def reaches(self, path: str) -> bool:
        """Whether a file loads, or may."""
        first_load = self.standings.get(path, FirstLoad())
        return first_load.when is not None or first_load.is_unknown or first_load.is_repeat

    def _add_load(self, load: Load, when: When) -> None:
        if load.unknown:
            self._add(load.path, FirstLoad(is_unknown=True, remark=load.unknown))
        elif load.cut:
            self._add(load.path, FirstLoad(when, is_cut=True, remark=f"Cut at line {load.cut.line:,}."))
        else:
            remark = f"Imported by `{load.imported_by}`." if load.imported_by else ""
            self._add(load.path, FirstLoad(when, remark=remark))

    def _add_skip(self, skip: Skip) -> None:
        if skip.cause is Cause.DUPLICATE:
            self._add(skip.path, FirstLoad(is_repeat=True, remark=skip.reason))
        elif skip.cause is not Cause.BELOW_START:
            when = When.REQUEST if skip.cause is Cause.ON_REQUEST else None
            self._add(skip.path, FirstLoad(when, remark=skip.reason))

    def _add_skills(self, folders: Iterable[str]) -> None:
        first_load = FirstLoad(
            When.REQUEST, remark="Its name and description load at launch, the rest on use."
        )
        for tool_folder, _, name in (folder.partition("/") for folder in folders):
            for home in self._files.snapshot.paths.named(tool_folder):
                for path in self._files.walk(f"{home}/{name}"):
                    if name_of(path) != "SKILL.md":
                        continue
                    if self.agent.finds_grouped_skills or parent_of(parent_of(path)) == f"{home}/{name}":
                        self._add(path, first_load)
                    else:
                        remark = f"{self.agent.title} offers only the skills directly in `{home}/{name}`."
                        self._add(path, FirstLoad(remark=remark))

    def _add_memories(self, folder: str) -> None:
        for path in self._files.snapshot.paths.named("MEMORY.md"):
            if f"/{parent_of(parent_of(path))}".endswith(f"/{folder}"):
                self._add(path, FirstLoad(When.REQUEST, remark="It loads for that subagent alone."))

    def _add(self, path: str, first_load: FirstLoad) -> None:
        for name in {path, self._files.real(path) or path}:
            if name not in self.standings or _rank(first_load) < _rank(self.standings[name]):
                self.standings[name] = first_load


def _is_in_unread_tool_folder(path: str) -> bool:
    """Whether a file lies in a tool folder that no agent searches, so that only working there would load it."""
    return name_of(parent_of(path)) in TOOL_FOLDERS - INSTRUCTION_FOLDERS


def _rank(first_load: FirstLoad) -> int:
    if first_load.when is None:
        return len(_SOONEST_FIRST) + (not first_load.is_unknown and not first_load.is_repeat)
    return _SOONEST_FIRST.index(first_load.when)
