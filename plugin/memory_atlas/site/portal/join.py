"""Joining built sites into one portal. Only one site's files and search records are in memory at a time."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

from memory_atlas.site.portal.copies import CopyVersion, drifted_copies, read_versions
from memory_atlas.site.portal.fields import SiteError
from memory_atlas.site.portal.folder import MOST_BYTES_READ
from memory_atlas.site.portal.pages import portal_files
from memory_atlas.site.portal.reading import SiteReader
from memory_atlas.site.portal.records import SITES, Failure, Member, MemberSite
from memory_atlas.site.portal.texts import search_records
from memory_atlas.site.search.index import SearchRecord, build_index

_Item = TypeVar("_Item")


@dataclass
class Joined:
    """What went into a portal, and what could not."""

    repositories: list[MemberSite] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)


def join_sites(sites: Iterable[Member | Failure], out: Path) -> Joined:
    """Write a portal into an empty folder."""
    joined, versions = Joined(), list[CopyVersion]()

    def records() -> Iterator[SearchRecord]:
        for site in sites:
            outcome = site if isinstance(site, Failure) else _add_site(site, out / SITES / site.place)
            if isinstance(outcome, Failure):
                joined.failures.append(outcome)
            else:
                joined.repositories.append(outcome[0])
                versions.extend(outcome[1])
                yield from outcome[2]

    _write(out / "search", build_index(records(), root="../"))
    _write(out, portal_files(joined.repositories, joined.failures, drifted_copies(versions)))
    return joined


def _add_site(
    member: Member, place: Path
) -> tuple[MemberSite, list[CopyVersion], list[SearchRecord]] | Failure:
    """Read and copy a site: all of it, or nothing."""
    try:
        site = SiteReader(member)
        repository = site.repository()
        records = _within_limit(search_records(site, repository), _record_size)
        versions = _within_limit(read_versions(site, repository, place), lambda each: len(each.text))
        site.folder.copy_to(place, home="../../")
    except (SiteError, OSError) as error:
        shutil.rmtree(place, ignore_errors=True)
        reason = f"{error.strerror}." if isinstance(error, OSError) else str(error)
        return Failure(member.name, "unreadable", reason)
    # A record can be superseded by what another says, which only the search records tell.
    superseded = {record.address for record in records if "superseded" in record.labels[1:]}
    notes = [
        note._replace(status="superseded") if note.status and note.url in superseded else note
        for note in repository.notes
    ]
    return replace(repository, notes=notes), versions, records


def _within_limit(items: Iterable[_Item], size_of: Callable[[_Item], int]) -> list[_Item]:
    kept, size = [], 0
    for item in items:
        if (size := size + size_of(item)) > MOST_BYTES_READ:
            raise SiteError(f"Its notes are over the limit of {MOST_BYTES_READ:,} characters.")
        kept.append(item)
    return kept


def _record_size(record: SearchRecord) -> int:
    return sum(len(passage.text) for passage in record.passages)


def _write(folder: Path, files: Iterable[tuple[str, str]]) -> None:
    for name, text in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
