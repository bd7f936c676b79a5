"""Quoted code as a kind of claim: a line or a type that the source must still have."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from memory_atlas.claims.claim import Claim, Fault, Form
from memory_atlas.claims.code_search import code_search, may_define_names
from memory_atlas.claims.cues import Cue, explain
from memory_atlas.claims.fences import Fence, fences_of
from memory_atlas.claims.kind import Candidate, ClaimKind, Codebase
from memory_atlas.claims.names.declared import plainly_uses, seems_to_declare
from memory_atlas.core.vocabulary import Category, Kind, Severity
from memory_atlas.notes.findings import Rule
from memory_atlas.notes.records import Note
from memory_atlas.repo.history import Change, Commit
from memory_atlas.repo.roles import is_code
from memory_atlas.repo.source import SourceFile, parse
from memory_atlas.text.markdown import Block

DEAD_SNIPPET = Rule(
    name="dead-snippet",
    category=Category.STALE,
    severity=Severity.WARNING,
    summary="Quoted code, or an import in an example, that the code has left behind.",
)

_TYPE = re.compile(
    r"\b(?:class|interface|struct|enum|type|trait|protocol|record) ([A-Z]\w{2,80})\b(?=.*[{:])"
)
_COMMENT = re.compile(r"(?:^|\s)(?://|#(?!\[)|/\*|\* |-- |<!--).*")
_IS_NOT_QUOTED = re.compile(r"\.\.\.(?![\w\s]*[\w]|$)|…|^(?:import|from|use|using|package)\b|[│├└]")
_INHERITS = re.compile(r"\b(?:extends|implements)\b|[&(<]|\w ?: ?\w")
_STRING = re.compile(r"""(["'`]).*?(?:\1|$)""")
# A name that is called, or a member. A local variable may be renamed with no harm.
_NAME = re.compile(r"(?<=\.)[A-Za-z_]\w{3,}|\b[A-Za-z_]\w{3,}(?=\()")
_WORD = re.compile(r"\w+")
_ONE_QUOTE = bytes.maketrans(b"'`", b'""')
_LEAST_LENGTH, _MOST_LENGTH, _LEAST_WORDS = 20, 300, 3
_MOST_FILES = 3  # A line that more files hold is an idiom, and quotes none of them.
_MOST_HOMES = 8
_LEAST_QUOTED = 3
_REMEDY = "Quote the code as it is now, or name the file in place of quoting it."


class Quotation(NamedTuple):
    """A line of code, or the name of a type that a code block declares."""

    start: int
    end: int
    block: Block
    form: Form
    text: str
    """What the source would hold."""
    declared_in: Fence | None = None


class Snippets(ClaimKind[Quotation]):
    """Most sample code is invented, so only what history shows to be a quotation can be at fault."""

    name = "snippet"
    rules = (DEAD_SNIPPET,)
    is_about_source = True

    def __init__(self, code: Codebase) -> None:
        super().__init__(code)
        self._search = code_search(code.snapshot)
        self._files: dict[str, list[str]] = {}
        self._lines: dict[Block, list[str]] = defaultdict(list)
        self._texts: set[str] = set()
        self._homes = cache(self._find_homes)
        self._old = lru_cache(maxsize=256)(lambda blob: _squashed(code.text_history.data(blob)))
        self._now = lru_cache(maxsize=256)(lambda path: _squashed(self._search.read(path)))

    def find(self, note: Note) -> list[Quotation]:
        found = [quotation for fence in fences_of(note.document) for quotation in _in_fence(fence)]
        spans = (span for span in note.document.spans if span.kind == "code" and not span.struck)
        found += (
            Quotation(s.start, s.end, s.block, Form.CODE, s.text) for s in spans if _is_distinctive(s.text)
        )
        if note.kind is Kind.LINKED:  # Designs quote old code on purpose, and manuals are long.
            found = [quotation for quotation in found if quotation.declared_in]
        return sorted(found, key=lambda quotation: quotation.start)

    def reads(self, path: str) -> bool:
        return may_define_names(path)

    def strings(self, candidates: Sequence[Candidate[Quotation]]) -> set[str]:
        return {item.mention.text for item in candidates}

    def prepare(self, candidates: Sequence[Candidate[Quotation]]) -> None:
        for quotation in (item.mention for item in candidates if not item.mention.declared_in):
            self._lines[quotation.block].append(quotation.text)
        self._texts = self.strings(candidates)

    def judge(self, candidate: Candidate[Quotation]) -> Claim | None:
        self._files = self._files or self._search.files_holding(self._texts)
        quotation = candidate.mention
        files = self._files[quotation.text]
        if len(files) > _MOST_FILES:
            return None
        if quotation.declared_in:
            return self._judge_type(candidate, quotation.declared_in, files)
        return candidate.holds(files[0]) if files else self._judge_line(candidate)

    def _judge_line(self, candidate: Candidate[Quotation]) -> Claim | None:
        quotation = candidate.mention
        # A recipe may name its program by a variable, as in `$(GO) test`.
        line = _squashed(quotation.text.partition(" ")[2] if quotation.form is Form.CODE else quotation.text)
        homes = self._homes(candidate.note, quotation.block) if len(line) >= _LEAST_LENGTH // 2 else {}
        if reformatted := next((path for path in homes if line in self._now(path)), None):
            return candidate.holds(reformatted)
        for home in homes:
            if removed := self._removal(candidate, home, lambda change: line in self._old(change.old_blob)):
                return self._faulty_line(candidate, home, *removed, is_named=homes[home])
        is_beside_a_file = any(homes.values()) and quotation.form is Form.CODE
        return (
            candidate.unresolved("It may be no quotation of the file beside it.")
            if is_beside_a_file
            else None
        )

    def _find_homes(self, note: Note, block: Block) -> dict[str, bool]:
        """The files that a block may quote: those named beside it (true), and those that hold its other lines."""
        start = block.lead.start if block.kind == "fence" and block.lead else block.start
        beside = (claim for claim in self.code.claims[note.id] if start <= claim.start < block.end)
        homes = {claim.target: True for claim in beside if claim.kind in ("path", "command") and claim.target}
        for files in (self._files[text] for text in self._lines[block]):
            homes |= {path: False for path in files if path not in homes and len(files) <= _MOST_FILES}
        code = [path for path in homes if path in self.code.snapshot.entries and may_define_names(path)]
        return {path: homes[path] for path in code[:_MOST_HOMES]}

    def _removal(
        self, candidate: Candidate[Quotation], home: str, held: Callable[[Change], bool]
    ) -> tuple[Change, Commit] | None:
        """If a file bore the claim out when it was written: its next change, and the commit that broke it."""
        origin = candidate.origin
        changes = self.code.history.changes_since(home, origin.commit) if origin else []
        if not changes or not held(changes[-1]):
            return None
        return changes[-1], changes[bisect_left(changes, True, hi=len(changes) - 1, key=held)].commit

    def _faulty_line(
        self, candidate: Candidate[Quotation], home: str, then: Change, removed: Commit, *, is_named: bool
    ) -> Claim:
        quotation, note = candidate.mention, candidate.note
        if cues := candidate.cues & (Cue.GONE | Cue.FORBIDDEN):
            return candidate.skip(explain(cues))
        if any(c.fault and quotation.start <= c.start < quotation.end for c in self.code.claims[note.id]):
            return candidate.skip("A path, command or name within it is at fault.")
        lines = self._lines[quotation.block]
        quoted = sum(_squashed(text) in self._old(then.old_blob) for text in lines)
        if not is_named and (quoted < _LEAST_QUOTED or 2 * quoted < len(lines)):
            return candidate.unresolved(f"It has left `{home}`, but its block is no quotation of that file.")
        # Code that was only reworded still shows the pattern. A name that is gone misleads.
        names = _NAME.findall(_STRING.sub("", quotation.text))
        lost = next((name for name in names if not self._search.source(home).has_word(name)), None)
        misleads = lost is not None and (is_named or not self._search.files_holding([lost])[lost])
        is_sure = quotation.form is Form.CODE or misleads
        fault = Fault(
            rule=DEAD_SNIPPET,
            severity=Severity.WARNING if is_sure else Severity.HINT,
            message=f"This stood in `{home}` when it was quoted, and left there in {removed.label}."
            + (f" That file no longer has `{lost}`." if lost else ""),
            remedy=_REMEDY,
            evidence={"commit": removed.id or None, "was_in": home},
            removed=removed,
            was=home,
            cause=f"{quotation.block.start} {home}",
        )
        return candidate.fails(fault, home)

    def _judge_type(self, candidate: Candidate[Quotation], fence: Fence, files: list[str]) -> Claim | None:
        name = candidate.written
        if not files or len(quoted := _members(fence.parsed(), name)) < 2:
            return None
        for path, data in zip(files, map(self._search.read, files), strict=True):
            if is_code(path) and seems_to_declare(data, name) and all(plainly_uses(data, m) for m in quoted):
                return candidate.holds(path)  # This spares the parser.
        sources = {path: source for path in files if (source := self._search.source(path)).find(name)}
        if not sources:
            return None
        lacking = {path: [m for m in quoted if not source.has_word(m)] for path, source in sources.items()}
        home, lost = min(lacking.items(), key=lambda item: len(item[1]))
        if not lost:
            return candidate.holds(home)

        def held(change: Change) -> bool:
            return lost[0] in _members(parse(home, self.code.text_history.data(change.old_blob)), name)

        removal = self._removal(candidate, home, held)
        removed = removal[1] if removal else None
        if not removed and len(quoted) - len(lost) < max(_LEAST_QUOTED, len(lost)):
            return candidate.unresolved("Too few of its members are real: it may only borrow the name.")
        if not removed and _INHERITS.search(
            sources[home].text.split("\n")[sources[home].find(name)[0].first_line - 1]
        ):
            return candidate.unresolved("It may inherit the members that it lacks.")
        if cues := candidate.cues & (Cue.GONE | Cue.FORBIDDEN | (Cue.NONE if removed else Cue.TO_BE_MADE)):
            return candidate.skip(explain(cues))
        listed = ", ".join(f"`{member}`" for member in lost[:5])
        fault = Fault(
            rule=DEAD_SNIPPET,
            severity=Severity.WARNING if removed else Severity.HINT,
            message=f"`{name}` in `{home}` lacks {len(lost)} of the {len(quoted)} members quoted here: {listed}."
            + (f" `{lost[0]}` left it in {removed.label}." if removed else ""),
            remedy=_REMEDY,
            evidence={"commit": (removed.id or None) if removed else None, "was_in": home, "members": lost},
            removed=removed,
            was=home,
        )
        return candidate.fails(fault, home)


def _in_fence(fence: Fence) -> Iterator[Quotation]:
    for offset, line in fence.lines:
        if len(line) > _MOST_LENGTH:
            continue
        code = _COMMENT.sub("", line).rstrip(" \t,;\\")
        text = code.lstrip()
        if fence.language and (match := _TYPE.search(code)):
            yield Quotation(
                offset + match.start(1), offset + match.end(1), fence.block, Form.FENCE, match[0], fence
            )
        elif _is_distinctive(text):
            yield Quotation(offset + len(code) - len(text), offset + len(code), fence.block, Form.FENCE, text)


def _is_distinctive(text: str) -> bool:
    """Whether a line is too particular to stand in a file by chance."""
    is_long = _LEAST_LENGTH <= len(text) <= _MOST_LENGTH and (" " in text or "(" in text)
    return is_long and len(_WORD.findall(text)) >= _LEAST_WORDS and not _IS_NOT_QUOTED.search(text)


def _members(source: SourceFile, name: str) -> list[str]:
    return list(dict.fromkeys(member.name for item in source.find(name) for member in item.members))


def _squashed(code: str | bytes) -> bytes:
    """Code without what a formatter may change."""
    data = code.encode("utf-8", "replace") if isinstance(code, str) else code
    return data.translate(_ONE_QUOTE, delete=b" \t\r\n,;\\")
