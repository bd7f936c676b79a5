"""Decision logs as a whole: their indexes, the links to them, and missing statuses."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from typing import NamedTuple

from memory_atlas.checks.decisions import CONFLICTING_STATUS, MISSING_DECISION, missing_record
from memory_atlas.core.vocabulary import Category, Layer, Severity, counted
from memory_atlas.graph.decisions import decision_name, effective_status, first_commit
from memory_atlas.graph.project import Project
from memory_atlas.notes.collector import read_document
from memory_atlas.notes.decisions.catalog import Catalog, decision_of
from memory_atlas.notes.decisions.finder import is_log_name
from memory_atlas.notes.decisions.indexes import IndexRow, index_pages, read_index_rows
from memory_atlas.notes.decisions.mentions import find_mentions
from memory_atlas.notes.decisions.outline import outline_of
from memory_atlas.notes.decisions.records import Status
from memory_atlas.notes.findings import Rule, RuleFinding
from memory_atlas.notes.records import Note
from memory_atlas.repo.history import DAY
from memory_atlas.repo.paths import folders_above, name_of, parent_of
from memory_atlas.text.markdown import Document

UNLISTED_DECISION = Rule(
    name="unlisted-decision",
    category=Category.ORPHANED,
    severity=Severity.WARNING,
    summary="An index lists nearly all the decisions of a log, but not this one.",
)
UNLINKED_LOG = Rule(
    name="unlinked-decision-log",
    category=Category.ORPHANED,
    severity=Severity.HINT,
    summary="No instruction file or README leads to a decision log.",
)
LINGERING_PROPOSAL = Rule(
    name="lingering-proposal",
    category=Category.STALE,
    severity=Severity.HINT,
    summary="A log has decisions that have been proposed for over half a year.",
    comes_with_time=True,
)
MISSING_STATUS = Rule(
    name="missing-status",
    category=Category.MISSING,
    severity=Severity.HINT,
    summary="A decision states no status, though most in its log do.",
)
RULES = (UNLISTED_DECISION, UNLINKED_LOG, LINGERING_PROPOSAL, MISSING_STATUS)

_LINGERING_DAYS = 180
_NEARLY_ALL = 0.75
_LEAST_LISTED = 3
_MOST_SEPARATE_FINDINGS = 3


class _Index(NamedTuple):
    path: str
    document: Document
    listings: list[IndexRow]
    mentioned: set[Note]


def check(project: Project) -> Iterator[RuleFinding]:
    """Findings about each log: its indexes, missing statuses, old proposals, and whether it is linked."""
    catalog = Catalog(project.notes.values(), project.snapshot.paths)
    if not catalog.logs:
        return
    pages = index_pages(project.snapshot.paths)
    read = cache(
        lambda path: (
            note.document if (note := project.note_at(path)) else read_document(project.snapshot, path)[0]
        )
    )
    reported: set[tuple[str, int]] = set()
    for log, records in catalog.logs.items():
        near = (
            [log]
            if log in project.snapshot.paths.files
            else [*pages.get(log, ()), *pages.get(parent_of(log), ())]
        )
        indexes = [
            _read_index(path, read(path), catalog, log)
            for path in dict.fromkeys(near)
            if path not in project.config.exclude and (path == log or path not in catalog.logs)
        ]
        for index in indexes:
            # One index may serve several logs.
            fresh = [item for item in index.listings if (index.path, item.mention.start) not in reported]
            reported.update((index.path, item.mention.start) for item in fresh)
            yield from _merged([found for item in fresh if (found := _wrong_listing(project, index, item))])
        yield from _unlisted(records, indexes)
        yield from _without_status(project, records)
        yield from _lingering(project, log, records)
        above = [path for folder in folders_above(log) for path in pages.get(folder, ()) if path != log]
        is_inner = not log or any(folder in catalog.logs for folder in folders_above(log))
        readmes = (read(project.snapshot.follow(path) or path) for path in above if "readme" in path.lower())
        if not is_inner and not _is_linked(project, log, records, readmes):
            yield UNLINKED_LOG.at_path(
                log,
                subject=log,
                message=f"No instruction file or README mentions the decisions in `{log}`.",
                remedy="Name it in `AGENTS.md`, so that agents look there before they undo one.",
            )


def _read_index(path: str, document: Document, catalog: Catalog, log: str) -> _Index:
    outline = outline_of(document, path)
    end = min(record.start for record in catalog.logs[log]) if path == log else len(outline.text)
    mentions = find_mentions(outline, 0, end)
    listings = list(read_index_rows(outline, end, catalog, path, log))
    lookups = [
        *(catalog.look_up(mention, path, log) for mention in mentions),
        *(item.found for item in listings),
    ]
    # If no line names a record that exists, the lines are examples.
    is_real = any(item.found.records for item in listings)
    return _Index(
        path, document, listings if is_real else [], {record for found in lookups for record in found.records}
    )


def _wrong_listing(project: Project, index: _Index, listing: IndexRow) -> RuleFinding | None:
    mention, found, statement = listing
    note = project.note_at(index.path)
    line = index.document.position(mention.start)[0]
    holder = note.id if note else None
    if found.is_broken:
        references = project.references.get(note.id, ()) if note else ()
        is_reported = any(
            reference.fault and mention.start <= reference.start < mention.end for reference in references
        )
        # A number with no link may be reserved for a record that is yet to be written.
        is_claimed = mention.destination or (statement and statement.status is Status.ACCEPTED)
        finding = MISSING_DECISION.at_path(
            index.path, **missing_record(mention.written, index.path, found.only)
        )
        return replace(finding, note=holder, line=line) if is_claimed and not is_reported else None
    if found.only is None or statement is None:
        return None
    own, listed = decision_of(found.only), statement.status
    if (
        own.status is None
        or Status.OTHER in (own.status, listed)
        or (own.status.is_retired and listed.is_retired)
    ):
        return None
    if listed in (
        own.status,
        effective_status(project, found.only),
        *(each.status for each in own.statements[1:]),
    ):
        return None
    return CONFLICTING_STATUS.at_path(
        index.path,
        note=holder,
        line=line,
        subject=mention.written,
        message=f"This index lists {decision_name(found.only)} as `{statement.text}`, "
        f"but the record says `{own.status_text}`.",
        remedy="Correct the index, or the record if that is the one out of date.",
        evidence={"record": found.only.id, "index": listed, "status": own.status},
        about=(found.only.path,),
    )


def _merged(findings: Sequence[RuleFinding]) -> Sequence[RuleFinding]:
    """The findings, with many missing records as one: they share a cause, such as a forgotten index."""
    missing = [found for found in findings if found.rule == MISSING_DECISION.name and not found.suggestion]
    if len(missing) <= _MOST_SEPARATE_FINDINGS:
        return findings
    summary = replace(
        missing[0],
        message=f"`{missing[0].subject}` and {len(missing) - 1} more records in this index do not exist.",
        remedy="Remove their lines, or restore the records.",
        evidence={"records": [found.subject for found in missing]},
    )
    return [summary, *(found for found in findings if found.rule != summary.rule or found.suggestion)]


def _unlisted(records: Sequence[Note], indexes: Sequence[_Index]) -> Iterator[RuleFinding]:
    fullest = max(indexes, key=lambda index: len(index.mentioned.intersection(records)), default=None)
    listed = fullest.mentioned.intersection(records) if fullest else set()
    if fullest is None or len(listed) < max(_LEAST_LISTED, _NEARLY_ALL * len(records)):
        return
    # An index may leave out all that is retired, or not yet accepted.
    statuses = {Status.ACCEPTED, *(decision_of(record).status for record in listed)}
    for record in records:
        if decision_of(record).status in statuses and not any(record in index.mentioned for index in indexes):
            yield UNLISTED_DECISION.in_note(
                record,
                subject=fullest.path,
                message=f"`{fullest.path}` lists {len(listed)} of these {len(records)} decisions, but not this one.",
                remedy="Add it to the index.",
                about=(fullest.path,),
            )


def _without_status(project: Project, records: Sequence[Note]) -> Iterator[RuleFinding]:
    unstated = [record for record in records if decision_of(record).status is None]
    stated = len(records) - len(unstated)
    for record in unstated if stated > max(1, 2 * len(unstated)) else ():
        if not record.problem and not project.graph.successors(record):
            yield MISSING_STATUS.in_note(
                record,
                subject="status",
                message=f"This decision states no status, though {stated} of the {len(records)} in its log do.",
                remedy="Say whether it is proposed, accepted or retired.",
            )


def _lingering(project: Project, log: str, records: Sequence[Note]) -> Iterator[RuleFinding]:
    limit = (
        datetime.fromtimestamp(max(0, project.history.now - _LINGERING_DAYS * DAY), UTC).date().isoformat()
    )
    old = []
    for record in (record for record in records if effective_status(project, record) is Status.PROPOSED):
        commit = first_commit(project, record)
        since = decision_of(record).date or (commit.date if commit else None)
        if since and since < limit and record.committed:
            old.append((since, record.id))
    if old:
        since, oldest = min(old)
        yield LINGERING_PROPOSAL.at_path(
            log or ".",
            subject=log or ".",
            message=f"{counted(len(old), 'decision has', 'decisions have')} been proposed for over half a year;"
            f" `{oldest}` since {since}.",
            remedy="Mark those that were adopted as accepted, and the rest as rejected.",
            evidence={"records": sorted(name for _, name in old)},
        )


def _is_linked(project: Project, log: str, records: Sequence[Note], readmes: Iterable[Document]) -> bool:
    rules = [note for note in project.notes.values() if note.traits.layer is Layer.RULES]
    if any(
        citer.traits.layer is not Layer.HISTORY
        for record in records
        for citer in project.graph.backlinks(record)
    ):
        return True
    names = {name_of(log), *filter(is_log_name, log.split("/"))}
    choice = "|".join(map(re.escape, sorted(names)))
    as_a_path = re.compile(rf"[/`(](?:{choice})(?![\w-])|(?<![\w-])(?:{choice})/|{re.escape(log)}(?<=\.md)")
    return any(as_a_path.search(document.text) for document in (*readmes, *(note.document for note in rules)))
