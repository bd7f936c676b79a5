"""The verdict on a command: it holds, its target was removed, or nothing defines it."""

import contextlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from memory_atlas.claims.claim import Claim, Fault
from memory_atlas.claims.commands.command_lines import Command, find_commands
from memory_atlas.claims.commands.empty_suites import TEST_TOOLS, TestRun, judge_test_run
from memory_atlas.claims.commands.lookup import RunnerManifests
from memory_atlas.claims.commands.rules import DEAD_COMMAND, UNRESOLVED_COMMAND
from memory_atlas.claims.commands.runners import JUST, MAKE, RUNNERS, Runner
from memory_atlas.claims.commands.undefined import severity_of_undefined, why_not_reported
from memory_atlas.claims.cues import Cue, explain
from memory_atlas.claims.kind import Candidate, ClaimKind, Codebase
from memory_atlas.claims.note_scope import area_of
from memory_atlas.claims.origins import MissingVersionError
from memory_atlas.core.vocabulary import Severity
from memory_atlas.notes.findings import Replace, suggest
from memory_atlas.notes.records import Note
from memory_atlas.repo.history import Change
from memory_atlas.repo.paths import is_within, name_of, parent_of
from memory_atlas.text.similar import CloseMatches, letters_of

_MAX_EARLIER_CHANGES = 200
_OTHER_FILES_READ = re.compile(
    "|".join(tool.config_files for tool in TEST_TOOLS.values() if tool.config_files)
    + r"|\.gitignore|.*\.ya?ml"  # What Taskfiles include.
)


