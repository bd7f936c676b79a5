"""Findings from readers' verdicts on passages, and verdict files that cannot be used."""

from collections.abc import Iterator

from memory_atlas.checks.orphans import ORPHANED_NOTE
from memory_atlas.checks.pins import UNSUPPORTED_NOTE, UNVERIFIED_NOTE
from memory_atlas.claims.note_scope import max_severity
from memory_atlas.core.vocabulary import Category, Severity, counted
from memory_atlas.graph.project import Project
from memory_atlas.notes.findings import Rule, RuleFinding
from memory_atlas.pins.evidence import AbsenceEvidence, FormatError, NewerFormatError
from memory_atlas.pins.passages.records import JudgedPassage, Judgment, Mark
from memory_atlas.pins.passages.store import excerpt_of
from memory_atlas.repo.paths import is_within

REFUTED_CLAIM = Rule(
    name="refuted-claim",
    category=Category.STALE,
    severity=Severity.WARNING,
    summary="A reader found a passage wrong, and it still stands.",
)
DRIFTED_CLAIM = Rule(
    name="drifted-claim",
    category=Category.STALE,
    severity=Severity.WARNING,
    summary="The evidence for a reader's verdict on a passage has changed.",
)
REDUNDANT_CLAIM = Rule(
    name="redundant-claim",
    category=Category.HYGIENE,
    severity=Severity.HINT,
    summary="A reader found that a tool enforces a passage, or that the code shows it.",
)
RULES = (REFUTED_CLAIM, DRIFTED_CLAIM, REDUNDANT_CLAIM)

_FOUND = {Judgment.WRONG: "found this wrong", Judgment.REDUNDANT: "found this redundant"}


def check(project: Project) -> Iterator[RuleFinding]:
    store = project.verdicts
    for item in (item for judged in store.judged.values() for item in judged):
        if item.mark is Mark.REFUTED:
            yield _finding(REFUTED_CLAIM, item, "Correct the passage, or delete it.")
        elif item.mark is Mark.REDUNDANT:
            yield _finding(REDUNDANT_CLAIM, item, "Delete the passage, which agents read for nothing.")
        elif item.mark is Mark.LAPSED and not _is_reported_as_dead_claims(project, item):
            remedy = "Read the diff with `memory-atlas audit`, then correct the passage or verify it again."
            yield _finding(DRIFTED_CLAIM, item, remedy)
    for file, error in store.unreadable.items():
        rule = UNSUPPORTED_NOTE if isinstance(error, NewerFormatError) else UNVERIFIED_NOTE
        message = f"This verdict file {error}, so none of its verdicts count."
        yield rule.at_path(file, subject=file, message=message, remedy=remedy_for(error))
    for file, path in store.lost.items():
        if path not in project.config.exclude:
            fate = "is not a note now" if path in project.snapshot.paths else "is gone"
            yield ORPHANED_NOTE.at_path(
                file,
                severity=Severity.WARNING,
                subject=path,
                message=f"These are the verdicts on `{path}`, which {fate}.",
                remedy="Delete the file.",
            )


def remedy_for(error: FormatError) -> str:
    """What to do about a verdict file that cannot be read."""
    if isinstance(error, NewerFormatError):
        return "Upgrade Memory Atlas."
    return "Repair the file, restore it from git, or delete it."


def describe(item: JudgedPassage) -> str:
    """Who found what and when, and what has changed since."""
    verdict = item.verdict
    said = f"{verdict.reader} {_FOUND.get(verdict.judgment, 'confirmed this')} on {verdict.date}"
    comment = (
        f": {verdict.comment.removesuffix('.')}" if verdict.comment and verdict.judgment in _FOUND else ""
    )
    if not item.changed:
        return f"{said}{comment}."
    others = len(item.changed) - 1
    more = (
        f", as {'has' if others == 1 else 'have'} {counted(others, 'more piece')} of evidence"
        if others
        else ""
    )
    return f"{said}{comment}. Since then, {item.changed[0].change}{more}."


def _is_reported_as_dead_claims(project: Project, item: JudgedPassage) -> bool:
    """Whether all that changed is reported already, as dead claims in the same passage."""
    block = item.passage.block
    claims = (
        claim for claim in project.claims[item.passage.note.id] if block.start <= claim.start < block.end
    )
    dead = [claim.fault.was for claim in claims if claim.fault and claim.fault.removed and claim.fault.was]
    return all(
        not isinstance(each.cited, AbsenceEvidence) and any(is_within(each.cited.path, path) for path in dead)
        for each in item.changed
    )


def _finding(rule: Rule, item: JudgedPassage, remedy: str) -> RuleFinding:
    passage, verdict = item.passage, item.verdict
    concerned = item.changed or item.evidence
    cited = (each.cited.path for each in concerned if not isinstance(each.cited, AbsenceEvidence))
    return rule.in_note(
        passage.note,
        line=item.line,
        severity=rule.severity.at_most(max_severity(passage.note)),
        subject=excerpt_of(passage),
        message=describe(item),
        remedy=remedy,
        evidence={
            "passage": passage.id,
            "first_line": passage.lines[0],
            "last_line": passage.lines[-1],
            "verdict": verdict.judgment.value,
            "comment": verdict.comment,
            "by": verdict.by,
            "reader": "model" if verdict.is_model else "person",
            "date": verdict.date,
            "cited": [each.ref for each in item.evidence],
            "changed": [each.ref for each in item.changed],
        },
        about=tuple(dict.fromkeys(filter(None, (*(each.path for each in concerned), *cited)))),
        is_proven=rule is REFUTED_CLAIM,
    )
