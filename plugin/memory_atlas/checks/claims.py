"""Findings from the verdicts on claims. Each kind of claim defines its own rules."""

from collections.abc import Container, Iterator

from memory_atlas.checks.orphans import orphan
from memory_atlas.claims.claim import Claim, Fault, Form, Obstacle
from memory_atlas.claims.cues import may_hide_a_cue
from memory_atlas.claims.lists import Lists
from memory_atlas.claims.note_scope import max_severity
from memory_atlas.claims.paths.kind import Paths
from memory_atlas.claims.pipeline import KINDS
from memory_atlas.claims.versions import Versions
from memory_atlas.core.vocabulary import Kind, Severity
from memory_atlas.graph.project import Project
from memory_atlas.notes.findings import RuleFinding, Unchecked
from memory_atlas.notes.records import Note
from memory_atlas.repo.paths import is_within

RULES = tuple(dict.fromkeys(rule for kind in KINDS for rule in kind.rules))


def check(project: Project) -> Iterator[RuleFinding | Unchecked]:
    rules_of = {kind.name: kind.rules for kind in KINDS}
    dead = {
        claim.fault.was
        for claims in project.references.values()
        for claim in claims
        if claim.fault and claim.fault.removed and not claim.target
    }
    for note in project.notes.values():
        claims = project.claims[note.id]
        orphaned = orphan(project, note) if any(c.fault for c in claims) and not note.in_memory_root else None
        for claim in claims:
            for rule in rules_of[claim.kind] if claim.obstacle else ():
                yield Unchecked(rule.name, claim.reason, lacks_history=claim.obstacle is Obstacle.HISTORY)
            if claim.fault and not (
                claim.kind == Paths.name and _is_left_out(note, claim, claim.fault, orphaned)
            ):
                yield _finding(note, claim, claim.fault, _severity(note, claim, claim.fault, dead))


def _is_left_out(note: Note, claim: Claim, fault: Fault, orphaned: RuleFinding | None) -> bool:
    """Whether another rule reports the cause of a path's fault, or the note may name what does not exist yet."""
    if orphaned and fault.was and any(is_within(fault.was, path) for path in orphaned.about):
        return True
    if fault.was in note.scope.files and not claim.target:
        return True  # The note is an orphan, or its pin has drifted.
    if fault.removed:
        return bool(note.decision and fault.was and fault.was.startswith(note.decision.log + "/"))
    is_import = claim.form is Form.IMPORT and claim.written.endswith(".md") and note.kind is Kind.INSTRUCTIONS
    return max_severity(note) is Severity.HINT or (is_import and not (fault.fix and fault.fix.is_proven))


def _severity(note: Note, claim: Claim, fault: Fault, dead: Container[str | None]) -> Severity:
    """`dead` holds the paths that some line has proven dead."""
    if fault.severity is Severity.HINT and claim.kind == Paths.name and fault.was in dead:
        return Severity.WARNING.at_most(max_severity(note))
    return (
        Severity.HINT
        if _may_have_missed_a_cue(note, claim, fault)
        else fault.severity.at_most(max_severity(note))
    )


def _may_have_missed_a_cue(note: Note, claim: Claim, fault: Fault) -> bool:
    """Whether only the lack of a cue speaks against a claim, in a language whose cues cannot be read."""
    if fault.removed or fault.was or claim.kind in (Versions.name, Lists.name):
        return False
    text = note.document.text
    # A command is given to be run, and so is a test's address, whatever the sentence around it says.
    is_run = claim.kind != Paths.name and (claim.form is Form.COMMAND or text.endswith("::", 0, claim.start))
    is_in_a_sentence = claim.form in (Form.CODE, Form.COMMAND, Form.PROSE) and not is_run
    return is_in_a_sentence and may_hide_a_cue(note.document, claim.start, claim.end)


def _finding(note: Note, claim: Claim, fault: Fault, severity: Severity) -> RuleFinding:
    return fault.rule.in_note(
        note,
        claim.start,
        severity=severity,
        subject=claim.written,
        message=fault.message,
        remedy=fault.remedy,
        evidence=fault.evidence,
        fix=fault.fix,
        about=tuple(dict.fromkeys(filter(None, (fault.was, fault.now, claim.target)))),
        dead_path=fault.was if claim.kind == Paths.name else None,
        is_proven=fault.removed is not None,
    )
