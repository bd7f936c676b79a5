"""Following an agent one step at a time: its launch, then each folder on the way to the touched path."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from typing import Any

from memory_atlas.agents.files import AgentFiles
from memory_atlas.agents.records import Cause, Cut, Load, LoadedContext, Size, Skip, When
from memory_atlas.agents.scoped import Mode, RuleFile, RuleMatch, RuleSet
from memory_atlas.notes.agent_files import Role, agent_paths
from memory_atlas.text.decoding import decode

_ABOUT_A_NAME = (Cause.MISSING, Cause.PUNCTUATION, Cause.CYCLE, Cause.DUPLICATE)


class LoadStep:
    """What one step adds. Folders share the steps of those above them, which keeps a large tree cheap."""

    def __init__(self, files: AgentFiles, cwd: str, before: "LoadStep | None" = None) -> None:
        self.files = files
        self.cwd = cwd
        self.before = before
        self.when = When.LAUNCH if before is None else When.TOUCH
        self.loads: list[Load] = []
        self.skips: list[Skip] = []
        self.remarks: list[str] = []
        self.fault: str | None = None
        """Why the agent's settings cannot be read."""
        self.rule_sets: list[RuleSet] = []
        self.marks: dict[Hashable, str] = {}
        """What later steps must know, such as the name under which a real file has loaded."""

    def __bool__(self) -> bool:
        return bool(self.loads or self.skips or self.remarks or self.rule_sets or self.marks)

    def so_far(self) -> list["LoadStep"]:
        """Every step from the launch to this one."""
        steps = [self]
        while (before := steps[-1].before) is not None:
            steps.append(before)
        return steps[::-1]

    def recall(self, key: Hashable) -> str | None:
        """What this step or an earlier one recorded under a key."""
        step: LoadStep | None = self
        while step is not None and key not in step.marks:
            step = step.before
        return None if step is None else step.marks[key]

    def load(self, path: str, real: str, **details: Any) -> Load:
        """Record that a file loads."""
        if self.files.data(real) is None:
            details["unknown"] = "Its content is not in this clone."
        details.setdefault("size", self.files.size(real))
        load = Load(path=path, real=real, when=self.when, **details)
        self.loads.append(load)
        if not load.unknown:
            self.marks.setdefault(real, path)
        return load

    def load_start(self, path: str, real: str, *, kept: int, cap: int) -> None:
        """Load no more than the first `kept` bytes of a file."""
        data = self.files.data(real) or b""
        if not data[kept:].strip():
            self.load(path, real, size=self.files.size(real, kept if len(data) > kept else None))
            return
        cut = Cut(cap, decode(data[:kept]).count("\n") + 1, len(data) - kept)
        self.load(path, real, size=self.files.size(real, kept), cut=cut)

    def skip(self, path: str, cause: Cause, reason: str, **details: Any) -> None:
        """Record that a file does not load, and why."""
        self.skips.append(Skip(path=path, cause=cause, reason=reason, **details))

    def find(self, path: str) -> str | None:
        """The real file at a name that the agent looks for. A name in the wrong case is recorded as a skip."""
        if real := self.files.real(path):
            return real
        if self.files.leads_out(path):
            self.guess(path, "It is a symlink to a file that the repository does not hold.")
        elif other := self.files.miscased.get(path):
            self.skip(other, Cause.WRONG_CASE, "Its name is read only where the file system ignores case.")
        return None

    def guess(self, path: str, unknown: str) -> None:
        """Record a file that may load."""
        if real := self.files.real(path):
            self.load(path, real, unknown=unknown)
        else:
            self.loads.append(Load(path=path, real=path, when=self.when, size=Size(), unknown=unknown))

    def is_repeat(self, path: str, key: Hashable) -> bool:
        """Whether the same content has loaded already. If so, the file is recorded as a duplicate."""
        first = self.recall(key)
        if first is not None and first != path:
            self.skip(path, Cause.DUPLICATE, f"Its text has loaded as `{first}`.", by=first)
        return first is not None

    def always_on(self, rules: RuleSet) -> Iterator[RuleFile]:
        """Register a folder's rules, and return those that load at once."""
        if rules.rules:
            self.rule_sets.append(rules)
        for rule in rules.rules:
            problem = rule.flaw.problem if rule.flaw else "It waits until the agent or its user asks for it."
            if rule.mode is Mode.ALWAYS:
                yield rule
            elif rule.mode is Mode.UNKNOWN:
                self.guess(rule.path, problem)
            elif rule.mode is Mode.EXCLUDED:
                self.skip(rule.path, Cause.EXCLUDED, "Its front matter excludes this agent.")
            elif rule.mode is not Mode.SCOPED:
                self.skip(rule.path, Cause.NEVER_ON if rule.mode is Mode.NEVER else Cause.ON_REQUEST, problem)

    def context(self) -> LoadedContext:
        """All that was loaded and skipped from the launch to this step."""
        steps = self.so_far()
        skips = (skip for step in steps for skip in step.skips)
        remarks = (remark for step in steps for remark in (step.fault, *step.remarks) if remark)
        return LoadedContext(
            loads=[load for step in steps for load in step.loads],
            skips=[skip for skip in dict.fromkeys(skips) if not self._loads_after_all(skip)],
            remarks=list(dict.fromkeys(remarks)),
        )

    def _loads_after_all(self, skip: Skip) -> bool:
        return skip.cause not in _ABOUT_A_NAME and self.recall(self.files.real(skip.path)) is not None


def load_rule(step: LoadStep, match: RuleMatch) -> None:
    """Load a scoped rule that a touched path switches on."""
    if real := step.files.real(match.rule.path):
        unknown = None if match.is_sure else "Whether its pattern reaches into subfolders is unknown."
        step.load(match.rule.path, real, glob=match.pattern, unknown=unknown)


@dataclass(frozen=True, kw_only=True)
class Agent:
    """The model of one coding agent."""

    name: str
    title: str
    version: str
    """What the model follows."""
    is_ordered: bool
    """Whether the order of its files is known."""
    signs: tuple[str, ...]
    """The files and folders that show a team to use it, by the end of their path."""
    launch: Callable[[LoadStep], None]
    enter: Callable[[LoadStep, str], None]
    """Adds what one folder gives when the agent touches a file under it."""
    load_rule: Callable[[LoadStep, RuleMatch], None] = load_rule
    names: Callable[[AgentFiles], list[str]] = lambda _: []
    """The further file names that the repository's settings make it read."""
    variant: str = ""
    looks_beside: bool = False
    """Whether it enters folders that do not lie under the one it started in."""
    finds_grouped_skills: bool = True
    """Whether it offers a skill whose folder is not directly in a folder of skills."""

    @property
    def program(self) -> str:
        """Its title, or the variant that the model follows where the product has several."""
        return self.variant or self.title

    @property
    def skill_folders(self) -> tuple[str, ...]:
        """Where it finds skills."""
        return agent_paths(Role.SKILL_FOLDER, self.name)
