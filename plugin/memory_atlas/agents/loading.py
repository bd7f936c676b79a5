"""What each coding agent loads from one repository."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property

from memory_atlas.agents.chains import ChainNode, build_chains
from memory_atlas.agents.claude import CLAUDE
from memory_atlas.agents.codex import CODEX
from memory_atlas.agents.copilot import COPILOT
from memory_atlas.agents.cursor import CURSOR
from memory_atlas.agents.files import AgentFiles, way_to
from memory_atlas.agents.gemini import GEMINI
from memory_atlas.agents.records import LoadedContext
from memory_atlas.agents.survey import Survey
from memory_atlas.agents.trace import Agent, LoadStep
from memory_atlas.core.config import Config, nearest_choice
from memory_atlas.core.errors import AtlasError
from memory_atlas.notes.agent_files import INSTRUCTION_NAMES, TOOL_FOLDERS
from memory_atlas.notes.records import Note
from memory_atlas.repo.paths import inside, is_within, parent_of
from memory_atlas.repo.roles import foreign_role
from memory_atlas.repo.snapshot import Snapshot

AGENTS = {agent.name: agent for agent in (CODEX, CLAUDE, CURSOR, COPILOT, GEMINI)}

_ANY_FILE = "_"


def agent_named(name: str) -> Agent:
    """The model of an agent, by the name that a user gives."""
    if name not in AGENTS:
        raise AtlasError(f"unknown agent `{name}`; {nearest_choice(name, AGENTS)}")
    return AGENTS[name]


class Loading:
    """What every agent loads, worked out on demand and cached."""

    def __init__(
        self, snapshot: Snapshot, config: Config, notes: Mapping[str, Note], *, local: bool = False
    ) -> None:
        self.snapshot = snapshot
        self.config = config
        self.notes = notes
        self.files = AgentFiles(snapshot, notes, local=local)
        self._steps: dict[tuple[str, str, str | None], LoadStep] = {}
        self._contexts: dict[object, LoadedContext] = {}
        self._surveys: dict[str, Survey] = {}

    @cached_property
    def local(self) -> "Loading":
        """A view that adds this checkout's personal and ignored instruction files. Never to be published."""
        return Loading(self.snapshot, self.config, self.notes, local=True)

    @cached_property
    def in_use(self) -> list[Agent]:
        """The agents that are configured, or else those that the repository shows signs of."""
        if self.config.agents is not None:
            return [agent for agent in AGENTS.values() if agent.name in self.config.agents]
        return [agent for agent in AGENTS.values() if any(map(self._shows, agent.signs))]

    def context(self, agent: Agent, path: str, cwd: str = "") -> LoadedContext:
        """What an agent holds when it starts in `cwd` and touches a file, or the files directly in a folder.

        Paths with the same answer get the same object.
        """
        is_folder = path in self.snapshot.paths.folders
        end = self.step_at(agent, path if is_folder else parent_of(path), cwd)
        rule_sets = [rules for step in end.so_far() for rules in step.rule_sets]
        touched = [inside(path, _ANY_FILE), *self._children[path]] if is_folder and rule_sets else [path]
        matches = tuple(match for rules in rule_sets for match in rules.matches(touched))
        key = (id(end), matches)
        if key not in self._contexts:
            last = LoadStep(self.files, cwd, end)
            for match in matches:
                agent.load_rule(last, match)
            self._contexts[key] = last.context()
        return self._contexts[key]

    def step_at(self, agent: Agent, folder: str, cwd: str = "") -> LoadStep:
        """The last step that adds anything on an agent's way to a folder, scoped rules aside."""
        if (agent.name, cwd, None) not in self._steps:
            launch = self._steps[agent.name, cwd, None] = LoadStep(self.files, cwd)
            agent.launch(launch)
        step = self._steps[agent.name, cwd, None]
        for entered in way_to(folder) if agent.looks_beside or is_within(folder, cwd) else ():
            if is_within(cwd, entered):
                continue
            key = (agent.name, cwd, entered)
            if key not in self._steps:
                following = LoadStep(self.files, cwd, step)
                agent.enter(following, entered)
                self._steps[key] = following or step
            step = self._steps[key]
        return step

    def survey(self, agent: Agent) -> Survey:
        """When each note reaches an agent, wherever it works."""
        if agent.name not in self._surveys:
            places = self._places(agent)
            ends = [self.step_at(agent, place) for place in places]
            # Codex alone loads nothing on a touch, so what counts is where it starts.
            starts = [self.step_at(agent, place, place) for place in places if agent is CODEX]
            self._surveys[agent.name] = Survey(agent, self.files, ends, starts)
        return self._surveys[agent.name]

    @cached_property
    def surveys(self) -> list[Survey]:
        """The survey of each agent in use."""
        return list(map(self.survey, self.in_use))

    @cached_property
    def chains(self) -> ChainNode:
        """The tree of the files that share a context."""
        return build_chains(self.files, self.surveys)

    def loads(self) -> Iterator[tuple[str, str, str]]:
        """For the agents in use: the agent, the id of a note that it loads, and when it does."""
        for agent in self.in_use:
            for path, first_load in sorted(self.survey(agent).standings.items()):
                if first_load.when and (note := self.files.note(path)):
                    yield agent.name, note.id, first_load.when.value

    def _places(self, agent: Agent) -> list[str]:
        """The folders in which an agent may find something."""
        names = (*INSTRUCTION_NAMES, *TOOL_FOLDERS, *agent.names(self.files))
        paths = self.snapshot.paths
        homes = {path.removesuffix(name).rstrip("/") for name in names for path in paths.ending_in(name)}
        return sorted(
            home for home in {"", *homes} if not (foreign_role(home) or self.files.is_in_skill(home))
        )

    def _shows(self, sign: str) -> bool:
        paths = self.snapshot.paths
        own = (path for path in paths.ending_in(sign) if not foreign_role(parent_of(path)))
        found = (file for path in own for file in paths.under(path) or [path])
        return any(file not in self.config.exclude and self.files.real(file) for file in found)

    @cached_property
    def _children(self) -> dict[str, list[str]]:
        children = defaultdict(list)
        for path in self.snapshot.paths.ordered:
            if path not in self.snapshot.untracked:
                children[parent_of(path)].append(path)
        return children
