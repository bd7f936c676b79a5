"""The files that share an agent's context, as a tree in which each path from the root is one chain."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from memory_atlas.agents.files import AgentFiles
from memory_atlas.agents.scoped import Mode
from memory_atlas.agents.survey import Survey
from memory_atlas.agents.trace import Agent, LoadStep

_T = TypeVar("_T")


@dataclass(eq=False)
class ChainNode:
    """One real file, below those that load before it."""

    real: str = ""
    agent: Agent | None = None
    """The first agent that loads this chain."""
    is_last: bool = False
    """Whether a step ends here, so that the agent may hold this chain and no more."""
    following: dict[str, "ChainNode"] = field(default_factory=dict)

    def child(self, real: str, agent: Agent) -> "ChainNode":
        """The node of a file that loads next, made on first use."""
        if real not in self.following:
            self.following[real] = ChainNode(real, agent)
        return self.following[real]


def build_chains(files: AgentFiles, surveys: Iterable[Survey]) -> ChainNode:
    """The tree of the chains of all surveyed agents."""
    top = ChainNode()
    for survey in surveys:
        ends: dict[LoadStep | None, ChainNode] = {None: top}
        for step in survey.steps:
            node = ends[step.before]
            for load in step.loads:
                node = node if load.unknown else node.child(load.real, survey.agent)
            node.is_last = True
            ends[step] = node
            rules = (rule for rule_set in step.rule_sets for rule in rule_set.rules)
            for rule in (rule for rule in rules if rule.mode is Mode.SCOPED):
                node.child(files.real(rule.path) or rule.path, survey.agent).is_last = True
    return top


def walk(top: ChainNode) -> Iterator[tuple[ChainNode, bool]]:
    """Depth first: each node with True on entering it, and with False on leaving."""
    waiting = [(node, True) for node in reversed(top.following.values())]
    while waiting:
        node, is_descending = waiting.pop()
        yield node, is_descending
        if is_descending:
            waiting.append((node, False))
            waiting.extend((following, True) for following in reversed(node.following.values()))


def meetings(
    top: ChainNode, items_of: Callable[[str], Iterable[tuple[Hashable, Hashable, _T]]]
) -> Iterator[tuple[ChainNode, _T, str, _T]]:
    """Each item that matches an earlier one in its chain: its node, itself, the earlier file and that item.

    `items_of` gives a file's items, each with the key that it is filed under and the key that it looks for.
    """
    filed: dict[Hashable, tuple[str, _T]] = {}
    added: list[list[Hashable]] = []
    for node, is_descending in walk(top):
        if not is_descending:
            for key in added.pop():
                del filed[key]
            continue
        added.append([])
        for key, sought, item in items_of(node.real):
            if sought in filed and filed[sought] != (node.real, item):
                yield node, item, *filed[sought]
            if key not in filed:
                filed[key] = (node.real, item)
                added[-1].append(key)
