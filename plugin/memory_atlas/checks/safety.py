"""Secrets, invisible text and encodings in notes, and instruction files that have no code owner."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace

from memory_atlas.core.vocabulary import Category, Kind, Layer, Severity, counted
from memory_atlas.graph.project import Project
from memory_atlas.notes.findings import Details, Rule, RuleFinding, Unchecked
from memory_atlas.notes.records import Note
from memory_atlas.text.invisible import BIDI_CONTROLS, JOINERS, SELECTORS, TAGS, ZERO_WIDTH
from memory_atlas.text.markdown import Document
from memory_atlas.text.secrets import Secret

SECRET = Rule(
    name="secret",
    category=Category.HYGIENE,
    severity=Severity.ERROR,
    summary="A note holds a credential.",
)
INVISIBLE_TEXT = Rule(
    name="invisible-text",
    category=Category.HYGIENE,
    severity=Severity.WARNING,
    summary="A note holds characters that an agent reads and a reviewer cannot see.",
)
NOT_UTF8 = Rule(
    name="not-utf8",
    category=Category.HYGIENE,
    severity=Severity.WARNING,
    summary="A note is not UTF-8, so agents may read it garbled.",
)
UNOWNED_NOTE = Rule(
    name="unowned-note",
    category=Category.HYGIENE,
    severity=Severity.HINT,
    summary="CODEOWNERS gives an instruction file or rule no owner.",
)
RULES = (SECRET, INVISIBLE_TEXT, NOT_UTF8, UNOWNED_NOTE)

_INVISIBLE = re.compile(f"[{BIDI_CONTROLS}{ZERO_WIDTH}{TAGS}{JOINERS}{SELECTORS}]+")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u061b\u061d-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_DIRECTION_MARKS = frozenset("\u061c\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069")
_HIDES_TEXT = re.compile(f"[{BIDI_CONTROLS}{TAGS}]")
_PART_OF_A_GLYPH = re.compile(f"[{SELECTORS}\U000e0100-\U000e01ef]?[{JOINERS}]?|\u180e")
_REGION_OF_A_FLAG = re.compile("[\U000e0030-\U000e007a]{3,6}\U000e007f")
_REACH = 200


def check(project: Project) -> Iterator[RuleFinding | Unchecked]:
    seen = set()
    # The entries of a file share its text. It is reported once, on the whole file if that is a note.
    for note in sorted(project.notes.values(), key=lambda note: note.entry is not None):
        if note.document not in seen:
            seen.add(note.document)
            for secret in note.document.secrets:
                yield SECRET.in_note(note, secret.start, **_about_secret(note.document, secret))
            yield from _invisible_text(note)
            if note.document.not_utf8:
                yield _not_utf8(note, *note.document.not_utf8)
    yield from _secrets_in_imported_code(project)
    yield from _unowned_notes(project)


def _not_utf8(note: Note, line: int, read_as: str) -> RuleFinding:
    return NOT_UTF8.in_note(
        note,
        line=line,
        subject=note.path,
        message="It is not UTF-8, first at this line. Agents get those characters garbled, and no rule checked them."
        if read_as == "utf-8"
        else "It is UTF-16. An agent that reads it as UTF-8, as Codex does, gets it garbled.",
        remedy="Open it in the encoding that it was written in, and save it as UTF-8.",
        evidence={"read_as": read_as},
    )


def _secrets_in_imported_code(project: Project) -> Iterator[RuleFinding]:
    """Imported code and data are not notes, and are never shown. An agent is sent them all the same."""
    files = project.loading.files
    loads = (load for survey in project.loading.surveys for step in survey.steps for load in step.loads)
    for path in sorted({load.real for load in loads}):
        if files.note(path) or not files.real(path) or path in project.config.exclude:
            continue
        document = files.document(path)
        for secret in document.secrets:
            line, column = document.position(secret.start)
            yield replace(SECRET.at_path(path, **_about_secret(document, secret)), line=line, column=column)


def _about_secret(document: Document, secret: Secret) -> Details:
    return {
        "subject": document.text[secret.start : secret.end].partition("\n")[0],
        "severity": Severity.ERROR if secret.is_sure else Severity.WARNING,
        "message": f"This {'is' if secret.is_sure else 'looks like'} a secret ({secret.label}).",
        "remedy": "Revoke it, since history keeps it, and name an environment variable in its place.",
        "evidence": {"type": secret.label},
    }


def _invisible_text(note: Note) -> Iterator[RuleFinding]:
    text = note.document.text
    runs = [] if text.isascii() else [run for run in _INVISIBLE.finditer(text) if not _is_ordinary(text, run)]
    if not runs:
        return
    # One stray space of no width is what pasting from a web page leaves. It can hide nothing.
    hiding = [run for run in runs if len(run[0]) > 2 or _HIDES_TEXT.search(run[0])]
    first = (hiding or runs)[0]
    codes = sorted({f"U+{ord(char):04X}" for run in runs for char in run[0]})
    name = unicodedata.name(first[0][0], "unnamed").lower()
    yield INVISIBLE_TEXT.in_note(
        note,
        line=note.position(first.start())[0],
        subject=" ".join(codes[:8]),
        severity=Severity.WARNING if hiding or note.kind in (Kind.INSTRUCTIONS, Kind.RULE) else Severity.HINT,
        message=f"It holds {counted(sum(len(run[0]) for run in runs), 'invisible character')}, "
        f"such as U+{ord(first[0][0]):04X} ({name}) at column {note.position(first.start())[1]}.",
        remedy="Delete them. The note's page shows where each one stands.",
        evidence={"characters": codes, "lines": sorted({note.position(run.start())[0] for run in runs})},
    )


def _is_ordinary(text: str, run: re.Match[str]) -> bool:
    """Whether invisible characters are part of an emoji, or of a script that needs them."""
    start, end = run.span()
    before, after = text[start - 1 : start], text[end : end + 1]
    if _PART_OF_A_GLYPH.fullmatch(run[0]) and (not before.isascii() or after == "\u20e3"):
        return True
    if before == "\U0001f3f4" and _REGION_OF_A_FLAG.fullmatch(run[0]):
        return True
    # Thai and Khmer separate words with a zero-width space.
    if run[0] == "\u200b" and not before.isascii() and not after.isascii():
        return True
    line = (
        text[max(0, start - _REACH) : start].rpartition("\n")[2] + text[end : end + _REACH].partition("\n")[0]
    )
    return len(run[0]) <= 3 and _DIRECTION_MARKS.issuperset(run[0]) and bool(_RIGHT_TO_LEFT.search(line))


def _unowned_notes(project: Project) -> Iterator[RuleFinding | Unchecked]:
    rules = (note for note in project.notes.values() if note.traits.layer is Layer.RULES)
    notes = [note for note in rules if not note.alias_of and not note.external]
    if not notes or not project.owners.path:
        return
    if project.snapshot.text(project.owners.path) is None:
        yield Unchecked(UNOWNED_NOTE.name, f"`{project.owners.path}` cannot be read. Fetch or restore it.")
        return
    for note in (note for note in notes if not project.owners.of(note.path)):
        yield UNOWNED_NOTE.in_note(
            note,
            subject=note.path,
            message=f"`{project.owners.path}` gives it no owner, so nobody is asked to review what it tells agents.",
            remedy=f"Add a line for it to `{project.owners.path}`.",
            evidence={"codeowners": project.owners.path},
        )
