"""Lists that named everything in a folder when they were written, as a kind of claim."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from memory_atlas.claims.claim import Claim, Fault, Form
from memory_atlas.claims.kind import Candidate, ClaimKind
from memory_atlas.claims.note_scope import why_unchecked
from memory_atlas.claims.paths.listings import Listing, find_listings, folder_of
from memory_atlas.claims.paths.resolver import bare
from memory_atlas.core.vocabulary import Category, Severity
from memory_atlas.notes.findings import Rule
from memory_atlas.notes.records import Note
from memory_atlas.repo.paths import PathIndex, extension_of, join, name_of, parent_of
from memory_atlas.repo.roles import is_test_folder
from memory_atlas.text.markdown import Block

INCOMPLETE_LIST = Rule(
    name="incomplete-list",
    category=Category.STALE,
    severity=Severity.HINT,
    summary="A list named everything in a folder when it was written, and now lacks several entries.",
    needs_history=True,
)
_LEAST_ENTRIES = 4
_LEAST_MISSING = 3
_MOST_SHOWN = 5
_SELECTION = re.compile(
    r"\b(?:key|main|important|notable|common|some|examples?|such as|etc)\b", re.IGNORECASE
)
_SELDOM_LISTED = re.compile(r"[._]|(?:index|mod|doc|README|AGENTS|CLAUDE)\.|test_|.*[._](?:test|spec)\.")


class ListMention(NamedTuple):
    """A listing, placed at its first entry."""

    start: int
    end: int
    block: Block
    form: Form
    listing: Listing


class Lists(ClaimKind[ListMention]):
    """Lists, tables and drawings of a folder's files or subfolders."""

    name = "list"
    rules = (INCOMPLETE_LIST,)

    def find(self, note: Note) -> list[ListMention]:
        listings = () if note.in_memory_root or why_unchecked(note) else find_listings(note.document)
        found = []
        for listing in listings:
            name, start, block = listing.entries[0]
            if len(listing.entries) >= _LEAST_ENTRIES:
                form = Form.TREE if block.kind == "fence" else Form.CODE
                found.append(ListMention(start, start + len(name), block, form, listing))
        return sorted(found, key=lambda mention: mention.start)

    def reads(self, path: str) -> bool:
        return False

    def judge(self, candidate: Candidate[ListMention]) -> Claim | None:
        listing, paths, note = candidate.mention.listing, self.code.snapshot.paths, candidate.note
        home = folder_of(listing, self.code.resolver(note), self.code.history.gone)
        if home is None or _is_a_selection(candidate):
            return None
        if not home.is_named and candidate.written.isidentifier():
            return None  # A list of features, say, each of which has a folder of tests.
        places = (join(home.path, bare(entry.name)) for entry in listing.entries)
        listed = {path for path in places if path and path in paths}
        folders = set(map(parent_of, listed))
        if len(folders) != 1 or len(listed) < _LEAST_ENTRIES:
            return None
        folder, sorts = folders.pop(), {_sort(path, paths) for path in listed}
        peers = [path for path in _children(folder, paths) if _sort(path, paths) in sorts]
        missing = [path for path in peers if path not in listed and name_of(path) not in note.document.text]
        if len(missing) < _LEAST_MISSING or (origin := candidate.origin) is None:
            return None
        was_there = partial(self.code.history.existed, age=origin.commit.age)
        if any(map(was_there, missing)) or sum(map(was_there, listed)) < _LEAST_ENTRIES:
            return None  # It never named everything, or was not about this folder.
        shown = ", ".join(f"`{name_of(path)}`" for path in missing[:_MOST_SHOWN])
        more = f" and {len(missing) - _MOST_SHOWN} more" if len(missing) > _MOST_SHOWN else ""
        fault = Fault(
            rule=INCOMPLETE_LIST,
            severity=INCOMPLETE_LIST.severity,
            message=f"This list named all of `{folder or '.'}/` in {origin.commit.label}, and now lacks {shown}{more}.",
            remedy="Add what is missing, or delete the list: an agent can list the folder itself.",
            evidence={"folder": folder, "missing": missing},
        )
        return candidate.fails(fault, folder or None)


def _is_a_selection(candidate: Candidate[ListMention]) -> bool:
    """Whether the list says that it leaves things out."""
    mention, text = candidate.mention, candidate.note.document.text
    lead = text[mention.block.lead.start : mention.block.lead.end] if mention.block.lead else ""
    return bool(_SELECTION.search(lead)) or any(
        entry.name in ("...", "…") for entry in mention.listing.entries
    )


def _sort(path: str, paths: PathIndex) -> str:
    return "/" if path in paths.folders else extension_of(path)


def _children(folder: str, paths: PathIndex) -> Iterator[str]:
    prefix = f"{folder}/" if folder else ""
    for name in dict.fromkeys(path[len(prefix) :].partition("/")[0] for path in paths.under(folder)):
        if not _SELDOM_LISTED.match(name) and not is_test_folder(name):
            yield prefix + name
