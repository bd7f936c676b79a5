"""Planning the verdict files that `verify NOTE:LINE` writes."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from memory_atlas.atlas.result import Atlas
from memory_atlas.checks.verdicts import REFUTED_CLAIM, remedy_for
from memory_atlas.core.errors import AtlasError
from memory_atlas.core.vocabulary import counted
from memory_atlas.edits.plan import Edit, read_for_edit
from memory_atlas.edits.verify.batch import MAX_VERDICTS, BatchError, VerdictRequest, read_request
from memory_atlas.edits.verify.citing import cite, cite_absence
from memory_atlas.notes.agents_remember.inline import is_inline
from memory_atlas.notes.passages import Passage
from memory_atlas.notes.records import EXTERNAL_PREFIX
from memory_atlas.pins.evidence import MAX_TEXT, CodeEvidence, Evidence
from memory_atlas.pins.passages.files import MAX_BYTES, MAX_EVIDENCE, safe_text, to_bytes, verdict_path
from memory_atlas.pins.passages.records import Judgment, PassageVerdict
from memory_atlas.pins.passages.store import excerpt_of, heading_of
from memory_atlas.repo.arguments import repository_path
from memory_atlas.text.similar import did_you_mean

PASSAGE = re.compile(r"(.+):([0-9]{1,9})(?:-[0-9]{1,9})?", re.DOTALL)
"""`NOTE:LINE`. Of a range of lines, the first counts."""

_NEEDS_COMMENT = {
    Judgment.WRONG: "A `wrong` verdict needs a comment that says what is true.",
    Judgment.REDUNDANT: "A `redundant` verdict needs a comment that says what enforces or shows it.",
}


@dataclass(frozen=True, slots=True)
class VerdictPlan:
    """The edits that record some verdicts, and how many of each judgment those are."""

    edits: list[Edit]
    counts: Counter[Judgment]

    @property
    def summary(self) -> str:
        parts = ", ".join(f"{self.counts[each]:,} {each}" for each in Judgment if self.counts[each])
        return f"{counted(self.counts.total(), 'verdict')}: {parts}."


def plan_verdicts(
    atlas: Atlas, items: Sequence[object], *, model: str | None = None, start: Path | None = None
) -> VerdictPlan:
    """Plan a batch, whose items are requests or their JSON. Raises `BatchError` if any one is refused.

    The reader is `model`, or else the person whom git names. Paths count from `start`.
    """
    if not 0 < len(items) <= MAX_VERDICTS:
        raise AtlasError(f"A batch holds 1 to {MAX_VERDICTS:,} verdicts, and this one has {len(items):,}.")
    person = atlas.project.snapshot.git.ask("config", "user.name") or "Someone"
    reader = safe_text(person if model is None else model)
    if not reader:
        raise AtlasError("The model's name is empty. Name the model that judged.")
    planner = _VerdictPlanner(atlas, reader, is_model=model is not None, start=start)
    problems = []
    for number, item in enumerate(items, 1):
        label = f"Item {number}"
        try:
            request = item if isinstance(item, VerdictRequest) else read_request(item)
        except AtlasError as error:
            problems.append(f"{label}: {error}")
            continue
        label = f"{label} ({request.passages[0]})" if len(items) > 1 else request.passages[0]
        problems += [f"{label}: {problem}" for problem in planner.add(request)]
    if problems:
        raise BatchError(problems)
    return planner.plan()


class _VerdictPlanner:
    def __init__(self, atlas: Atlas, reader: str, *, is_model: bool, start: Path | None) -> None:
        self._atlas, self._store, self._snapshot = atlas, atlas.project.verdicts, atlas.project.snapshot
        self._reader, self._is_model, self._start = reader, is_model, start
        self._new: dict[str, dict[tuple[str, str], PassageVerdict]] = {}

    def add(self, request: VerdictRequest) -> Iterator[str]:
        """Take in one request, and yield all that is wrong with it."""
        evidence: list[Evidence] = []
        locator = self._store.locator
        pieces: list[str | tuple[str, Sequence[str]]] = [*request.refs, *request.absences]
        for piece in pieces:
            try:
                if isinstance(piece, str):
                    evidence.append(cite(locator, piece, self._start))
                else:
                    evidence.append(cite_absence(locator, piece[0], piece[1], self._start))
            except AtlasError as error:
                yield str(error)
        yield from _missing_parts(request)
        for typed in request.passages:
            try:
                self._add(request, *self._passage(typed, request.passage_id), tuple(dict.fromkeys(evidence)))
            except AtlasError as error:
                yield str(error)

    def plan(self) -> VerdictPlan:
        edits = [edit for path, verdicts in sorted(self._new.items()) for edit in self._edits(path, verdicts)]
        counts = Counter(verdict.judgment for verdicts in self._new.values() for verdict in verdicts.values())
        return VerdictPlan([edit for edit in edits if edit.after != edit.before], counts)

    def _add(
        self, request: VerdictRequest, passage: Passage, line: int, evidence: tuple[Evidence, ...]
    ) -> None:
        note = passage.note
        if not is_inline(note) and any(isinstance(e, CodeEvidence) and e.path == note.path for e in evidence):
            raise AtlasError("A note is no evidence for itself. Cite the code.")
        for finding in self._atlas.evidence_in(note) if request.judgment is Judgment.HOLDS else ():
            if finding.is_proven and finding.rule != REFUTED_CLAIM.name and finding.line in passage.lines:
                raise AtlasError(
                    f"It has a dead claim, so it cannot hold. {finding.message} {finding.remedy}"
                )
        verdict = PassageVerdict(
            passage=passage.id,
            heading=heading_of(passage),
            excerpt=safe_text(excerpt_of(passage)),
            offset=line - passage.lines.start if request.judgment is Judgment.WRONG else 0,
            judgment=request.judgment,
            comment=safe_text(request.comment),
            by=self._reader,
            is_model=self._is_model,
            date=datetime.now(UTC).date().isoformat(),
            evidence=() if request.judgment is Judgment.NO_CLAIM else evidence,
        )
        earlier = self._new.setdefault(note.path, {}).setdefault((verdict.passage, verdict.heading), verdict)
        if replace(earlier, offset=verdict.offset) != verdict:
            raise AtlasError(
                f"An earlier item judges the same passage (lines {passage.lines[0]}-{passage.lines[-1]}), or the "
                "same words under its heading. Join them into one verdict, which is `wrong` if any part is."
            )

    def _passage(self, typed: str, passage_id: str) -> tuple[Passage, int]:
        if not (match := PASSAGE.fullmatch(typed.strip())):
            raise AtlasError(f"`{typed}` names no line. Write NOTE:LINE, as in `AGENTS.md:12`.")
        path, line = self._note_path(match[1]), int(match[2])
        passages = self._store.passages_in(path)
        found = next((each for each in reversed(passages) if line in each.lines), None)
        if passage_id and (found is None or found.id != passage_id):
            moved = [each for each in passages if each.id == passage_id]
            if len(moved) != 1:
                raise AtlasError(f"`{path}` has changed since it was listed. Run `memory-atlas audit` again.")
            return moved[0], moved[0].lines.start
        if found:
            return found, line
        if not passages:
            raise AtlasError(f"`{path}` has no passage of Markdown. Pin the whole note instead.")
        nearest = min((each.lines.start for each in passages), key=lambda first: (abs(first - line), -first))
        raise AtlasError(
            f"Line {line} of `{path}` is in no paragraph, list item, table row or fence. "
            f"The nearest is `{path}:{nearest}`."
        )

    def _note_path(self, typed: str) -> str:
        project, by_path = self._atlas.project, self._store.by_path
        path = repository_path(self._snapshot, typed, start=self._start)
        if path not in by_path and typed in project.notes and not project.notes[typed].external:
            path = project.notes[typed].path
        if path in self._snapshot.symlinks:
            path = self._snapshot.follow(path) or path
        if path not in by_path:
            if typed.startswith(EXTERNAL_PREFIX):
                raise AtlasError(
                    "A note in external memory takes no verdicts. Verify it whole, with no line."
                )
            remedy = did_you_mean(path, by_path) or "`memory-atlas audit` lists the passages."
            raise AtlasError(f"`{typed}` is not a note. {remedy}")
        if target := by_path[path][0].alias_of:
            raise AtlasError(f"`{path}` only points to `{target}`. Name a line of that.")
        return path

    def _edits(self, path: str, new: dict[tuple[str, str], PassageVerdict]) -> Iterator[Edit]:
        root, file = self._snapshot.root, verdict_path(path)
        if error := self._store.unreadable.get(file):
            raise AtlasError(f"`{file}` {error}. {remedy_for(error)} Nothing was changed.")
        if self._snapshot.git.ignores_here(file):
            raise AtlasError(f"Git ignores `{file}`. In your ignore rules, name only `.memory-atlas/site/`.")
        if read_for_edit(root, file) is None and file in self._snapshot.entries:
            raise AtlasError(f"`{file}` is outside the sparse checkout. Check it out first.")
        kept = {
            (passage.id, heading_of(passage)): replace(verdict, heading=heading_of(passage))
            for passage, verdict in self._store.verdicts_in(path)
        }
        after = to_bytes((kept | new).values())
        if len(after) > MAX_BYTES:
            raise AtlasError(f"`{file}` would be over {MAX_BYTES // 1024**2} MB. Split the note.")
        yield Edit(root, file, self._store.data.get(file), after)
        for old in self._store.files.get(path, ()):
            if old != file:  # It bears the note's old name, and its verdicts have just been taken over.
                yield Edit(root, old, self._store.data[old], None)


def _missing_parts(request: VerdictRequest) -> Iterator[str]:
    pieces = len(request.refs) + len(request.absences)
    if not pieces and request.judgment is not Judgment.NO_CLAIM:
        yield (
            "It has no evidence. Cite `PATH`, `PATH:10-20`, `PATH::Name` or an absent text. "
            "If it states nothing about the code, its verdict is `no-claim`."
        )
    if pieces > MAX_EVIDENCE:
        yield f"It has {pieces} pieces of evidence. Cite the {MAX_EVIDENCE} that matter most."
    if request.judgment in _NEEDS_COMMENT and not request.comment.strip():
        yield _NEEDS_COMMENT[request.judgment]
    if len(request.comment) > MAX_TEXT:
        yield f"Its comment is over {MAX_TEXT:,} characters. Shorten it."
    if request.passage_id and len(request.passages) > 1:
        yield "An `id` goes with one passage. Leave it out, or give each passage its own item."
