"""Reading and writing verdict files. Each note's file has one."""

import json
import re
from collections.abc import Iterable
from typing import Any

from memory_atlas.pins.evidence import MAX_TEXT, FormatError, NewerFormatError, read_evidence
from memory_atlas.pins.passages.records import Judgment, PassageVerdict
from memory_atlas.pins.working import OWN_FOLDER
from memory_atlas.repo.snapshot import Snapshot
from memory_atlas.text.decoding import decode, garbled_line
from memory_atlas.text.secrets import mask
from memory_atlas.text.terminal import printable

VERDICTS_FOLDER = f"{OWN_FOLDER}/verdicts"
VERSION = 1
MAX_BYTES = 8 * 1024 * 1024
MAX_EVIDENCE = 20

_SUFFIX = ".json"
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_DEFAULTS: dict[str, Any] = {
    "heading": "",
    "excerpt": "",
    "offset": 0,
    "comment": "",
    "by": "",
    "evidence": [],
}
_TYPES = dict.fromkeys(("passage", "verdict", "reader", "date"), str) | {
    key: type(value) for key, value in _DEFAULTS.items()
}
_CHOICES = {"verdict": tuple(Judgment), "reader": ("model", "person")}


def verdict_path(note_path: str) -> str:
    return f"{VERDICTS_FOLDER}/{note_path}{_SUFFIX}"


def verdict_files(snapshot: Snapshot) -> dict[str, str]:
    """Each verdict file, with the path of its note."""
    files = (file for file in snapshot.paths.under(VERDICTS_FOLDER) if file.endswith(_SUFFIX))
    return {file: file[len(VERDICTS_FOLDER) + 1 : -len(_SUFFIX)] for file in files}


def safe_text(text: str) -> str:
    """Untrusted text on one line of limited length, with secrets masked and control characters escaped."""
    return printable(" ".join(mask(text.encode("utf-8", "replace").decode()).split()))[:MAX_TEXT]


def read_verdicts(data: bytes) -> list[PassageVerdict]:
    """Parse and validate a verdict file. Raises `FormatError`."""
    if len(data) > MAX_BYTES:
        raise FormatError(f"is larger than {MAX_BYTES // 1024**2} MB")
    if line := garbled_line(data):
        raise FormatError(f"is not UTF-8 at line {line}")
    try:
        fields = json.loads(decode(data))
    except (ValueError, RecursionError) as error:
        place = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise FormatError(f"is not valid JSON{place}") from None
    match fields:
        case {"version": int(version)} if version > VERSION:
            raise NewerFormatError(f"has version {version}, and only {VERSION} is known")
        case {"version": version, "verdicts": list(verdicts)} if version == VERSION:
            return [_read_verdict(number, verdict) for number, verdict in enumerate(verdicts, 1)]
    raise FormatError("lacks the number of its version, or its list of verdicts")


def to_bytes(verdicts: Iterable[PassageVerdict]) -> bytes:
    """A verdict file. Sorting by id keeps its diff small, and spreads two branches' additions apart."""
    ordered = sorted(verdicts, key=lambda verdict: (verdict.passage, verdict.heading))
    fields = {"version": VERSION, "verdicts": [_fields(verdict) for verdict in ordered]}
    return json.dumps(fields, indent=2, ensure_ascii=False).encode("utf-8", "backslashreplace") + b"\n"


def _fields(verdict: PassageVerdict) -> dict[str, Any]:
    fields = {
        "passage": verdict.passage,
        "heading": verdict.heading,
        "excerpt": verdict.excerpt,
        "offset": verdict.offset,
        "verdict": verdict.judgment,
        "comment": verdict.comment,
        "by": verdict.by,
        "reader": "model" if verdict.is_model else "person",
        "date": verdict.date,
        "evidence": [item.to_fields() for item in verdict.evidence],
    }
    return {key: value for key, value in fields.items() if value}


def _read_verdict(number: int, fields: object) -> PassageVerdict:
    values = _DEFAULTS | (fields if isinstance(fields, dict) else {})
    for key, kind in _TYPES.items():
        if type(values.get(key)) is not kind or (kind is int and values[key] < 0):
            raise FormatError(f"has no valid `{key}` in verdict {number}")
    for key, choices in _CHOICES.items():
        if values[key] not in choices:
            raise FormatError(f"needs one of {', '.join(choices)} as the `{key}` of verdict {number}")
    judgment, evidence = Judgment(values["verdict"]), values["evidence"]
    if not _DATE.fullmatch(values["date"]):
        raise FormatError(f"has a date that is not YYYY-MM-DD in verdict {number}")
    if len(evidence) > MAX_EVIDENCE or (not evidence and judgment != Judgment.NO_CLAIM):
        raise FormatError(f"needs 1 to {MAX_EVIDENCE} pieces of evidence in verdict {number}")
    return PassageVerdict(
        passage=values["passage"],
        heading=safe_text(values["heading"]),
        excerpt=safe_text(values["excerpt"]),
        offset=values["offset"],
        judgment=judgment,
        comment=safe_text(values["comment"]),
        by=safe_text(values["by"]) or "Someone",
        is_model=values["reader"] == "model",
        date=values["date"],
        evidence=tuple(map(read_evidence, evidence)),
    )