class Commands(ClaimKind[Command | TestRun]):
    """A command is dead if its target was defined when the note gave it, and is not now."""

    name = "command"
    rules = (DEAD_COMMAND, UNRESOLVED_COMMAND)

    def __init__(self, code: Codebase) -> None:
        super().__init__(code)
        self._index = RunnerManifests(code)
        self._defined = cache(self._list_defined)
        self._added = cache(self._list_added)

    def find(self, note: Note) -> Iterator[Command | TestRun]:
        return find_commands(note.document)

    def reads(self, path: str) -> bool:
        if _OTHER_FILES_READ.fullmatch(name_of(path)) or any(runner.is_manifest(path) for runner in RUNNERS):
            return True
        return any(
            path in files for runner in (MAKE, JUST) for files in self._index.included(runner).values()
        )

    def judge(self, candidate: Candidate[Any]) -> Claim | None:
        if isinstance(candidate.mention, TestRun):
            return judge_test_run(candidate)
        return self._judge_command(candidate)

    def reconsider(self, claims: list[Claim]) -> list[Claim]:
        """A command line gives one warning at most, and none beside an error: a missing package has no scripts."""
        reported = {claim.start for claim in claims if claim.fault and claim.fault.severity is Severity.ERROR}
        kept = []
        for claim in claims:
            if claim.fault and claim.fault.severity is not Severity.ERROR:
                if claim.start in reported:
                    continue
                reported.add(claim.start)
            kept.append(claim)
        return kept

    def _judge_command(self, candidate: Candidate[Command]) -> Claim | None:
        note, command, index = candidate.note, candidate.mention, self._index
        runner = command.runner
        if not runner.parts(command.target) or re.fullmatch(runner.built_in, command.target):
            return None
        manifests = index.addressed(note, command)
        if defining := index.defining(command, manifests):
            if all(problems := [index.now(runner, path).problem for path in defining]):
                return candidate.blocked(problems[0])
            manifests = [path for path in manifests if is_within(area_of(note), parent_of(path))]
            if reached := [
                path
                for path in defining
                if runner.severity is not Severity.ERROR
                or index.is_in_reach(path, index.in_use(runner, manifests), note, command)
            ]:
                return candidate.holds(max(reached, key=lambda path: self._rank(command, path, manifests)))
        included = {path for paths in index.included(runner).values() for path in paths}
        if others := index.defining(command, sorted(included - {*index.own(runner)})):
            return candidate.holds(others[0])
        if runner.is_extensible and (not manifests or index.is_mentioned(command)):
            return None
        origin = candidate.origin if manifests else None
        since = self.code.history.changes_since
        changes = [change for path in manifests for change in since(path, origin.commit)] if origin else []
        change = index.removal(command, _newest_first(changes))
        if change is None:
            return self._judge_undefined(candidate, manifests)
        if origin and origin.is_reworded and (cues := candidate.cues & (Cue.GONE | Cue.FORBIDDEN)):
            return candidate.skip(explain(cues))
        return candidate.fails(self._dead(candidate, change))

    def _rank(self, command: Command, path: str, own: list[str]) -> tuple[bool, bool, int]:
        """Orders the manifests that run a command, by how likely each is the one meant."""
        return path in own, command.target in self._index.now(command.runner, path).definitions, len(path)

    def _judge_undefined(self, candidate: Candidate[Command], manifests: list[str]) -> Claim | None:
        command, index = candidate.mention, self._index
        reason = why_not_reported(candidate, index)
        removal = None if reason else self._earlier_removal(command, manifests)
        if command.runner.is_extensible and not removal:
            return None
        files = self.code.snapshot.paths.files
        here = [path for path in index.in_use(command.runner, manifests) if path in files]
        if not reason and (
            severity := severity_of_undefined(candidate, index, here, was_removed=bool(removal))
        ):
            return candidate.fails(self._undefined(candidate, here, removal, severity))
        if not manifests:
            return candidate.skip("The repository has no manifest for it.")
        return candidate.unresolved(
            reason or "No manifest defines it, but it may be a program, or be meant for another project."
        )

    def _undefined(
        self, candidate: Candidate[Command], manifests: list[str], removal: Change | None, severity: Severity
    ) -> Fault:
        command = candidate.mention
        noun = f"{command.runner.noun} `{command.target}`"
        if removal:
            cause = f"the {noun} was removed from `{removal.path}` in {removal.commit.label}"
        elif len(manifests) == 1:
            cause = f"`{manifests[0]}` defines no {noun}"
        elif manifests:
            cause = f"no manifest defines the {noun}"
        else:
            cause = f"the repository has no manifest for `{command.tool}`"
        fix = _near_match(candidate, self._defined(command.runner, tuple(manifests)), cutoff=0.75)
        return Fault(
            rule=UNRESOLVED_COMMAND,
            severity=severity,
            message=f"`{candidate.written}` does not run: {cause}.",
            remedy=_remedy(fix, f"Give a command that exists, or define the {command.runner.noun}."),
            evidence={"target": command.target, **(_removal_evidence(removal) if removal else {})},
            fix=fix,
            was=removal.path if removal else None,
            now=manifests[0] if len(manifests) == 1 else None,
        )

    def _list_defined(self, runner: Runner, manifests: tuple[str, ...]) -> CloseMatches:
        return CloseMatches(
            {name for path in manifests for name in self._index.now(runner, path).definitions}
        )

    def _list_added(self, runner: Runner, change: Change) -> tuple[CloseMatches, dict[str, CloseMatches]]:
        """The targets that a manifest has gained since just before a change: all of them, and by their body."""
        before = self._index.then(runner, change.path, change.old_blob).definitions
        by_body = defaultdict(list)
        for name, body in self._index.now(runner, change.path).definitions.items():
            if name not in before:
                by_body[repr(body)].append(name)  # A body may be a list or a table.
        added = CloseMatches(name for names in by_body.values() for name in names)
        return added, {body: CloseMatches(names) for body, names in by_body.items()}

    def _earlier_removal(self, command: Command, manifests: list[str]) -> Change | None:
        changes = _newest_first(change for path in manifests for change in self.code.history.changes_to(path))
        with contextlib.suppress(MissingVersionError):  # It only adds to the evidence.
            return self._index.removal(command, changes[:_MAX_EARLIER_CHANGES])
        return None

    def _dead(self, candidate: Candidate[Command], change: Change) -> Fault:
        command, runner = candidate.mention, candidate.mention.runner
        before = self._index.then(runner, change.path, change.old_blob).definitions
        added, by_body = self._added(runner, change)
        renamed = by_body.get(repr(body)) if (body := before.get(command.target)) else None
        fix = (renamed and _near_match(candidate, renamed, cutoff=0)) or _near_match(
            candidate, added, cutoff=0.6
        )
        fault = Fault(
            rule=DEAD_COMMAND,
            severity=runner.severity,
            message=f"`{candidate.written}` no longer runs: the {runner.noun} `{command.target}` was removed from "
            f"`{change.path}` in {change.commit.label}.",
            remedy=_remedy(fix, "Give the command that took its place."),
            evidence=_removal_evidence(change) | {"target": command.target},
            fix=fix,
            removed=change.commit,
            was=change.path,
        )
        # Only the plain forms of the longest-tested runners are errors. Taskipy shares `task` with one.
        is_less_sure = command.is_indirect or name_of(change.path) == "pyproject.toml"
        return replace(fault, severity=Severity.WARNING) if is_less_sure else fault


def _newest_first(changes: Iterable[Change]) -> list[Change]:
    return sorted(changes, key=lambda change: (change.commit.age, change.path))


def _removal_evidence(change: Change) -> dict[str, str | None]:
    return {**change.commit.evidence, "manifest": change.path}


def _near_match(candidate: Candidate[Command], names: CloseMatches, *, cutoff: float) -> Replace | None:
    """The command with another name as its target, if just one is close."""
    target = candidate.mention.target
    close = names.find(target, cutoff=cutoff)
    exact = [
        name for name in close if letters_of(name) == letters_of(target)
    ]  # `type-check` for `typecheck`.
    close = exact or close
    return suggest(candidate.written.removesuffix(target) + close[0]) if len(close) == 1 else None


def _remedy(fix: Replace | None, otherwise: str) -> str:
    return f"Write `{fix.to}`, if that is meant." if fix else otherwise
