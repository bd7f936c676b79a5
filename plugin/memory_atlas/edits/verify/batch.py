"""Reading the verdicts that a reader hands in, as JSON."""

from collections.abc import Sequence
from dataclasses import dataclass

from memory_atlas.core.errors import AtlasError
from memory_atlas.core.structured import read_json
from memory_atlas.core.vocabulary import counted
from memory_atlas.pins.passages.records import Judgment
from memory_atlas.text.decoding import decode, garbled_line

MAX_BATCH_BYTES = 8 * 1024 * 1024
MAX_VERDICTS = 5000

_KEYS = ("passage", "verdict", "comment", "evidence", "id")
_EXAMPLE = '[{"passage": "AGENTS.md:12", "verdict": "holds", "evidence": ["src/app.py::main"]}]'


class BatchError(AtlasError):
    """Every fault of a batch, so that one more try can correct them all."""

    def __init__(self, problems: Sequence[str]) -> None:
        self.problems = problems
        self.summary = (
            f"Nothing was written. Correct {counted(len(problems), 'fault')}, and send it all again."
        )
        super().__init__(" ".join([*problems, self.summary]))


@dataclass(frozen=True, slots=True, kw_only=True)
class VerdictRequest:
    """One verdict as it was typed. Nothing in it has been looked up yet."""

    passages: Sequence[str]
    """Each is `NOTE:LINE`."""
    judgment: Judgment
    comment: str = ""
    refs: Sequence[str] = ()
    absences: Sequence[tuple[str, Sequence[str]]] = ()
    """Each is a text, and the globs of the files that lack it."""
    passage_id: str = ""
    """The id that `audit` gave, which guards against an edit to the note since."""


def parse_batch(data: bytes) -> list[object]:
    """The items of a batch's JSON."""
    if len(data) > MAX_BATCH_BYTES:
        raise AtlasError(f"The batch is over {MAX_BATCH_BYTES // 1024**2} MB. Send it in parts.")
    if line := garbled_line(data):
        raise AtlasError(f"The batch is not UTF-8 at line {line}. Save it as UTF-8.")
    try:
        items = read_json(decode(data))
    except ValueError as error:
        raise AtlasError(f"The batch is not valid JSON ({error}). Write it like {_EXAMPLE}.") from None
    if not isinstance(items, list):
        raise AtlasError(f"The batch is not a list. Write it like {_EXAMPLE}.")
    return items


def read_request(item: object) -> VerdictRequest:
    """One item of a batch. Raises `AtlasError` if it has another shape."""
    if not isinstance(item, dict):
        raise AtlasError(f"It is not an object. Write a batch like {_EXAMPLE}.")
    if unknown := [key for key in item if key not in _KEYS]:
        raise AtlasError(f"`{unknown[0]}` is not a key. The keys are {', '.join(_KEYS)}.")
    passages = _strings(item.get("passage"))
    if not passages:
        raise AtlasError('Its `passage` must be "NOTE:LINE", or a list of those.')
    if item.get("verdict") not in tuple(Judgment):
        raise AtlasError(f"Its `verdict` must be one of {', '.join(Judgment)}.")
    comment, passage_id = item.get("comment") or "", item.get("id") or ""
    if not isinstance(comment, str) or not isinstance(passage_id, str):
        raise AtlasError("Its `comment` and `id` must be strings.")
    refs, absences = [], []
    for piece in _as_list(item.get("evidence") or []):
        match piece:
            case str():
                refs.append(piece)
            case {"absent": str(text), "covers": covers} if globs := _strings(covers):
                absences.append((text, globs))
            case _:
                raise AtlasError(
                    'Each piece of its `evidence` must be "PATH", "PATH:10-20", "PATH::Name" or '
                    '{"absent": "TEXT", "covers": ["GLOB"]}.'
                )
    return VerdictRequest(
        passages=passages,
        judgment=Judgment(item["verdict"]),
        comment=comment,
        refs=refs,
        absences=absences,
        passage_id=passage_id,
    )


def _as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _strings(value: object) -> list[str]:
    """A string or a list of them. Anything else gives none."""
    strings = [each for each in _as_list(value) if isinstance(each, str)]
    return strings if len(strings) == len(_as_list(value)) else []
