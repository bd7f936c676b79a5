"""The content of a report, which each format renders."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from memory_atlas.atlas.result import Atlas
from memory_atlas.core.config import nearest_choice
from memory_atlas.core.errors import AtlasError
from memory_atlas.core.vocabulary import Severity, State, counted, percent
from memory_atlas.graph.risk import Risk
from memory_atlas.notes.findings import RuleFinding
from memory_atlas.notes.records import EXTERNAL_PREFIX, Note
from memory_atlas.pins.passages.records import Mark
from memory_atlas.repo.arguments import repository_path
from memory_atlas.repo.paths import is_within
from memory_atlas.reports.causes import CauseGroup, group_by_cause
from memory_atlas.reports.escaping import clip
from memory_atlas.reports.totals import real_notes
from memory_atlas.review.baseline import Baseline
from memory_atlas.review.records import Review
from memory_atlas.text.terminal import one_line

_COUNTED_STATES = (
    State.ORPHANED,
    State.STALE,
    State.UNVERIFIED,
    State.UNSUPPORTED,
    State.DISABLED,
    State.CURRENT,
)


@dataclass(frozen=True, kw_only=True)
class Report:
    """An atlas, and those of its findings that were asked for."""

    atlas: Atlas
    findings: Sequence[RuleFinding]
    paths: Sequence[str] = ()
    """The files and folders that the report was narrowed to."""
    review: Review | None = None
    """The comparison with a base. With one, `findings` holds only what the branch introduces."""
    verbose: bool = False
    baselined: Sequence[RuleFinding] = ()
    """The findings that the baseline hides."""
    obsolete_entries: int = 0
    """How many entries of the baseline have no finding any more."""

    @property
    def notes(self) -> list[Note]:
        """The notes within the paths that were asked for, less the pointers."""
        notes = real_notes(self.atlas)
        return [note for note in notes if not self.paths or _any_within([note.display_path], self.paths)]

    def narrowed_to(self, paths: Sequence[str]) -> "Report":
        """The part of the report that is in or about some files and folders."""
        return replace(self._where(lambda *places: _any_within(places, paths)), paths=paths)

    def owned_by(self, owners: Collection[str]) -> "Report":
        """The part of the report whose files to edit belong to one of some owners."""
        return self._where(lambda place, *_: any(name in owners for name in owners_of(self.atlas, place)))

    def without_baselined(self, baseline: Baseline) -> "Report":
        """The report without the findings that a baseline accepts."""
        kept = [finding for finding in self.findings if not baseline.accepts(finding)]
        hidden = list(filter(baseline.accepts, self.findings))
        review = self.review and replace(self.review, new=kept, silenced=[*self.review.silenced, *hidden])
        return replace(
            self, findings=kept, review=review, baselined=hidden, obsolete_entries=len(baseline.obsolete)
        )

    def _where(self, is_wanted: Callable[..., bool]) -> "Report":
        """`is_wanted` is given each item's file to edit, and then the paths that the item is about."""

        def kept(findings: Sequence[RuleFinding]) -> list[RuleFinding]:
            return [finding for finding in findings if is_wanted(place_of(finding), *finding.about)]

        if review := self.review:
            review = replace(
                review,
                new=kept(review.new),
                existing=kept(review.existing),
                fixed=kept(review.fixed),
                silenced=kept(review.silenced),
                at_risk=[risk for risk in review.at_risk if is_wanted(risk.note.display_path, risk.file)],
                untouched=[
                    item
                    for item in review.untouched
                    if is_wanted(
                        item.note.display_path,
                        *item.cites,
                        *(change.path for change in item.named.values()),
                        *item.governs,
                    )
                ],
                instruction_edits=[
                    edit for edit in review.instruction_edits if is_wanted(*reversed(edit.change.paths))
                ],
            )
        return replace(self, findings=kept(self.findings), baselined=kept(self.baselined), review=review)

    @property
    def by_cause(self) -> list[CauseGroup]:
        return group_by_cause(self.atlas.project, self.findings, self.review)

    @property
    def risks_by_change(self) -> dict[str, list[Risk]]:
        """The passages at risk, under the sentence that says what changed."""
        groups = defaultdict(list)
        for risk in self.review.at_risk if self.review else ():
            groups[risk.change].append(risk)
        return groups

    @property
    def worst_first(self) -> list[RuleFinding]:
        return sorted(self.findings, key=lambda finding: -finding.severity.rank)

    @property
    def by_occurrence(self) -> dict[str, RuleFinding]:
        """The findings, worst first, each under a fingerprint of its own.

        One subject on several lines has one fingerprint, and the forges would show only one of them.
        """
        seen: Counter[str] = Counter()
        numbered = {}
        for finding in self.worst_first:
            seen[finding.fingerprint] += 1
            numbered[f"{finding.fingerprint}:{seen[finding.fingerprint]}"] = finding
        return numbered

    @property
    def tally(self) -> str:
        """Say "2 errors, 1 hint", or that there is nothing."""
        return tally_of(self.findings, "new " if self.review or self.baselined else "")

    @property
    def repairs(self) -> str:
        """What `fix` can repair, and what comments and the baseline hide, if anything."""
        fixable, silenced = sum(finding.fixable for finding in self.findings), self.atlas.silenced
        obsolete = counted(self.obsolete_entries, "obsolete entry", "obsolete entries")
        parts = (
            (fixable, f"`memory-atlas fix` repairs {fixable:,}."),
            (silenced, f"{silenced:,} silenced."),
            (len(self.baselined), f"{len(self.baselined):,} in the baseline."),
            (self.obsolete_entries, f"`memory-atlas baseline` removes {obsolete}."),
        )
        return " ".join(sentence for count, sentence in parts if count)

    @property
    def comparison(self) -> str:
        """How the branch stands to its base, if there is one."""
        if not (review := self.review):
            return ""
        parts = [f"{counted(len(review.changes), 'file')} changed"]
        if review.fixed:
            parts.append(f"{counted(len(review.fixed), 'finding')} fixed")
        if review.silenced:
            parts.append(f"{counted(len(review.silenced), 'finding')} silenced")
        if review.existing:
            parts.append(f"{counted(len(review.existing), 'older finding')} not shown")
        return f"Compared with {review.base_label}: {', '.join(parts)}."

    @property
    def quiet_line(self) -> str | None:
        """The whole report, for a branch with no news."""
        if not self.review or self.review.has_news or self.verbose:
            return None
        rules = sorted({item.rule for item in self.atlas.unchecked})
        gaps = f"Unchecked: {', '.join(rules)}." if rules else ""
        parts = ("No new findings, and no passage at risk.", self.comparison, gaps, self.review.reminder)
        return " ".join(filter(None, parts))

    @property
    def overview(self) -> list[str]:
        """Sentences on the whole repository: its notes, how far they were checked, and its coverage."""
        atlas, project = self.atlas, self.atlas.project
        if not project.notes:
            return ["No notes found.", *self._set_aside]
        notes = real_notes(atlas)
        counts = Counter(map(atlas.state, notes))
        # Unpinned is the healthy state of most notes, and would read as a fault.
        states = ", ".join(f"{counts[state]:,} {state}" for state in _COUNTED_STATES if counts[state])
        sentences = [f"Read {counted(len(notes), 'note')}{f' ({states})' if states else ''}."]
        # A pin speaks for its whole note, and an entry's passages are counted with its file.
        passages = [atlas.passages(n) for n in notes if n.id not in project.pins and n.entry is None]
        if total := sum(each.total for each in passages):
            checked = sum(each.checked for each in passages)
            where = " in notes with no pin" if project.pins else ""
            sentences.append(
                f"Something was checked in {checked:,} of the {counted(total, 'passage')}{where}."
            )
        marks = Counter(item.mark for judged in project.verdicts.judged.values() for item in judged)
        if marks:
            lapsed = (
                f", and the evidence has since changed for {marks[Mark.LAPSED]:,}"
                if marks[Mark.LAPSED]
                else ""
            )
            sentences.append(f"A reader judged {counted(marks.total(), 'passage')}{lapsed}.")
        if (share := atlas.coverage.share) is not None:
            files = counted(len(atlas.coverage.levels), "source file")
            recent = atlas.coverage.share_of_recent_work
            work = f", and {percent(recent)} of recent work" if share and recent is not None else ""
            sentences.append(f"Notes for a file or its area cover {percent(share)} of {files}{work}.")
            if (sharing := atlas.coverage.median_sharing or 0) > 1:
                sentences[-1] += f" Typically {sharing:,} files share the nearest note."
        return [*sentences, *self._set_aside]

    @property
    def _set_aside(self) -> list[str]:
        if not (files := self.atlas.project.set_aside):
            return []
        more = f" and {counted(len(files) - 1, 'more file')}" if len(files) > 1 else ""
        return [f"Set aside, and so unchecked: `{files[0].path}`{more}. `--verbose` says why."]

    @property
    def unchecked(self) -> dict[str, list[str]]:
        """The rules that could not be applied, by reason."""
        rules = defaultdict(list)
        for item in self.atlas.unchecked:
            rules[item.reason].append(item.rule)
        return rules

    def cause(self, finding: RuleFinding) -> str | None:
        return self.review.causes.get(finding.fingerprint) if self.review else None

    def description(self, finding: RuleFinding) -> str:
        """All that there is to say of a finding, on one line."""
        parts = (finding.message, self.cause(finding), finding.remedy)
        return " ".join(clip(one_line(part)) for part in parts if part)


