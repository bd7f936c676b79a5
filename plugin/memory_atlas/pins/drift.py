"""The commits and diffs since a note was verified, computed on demand."""

import difflib
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, takewhile

from memory_atlas.notes.collector import is_personal
from memory_atlas.pins.records import FileDiff, PinVerdict
from memory_atlas.repo.history import Commit, History
from memory_atlas.repo.snapshot import Snapshot
from memory_atlas.text.decoding import decode
from memory_atlas.text.secrets import mask

MAX_DIFF_FILES = 20
_MAX_DIFF_LINES = 300
_MAX_BYTES = 400_000
# difflib is quadratic in the number of lines between the first change and the last.
_MAX_COMPARED_LINES = 4000
_CONTEXT = 3


def commits_since(history: History, verdict: PinVerdict) -> list[Commit]:
    """The commits that touched the changed files since the note was verified, newest first."""
    age = history.age_of(verdict.commit) if verdict.commit else None
    commits = {
        commit for path, blob in verdict.before.items() for commit in _commits_to(history, path, blob, age)
    }
    for old, new in verdict.moved.items():
        if removal := history.removal(old):
            commits.update(change.commit for change in history.changes_since(new, removal))
    return sorted((commit for commit in commits if commit.id), key=lambda commit: commit.age)


def diffs_since(snapshot: Snapshot, verdict: PinVerdict) -> list[FileDiff]:
    """The diffs of the first `MAX_DIFF_FILES` changed files, uncommitted edits included."""
    origins = {new: old for old, new in verdict.moved.items()}
    diffs = []
    for path in verdict.changed[:MAX_DIFF_FILES]:
        if path in verdict.declaration_diffs:
            diffs.append(verdict.declaration_diffs[path])
        elif path in origins and not verdict.before[path]:
            diffs.append(FileDiff(path=path, remark=f"It was {origins[path]}, which has the diff."))
        elif (new := verdict.moved.get(path)) and not is_personal(path):
            diff = _diff(snapshot, new, verdict.before[path])
            diffs.append(replace(diff, path=path, remark=f"It moved to {new}. {diff.remark}".strip()))
        else:
            diffs.append(_diff(snapshot, path, verdict.before[path]))
    return diffs


def _commits_to(history: History, path: str, blob: str, age: int | None) -> list[Commit]:
    changes = history.changes_to(path)
    if age is not None:
        return list(takewhile(lambda commit: commit.age < age, (change.commit for change in changes)))
    # With no commit to count from, the verified content marks the start.
    commits: list[Commit] = []
    for change in changes:
        if change.commit.id and change.new_blob == blob:
            return commits
        commits.append(change.commit)
    return commits if not blob and not history.history_problem else []


def _diff(snapshot: Snapshot, path: str, blob: str) -> FileDiff:
    if is_personal(path) or path in snapshot.submodules:
        return FileDiff(path=path, remark="Its content is not shown.")
    old = snapshot.git.read_object(blob, limit=_MAX_BYTES + 1) if blob else b""
    new = snapshot.read(path, limit=_MAX_BYTES + 1) if path in snapshot.entries else b""
    if old is None or new is None:
        return FileDiff(path=path, remark="This clone lacks the content to compare.")
    if max(len(old), len(new)) > _MAX_BYTES:
        return FileDiff(path=path, remark="It is too large to compare here.")
    texts = decode(old), decode(new)
    if any("\0" in text for text in texts):
        return FileDiff(path=path, remark="It is a binary file.")
    return diff_of_lines(path, masked_lines(texts[0]), masked_lines(texts[1]))


def masked_lines(text: str) -> list[str]:
    """A file's lines. All of it is masked first, since a secret may span several."""
    return mask(text).removesuffix("\n").split("\n") if text else []


def diff_of_lines(
    path: str, before: list[str], after: list[str], above: tuple[int, int] = (0, 0)
) -> FileDiff:
    """The diff of two runs of lines. `above` is how many lines of its file precede each."""
    skipped = max(_common_prefix_length(before, after) - _CONTEXT, 0)
    before, after = before[skipped:], after[skipped:]
    if (tail := _common_prefix_length(before[::-1], after[::-1]) - 2 * _CONTEXT) > 0:
        before, after = before[:-tail], after[:-tail]
    if min(len(before), len(after)) > _MAX_COMPARED_LINES:
        return FileDiff(path=path, remark="Its changes are spread too widely to compare here.")
    lines = tuple(islice(_hunks(before, after, above[0] + skipped, above[1] + skipped), _MAX_DIFF_LINES + 1))
    if len(lines) > _MAX_DIFF_LINES:
        return FileDiff(path=path, lines=lines[:-1], remark=f"The diff is cut at {_MAX_DIFF_LINES} lines.")
    return FileDiff(path=path, lines=lines, remark="" if lines else "No line of it differs.")


def _common_prefix_length(one: list[str], other: list[str]) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False)))


def _hunks(before: list[str], after: list[str], old_above: int, new_above: int) -> Iterator[str]:
    for group in difflib.SequenceMatcher(None, before, after).get_grouped_opcodes(_CONTEXT):
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = group[0], group[-1]
        old, new = (
            f"{above + start + (end > start)},{end - start}"
            for above, start, end in ((old_above, old_start, old_end), (new_above, new_start, new_end))
        )
        yield f"@@ -{old} +{new} @@"
        for action, old_from, old_to, new_from, new_to in group:
            yield from ((" " if action == "equal" else "-") + line for line in before[old_from:old_to])
            yield from (f"+{line}" for line in after[new_from:new_to] if action != "equal")
