"""Passages at risk: those that name the very declaration, script, target, version or value that a change alters."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property

from memory_atlas.claims.claim import Claim, Form, Verdict
from memory_atlas.claims.commands import Commands, definition_of
from memory_atlas.claims.names import Names
from memory_atlas.claims.names.present import Present
from memory_atlas.claims.note_scope import max_severity, why_unchecked
from memory_atlas.claims.packages.index import DeclaredPackages
from memory_atlas.claims.paths.kind import Paths
from memory_atlas.claims.snippets import Snippets
from memory_atlas.claims.versions import Versions
from memory_atlas.claims.versions.mentions import find_versions
from memory_atlas.core.vocabulary import Severity, State
from memory_atlas.graph.differences import StrippedCode, difference, lost_term, terms_in
from memory_atlas.graph.model import Edge, Node
from memory_atlas.graph.project import Project
from memory_atlas.notes.passages import Passage, passage_at, passages_of
from memory_atlas.notes.records import Note
from memory_atlas.repo.manifests import is_manifest, read_manifest
from memory_atlas.repo.paths import extension_of
from memory_atlas.repo.roles import is_code, is_markdown, words
from memory_atlas.repo.source import MAX_SOURCE_LENGTH, Declaration, SourceFile, parse
from memory_atlas.text.secrets import mask

_SHELL_SCRIPTS = words(".sh .bash .zsh .fish .ps1 .bat .cmd")
_INTERPRETER = re.compile(r"\b(?:python3?|node|tsx|bun|ruby|php|perl|(?:uv|go|deno) run) (?:\./)?$")
_OWNER = re.compile(r"(\w+)(?:\.|::|#|->)$")
_CITED_LINES = re.compile(r"[:#]L?(\d{1,9})(?:[-–]L?(\d{1,9}))?")
_NUMBER = re.compile(r"(?<![\w.:#-])\d{2,9}(?:\.\d{1,9}){0,3}(?!\w)")
_WORD = re.compile(r"\w+")
_REACH = 80


@dataclass(frozen=True, slots=True, kw_only=True)
class Risk:
    """A line of a note, as it stands after the change."""

    note: Note
    line: int
    text: str
    subject: str
    """The thing that changed, as the note wrote it."""
    file: str
    """Where it changed."""
    change: str
    """A sentence that says how. Backticks mark code."""


def passages_at_risk(
    before: Project, after: Project, edited: Mapping[str, str], notes_now: Mapping[str, Note]
) -> list[Risk]:
    """Follow the claims that held `before` to the `edited` files, which map old paths to new.

    `notes_now` gives what became of each note, by its old id. A passage that was reworded has been looked at,
    and a claim that is now at fault has its finding, so neither is at risk.
    """
    passages = cache(passages_of)
    by_id = cache(lambda note: _by_id(passages(note)))
    claims_now = cache(lambda note: {(claim.kind, claim.start): claim for claim in after.claims[note.id]})
    symbols = {node.key for node in before.graph.network if node.type == "symbol"}
    risks: dict[tuple[str, int, str], Risk] = {}
    for file in (_EditedFile(before, after, *paths) for paths in edited.items()):
        for edge, claim in file.claims(symbols):
            old_note = before.notes[edge.source.key]
            note, old = notes_now.get(old_note.id), passage_at(passages(old_note), claim.start)
            if note is None or old is None or not _can_be_at_risk(after, note):
                continue
            same_words = by_id(note).get(old.id, [])
            rank = by_id(old_note)[old.id].index(old)
            if rank >= len(same_words):
                continue
            start = _same_place(claim, old, same_words[rank])
            now = claims_now(note).get((claim.kind, start))
            is_reported = now and (now.fault or now.verdict is Verdict.DEAD)
            if not is_reported and (change := file.change(claim, now, old)):
                line = note.position(start)[0]
                text = _line_at(note, start).strip()
                risk = Risk(
                    note=note, line=line, text=text, subject=claim.written, file=file.path, change=change
                )
                # Each line of a quotation is a claim, but one look settles them all.
                place = same_words[rank].lines.start if claim.kind == Snippets.name else line
                risks.setdefault((note.display_path, place, change), risk)
    return sorted(risks.values(), key=lambda risk: (risk.note.display_path, risk.line, risk.change))


class _EditedFile:
    """The two versions of a file, read on first use. Secrets are masked, since lines of it are quoted."""

    def __init__(self, before: Project, after: Project, old_path: str, path: str) -> None:
        self._before, self._after = before, after
        self._old_path, self.path = old_path, path

    def claims(self, symbols: set[str]) -> Iterator[tuple[Edge, Claim]]:
        """The claims that held, and that lead to this file or to a name in it."""
        graph, path = self._before.graph, self._old_path
        edges = graph.edges_to(Node("file", path))
        if symbols and is_code(path):
            named = symbols.intersection(_WORD.findall(self._before.snapshot.text(path) or ""))
            edges += (edge for name in sorted(named) for edge in graph.edges_to(Node("symbol", name)))
        found = [(edge, claim) for edge in edges for claim in edge.claims if claim.verdict is Verdict.HOLDS]
        if found and all(self._texts):
            yield from found

    def change(self, claim: Claim, now: Claim | None, passage: Passage) -> str | None:
        """A sentence on what happened to the thing that a claim names, if anything did."""
        holds = now is not None and now.verdict is Verdict.HOLDS
        match claim.kind:
            case Names.name:
                return self._name_change(claim, passage)
            case Commands.name:
                return self._target_change(claim, passage)
            case Versions.name:
                return self._version_change(claim, passage.note, holds=holds)
            case Paths.name:
                return self._file_change(claim, passage)
        if holds or (claim.kind == Snippets.name and not self._is_quoted_in(passage)):
            return None
        return f"This branch edits `{self.path}`, which no longer has what the passage gives."

    def _is_quoted_in(self, passage: Passage) -> bool:
        """A single line of an example may be in this file by chance."""
        block, claims = passage.block, self._before.claims[passage.note.id]
        quoted = (claim for claim in claims if claim.kind == Snippets.name and claim.target == self._old_path)
        return sum(block.start <= claim.start < block.end for claim in quoted) > 1

    def _name_change(self, claim: Claim, passage: Passage) -> str | None:
        name, (old, new) = claim.written, self._sources
        is_named_file = claim.target == self._old_path
        if not is_code(self.path):
            spans = [_setting(source, name) for source in (old, new)]
            is_setting = is_named_file and all(spans)
            return self._compare(f"`{name}` in ", spans, claim, passage) if is_setting else None
        owner = _OWNER.search(_words_before(passage.note, claim))
        was = (old.find(f"{owner[1]}.{name}") if owner else None) or old.find(name)
        if len({item.qualified_name for item in was}) != 1:
            return None
        found = [item for item in new.find(name) if item.qualified_name == was[0].qualified_name]
        function = name if was[0].kind in ("function", "method") else ""
        change = found and self._compare(
            f"`{name}` in ", [_lines(was), _lines(found)], claim, passage, function
        )
        return change if change and (is_named_file or self._is_only_declarer(name)) else None

    def _is_only_declarer(self, name: str) -> bool:
        return Present(self._before.snapshot, {name}).declarers(name) == [self._old_path]

    def _target_change(self, claim: Claim, passage: Passage) -> str | None:
        old, new = (definition_of(claim.written, self.path, text) for text in self._texts)
        if old is None or new is None:
            return None
        how = difference(
            StrippedCode.of(parse("", old)), StrippedCode.of(parse("", new)), _terms(claim, passage)
        )
        return how and f"This branch changes what `{claim.written}` runs, in `{self.path}`: {how}."

    def _version_change(self, claim: Claim, note: Note, *, holds: bool) -> str | None:
        if not is_manifest(self.path):
            return None
        old, new = (DeclaredPackages({self.path: read_manifest(self.path, text)}) for text in self._texts)
        mentions = find_versions(note.document, old.by_key.__contains__)
        mention = next((item for item in mentions if item.start == claim.start), None)
        if mention is None or mention.is_minimum:  # A later version still meets a minimum.
            return None
        was, now = ([item.requirement for item in side.by_key.get(mention.key, ())] for side in (old, new))
        wanted = mention.versions[0]
        is_allowed = any(span.allows(wanted) for item in now for span in item.ranges)
        if was == now or (holds and (is_allowed or not now)):
            return None
        gone = next((item for item in was if item not in now), was[0])
        successor = next((item.version for item in now if item.name == gone.name), "")
        fate = f"`{gone.version}` becomes `{successor}`" if successor else "it is removed"
        return f"This branch changes `{gone.name}` in `{self.path}`: {fate}."

    def _file_change(self, claim: Claim, passage: Passage) -> str | None:
        """Naming a file is no claim on its content, unless it is run, or lines or values of it are given."""
        if claim.form is Form.TREE or is_markdown(self.path):
            return None
        (old, new), terms = self._whole_files, _terms(claim, passage)
        is_script = extension_of(self.path) in _SHELL_SCRIPTS or self._texts[0].startswith("#!")
        if is_script or _INTERPRETER.search(_words_before(passage.note, claim)):
            how = difference(old, new, terms)
            return how and f"This branch changes the script `{self.path}`: {how}."
        if cited := _CITED_LINES.match(passage.note.document.text, claim.end):
            lines = StrippedCode.of(self._sources[0], [(int(cited[1]), int(cited[2] or cited[1]))])
            if "\0".join(lines.tokens) not in "\0".join(new.tokens):
                return f"This branch changes the cited lines of `{self.path}`."
        # A name has a claim of its own, which knows whether it moved.
        names = {other.written for other in self._before.claims[passage.note.id] if other.kind == Names.name}
        how = lost_term(old, new, terms - names)
        return how and f"This branch changes a value in `{self.path}`: {how}."

    def _compare(
        self,
        what: str,
        spans: list[list[tuple[int, int]]],
        claim: Claim,
        passage: Passage,
        function: str = "",
    ) -> str | None:
        old, new = map(StrippedCode.of, self._sources, spans)
        how = difference(old, new, _terms(claim, passage), function)
        return how and f"This branch changes {what}`{self.path}`: {how}."

    @cached_property
    def _texts(self) -> tuple[str, str]:
        """Empty for a version that is binary, huge or not in this clone."""
        old, new = (
            mask(text) if text and len(text) <= MAX_SOURCE_LENGTH and "\0" not in text else ""
            for text in (self._before.snapshot.text(self._old_path), self._after.snapshot.text(self.path))
        )
        return old, new

    @cached_property
    def _sources(self) -> list[SourceFile]:
        return [parse(self.path, text) for text in self._texts]

    @cached_property
    def _whole_files(self) -> list[StrippedCode]:
        return list(map(StrippedCode.of, self._sources))


def _can_be_at_risk(project: Project, note: Note) -> bool:
    """False for a note about the past, and for one that was verified against the changed code."""
    pin = project.pins.get(note.id)
    is_past = why_unchecked(note) or max_severity(note) is Severity.HINT
    return not is_past and not (pin and pin.state is State.CURRENT)


def _by_id(passages: list[Passage]) -> dict[str, list[Passage]]:
    found: dict[str, list[Passage]] = {}
    for passage in passages:
        found.setdefault(passage.id, []).append(passage)
    return found


def _same_place(claim: Claim, old: Passage, new: Passage) -> int:
    """The offset of a claim in its passage's new form, which may have been rewrapped."""
    word, at = claim.written.split()[0], -1
    for _ in range(old.text.count(word, 0, claim.start - old.block.start) + 1):
        at = new.text.find(word, at + 1)
    return new.block.start + max(at, 0)