def tally_of(findings: Sequence[RuleFinding], adjective: str = "") -> str:
    """The number of findings of each severity. An `adjective` ends with a space."""
    counts = Counter(finding.severity for finding in findings)
    parts = [counted(counts[level], adjective + level) for level in reversed(Severity) if counts[level]]
    return ", ".join(parts) or f"No {adjective}findings"


def place_of(finding: RuleFinding) -> str:
    """The file to edit. One in external memory is marked, since the repository has no such path."""
    return (EXTERNAL_PREFIX if is_external(finding) else "") + path_in_root(finding) or "."


def path_in_root(finding: RuleFinding) -> str:
    """The file to edit, from the root of the repository or of external memory."""
    return finding.path if finding.note else finding.path.removeprefix(EXTERNAL_PREFIX)


def position_of(finding: RuleFinding) -> str:
    return place_of(finding) + (f":{finding.line}" if finding.line else "")


def end_column(finding: RuleFinding) -> int | None:
    """The column just after the subject, where that stands on one line."""
    is_placed = finding.line and finding.subject and "\n" not in finding.subject
    return finding.column + len(finding.subject) if finding.column and is_placed else None


def is_external(finding: RuleFinding) -> bool:
    return (finding.note or finding.path).startswith(EXTERNAL_PREFIX)


