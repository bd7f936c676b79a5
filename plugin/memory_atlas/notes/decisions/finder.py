"""Which files are decision records, by their names, their folders and their text."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from memory_atlas.core.vocabulary import Kind
from memory_atlas.notes.collector import NoteCollector
from memory_atlas.notes.decisions.catalog import record_name
from memory_atlas.notes.decisions.layout import Layout
from memory_atlas.notes.decisions.names import is_guide, is_index, is_template, read_name, stem_of
from memory_atlas.notes.decisions.outline import EXTENSIONS, outline_of
from memory_atlas.notes.decisions.patterns import lazy
from memory_atlas.notes.decisions.reader import Reading
from memory_atlas.repo.paths import join, name_of, parent_of
from memory_atlas.repo.roles import foreign_role, is_example_folder
from memory_atlas.repo.snapshot import Snapshot

_LOG_NAME = lazy(
    r"[._]?(?:\d{1,3}[-_. ])?(?:m?adrs?|(?:(?:arch|architecture|architectural|design|tech|technical|key)[-_ ]?)?"
    r"(?:decisions|decision[-_ ]?(?:records?|logs?)))",
    re.IGNORECASE,
)
_TESTS = lazy(r"(?:^|[/_.-])(?:tests?|e2e)_{0,2}(?:/|$)", re.IGNORECASE)
_DESIGN = lazy(r"design|architecture", re.IGNORECASE)
_PLANS_OR_TASKS = lazy(
    r"(?:^|[/._-])(?:plans?|tasks?|todos?|issues|tickets|stories|sprints?|memory-bank)(?:/|$)", re.IGNORECASE
)
_ARCHIVE = lazy(
    r"_?(?:archived?|archives|old|retired|obsolete|superseded|deprecated|rejected|accepted|proposed|drafts?)",
    re.IGNORECASE,
)
_ADR_FOLDER = lazy(r"^[ \t-]{0,20}adrFolder:[ \t]{0,9}[\"']?([^\"'#\n]{1,300})", re.MULTILINE)
_DECISION_PREFIX = lazy(r"|D|DD|DEC|DECISION|[A-Z]{0,2}DR")
_MAIN_FILES = ("readme", "index", "adr", "decision")
_SAMPLE = 8


def declared_logs(snapshot: Snapshot) -> list[str]:
    """The folders that `.adr-dir` and `.log4brains.yml` name. They may be empty so far."""
    found = []
    for name in (".adr-dir", ".log4brains.yml"):
        for path in snapshot.paths.named(name):
            text = snapshot.text(path) or ""
            written = text.split("\n")[:1] if name == ".adr-dir" else _ADR_FOLDER.findall(text)
            if not _foreign(parent_of(path)):
                found += [join(parent_of(path), folder.strip()) for folder in written if folder.strip()]
    return sorted({folder for folder in found if folder is not None})


def is_log_name(name: str) -> bool:
    return bool(_LOG_NAME.fullmatch(name))


def log_folder_of(path: str) -> str:
    """The folder that holds a record, or the one above if the record has a folder to itself."""
    folder = parent_of(path)
    own = read_name(name_of(folder))
    return (
        parent_of(folder)
        if own.is_formal and own.head.strip("-_. ") == record_name(path).head.strip("-_. ")
        else folder
    )


class Finder:
    """Finds the decision records of one repository."""

    def __init__(self, collector: NoteCollector) -> None:
        self.collector = collector
        self.declared = set(declared_logs(collector.snapshot))
        self.claimed = set(collector.claimed(Kind.DECISION))
        self.read = cache(self._read)
        self.root_of = cache(self._root_of)
        endings = tuple(EXTENSIONS)
        self.pages = [path for path in collector.snapshot.paths.ordered if path.lower().endswith(endings)]

    def records(self) -> dict[str, str]:
        """Each file that is one record, with the folder of its log."""
        folders: dict[str, list[str]] = defaultdict(list)
        for path in self._candidates():
            folders[log_folder_of(path)].append(path)
        found = {path for folder, paths in folders.items() for path in self._chosen(folder, paths)}
        found |= {
            path
            for path in self.claimed
            if not self._is_companion_page(path) and self.collector.is_free(path)
        }
        return self._with_logs(sorted(filter(self.admits, found)))

    def single_files(self) -> list[str]:
        """The files that are named like a whole log."""
        named = {
            path
            for path in self.pages
            if is_log_name(stem_of(path))
            or (is_log_name(name_of(parent_of(path))) and is_index(stem_of(path)))
            if "memory-bank/" not in path
        }
        return sorted(named | self.claimed)

    def admits(self, path: str) -> bool:
        """Like `NoteCollector.admits`, but it goes by the folder above the log, and refuses tests and examples."""
        root = self.root_of(parent_of(path))
        home = parent_of(path if root is None else root)
        if not self.collector.admits(path, Kind.DECISION, home=home):
            return False
        if path not in self.claimed and (role := _foreign(home)):
            self.collector.put_aside(path, f"It lies in {role}.")
            return False
        return path not in self.collector.snapshot.symlinks

    def _read(self, path: str) -> Reading:
        return Reading(Layout(outline_of(self.collector.document(path), path)), record_name(path))

    def _root_of(self, folder: str) -> str | None:
        """The nearest folder, from this one up, that is declared or named as a log."""
        if folder in self.declared or is_log_name(name_of(folder)):
            return folder
        above = self.root_of(parent_of(folder)) if folder else None
        return above or None  # A log at the root does not take in the whole repository.

    def _candidates(self) -> Iterator[str]:
        for path in self.pages:
            is_in_log = self.root_of(parent_of(path)) is not None
            if (
                (is_in_log or record_name(path).head)
                and self.collector.is_free(path)
                and not self._is_companion_page(path)
            ):
                yield path

    def _is_companion_page(self, path: str) -> bool:
        """Whether a page is, by its name, a template, an index, or an attachment in a record's folder."""
        stem, folder = stem_of(path), name_of(parent_of(path))
        if is_template(stem) or is_template(folder):
            return True
        if read_name(folder).is_formal and not read_name(stem).head:
            has_twin = any(
                f"{parent_of(path)}/{folder}{ending}" in self.collector.snapshot.paths
                for ending in EXTENSIONS
            )
            return has_twin or stem.lower() not in _MAIN_FILES
        return is_index(stem) or is_guide(stem)

    def _chosen(self, folder: str, paths: list[str]) -> list[str]:
        """Which of one folder's candidates are records."""
        root = self.root_of(folder)
        numbered = [path for path in paths if record_name(path).head]
        if root is None:
            return self._chosen_on_evidence(folder, numbered)
        formal = [path for path in numbered if record_name(path).is_formal]
        like_records = {
            path for path in paths if self.read(path).has_status or self.read(path).has_context_and_decision
        }
        is_top = folder == root or _ARCHIVE.fullmatch(name_of(folder))
        if not is_top and not like_records:
            return [path for path in formal if record_name(path).says_adr or self.read(path).has_decision]
        kept = set(numbered if like_records.intersection(numbered) else formal)
        # Among numbered records, a page with no number needs more than a status to be one.
        return [
            path
            for path in paths
            if path in kept
            or (self.read(path).has_decision and (path in like_records or not kept))
            or (path in like_records and not kept and (is_top or len(like_records) > 1))
        ]

    def _chosen_on_evidence(self, folder: str, paths: list[str]) -> list[str]:
        """The records in a folder not named like a log, judged by content, since tutorials are numbered too."""
        named = [path for path in paths if record_name(path).says_adr]
        if not any(self.read(path).has_status or self.read(path).has_decision for path in named):
            named = []
        others = [path for path in paths if not record_name(path).says_adr]
        if not others or _PLANS_OR_TASKS.search(folder) or _foreign(folder) == "vendored code":
            return named
        sample = [self.read(path) for path in others[:: len(others) // _SAMPLE + 1]]
        with_sections = sum(reading.has_context_and_decision for reading in sample)
        with_status = sum(reading.has_status for reading in sample)
        with_status_and_decision = sum(reading.has_status and reading.has_decision for reading in sample)
        is_dated = all(reading.name.date for reading in sample)
        if len(others) < 3:
            is_log = all(r.name.is_formal and not r.name.date and r.has_context_and_decision for r in sample)
            is_log = is_log and (len(others) > 1 or with_status > 0)
        elif is_dated:
            is_log = 2 * min(with_sections, with_status) > len(sample)
        else:
            # Requirements and reports, as `REQ-7`, have statuses too.
            is_plain = all(_DECISION_PREFIX.fullmatch(reading.name.prefix) for reading in sample)
            is_hinted = with_status_and_decision or _DESIGN.search(name_of(folder)) or not folder
            # So have the chapters of a handbook, which are numbered `01`.
            is_likely = is_hinted and all(reading.name.is_formal for reading in sample)
            by_status = with_status if is_likely else with_status_and_decision
            is_log = 2 * max(with_sections, by_status if is_plain else 0) > len(sample)
        return named + others if is_log else named

    def _with_logs(self, paths: list[str]) -> dict[str, str]:
        """The log of each record. Subfolders share one if their numbers continue, and not if they restart."""
        folders = {path: _above_archive(log_folder_of(path), self.root_of(parent_of(path))) for path in paths}
        groups: dict[str, list[str]] = defaultdict(list)
        for path, folder in folders.items():
            root = self.root_of(folder)
            groups[parent_of(folder) if root is None else root].append(path)
        for root, members in groups.items():
            names = {path: record_name(path) for path in members}
            numbers = {
                (name.prefix, name.number, folders[path]) for path, name in names.items() if name.digits
            }
            numbers_continue = len(numbers) == len({number[:2] for number in numbers})
            if numbers_continue and (
                len({folders[path] for path in members}) > 1 or self.root_of(root) == root
            ):
                folders |= dict.fromkeys(members, root)
        return folders


def _above_archive(folder: str, root: str | None) -> str:
    return parent_of(folder) if folder != root and _ARCHIVE.fullmatch(name_of(folder)) else folder


def _foreign(folder: str) -> str | None:
    """The role of a folder that is not the team's own work, such as vendored code."""
    if _TESTS.search(folder):
        return "tests"
    return "examples" if is_example_folder(folder) else foreign_role(folder)
