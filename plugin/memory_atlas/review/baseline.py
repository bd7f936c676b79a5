"""Holding today's findings against the baseline's entries."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from urllib.parse import unquote

from memory_atlas.atlas.policy import turned_off
from memory_atlas.atlas.result import Atlas
from memory_atlas.checks.registry import RULES
from memory_atlas.checks.safety import SECRET
from memory_atlas.notes.findings import RuleFinding
from memory_atlas.notes.passages import passage_at, passages_of
from memory_atlas.notes.records import EXTERNAL_PREFIX, note_id
from memory_atlas.review.baseline_file import BaselineEntry

_Key = tuple[str, str, str]


class Baseline:
    """Which findings some entries accept, and which entries have no finding any more."""

    def __init__(self, atlas: Atlas, entries: Sequence[BaselineEntry]) -> None:
        self._project = atlas.project
        self._failed_rules = {item.rule for item in {*atlas.unchecked} - {*turned_off(atlas.project.config)}}
        self._passages = cache(passages_of)
        self._findings: dict[_Key, list[RuleFinding]] = defaultdict(list)
        for finding in atlas.findings:
            self._findings[self._key(finding)].append(finding)
        self._matched: dict[_Key, BaselineEntry] = {}
        # Of two entries for one finding, as after a merge, the one with a remark is kept.
        in_order = sorted(entries, key=lambda entry: not entry.reason)
        moved = [entry for entry in in_order if not self._match(entry, [entry[:3]])]
        lost = [entry for entry in moved if not self._match(entry, list(self._keys_after_renames(entry)))]
        lost = self._follow_passages(lost)
        self.unchecked = [entry for entry in lost if self._is_unchecked(entry)]
        """The entries whose findings this scan could not have made."""
        self.obsolete = [entry for entry in lost if not self._is_unchecked(entry)]
        """The entries whose findings are gone."""

    def accepts(self, finding: RuleFinding) -> bool:
        return self._key(finding) in self._matched

    def entries(self, *, with_new: bool) -> list[BaselineEntry]:
        """The entries that still hold, under today's paths, and perhaps one for each other finding."""
        new = [key for key in self._findings if with_new and key not in self._matched]
        added = (BaselineEntry(*key, self._passage_of(self._findings[key][0])) for key in new)
        return sorted({*self._matched.values(), *self.unchecked, *added})

    def _key(self, finding: RuleFinding) -> _Key:
        """What the fingerprint is made of. Masked secrets all read alike, so one goes by its passage."""
        is_secret = finding.rule == SECRET.name
        subject = (self._passage_of(finding) or f"line {finding.line}") if is_secret else finding.subject
        return finding.note or finding.path, finding.rule, subject

    def _match(self, entry: BaselineEntry, keys: Sequence[_Key]) -> bool:
        key = next((key for key in keys if key in self._findings), None)
        if key:
            self._matched.setdefault(key, entry._replace(note=key[0], subject=key[2]))
        return key is not None

    def _keys_after_renames(self, entry: BaselineEntry) -> Iterator[_Key]:
        file, mark, name = entry.note.partition("#")
        renamed = note_id(self._now(unquote(file, errors="surrogateescape"))) + mark + name
        for note in (renamed, self._now(entry.note)):
            yield note, entry.rule, entry.subject
            yield note, entry.rule, self._now(entry.subject)

    def _now(self, path: str) -> str:
        """Today's place of a file or folder. Anything else is returned as it is."""
        bare = path.rstrip("/")
        moved = self._project.moves.destination(bare) if bare in self._project.history.gone else None
        return moved + path[len(bare) :] if moved and bare not in self._project.snapshot.paths else path

    def _follow_passages(self, entries: Sequence[BaselineEntry]) -> list[BaselineEntry]:
        """Match each entry whose passage now stands in another note, and return the rest."""
        wanted = {(entry.rule, entry.subject) for entry in entries}
        unclaimed: dict[_Key, list[_Key]] = defaultdict(list)
        for key, findings in self._findings.items():
            if key not in self._matched and key[1:] in wanted:
                for passage in filter(None, map(self._passage_of, findings)):
                    unclaimed[passage, *key[1:]].append(key)
        left = []
        for entry in entries:
            keys = unclaimed.get((entry.passage, entry.rule, entry.subject), ())
            if not self._match(entry, [key for key in keys if key not in self._matched]):
                left.append(entry)
        return left

    def _passage_of(self, finding: RuleFinding) -> str:
        note = self._project.notes.get(finding.note or "")
        if note is None or note.path != finding.path or not finding.line or not finding.column:
            return ""
        offset = note.document.offset(finding.line - note.first_line + 1, finding.column)
        passage = passage_at(self._passages(note), offset)
        return passage.id if passage else ""

    def _is_unchecked(self, entry: BaselineEntry) -> bool:
        project, rule = self._project, RULES.get(entry.rule)
        note = project.notes.get(entry.note)
        if rule is None or project.history_problem or (note and note.problem):
            return True
        if entry.note.startswith(EXTERNAL_PREFIX) and not (project.memory and project.memory.external):
            return True
        is_off = project.config.severity(rule.name, note.path if note else entry.note, rule.severity) is None
        return is_off or rule.name in self._failed_rules
