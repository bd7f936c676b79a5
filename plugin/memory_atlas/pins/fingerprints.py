"""Verdicts on entities, whose `git-blob-set-v1` fingerprint hashes the object ids of their evidence files."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

from memory_atlas.core.errors import GitError
from memory_atlas.core.vocabulary import State
from memory_atlas.notes.agents_remember.header import source_path
from memory_atlas.notes.agents_remember.stamps import RESTAMP, EntityStamp
from memory_atlas.pins.records import PinVerdict, listed
from memory_atlas.pins.renames import renames_among, what_happened, what_is_uncommitted
from memory_atlas.pins.trees import changes_since, folder_ids
from memory_atlas.pins.working import PinnedFiles
from memory_atlas.repo.git import to_git
from memory_atlas.repo.history import History
from memory_atlas.repo.moves import Moves

_MAX_COMMITS_BACK = 200


def fingerprint(objects: Iterable[tuple[str, str]]) -> str:
    """The SHA-256 of sorted pairs of path and object id."""
    listing = "".join(f"{path}\0{object_id}\n" for path, object_id in sorted(objects))
    return f"sha256:{hashlib.sha256(to_git(listing)).hexdigest()}"


def committed_ids(working: PinnedFiles, paths: Iterable[str]) -> dict[str, str]:
    """The object id of each file or folder in the scanned commit, or an empty string if it is absent."""
    ids = {path: working.committed_blob(path) for path in paths}
    head = working.snapshot.commit
    trees = folder_ids(working.snapshot.git, [(head, path) for path in ids if head and not ids[path]])
    return ids | {folder: tree for (_, folder), tree in trees.items()}


def evidence_of(stamp: EntityStamp) -> tuple[str, ...]:
    """An entity's evidence paths, normalised and sorted."""
    return tuple(sorted({source_path(written) or "" for written in stamp.evidence}))


def fingerprint_of(stamp: EntityStamp, ids: Mapping[str, str]) -> str:
    return fingerprint((written, ids[source_path(written) or ""]) for written in stamp.evidence)


def judge_entities(
    stamps: Mapping[str, EntityStamp], working: PinnedFiles, moves: Moves
) -> dict[str, PinVerdict]:
    ids = committed_ids(working, {path for stamp in stamps.values() for path in evidence_of(stamp)})
    drifted = {
        note: stamp for note, stamp in stamps.items() if fingerprint_of(stamp, ids) != stamp.fingerprint.text
    }
    try:
        matches = _last_matching_commits(drifted, working, moves.history)
    except GitError:  # A partial clone may lack the trees. Only the explanation needs them.
        matches = {}
    verdicts = {}
    for note, stamp in stamps.items():
        evidence = evidence_of(stamp)
        commit, committed = matches.get(note, (None, {}))
        before = working.edits(evidence) | committed
        moved = renames_among(before, moves)
        state = State.STALE
        if absent := [path for path in evidence if not ids[path] or not working.exists(path)]:
            change = what_happened(absent, renames_among(absent, moves), "is gone, or not committed")
            reason = f"Of its evidence, {change}."
        elif committed:
            reason = f"Of its evidence, {what_happened(before, moved)} since it was verified."
        elif note in drifted:
            reason = (
                f"Its fingerprint does not match {listed(evidence)}, now or in the history that was searched."
            )
        elif before:
            reason = what_is_uncommitted(before, working.snapshot.paths)
        else:
            state, reason = State.CURRENT, "Its evidence has not changed since it was verified."
        remedy = RESTAMP if state is State.STALE else ""
        verdicts[note] = PinVerdict(
            state=state,
            reason=reason,
            remedy=remedy,
            pinned_to=evidence,
            before=before,
            moved=moved,
            commit=commit,
        )
    return verdicts


def _last_matching_commits(
    stamps: Mapping[str, EntityStamp], working: PinnedFiles, history: History
) -> dict[str, tuple[str, dict[str, str]]]:
    """For each entity, the last commit at which its fingerprint matched, and the files changed since."""
    git, head = working.snapshot.git, working.snapshot.commit
    paths, gone = working.snapshot.paths, history.gone
    ages = {note: _ages_before_changes(evidence_of(stamp), history) for note, stamp in stamps.items()}
    trees = folder_ids(
        git,
        {
            (history.commit(age).id, path)
            for note, stamp in stamps.items()
            for path in evidence_of(stamp)
            if path in paths.folders or path in gone.folders
            for age in ages[note]
        },
    )
    commits = {}
    for note, stamp in stamps.items():
        for age in ages[note]:
            commit = history.commit(age).id
            ids = {
                path: trees.get((commit, path)) or history.blob_at(path, age) or ""
                for path in evidence_of(stamp)
            }
            if fingerprint_of(stamp, ids) == stamp.fingerprint.text:
                commits[note] = commit
                break
    pins = {note: [(commit, path) for path in evidence_of(stamps[note])] for note, commit in commits.items()}
    changes = changes_since(git, head, {pin for own in pins.values() for pin in own}) if head else {}
    return {
        note: (commits[note], {path: blob for pin in own for path, blob in changes[pin].items()})
        for note, own in pins.items()
    }


def _ages_before_changes(evidence: Sequence[str], history: History) -> list[int]:
    paths = history.snapshot.paths
    files = (file for path in evidence for file in (path, *paths.under(path), *history.gone.under(path)))
    changes = (change for file in files for change in islice(history.changes_to(file), _MAX_COMMITS_BACK))
    ages = {change.commit.age + 1 for change in changes}
    return sorted(age for age in ages if 1 < age < len(history))[:_MAX_COMMITS_BACK]
