"""The claims of unchanged notes, kept from one run to the next."""

import functools
import json
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import astuple, fields
from typing import Any

from memory_atlas.claims.claim import Claim, Fault, Form, Verdict
from memory_atlas.claims.kind import ClaimKind
from memory_atlas.claims.note_scope import why_unchecked
from memory_atlas.claims.paths.patterns import share_of_tries
from memory_atlas.core import cache
from memory_atlas.core.content_cache import digest_of
from memory_atlas.core.vocabulary import Severity
from memory_atlas.notes.findings import Replace
from memory_atlas.notes.records import Note
from memory_atlas.repo.history import Commit
from memory_atlas.repo.snapshot import Snapshot

_MAX_CHANGED_BYTES = 64 * 1024 * 1024
"""With more than this in uncommitted files, claims are judged afresh."""


def claim_caches(kinds: Sequence[ClaimKind[Any]]) -> list["ClaimCache"]:
    """A cache for each kind. It holds for one commit of one clone, with the same uncommitted changes.

    An edit counts only in a file that the kind reads, or that an earlier one reads, whose claims it may look at.
    """
    code = kinds[0].code
    snapshot, caches = code.snapshot, []
    is_worthwhile = cache.is_worthwhile(len(snapshot.entries))
    is_whole = not code.history.history_problem and not snapshot.git.is_partial
    states = _uncommitted_states(snapshot) if is_worthwhile and is_whole else None
    counted = {path for path in states or () if not _is_only_edited(snapshot, path)}
    for kind in kinds:
        key: tuple[str, ...] = ()
        if states is not None and kind.is_cached:
            counted.update(filter(kind.reads, states))
            changes = (states[path] for path in sorted(counted))
            share = str(share_of_tries(len(code.notes)))
            key = ("claims", kind.name, str(snapshot.root), snapshot.commit or "", share, *changes)
        caches.append(ClaimCache(kind, key))
    return caches


class ClaimCache:
    """One kind's claims, under one key. With no key, nothing is recalled or kept."""

    def __init__(self, kind: ClaimKind[Any], key: tuple[str, ...]) -> None:
        self.kind, self._code, self._key = kind, kind.code, key
        self._known: dict[str, list[dict[str, Any]]] = json.loads(
            (self._key and cache.load(*self._key)) or b"{}"
        )
        self.recall = functools.cache(self._recall)
        """A note's claims, or None if they must be judged."""

    def knows(self, notes: Iterable[Note]) -> bool:
        """Whether it has the claims of all of some notes."""
        return bool(self._known) and None not in map(self.recall, notes)

    def _recall(self, note: Note) -> list[Claim] | None:
        rows = self._known.get(self._name(note)) if self._known else None
        claims = None if rows is None else list(map(self._read, rows))
        return claims if claims is not None and self._is_committed(note, claims) else None

    def keep(self, notes: Iterable[Note]) -> None:
        """Store the claims that some notes now have."""
        news = {}
        for note in (note for note in notes if self._key and self.recall(note) is None):
            claims = [claim for claim in self._code.claims[note.id] if claim.kind == self.kind.name]
            if self._is_committed(note, claims) and not any(claim.obstacle for claim in claims):
                news[self._name(note)] = list(map(_row, claims))
        if news:
            cache.store(*self._key, data=json.dumps(self._known | news).encode())

    def _is_committed(self, note: Note, claims: Sequence[Claim]) -> bool:
        """Whether the note is as committed, and so is each file whose headings or lines it names."""
        read = (note.path, *(claim.target for claim in claims if claim.fragment))
        return not note.external and self._code.snapshot.dirty.keys().isdisjoint(read)

    def _name(self, note: Note) -> str:
        """All that a note's claims depend on, beyond the commit. Settings and other notes can change these."""
        resolver, text = self._code.resolver(note), zlib.crc32(note.text.encode("utf-8", "surrogatepass"))
        skipped = why_unchecked(note) or self.kind.why_skipped(note)
        return (
            f"{note.id} {note.kind} {note.in_memory_root} {skipped} {resolver.bases} {resolver.area} {text}"
        )

    def _read(self, row: dict[str, Any]) -> Claim:
        row = row | {"verdict": Verdict(row["verdict"]), "form": Form(row["form"])}
        if fault := row["fault"] and dict(row["fault"]):
            fault["rule"] = next(rule for rule in self.kind.rules if rule.name == fault["rule"])
            fault["severity"] = Severity(fault["severity"])
            fault["fix"] = fault["fix"] and Replace(*fault["fix"])
            fault["removed"] = fault["removed"] and Commit(*fault["removed"])
            row["fault"] = Fault(**fault)
        return Claim(**row)


def _row(claim: Claim) -> dict[str, Any]:
    row = _fields(claim)
    if fault := claim.fault:
        row["fault"] = _fields(fault) | {
            "rule": fault.rule.name,
            "fix": fault.fix and astuple(fault.fix),
            "removed": fault.removed and astuple(fault.removed),
        }
    return row


def _fields(record: Claim | Fault) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in fields(record)}


def _is_only_edited(snapshot: Snapshot, path: str) -> bool:
    """Whether a changed file is in the commit too, and leads to the same place."""
    before, now = snapshot.dirty.get(path), snapshot.entries.get(path)
    return bool(before and now and before.mode == now.mode) and path not in snapshot.symlinks


def _uncommitted_states(snapshot: Snapshot) -> dict[str, str] | None:
    """A text for each changed file that differs whenever the file does. None if there is too much to read."""
    states, room = {}, _MAX_CHANGED_BYTES
    for path in snapshot.dirty.keys() | snapshot.untracked:
        data = snapshot.read(path, limit=room + 1) or b""
        if (room := room - len(data)) < 0:
            return None
        states[path] = f"{snapshot.entries.get(path)} {path in snapshot.untracked} {digest_of(data)} {path}"
    return states
