"""Ranking the sections of all notes: by words with SQLite's full-text search, or by meaning."""

import re
import sqlite3
import weakref
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from memory_atlas.answers.corrections import corrections_in
from memory_atlas.answers.exact import names_in, sections_holding
from memory_atlas.answers.extras import how_to_install
from memory_atlas.answers.filters import chosen_notes
from memory_atlas.answers.records import Hit, SearchResult
from memory_atlas.answers.sections import NoteSection, sections_of
from memory_atlas.answers.summaries import summary_fields
from memory_atlas.answers.words import indexed, query_for
from memory_atlas.atlas.result import Atlas
from memory_atlas.claims.claim import Form
from memory_atlas.core.config import nearest_choice
from memory_atlas.core.errors import AtlasError
from memory_atlas.graph.decisions import is_retired
from memory_atlas.notes.agents_remember.search import checkout_of
from memory_atlas.notes.records import Note

if TYPE_CHECKING:
    from memory_atlas.answers.meaning.index import MeaningIndex

SEARCH_METHODS = ("words", "meaning")

_SCHEMA = """
create virtual table sections using fts5(name, headings, body, tokenize = 'porter unicode61 remove_diacritics 2');
create virtual table notes using fts5(name, body, content = '', tokenize = 'porter unicode61 remove_diacritics 2');
"""
_RANK_SECTIONS = "select rowid, -bm25(sections, 1, 3, 1) from sections where sections match ?"
_RANK_NOTES = "select rowid, -bm25(notes, 5, 1) from notes where notes match ?"
_MARK_MATCHES = "select highlight(sections, 2, '<', '>') from sections where sections match ? and rowid = ?"
_MARKED = re.compile(r"<([^>]*)>")

# What a score is multiplied by: for each better section of the same note, and for a retired decision.
_REPEATED = 0.6
_RETIRED = 0.85
_EXCERPT_WIDTH = 200
_SENTENCE_WORDS = 5
_MOST_PATHS = 5
_EXACT_LEAD = 100
_RARE = 10
"""A name that no more sections hold is taken for the subject of a question."""


class _Ranking(NamedTuple):
    """By row: each section's score and, where meaning chose it, the offset of the paragraph to quote."""

    scores: dict[int, float]
    starts: dict[int, int]
    notices: list[str]


