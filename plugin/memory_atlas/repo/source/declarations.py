"""The types, functions, modules and variables that a file declares. Local variables are left out."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from memory_atlas.repo.source.languages import Language
from memory_atlas.repo.source.nodes import calls_to, of_kinds, offsets

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_NAME = re.compile(r"[#~]?[\w$][\w$-]*[?!=]?")
_SEPARATOR = re.compile(r"::|[.:]")
_TYPE_ARGUMENTS = re.compile(r"[<\[].*", re.DOTALL)
_NOT_SPACE = re.compile(r"\S")
_FUNCTION_VALUES = frozenset(("arrow_function", "function_expression", "generator_function"))
_MAX_DEPTH = 20


@dataclass(frozen=True, slots=True, eq=False)
class Declaration:
    """One declared name. Its lines count from 1, and include its decorators and its body."""

    name: str
    qualified_name: str
    """With what encloses it, joined by dots in every language: `Class.method`."""
    kind: str
    """`type`, `function`, `method`, `variable`, `field` or `module`."""
    first_line: int
    last_line: int
    members: list[Declaration] = field(default_factory=list, repr=False)
    """Those directly within it, and a type's methods elsewhere in the file."""


class _Scope(NamedTuple):
    end: int
    names: tuple[str, ...]
    is_local: bool
    is_module: bool


def declarations_in(root: SgNode, language: Language) -> list[Declaration]:
    """Every declaration, nested ones too, in the order written."""
    found: list[Declaration] = []
    extents = _Extents(root, language)
    scopes = [_Scope(offsets(root)[1] + 1, (), is_local=False, is_module=True)]
    for node, role, name_nodes in _declaring_nodes(root, language):
        start, end = offsets(node)
        while scopes[-1].end <= start:
            scopes.pop()
        outer = scopes[-1]
        if role == "body" or len(scopes) > _MAX_DEPTH:
            scopes.append(outer._replace(end=end, is_local=True))
            continue
        kind = "function" if role == "variable" and _is_function(node) else role
        if kind == "variable" and outer.is_local:
            continue
        names = [(*_receiver(node), *name) for name_node in name_nodes for name in _names(name_node)]
        for name in names if kind != "extender" else ():
            is_member = len(name) > 1 or not (outer.is_module or outer.is_local)
            label = {"function": "method", "variable": "field"}.get(kind, kind) if is_member else kind
            found.append(Declaration(name[-1], ".".join(outer.names + name), label, *extents.lines(node)))
        if len(names) == 1:
            scopes.append(_Scope(end, outer.names + names[0], kind == "function", kind == "module"))
    owners = {item.qualified_name: item for item in reversed(found)}
    for item in found:
        if owner := owners.get(item.qualified_name.rpartition(".")[0]):
            owner.members.append(item)
    return found


@cache
def _roles(language: Language) -> dict[str, tuple[str, list[str]]]:
    """For each kind of node, what it declares and the steps to its name."""
    lists = {
        "type": language.types,
        "function": language.functions,
        "variable": language.variables,
        "module": language.modules,
        "extender": language.extenders,
        "body": language.bodies,
    }
    entries = ((role, entry.split(":")) for role, listed in lists.items() for entry in listed.split())
    return {kind: (role, steps or ["name"]) for role, (kind, *steps) in entries}


def _declaring_nodes(root: SgNode, language: Language) -> Iterator[tuple[SgNode, str, list[SgNode]]]:
    roles = _roles(language)
    for node in of_kinds(root, roles):
        role, steps = roles[node.kind()]
        names = [] if role == "body" else [node]
        for step in steps:
            names = [child for parent in names for child in _step(parent, step)]
        if node.kind() == "enum_body":  # A member with no value has no node but its name.
            yield from ((name, role, [name]) for name in names)
        elif not node.kind().endswith("_specifier") or node.field("body"):  # `struct x` alone is a use.
            yield node, role, names[-1:] if role == "function" and len(steps) == 1 else names
    for node in calls_to(root, language.calls, language.definers):
        macro, *rest = node.named_children()
        if rest and (name := rest[0].find(any=[{"kind": "alias"}, {"kind": "identifier"}])):
            yield node, language.definers[macro.text()], [name]


def _step(node: SgNode, step: str) -> list[SgNode]:
    children = node.field_children(step) or [child for child in node.children() if child.kind() == step]
    return [child for child in children if child.is_named()]


def _names(node: SgNode) -> Iterator[tuple[str, ...]]:
    """The names that a node gives, each in its parts. A pattern such as `a, b` gives several."""
    while node.kind().endswith("_declarator") and (inner := node.field("declarator") or _last_child(node)):
        node = inner
    if "pattern" in node.kind() or node.kind() == "left_assignment_list":
        leaves = node.find_all(regex=r"^[\w$]+$", pattern="$_")
        texts = [leaf.text() for leaf in leaves if leaf.is_leaf() and _is_bound(leaf.kind())]
    elif "subscript" in node.kind() or node.kind() in ("computed_property_name", "bracket_index_expression"):
        texts = []
    else:
        texts = [node.text()]
    for text in texts:
        parts = _SEPARATOR.split(_TYPE_ARGUMENTS.sub("", text).strip("\"'`&").removeprefix("::"))
        if node.kind() == "variable_name":
            parts = [part.removeprefix("$") for part in parts]
        if all(map(_NAME.fullmatch, parts)):
            yield tuple(parts)


def _is_bound(kind: str) -> bool:
    return kind in ("identifier", "simple_identifier", "constant", "shorthand_property_identifier_pattern")


def _last_child(node: SgNode) -> SgNode | None:
    return next(reversed(node.named_children()), None)


def _is_function(node: SgNode) -> bool:
    """Whether what looks like a variable is a function: `const f = () => {}`, or a prototype in C."""
    if value := node.field("value"):
        return value.kind() in _FUNCTION_VALUES
    declarator = node.field("declarator")
    while declarator and declarator.kind() != "function_declarator":
        declarator = declarator.field("declarator")
    return declarator is not None


def _receiver(node: SgNode) -> tuple[str, ...]:
    """The type that a Go method belongs to."""
    receiver = node.field("receiver") if node.kind() == "method_declaration" else None
    name = receiver.find(kind="type_identifier") if receiver else None
    return (name.text(),) if name else ()


class _Extents:
    """What belongs to a declaration's lines. Asking a node for its parent or sibling would search from the root."""

    def __init__(self, root: SgNode, language: Language) -> None:
        wrappers = of_kinds(root, language.wrappers.split())
        self._wrapper_of = {child: wrapper for wrapper in wrappers for child in wrapper.named_children()}
        self._decorator_before: dict[int, SgNode] = {}
        text, offset = root.text(), offsets(root)[0]
        for decorator in of_kinds(root, language.decorators.split()):
            if following := _NOT_SPACE.search(text, offsets(decorator)[1] - offset):
                self._decorator_before[following.start() + offset] = decorator

    def lines(self, node: SgNode) -> tuple[int, int]:
        while wrapper := self._wrapper_of.get(node):
            node = wrapper
        extent = node.range()
        start, end = extent.start, extent.end
        while decorator := self._decorator_before.get(start.index):
            start = decorator.range().start
        return start.line + 1, max(start.line + 1, end.line + 1 if end.column else end.line)
