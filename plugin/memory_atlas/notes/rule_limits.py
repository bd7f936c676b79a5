"""The limits on the globs of all rules together.

They are applied in the order of the rules' paths before anything is judged, so neither the cache nor the number
of processes changes which rules are refused.
"""

from collections.abc import Iterable
from dataclasses import replace

from memory_atlas.core.globs import MAX_RULE_GLOBS, Budget, BudgetError, GlobError, compile_glob
from memory_atlas.core.vocabulary import Kind
from memory_atlas.notes.collector import NoteCollector
from memory_atlas.notes.records import Problem, Scope
from memory_atlas.notes.rules import anchored, rule_home, written_globs

_FREE_GLOBS = 100
"""So many may each be tried on every file. Most repositories have fewer, and need no count of tries."""
_REMEDY = "Give the rules fewer or narrower globs, or add some rules to `exclude`."
_TOO_MANY = Problem(f"With the rules before it, it has over {MAX_RULE_GLOBS:,} globs.", _REMEDY)
_TOO_BROAD = Problem("With the rules before it, its globs must be tried on too many files.", _REMEDY)


def limit_rule_globs(collector: NoteCollector) -> None:
    """Make unreadable the rule that passes a limit, and each later one that has globs."""
    tally, problem = _Tally(collector), None
    rules = (note for note in collector.notes.values() if note.kind is Kind.RULE and not note.problem)
    for note in sorted(rules, key=lambda note: note.id):
        document = collector.document(collector.snapshot.follow(note.path) or note.path)
        patterns = written_globs(document.front_matter)
        if patterns and (problem := problem or tally.add(patterns, rule_home(note.path))):
            collector.put(replace(note, scope=Scope(), problem=problem))


class _Tally:
    """The globs so far, and the paths that they will be tried on."""

    def __init__(self, collector: NoteCollector) -> None:
        self._paths, self._gone = collector.snapshot.paths, collector.gone
        self._count = 0
        self._budget = Budget.for_files(len(self._paths.files))
        self._matching: set[str] = set()

    def add(self, patterns: Iterable[str], home: str) -> Problem | None:
        for pattern in (pattern.removeprefix("!") for pattern in patterns):
            try:
                self._count += len(compile_glob(anchored(pattern, home)))
                if self._count > MAX_RULE_GLOBS:
                    return _TOO_MANY
                if self._count > _FREE_GLOBS:
                    self._charge(pattern, home)
            except GlobError:
                self._count += 1  # It is never tried.
            except BudgetError:
                return _TOO_BROAD
        return None

    def _charge(self, pattern: str, home: str) -> None:
        """A glob that matches is tried once for all rules. Any other is also tried in other places and forms."""
        if (in_home := anchored(pattern, home)) in self._matching:
            return
        if sum(len(self._paths.covered(glob, self._budget)) for glob in compile_glob(in_home)):
            self._matching.add(in_home)
            return
        for paths in (self._paths, self._gone()):
            paths.matching(anchored(f"**/{pattern}", home), budget=self._budget)
            if home:
                paths.matching(anchored(pattern, ""), most=1, budget=self._budget)