def _line_at(note: Note, offset: int) -> str:
    text = note.document.text
    end = text.find("\n", offset)
    return text[text.rfind("\n", 0, offset) + 1 : end if end >= 0 else None]


def _words_before(note: Note, claim: Claim) -> str:
    return note.document.text[max(0, claim.start - _REACH) : claim.start]


def _terms(claim: Claim, passage: Passage) -> set[str]:
    """The code and numbers that stand beside a claim. In a code block, only those of its line."""
    if passage.block.kind == "fence":
        text = _line_at(passage.note, claim.start).partition(" #")[0]
    else:
        spans = passage.note.document.spans_between(passage.block.start, passage.block.end)
        # The words of another path say nothing of this claim.
        code = (
            span.text
            for span in spans
            if span.kind == "code" and ("/" not in span.text or span.start <= claim.start < span.end)
        )
        text = " ".join((*code, *_NUMBER.findall(passage.text)))
    return terms_in(text) - terms_in(claim.written)


def _lines(declarations: list[Declaration]) -> list[tuple[int, int]]:
    return [(item.first_line, item.last_line) for item in declarations]


def _setting(source: SourceFile, key: str) -> list[tuple[int, int]]:
    """The lines that set a key in a file of configuration, with those indented below them."""
    lines, spans = source.text.split("\n"), []
    opening = re.compile(rf"(\s*)(?:export |- )?[\"']?{re.escape(key)}[\"']?\s*[:?]?[:=]")
    for first in sorted(set(source.lines_with(key))):
        if match := opening.match(lines[first - 1]):
            last = first
            while last < len(lines) and len(lines[last]) - len(lines[last].lstrip()) > len(match[1]):
                last += 1
            spans.append((first, last))
    return spans