def owners_of(atlas: Atlas, place: str) -> tuple[str, ...]:
    """Who owns a path as reports give it. CODEOWNERS does not speak for external memory."""
    return () if place.startswith(EXTERNAL_PREFIX) else atlas.project.owners.of(place)


def known_path(atlas: Atlas, typed: str, *, start: Path | None = None) -> str:
    """A typed path as findings spell it. A misspelt one is refused: it would have none, and so pass."""
    project = atlas.project
    if typed.startswith(EXTERNAL_PREFIX):
        path = typed.rstrip("/")
        is_known = any(
            is_within(EXTERNAL_PREFIX + note.path, path) for note in project.notes.values() if note.external
        )
    else:
        path = repository_path(project.snapshot, typed, start=start)
        is_known = path in project.snapshot.paths or path in project.history.gone
    if is_known or any(concerns(finding, [path]) for finding in atlas.findings):
        return path
    raise AtlasError(
        f"{typed} is not in the repository or its history, or git ignores it. Check its spelling."
    )


def known_owner(atlas: Atlas, typed: str) -> set[str]:
    """A typed owner as CODEOWNERS spells it. The `@` and the letter case are optional; a typo is refused."""
    owners = atlas.project.owners
    if not owners.names:
        raise AtlasError("--owner needs a CODEOWNERS file that names owners, and this repository has none.")
    found = {name for name in owners.names if name.lstrip("@").casefold() == typed.lstrip("@").casefold()}
    if not found:
        raise AtlasError(
            f"{owners.path} names no owner `{typed}`; {clip(nearest_choice(typed, owners.names))}"
        )
    return found


def concerns(finding: RuleFinding, paths: Sequence[str]) -> bool:
    """Whether a finding is in or about one of some files and folders."""
    return _any_within((place_of(finding), *finding.about), paths)


def _any_within(places: Sequence[str], paths: Sequence[str]) -> bool:
    return any(is_within(place, path) for place in places for path in paths)
