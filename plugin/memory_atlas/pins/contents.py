"""Verdicts on notes that have a pin file."""

from collections.abc import Mapping

from memory_atlas.core.errors import GitError
from memory_atlas.core.globs import compile_globs
from memory_atlas.core.vocabulary import State, counted
from memory_atlas.notes.agents_remember.stamps import RESTAMP
from memory_atlas.notes.records import Note, note_id
from memory_atlas.pins.declarations import with_declarations
from memory_atlas.pins.evidence import FormatError, NewerFormatError
from memory_atlas.pins.files import Pin, covered_files, note_files, pin_files, read_pin
from memory_atlas.pins.fingerprints import fingerprint
from memory_atlas.pins.locator import EvidenceLocator
from memory_atlas.pins.records import ORPHANED_PIN_REMEDY, PinVerdict, listed
from memory_atlas.pins.renames import renames_among, what_happened, what_is_uncommitted
from memory_atlas.pins.trees import changes_since, resolve_commits
from memory_atlas.pins.working import PinnedFiles
from memory_atlas.repo.moves import Moves


def judge_pin_files(notes: Mapping[str, Note], working: PinnedFiles, moves: Moves) -> dict[str, PinVerdict]:
    files = pin_files(working.snapshot)
    note_paths = note_files(notes.values()) if files else set()
    locator = EvidenceLocator(moves, note_paths)
    verdicts = {}
    for file, (path, entry) in files.items():
        if note := notes.get(note_id(path, entry)):
            try:
                pin = read_pin(working.snapshot, file)
                of_files = _judge(pin, note, note_paths, working, moves) if pin.files or pin.digest else None
                verdicts[note.id] = with_declarations(of_files, pin.declarations, locator)
            except FormatError as error:
                is_newer = isinstance(error, NewerFormatError)
                verdicts[note.id] = PinVerdict(
                    state=State.UNSUPPORTED if is_newer else State.UNVERIFIED,
                    reason=f"Its pin `{file}` {error}.",
                    remedy="Upgrade Memory Atlas." if is_newer else RESTAMP,
                )
    return verdicts


def _judge(pin: Pin, note: Note, note_paths: set[str], working: PinnedFiles, moves: Moves) -> PinVerdict:
    covered = covered_files(pin.covers, note, note_paths, working)
    pinned_to = tuple(sorted(covered | pin.files.keys()))
    if pin.covers and not any(path in working.snapshot.entries for path in pinned_to):
        reason = f"All that it covered is gone: nothing matches {listed(pin.covers)}."
        if moved := renames_among(pin.files, moves):
            reason += f" {what_happened(moved, moved)}."
        return PinVerdict(
            state=State.ORPHANED, reason=reason, remedy=ORPHANED_PIN_REMEDY, pinned_to=pinned_to
        )

    def is_pinned(path: str) -> bool:
        if path in covered or path in pin.files:
            return True
        # A digest lists no files, so count every deleted file that the globs match.
        is_gone = path not in working.snapshot.entries and not working.is_memory(path)
        globs = compile_globs(pin.covers)
        return bool(pin.digest) and is_gone and any(glob.covers(path) for glob in globs)

    edits = {path: working.committed_blob(path) for path in working.snapshot.dirty if is_pinned(path)}
    now = {path: blob for path in {*pinned_to, *edits} if (blob := working.committed_blob(path))}
    staged = {path: blob for path in pinned_to if (blob := working.staged_blob(path))}
    is_as_staged = fingerprint(staged.items()) == pin.digest if pin.digest else staged == pin.files
    if is_as_staged and not working.unstaged(pinned_to):  # The pin may go in one commit with the change.
        reason = f"Nothing has changed in the {counted(len(staged), 'file')} that it was verified against."
        return PinVerdict(state=State.CURRENT, reason=reason, pinned_to=pinned_to)
    if pin.digest:
        differs = fingerprint(now.items()) != pin.digest
        changes = _since_commit(pin.commit, working) if differs else {}
        committed = {path: blob for path, blob in changes.items() if is_pinned(path)}
    else:
        then = pin.files
        committed = {path: then.get(path, "") for path in {*then, *now} if then.get(path) != now.get(path)}
        differs = bool(committed)
    before = edits | committed
    moved = renames_among(before, moves)
    remedy = RESTAMP
    if differs:
        reason = f"{what_happened(before, moved) if committed else 'What it covers changed'} since it was verified."
    else:
        reason, remedy = what_is_uncommitted(before, working.snapshot.paths), f"Stage the edits. {RESTAMP}"
    return PinVerdict(
        state=State.STALE, reason=reason, remedy=remedy, pinned_to=pinned_to, before=before, moved=moved
    )


def _since_commit(revision: str, working: PinnedFiles) -> dict[str, str]:
    git, head = working.snapshot.git, working.snapshot.commit
    try:
        commit = resolve_commits(git, [revision]).get(revision)
        return changes_since(git, head, [(commit, "")])[commit, ""] if commit and head else {}
    except GitError:
        return {}