class SearchIndex:
    """A section's score is its own plus that of its whole note, since a question's words are often spread."""

    def __init__(self, atlas: Atlas) -> None:
        self._atlas = atlas
        self._sections = list(sections_of(atlas.project.notes.values()))
        # The server asks from one thread after another, never from two at once.
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        weakref.finalize(self, self._database.close)
        try:
            self._database.executescript(_SCHEMA)
        except sqlite3.OperationalError:
            raise AtlasError(
                "This Python's SQLite has no FTS5, which search needs. Use a Python from python.org or uv."
            ) from None
        bodies = [indexed(section.text) for section in self._sections]
        by_note: dict[Note, list[str]] = defaultdict(list)
        for section, body in zip(self._sections, bodies, strict=True):
            by_note[section.note].append(body)
        self._notes = list(by_note)
        names = {note: indexed(_name_of(note)) for note in self._notes}
        self._database.executemany(
            "insert into sections (rowid, name, headings, body) values (?, ?, ?, ?)",
            (
                (row, names[section.note], indexed(" ".join(section.headings)), bodies[row])
                for row, section in enumerate(self._sections)
            ),
        )
        self._database.executemany(
            "insert into notes (rowid, name, body) values (?, ?, ?)",
            ((row, names[note], "\n".join(by_note[note])) for row, note in enumerate(self._notes)),
        )

    def search(
        self,
        question: str,
        limit: int,
        *,
        by: str = "words",
        kinds: Collection[str] = (),
        paths: Collection[str] = (),
    ) -> SearchResult:
        """The best sections for a question, best first, among the notes of some kinds and paths."""
        if by not in SEARCH_METHODS:
            raise AtlasError(f"There is no search by `{by}`; {nearest_choice(by, SEARCH_METHODS)}")
        query = query_for(question)
        if not query:
            raise AtlasError("There is nothing to search for. Give at least one word or number.")
        notes = chosen_notes(self._atlas.project, kinds, paths)
        chosen = {row: section for row, section in enumerate(self._sections) if section.note in notes}
        ranking = _Ranking({row: score for row, score in self._scores(query) if row in chosen}, {}, [])
        if not chosen and (kinds or paths):
            ranking.notices.append("No note is of that kind and at that path. Leave out a filter.")
        if chosen and by == "meaning":
            ranking = self._by_meaning(question, chosen, ranking.scores)
        best = sorted(ranking.scores, key=lambda row: (-ranking.scores[row], row))[:limit]
        return SearchResult(
            hits=tuple(self._hit(row, query, ranking.starts.get(row)) for row in best),
            notices=(*self._atlas.notices, *ranking.notices),
        )

    def _by_meaning(
        self, question: str, chosen: dict[int, NoteSection], by_words: dict[int, float]
    ) -> _Ranking:
        """Closeness in meaning, with a lead for the sections that hold the question's identifiers."""
        closeness = self._meaning.closeness(question)
        scores = {row: closeness[row].score * self._weight(section.note) for row, section in chosen.items()}
        starts = {row: closeness[row].start for row in chosen}
        holders = {name: sections_holding(name, chosen) for name in names_in(question)}
        is_one_name = len(question.split()) == 1
        for rows in holders.values():
            for row in rows:
                # A name alone has no meaning to rank by. Among other words, a rare name counts for more.
                scores[row] += _EXACT_LEAD * (1 + by_words.get(row, 0)) if is_one_name else len(rows) ** -0.5
                starts.pop(row, None)
        notices = [f"No note that was searched holds `{name}`." for name, rows in holders.items() if not rows]
        is_named = any(rows and (is_one_name or len(rows) <= _RARE) for rows in holders.values())
        if not is_named and not any(closeness[row].is_good for row in chosen):
            notices.append(
                "Nothing matches well. These are the nearest sections, and may be beside the point."
            )
        return _Ranking(scores, starts, notices)

    @cached_property
    def _meaning(self) -> "MeaningIndex":
        try:
            from memory_atlas.answers.meaning.index import MeaningIndex
        except ImportError as error:
            raise AtlasError(
                f"Search by meaning needs the `meaning` extra ({error}). {how_to_install('meaning')} "
                "Search by words works without it."
            ) from None
        return MeaningIndex(self._sections, str(checkout_of(self._atlas.project.snapshot)))

    def _weight(self, note: Note) -> float:
        return _RETIRED if is_retired(self._atlas.project, note) else 1

    def _scores(self, query: str) -> Iterator[tuple[int, float]]:
        wholes = {self._notes[row]: score for row, score in self._database.execute(_RANK_NOTES, (query,))}
        seen: Counter[Note] = Counter()
        for row, score in self._database.execute(f"{_RANK_SECTIONS} order by 2 desc, 1", (query,)):
            note = self._sections[row].note
            weight = _REPEATED ** seen[note] * self._weight(note)
            seen[note] += 1
            yield row, (score + wholes.get(note, 0)) * weight

    def _hit(self, row: int, query: str, start: int | None) -> Hit:
        """It quotes the line that holds the offset `start`, or else the one with most of the query's words."""
        section = self._sections[row]
        lines = section.text.split("\n")
        (marked,) = self._database.execute(_MARK_MATCHES, (query, row)).fetchone() or (indexed(section.text),)
        matches = [set(" ".join(_MARKED.findall(line)).lower().split()) for line in marked.split("\n")]
        is_placed = start is not None and start > section.start
        best = (
            section.note.document.text.count("\n", section.start, start)
            if is_placed
            else _best_line(lines, matches)
        )
        fields = summary_fields(self._atlas, section.note)
        fields["line"] = section.note.position(section.start + sum(map(len, lines[:best])) + best)[0]
        return Hit(
            **fields,
            heading=section.headings[-1] if section.headings else "",
            excerpt=_excerpt(lines[best], matches[best]),
            about=tuple(dict.fromkeys(self._about(section)))[:_MOST_PATHS],
            corrections=corrections_in(self._atlas, section.note, section.start, section.end),
        )

    def _about(self, section: NoteSection) -> Iterator[str]:
        """The code that the note is about, then what the section names, then what the rest of it names."""
        project, scope = self._atlas.project, section.note.scope
        references = sorted(
            project.references.get(section.note.id, ()),
            key=lambda reference: not section.start <= reference.start < section.end,
        )
        named = (
            reference.target
            for reference in references
            if reference.form is not Form.IMAGE
            and (not scope or section.start <= reference.start < section.end)
        )
        if scope.folder is not None:
            yield f"{scope.folder or '.'}/"
        yield from scope.globs
        for path in (*scope.files, *named):
            if path and not project.note_at(path):
                yield f"{path}/" if path in project.snapshot.paths.folders else path


def _name_of(note: Note) -> str:
    return f"{note.title} {note.id} {note.document.front_matter.text('description')}"


def _best_line(lines: list[str], matches: list[set[str]]) -> int:
    """The index of the line to quote: the best match, and the heading only if no other line will do."""
    body = [
        at
        for at, line in enumerate(lines)
        if (matches[at] or len(line.split()) >= _SENTENCE_WORDS) and (at or not line.startswith("#"))
    ]
    first = next(at for at, line in enumerate(lines) if line.strip())
    return max(body, key=lambda at: len(matches[at]), default=first)


def _excerpt(line: str, matches: set[str]) -> str:
    """The line, or the part of a long one around its first match, in whole words where it has spaces."""
    line = " ".join(line.split())
    first = min((at for word in matches if (at := line.lower().find(word)) >= 0), default=0)
    start = max(0, min(first - _EXCERPT_WIDTH // 4, len(line) - _EXCERPT_WIDTH))
    end = start + _EXCERPT_WIDTH
    if start:
        start = max(start, line.find(" ", start - 1, first) + 1)
    if end < len(line) and (space := line.rfind(" ", first, end + 1)) >= 0:
        end = space
    return ("…" if start else "") + line[start:end] + ("…" if end < len(line) else "")
