"""Matching stored verdicts to today's passages, and their evidence to today's code."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, cached_property

from memory_atlas.notes.passages import Passage, passages_of
from memory_atlas.notes.records import Note
from memory_atlas.pins.evidence import FormatError
from memory_atlas.pins.files import note_files
from memory_atlas.pins.locator import EvidenceLocator
from memory_atlas.pins.passages.files import MAX_BYTES, read_verdicts, safe_text, verdict_files
from memory_atlas.pins.passages.records import JudgedPassage, PassageVerdict
from memory_atlas.repo.moves import Moves

_EXCERPT_LENGTH = 120


class VerdictStore:
    """The verdicts of one snapshot. Where it has no verdict file, nothing is read or parsed."""

    def __init__(self, notes: Mapping[str, Note], moves: Moves) -> None:
        self._notes, self._moves = notes, moves
        self.passages_in = cache(self._list_passages)
        self.unreadable: dict[str, FormatError] = {}
        """The verdict files that are damaged or newer."""
        self.lost: dict[str, str] = {}
        """The verdict files whose note is gone, each with that note's path."""
        self.files: dict[str, list[str]] = {}
        """By a note's path, the files that hold its verdicts. One may still bear the note's old name."""
        self.data: dict[str, bytes] = {}
        """Each verdict file as it was read, so that a writer notices another's edit."""
        stored: dict[str, list[PassageVerdict]] = defaultdict(list)
        snapshot = moves.history.snapshot
        # A note's own file comes last, so that its verdicts win.
        for file, path in sorted(
            verdict_files(snapshot).items(), key=lambda item: self._is_real_note(item[1])
        ):
            self.data[file] = snapshot.read(file, limit=MAX_BYTES + 1) or b""
            try:
                verdicts = read_verdicts(self.data[file])
            except FormatError as error:
                self.unreadable[file] = error
                continue
            if home := self._current_path(path, verdicts):
                stored[home] += verdicts
                self.files.setdefault(home, []).append(file)
            else:
                self.lost[file] = path
        self._matched = [pair for path in sorted(stored) for pair in self._match(path, stored[path])]

    @cached_property
    def locator(self) -> EvidenceLocator:
        return EvidenceLocator(self._moves, note_files(self._notes.values()))

    @cached_property
    def judged(self) -> dict[str, list[JudgedPassage]]:
        """By note id, the passages that have a verdict, in order. An entry's are not listed under its file."""
        judged: dict[str, list[JudgedPassage]] = {}
        if self._matched:
            self.locator.search(item for _, verdict in self._matched for item in verdict.evidence)
        for passage, verdict in self._matched:
            evidence = tuple(map(self.locator.locate, verdict.evidence))
            item = JudgedPassage(passage=passage, verdict=verdict, evidence=evidence)
            judged.setdefault(passage.note.id, []).append(item)
        return judged

    def verdicts_in(self, path: str) -> list[tuple[Passage, PassageVerdict]]:
        """The verdicts on a file's passages. Those on passages that were reworded or removed are retired."""
        return [(passage, verdict) for passage, verdict in self._matched if passage.note.path == path]

    @cached_property
    def by_path(self) -> dict[str, list[Note]]:
        """The notes of each file of the repository, the whole file's first."""
        notes: dict[str, list[Note]] = {}
        for note in sorted(self._notes.values(), key=lambda note: note.entry is not None):
            if not note.external:
                notes.setdefault(note.path, []).append(note)
        return notes

    def _list_passages(self, path: str) -> list[Passage]:
        """The passages of a file in order, each with the innermost note that holds it."""
        found = {each.block: each for note in self.by_path.get(path, ()) for each in passages_of(note)}
        return sorted(found.values(), key=lambda passage: passage.lines.start)

    def _is_real_note(self, path: str) -> bool:
        return path in self.by_path and not self.by_path[path][0].alias_of

    def _current_path(self, path: str, verdicts: Sequence[PassageVerdict]) -> str | None:
        """Today's path of a note, which may have been renamed, or have left a pointer behind."""
        history = self._moves.history
        if path in self.by_path:
            return self.by_path[path][0].alias_of or path
        if path in history.snapshot.paths or (path in history.gone and not history.history_problem):
            moved = self._moves.destination(path)
            return moved if moved in self.by_path else None
        # History does not know the path, as in a shallow clone. One note may have most of its passages.
        ids = {verdict.passage for verdict in verdicts}
        homes = [other for other, held in self._passage_ids.items() if len(ids & held) * 2 > len(ids)]
        return homes[0] if len(homes) == 1 else None

    @cached_property
    def _passage_ids(self) -> dict[str, set[str]]:
        paths = filter(self._is_real_note, self.by_path)
        return {path: {passage.id for passage in self.passages_in(path)} for path in paths}

    def _match(self, path: str, verdicts: Sequence[PassageVerdict]) -> list[tuple[Passage, PassageVerdict]]:
        passages = [(passage.id, passage) for passage in self.passages_in(path)]
        copies = Counter(key for key, _ in passages)
        under_heading = {(verdict.passage, verdict.heading): verdict for verdict in verdicts}
        anywhere = {verdict.passage: verdict for verdict in verdicts}
        matched = []
        for key, passage in passages:
            # The same words may be right under one heading and wrong under another.
            if key in anywhere:
                if_unique = anywhere[key] if copies[key] == 1 else None
                if verdict := under_heading.get((key, heading_of(passage)), if_unique):
                    matched.append((passage, verdict))
        return matched


def heading_of(passage: Passage) -> str:
    """The text of the heading that a passage stands under."""
    heading = passage.note.document.heading_at(passage.block.start)
    return safe_text(heading.text) if heading else ""


def excerpt_of(passage: Passage) -> str:
    """A passage's first words, on one line."""
    text = " ".join(passage.text.split())
    return text if len(text) <= _EXCERPT_LENGTH else f"{text[: _EXCERPT_LENGTH - 1]}…"
