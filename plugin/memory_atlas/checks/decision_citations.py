"""Notes that cite a retired decision as if it still held."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence

from memory_atlas.core.vocabulary import Category, Kind, Layer, Severity
from memory_atlas.graph.decisions import decision_name, effective_status, is_retired, last_successors
from memory_atlas.graph.project import Project
from memory_atlas.notes.collector import read_document
from memory_atlas.notes.decisions.catalog import Catalog, decision_of, record_name
from memory_atlas.notes.decisions.mentions import DecisionMention, find_mentions
from memory_atlas.notes.decisions.names import is_index, stem_of
from memory_atlas.notes.decisions.outline import Outline, blanked, outline_of
from memory_atlas.notes.decisions.patterns import lazy
from memory_atlas.notes.decisions.records import Status
from memory_atlas.notes.findings import Rule, RuleFinding, suggest
from memory_atlas.notes.records import Note
from memory_atlas.repo.paths import parent_of, relative_to
from memory_atlas.text.english import NEGATION, OUTDATED, PAST_TENSE
from memory_atlas.text.markdown import Document

RETIRED_DECISION = Rule(
    name="retired-decision",
    category=Category.STALE,
    severity=Severity.WARNING,
    summary="A note cites a superseded, deprecated or rejected decision as the rule.",
)
RULES = (RETIRED_DECISION,)

_FRONT_PAGES = ("README.md", "CONTRIBUTING.md", "ARCHITECTURE.md")
_REACH = 400
_SAYS_RETIRED = lazy(
    rf"{OUTDATED}|\b(?:super[sc]ed|deprecat|reject|retir|replac|revert|revers|withdr|abandon|obsolet|overrid"
    r"|histor|archiv|outdated|originally|earlier|moved away|remplac|ersetzt)",
    re.IGNORECASE,
)
_FORBIDS = lazy(rf"{NEGATION}|\b(?:no|against|instead|without|why)\b", re.IGNORECASE)
_AS_EXAMPLE = lazy(r"\b(?:e\.g\.|for example|such as|named? like|example:)[^.;]{0,30}$", re.IGNORECASE)
_HISTORICAL_PATH = lazy(
    r"change-?log|history|release|archive|plans?/|research|\d{4}-\d\d-\d\d", re.IGNORECASE
)
_PAST_TENSE = lazy(PAST_TENSE)
_LONG_LIST = 5


def check(project: Project) -> Iterator[RuleFinding]:
    retired = {note for note in project.notes.values() if note.decision and is_retired(project, note)}
    if not retired:
        return
    catalog = Catalog(project.notes.values(), project.snapshot.paths)
    # Few notes name a record, and this spares parsing the rest.
    clues = set(map(_search_text, retired))
    for path, document, notes in _current_pages(project, catalog):
        if any(clue in document.text for clue in clues):
            yield from _in_page(project, catalog, retired, path, document, notes)


def _search_text(record: Note) -> str:
    """Text that any mention contains: the number, or else the name up to a character that a link would encode."""
    number = decision_of(record).number
    name = record_name(record.path)
    return re.split(r"[^\w.-]", name.head + name.slug, flags=re.ASCII)[0] if number is None else str(number)


def _current_pages(project: Project, catalog: Catalog) -> Iterator[tuple[str, Document, list[Note]]]:
    """Each document that describes the present, with the notes in it."""
    sharing: dict[Document, list[Note]] = defaultdict(list)
    for note in project.notes.values():
        is_list = (
            note.kind is Kind.LINKED and parent_of(note.path) in catalog.logs and is_index(stem_of(note.path))
        )
        if note.traits.layer in (Layer.RULES, Layer.ON_DEMAND) and not note.alias_of and not is_list:
            sharing[note.document].append(note)
    for document, notes in sharing.items():
        yield notes[0].path, document, notes
    for path in _FRONT_PAGES:
        is_free = (
            not project.note_at(path)
            and path not in project.config.exclude
            and path not in project.snapshot.symlinks
        )
        if is_free and path in project.snapshot.paths.files:
            yield path, read_document(project.snapshot, path)[0], []


def _in_page(
    project: Project,
    catalog: Catalog,
    retired: set[Note],
    path: str,
    document: Document,
    notes: Sequence[Note],
) -> Iterator[RuleFinding]:
    outline = outline_of(document, "note.md")
    cited = [
        (mention, record)
        for mention in find_mentions(outline, 0, len(outline.text))
        if not (found := catalog.look_up(mention, path)).is_broken and (record := found.only)
    ]
    starts = [mention.start for mention, _ in cited]
    all_cited = {record for _, record in cited}
    reported: set[Note] = set()
    for mention, record in cited:
        if record not in retired or record in reported:
            continue
        log = catalog.logs[decision_of(record).log]
        start, end = _passage(document, mention)
        beside = {other for _, other in cited[bisect_right(starts, start - 1) : bisect_right(starts, end)]}
        successors = {*project.graph.successors(record), *last_successors(project, record)}
        is_in_a_full_list = (
            len(log) >= _LONG_LIST
            and successors <= all_cited
            and 2 * len(all_cited.intersection(log)) > len(log)
        )
        if (
            is_in_a_full_list
            or successors & beside
            or _is_cited_as_retired(project, record, outline, document, mention, (start, end))
        ):
            continue
        reported.add(record)
        holders = [note for note in notes if note.start <= mention.start < (note.end or len(document.text))]
        holder = max(holders, key=lambda note: note.entry is not None, default=None)
        yield _finding(project, record, mention, path, document, holder)


def _passage(document: Document, mention: DecisionMention) -> tuple[int, int]:
    """The range of the paragraph, item or row around a mention, up to `_REACH` on each side."""
    block = document.block_at(mention.start)
    return max(block.start, mention.start - _REACH), min(max(block.end, mention.end), mention.end + _REACH)


def _is_cited_as_retired(
    project: Project,
    record: Note,
    outline: Outline,
    document: Document,
    mention: DecisionMention,
    passage: tuple[int, int],
) -> bool:
    """Whether the words around a mention show that the writer does not take the record for the rule."""
    start, end = passage
    written = document.text.find(mention.written, mention.start, mention.end)
    # The record's own title and file name, as in `0003-replace-cron.md`, say nothing of its status.
    own = [(written - start, written - start + len(mention.written))] if written >= start else []
    words = blanked(outline.text[start:end], own).lower().replace(record.title.lower(), " ")
    heading = document.heading_at(mention.start)
    if _SAYS_RETIRED.search(f"{heading.text if heading else ''} {words}") or _AS_EXAMPLE.search(
        outline.text[start : mention.start]
    ):
        return True
    # "Don't add a search engine (ADR 6)" cites a rejection for what it is.
    return effective_status(project, record) is Status.REJECTED and bool(_FORBIDS.search(words))


def _finding(
    project: Project, record: Note, mention: DecisionMention, path: str, document: Document, note: Note | None
) -> RuleFinding:
    successors = last_successors(project, record)
    in_force = [successor for successor in successors if not is_retired(project, successor)]
    status = effective_status(project, record)
    message = f"{decision_name(record)} is {status}" + (
        f"; {' and '.join(map(decision_name, in_force[:3]))} now holds." if in_force else "."
    )
    offset = document.text.find(mention.written, mention.start, mention.end)
    line, column = (note or document).position(max(offset, mention.start))
    is_in_past_tense = _PAST_TENSE.search(document.text, *_passage(document, mention))
    is_past = (
        note is not None and note.kind is Kind.LINKED and (is_in_past_tense or _HISTORICAL_PATH.search(path))
    )
    is_undecided = bool(in_force) and all(decision_of(found).status is Status.PROPOSED for found in in_force)
    return RETIRED_DECISION.at_path(
        path,
        note=note.id if note else None,
        line=line,
        column=column if offset >= 0 else None,
        severity=Severity.HINT if is_past or is_undecided else Severity.WARNING,
        subject=mention.written,
        message=message,
        remedy="Check the advice against its successor, and cite that."
        if in_force
        else "Delete the advice, or say that the decision is retired.",
        evidence={"record": record.id, "status": status, "superseded_by": [found.id for found in successors]},
        fix=suggest(_suggestion(mention, path, record, in_force[0])) if len(in_force) == 1 else None,
        about=(record.path,),
    )


def _suggestion(mention: DecisionMention, origin: str, old: Note, new: Note) -> str | None:
    """The successor, written the way that the mention is."""
    if not mention.destination:
        return decision_of(new).label or None
    if new.entry is not None or "://" in mention.destination:
        return None
    if old.path in mention.destination and not mention.destination.startswith("."):
        return mention.destination.partition(old.path)[0] + new.path
    return relative_to(new.path, parent_of(origin))
