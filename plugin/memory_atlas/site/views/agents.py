"""What each agent loads: all notes against all agents, and the panel for one file or folder."""

from collections import Counter
from collections.abc import Hashable, Iterator
from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup

from memory_atlas.agents.loading import AGENTS, Loading
from memory_atlas.agents.records import Cause, LoadedContext, Size, Skip, When
from memory_atlas.agents.scoped import RuleSet
from memory_atlas.agents.survey import FirstLoad
from memory_atlas.agents.trace import Agent
from memory_atlas.checks import imports, loading, rule_files
from memory_atlas.core.vocabulary import Kind, Layer
from memory_atlas.graph.model import ABOUT, Node
from memory_atlas.graph.project import Project
from memory_atlas.notes.findings import RuleFinding
from memory_atlas.notes.records import Note
from memory_atlas.repo.paths import parent_of
from memory_atlas.site.records import Page
from memory_atlas.site.site import Site

WHEN_WORDS = {
    When.LAUNCH: "at launch",
    When.TOUCH: "on touch",
    When.STARTED_THERE: "if started there",
    When.REQUEST: "on request",
}

_TONES = {When.LAUNCH: "ok", When.TOUCH: "info", When.STARTED_THERE: "info", When.REQUEST: "plain"}
_LOADING_RULES = {rule.name for family in (loading, imports, rule_files) for rule in family.RULES}
_BY_DESIGN = (Cause.DUPLICATE, Cause.BELOW_START, Cause.BLANK)
_MOST_FINDINGS = 6


class AgentCell(NamedTuple):
    """Whether and when one agent loads one note."""

    agent: Agent
    word: str
    tone: str
    remark: str


class Session(NamedTuple):
    """An agent that starts in one folder, and what it loads."""

    agent: Agent
    cwd: str
    context: LoadedContext

    @property
    def at_launch(self) -> Size:
        """The size of what is loaded at launch."""
        loads = self.context.loads
        return Size.total(load.size for load in loads if load.when is When.LAUNCH and not load.unknown)

    @property
    def losses(self) -> list[Skip]:
        """The files that are skipped by mistake."""
        return [skip for skip in self.context.skips if skip.cause not in (*_BY_DESIGN, Cause.ON_REQUEST)]

    @property
    def asides(self) -> list[Skip]:
        """The files that are skipped by design."""
        return [skip for skip in self.context.skips if skip.cause in _BY_DESIGN]

    @property
    def on_request(self) -> int:
        """The number of files that load only on request."""
        return sum(skip.cause is Cause.ON_REQUEST for skip in self.context.skips)


def pages(site: Site) -> Iterator[Page]:
    """The Agents page."""
    project = site.project
    agents = _agents(project.loading)
    rows, others = [], Counter[Kind]()
    for note in project.notes.values():
        cells = [_cell(project, agent, note) for agent in agents]
        if note.traits.layer is Layer.RULES or any(cell.word for cell in cells):
            rows.append((note, cells))
        else:
            others[note.kind] += 1
    rows.sort(key=lambda row: (tuple(Kind).index(row[0].kind), row[0].path.count("/")))
    findings = [finding for finding in site.atlas.findings if finding.rule in _LOADING_RULES]
    findings.sort(key=lambda finding: -finding.severity.rank)
    yield Page(
        address="agents",
        title="Agents",
        template="agents.html",
        summary="What each coding agent really loads from this repository, and what never reaches it.",
        context={
            "agents": agents,
            "rows": rows,
            "misnamed": misnamed_files(site),
            "others": sorted(others.items()),
            "findings": findings[:_MOST_FINDINGS],
            "finding_count": len(findings),
            "panel": lambda: site.shared(LoadingPanels).of(""),
        },
    )


class LoadingPanels:
    """What each agent loads when it works on a file or in a folder. Most paths share their panel with others."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._loading = site.project.loading
        self._by_contexts: dict[tuple[LoadedContext, ...], Markup] = {}
        self._by_rules: dict[Hashable, Markup] = {}
        self._rule_sets = lru_cache(maxsize=64)(self._rule_sets_in)

    def of(self, path: str) -> Markup:
        sessions = list(_sessions(self._loading, path))
        key = tuple(session.context for session in sessions)
        if key not in self._by_contexts:
            largest = max(session.context.size.bytes for session in sessions)
            self._by_contexts[key] = self._site.render(
                "loading_panel.html", sessions=sessions, largest=largest, words=WHEN_WORDS
            )
        return self._by_contexts[key]

    def of_file(self, path: str) -> Markup:
        """As `of`, but quicker: the files of a folder differ only in the scoped rules that they switch on."""
        folder = parent_of(path)
        key = folder, *(tuple(rules.matches([path])) for rules in self._rule_sets(folder))
        if key not in self._by_rules:
            self._by_rules[key] = self.of(path)
        return self._by_rules[key]

    def _rule_sets_in(self, folder: str) -> list[RuleSet]:
        ends = (self._loading.step_at(agent, folder) for agent in AGENTS.values())
        return [rules for end in ends for step in end.so_far() for rules in step.rule_sets if rules.rules]


def _sessions(loading: Loading, path: str) -> Iterator[Session]:
    for agent in _agents(loading):
        context = loading.context(agent, path)
        yield Session(agent, "", context)
        # Codex reads a nested file only when it starts there, which is also when its cap bites.
        if below := [skip for skip in context.skips if skip.cause is Cause.BELOW_START]:
            cwd = parent_of(below[-1].path)
            yield Session(agent, cwd, loading.context(agent, cwd, cwd))


def _agents(loading: Loading) -> list[Agent]:
    return sorted(AGENTS.values(), key=lambda agent: agent not in loading.in_use)


def matches_nothing(project: Project, note: Note) -> bool:
    """Whether a rule has globs and no file meets them, so that no touch can load it."""
    edges = project.graph.edges_from(Node.of(note), *ABOUT)
    return bool(note.scope.globs) and not any(project.graph.reach(edge).files for edge in edges)


def misnamed_files(site: Site) -> list[RuleFinding]:
    """The finding of each file that is meant as instructions, and that its letter case keeps from being a note."""
    return [each for each in site.atlas.findings if each.rule == loading.WRONG_CASE.name]


def _cell(project: Project, agent: Agent, note: Note) -> AgentCell:
    standings = project.loading.survey(agent).standings
    standing = None if note.external or note.entry is not None else standings.get(note.path)
    if standing is None and note.kind is Kind.SKILL and agent.skill_folders is None:
        standing = FirstLoad(is_unknown=True, remark="Where it looks for skills is not modelled.")
    if standing is None:
        return AgentCell(agent, "", "plain", "")
    if standing.is_cut:
        return AgentCell(agent, "cut", "warn", standing.remark)
    if standing.when is When.TOUCH and matches_nothing(project, note):
        return AgentCell(agent, "never", "bad", "Its globs match no file.")
    if standing.when:
        return AgentCell(agent, WHEN_WORDS[standing.when], _TONES[standing.when], standing.remark)
    if standing.is_repeat:
        return AgentCell(agent, "duplicate", "plain", standing.remark)
    word, tone = ("unknown", "unverified") if standing.is_unknown else ("hidden", "bad")
    return AgentCell(agent, word, tone, standing.remark)
