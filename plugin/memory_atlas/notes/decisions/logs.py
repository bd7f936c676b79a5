"""Collecting decision records, each with its log, its status and its relations."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from memory_atlas.core.vocabulary import Kind
from memory_atlas.notes.collector import NoteCollector
from memory_atlas.notes.decisions.catalog import Catalog, decision_of, record_name
from memory_atlas.notes.decisions.dates import resolve_dates
from memory_atlas.notes.decisions.entries import split_entries
from memory_atlas.notes.decisions.finder import Finder
from memory_atlas.notes.decisions.mentions import find_mentions
from memory_atlas.notes.decisions.reader import Reading
from memory_atlas.notes.decisions.records import IN_FORCE, Decision, Relation, Status, Verb
from memory_atlas.notes.records import Note, note_id, unique_entry
from memory_atlas.repo.roles import is_markdown


def add_decisions(collector: NoteCollector) -> None:
    """Add every decision record, including those that `[notes]` claims."""
    finder = Finder(collector)
    files = finder.records()
    readings = {
        _note(collector, path, log, finder.read(path)): finder.read(path) for path, log in files.items()
    }
    whole_files = Catalog(readings, collector.snapshot.paths)
    for path in finder.single_files():
        if collector.is_free(path) and not record_name(path).is_formal:
            entries = split_entries(finder.read(path).layout.outline)
            if entries and not _is_an_index(entries, path, whole_files) and finder.admits(path):
                readings = {note: reading for note, reading in readings.items() if note.path != path}
                readings.update(_entry_notes(collector, path, entries))
    catalog = Catalog(readings, collector.snapshot.paths)
    for notes in catalog.logs.values():
        for note, date in zip(notes, resolve_dates(readings[note].date for note in notes), strict=True):
            decision = _with_relations(note, readings[note], catalog)
            collector.put(replace(note, decision=replace(decision, date=date)))


def _note(collector: NoteCollector, path: str, log: str, reading: Reading) -> Note:
    name, statement = reading.name, reading.statement
    decision = Decision(
        log=log,
        number=name.number,
        prefix=name.prefix,
        suffix=name.suffix,
        label=name.label,
        status=statement.status if statement else None,
        status_text=statement.text if statement else "",
        statements=reading.statements,
    )
    note = collector.read(path, Kind.DECISION)
    return replace(note, title=reading.title, is_markdown=is_markdown(path), decision=decision)


def _entry_notes(
    collector: NoteCollector, path: str, entries: list[Reading]
) -> Iterator[tuple[Note, Reading]]:
    taken: Counter[str] = Counter()
    for reading in entries:
        layout = reading.layout
        note = _note(collector, path, path, reading)
        entry = unique_entry(reading.name.label if reading.name.prefix else note.title[:80], taken)
        decision = replace(decision_of(note), anchor=layout.title.slug if layout.title else "")
        note = replace(note, id=note_id(path, entry), entry=entry, start=layout.start, end=layout.end)
        yield replace(note, decision=decision), reading


def _is_an_index(entries: list[Reading], path: str, files: Catalog) -> bool:
    """Whether most entries only stand for records that have files of their own."""
    titles = {note.title.lower() for notes in files.logs.values() for note in notes if note.path != path}

    def stands_for_a_file(entry: Reading) -> bool:
        mentions = find_mentions(entry.layout.outline, entry.layout.start, entry.layout.end)
        linked = [files.look_up(mention, path) for mention in mentions if mention.destination]
        numbers = {decision_of(record).number for found in linked for record in found.records}
        if entry.layout.title is None and any(found.records or found.is_broken for found in linked):
            return True
        return entry.title.lower() in titles or entry.name.number in numbers

    return 2 * sum(map(stands_for_a_file, entries)) > len(entries)


def _with_relations(note: Note, reading: Reading, catalog: Catalog) -> Decision:
    decision = decision_of(note)
    relations: dict[str, list[Relation]] = defaultdict(list)
    for verb, mention in reading.relations:
        found = catalog.look_up(mention, note.path, decision.log)
        others = [record.id for record in found.records if record is not note]
        is_in_passing = verb is Verb.RELATES_TO
        if is_in_passing and note in found.records and not found.is_broken:
            continue
        # In passing, a number that no record has may be another project's.
        is_broken = found.is_broken and not (is_in_passing and not mention.destination)
        if is_in_passing and not others and not is_broken:
            continue
        relation = Relation(
            verb=verb,
            written=mention.written,
            start=max(mention.start, note.document.text.find(mention.written, mention.start, mention.end)),
            target=others[0] if len(others) == 1 else None,
            candidates=tuple(others) if len(others) > 1 else (),
            is_link=mention.is_link,
            is_broken=is_broken,
        )
        relations[relation.written if is_broken else relation.target or relation.written].append(relation)
    kept = sorted((r for group in relations.values() for r in _strongest(group)), key=lambda r: r.start)
    decision = replace(decision, relations=tuple(kept))
    successor = next(
        (r for r in kept if r.verb is Verb.SUPERSEDED_BY and (r.target or r.candidates or r.is_broken)), None
    )
    if successor and decision.status in IN_FORCE:
        return replace(decision, status=Status.SUPERSEDED, status_text=f"Superseded by {successor.written}")
    return decision


def _strongest(relations: list[Relation]) -> list[Relation]:
    """The first relation with each verb to one record. A mention in passing adds nothing to those."""
    first = {relation.verb: relation for relation in reversed(relations)}
    return [relation for verb, relation in first.items() if verb is not Verb.RELATES_TO] or relations[:1]
