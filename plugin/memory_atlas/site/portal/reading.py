"""Reading a built site's report, inventory and trend into a `MemberSite`."""

import re
import time
import zlib
from collections.abc import Iterator

from memory_atlas.core.vocabulary import Category, Kind, Level, Severity, counted
from memory_atlas.reports.json import SCHEMA
from memory_atlas.reports.trend import MAX_POINTS
from memory_atlas.site.portal.fields import Fields, SiteError, valid_day
from memory_atlas.site.portal.folder import MOST_BYTES_READ, SiteFolder, page_url
from memory_atlas.site.portal.records import SITES, ListedFinding, ListedNote, Member, MemberSite, TrendPoint

_FAULTS = ("stale", "orphaned", "missing")
_COMMIT_DATE = re.compile(rb"</span> \((\d{4}-\d\d-\d\d)\)")


class SiteReader:
    """One built site. Raises `SiteError` where a file that it publishes is not what it should be."""

    def __init__(self, member: Member) -> None:
        self.member = member
        self.folder = SiteFolder(member.folder)
        self._pages = dict(self._inventory())

    def path(self, name: str) -> str:
        """Where one of our published files lies in the site."""
        return f"{self.folder.section}/{name}"

    def url(self, page: str) -> str:
        """Where one of the site's pages will be in the portal."""
        return page_url(f"{SITES}/{self.member.place}/{page}")

    def repository(self) -> MemberSite:
        path = self.path("report.json")
        report = self._json(path)
        notes = list(report.objects("notes"))
        has_owners = all("owners" in each for each in (*notes, *report.objects("findings")))
        trend, levels = self._trend(), report.object("coverage")
        return MemberSite(
            name=self.member.name,
            url=self.url(self.path("index.html")),
            commit=report.text("commit", optional=True, limit=7),
            commit_date=trend[-1].date if trend else self._commit_date(),
            built=_day_of(self.folder.files[path].st_mtime),
            notes=[self._note(note) for note in notes if not note.text("alias_of", optional=True)],
            findings=[self._finding(finding) for finding in report.objects("findings")],
            levels={level: levels.number(level, optional=True) for level in Level},
            unchecked_rules=len({item.text("rule") for item in report.objects("unchecked")}),
            trend=trend,
            has_owners=has_owners,
            is_standalone="assets/standalone.css" in self.folder.files,
            gaps=list(self._gaps(has_notes=bool(notes), has_owners=has_owners)),
        )

    def _json(self, path: str) -> Fields:
        fields = Fields.parse(path, self.folder.read(path) or b"")
        if fields.number("schema") != SCHEMA:
            raise SiteError(f"{path} is in a format that this release cannot read. Upgrade Memory Atlas.")
        return fields

    def _note(self, note: Fields) -> ListedNote:
        note_id, kind = note.text("id"), note.text("kind", limit=40)
        status = "superseded" if note.texts("superseded_by") else note.text("status", optional=True, limit=40)
        return ListedNote(
            id=note_id,
            title=note.text("title"),
            kind=kind,
            state=note.text("state", limit=40),
            status=(status or "unstated") if kind == Kind.DECISION else "",
            owners=note.texts("owners"),
            page=self._pages.get(note_id),
            url=self._url_of(note_id, otherwise="notes"),
        )

    def _finding(self, finding: Fields) -> ListedFinding:
        note_id = finding.text("note", optional=True)
        return ListedFinding(
            rule=finding.text("rule", limit=80),
            category=finding.word("category", Category),
            severity=finding.word("severity", Severity),
            note=note_id,
            path=finding.text("path"),
            line=finding.number("line", optional=True),
            message=finding.text("message"),
            remedy=finding.text("remedy", optional=True),
            owners=finding.texts("owners"),
            url=self._url_of(note_id, otherwise="findings"),
        )

    def _url_of(self, note_id: str, *, otherwise: str) -> str:
        page = self._pages.get(note_id) or self.folder.page_at(otherwise, self.folder.section)
        return self.url(page or self.path("index.html"))

    def _inventory(self) -> Iterator[tuple[str, str]]:
        """Each note's id and page, from `objects.inv`, which every release publishes."""
        path = self.path("objects.inv")
        packed = (self.folder.read(path) or b"").split(b"\n", 4)[-1]
        try:
            rows = zlib.decompressobj().decompress(packed, MOST_BYTES_READ).decode(errors="replace")
        except zlib.error:
            raise SiteError(f"{path} is damaged. Build the site again.") from None
        for row in re.finditer(".+", rows):
            name, is_note, rest = row[0].partition(" std:doc -1 ")
            if is_note and (page := self.folder.page_at(rest.partition(" ")[0], self.folder.section)):
                yield name.replace("%20", " "), page
                yield name, page

    def _trend(self) -> list[TrendPoint]:
        if (path := self.path("trend.json")) not in self.folder.files:
            return []
        points = list(self._json(path).objects("points"))[-MAX_POINTS - 1 :]
        return [TrendPoint(point.day("date"), sum(map(point.number, _FAULTS))) for point in points]

    def _commit_date(self) -> str:
        """An older site gives it only on its dashboard."""
        page = self.folder.read(self.path("index.html")) or b""
        found = _COMMIT_DATE.search(page.partition(b'class="atlas-lead"')[2].partition(b"</p>")[0])
        return valid_day(found[1].decode()) if found else ""

    def _gaps(self, *, has_notes: bool, has_owners: bool) -> Iterator[str]:
        files = self.folder.files
        if not has_owners:
            yield "No owners, since an older release built the site."
        if self.path("trend.json") not in files:
            yield "No trend, since an older release built the site."
        if self.path("search.jsonl") not in files:
            yield "No search records or Markdown copies, so notes are searched and compared as their pages show them."
        if has_notes and not self._pages:
            yield "No `objects.inv`, so notes are neither linked nor compared."
        if self.folder.skipped:
            yield f"{counted(self.folder.skipped, 'symlink or special file', 'symlinks or special files')} left out."


def _day_of(timestamp: float) -> str:
    return time.strftime("%Y-%m-%d", time.gmtime(min(max(timestamp, 0), time.time())))
