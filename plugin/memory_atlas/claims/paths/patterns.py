"""The verdict on a path that stands for many: a glob, a set in braces, or one with a placeholder."""

import re
from dataclasses import replace

from memory_atlas.claims.claim import Form
from memory_atlas.claims.cues import Cue
from memory_atlas.claims.paths import path_syntax
from memory_atlas.claims.paths.near_matches import is_convertible
from memory_atlas.claims.paths.never_existed import never_existed
from memory_atlas.claims.paths.records import PathFault
from memory_atlas.claims.paths.removed import removed_anywhere, removed_in_full
from memory_atlas.claims.paths.resolver import bare
from memory_atlas.claims.paths.unresolved import UnresolvedPath
from memory_atlas.core.globs import MAX_EXPANSIONS, Budget, GlobError, compile_glob, expand_braces
from memory_atlas.repo.paths import extension_of

_FIXED = re.compile(r"[^*?{<$%…]*")
_EXTENSIONS = re.compile(r"\.\{[^{}/]*\}$")
_MAX_MEMBERS = 30
_LEAST_ALLOWANCE = 100
_TRIES_IN_A_RUN = 20_000_000
_TRIES_PER_CHARACTER = 10


def share_of_tries(note_count: int) -> int:
    """Each note's equal share of the paths that a run may try globs on. It changes only as the count doubles."""
    return _TRIES_IN_A_RUN >> note_count.bit_length()


class GlobAllowance:
    """How many more patterns the braces in one note's globs may stand for, and paths they may be tried on.

    Both grow with the note's length, so that a whole run costs no more than the notes' length. An allowance
    that notes drew from in turn would give other results with the cache than without it.
    """

    def __init__(self, note_length: int, note_count: int) -> None:
        self.tries = Budget(share_of_tries(note_count) + _TRIES_PER_CHARACTER * note_length)
        self.whole = self._left = min(max(note_length, _LEAST_ALLOWANCE), MAX_EXPANSIONS)

    def admits(self, pattern: str) -> bool:
        """Take a pattern's expansions from what is left. After one that does not fit, none with braces does."""
        if "{" not in pattern:
            return True
        if not self._left:
            return False
        try:
            self._left -= len(expand_braces(pattern, self._left))
        except GlobError:
            self._left = 0
            return False
        return True


def unmatched_glob(unresolved: UnresolvedPath) -> PathFault | None:
    return removed_anywhere(unresolved) or _other_extension(unresolved) or faulty_start(unresolved)


def faulty_start(unresolved: UnresolvedPath) -> PathFault | None:
    """The fault of the folders before the part that varies, which are gone or misspelt."""
    start = _fixed_start(unresolved.path)
    if not bare(start) or unresolved.now.exact(start) or unresolved.now.by_ending(start):
        return None
    if fault := dead_folder(unresolved):
        return fault
    found = never_existed(replace(unresolved, path=start)) if start.count("/") > 1 else None
    if not isinstance(found, PathFault) or found.now is None:
        return None
    return replace(
        found, reason=f"matches nothing: `{start}` {found.reason}", suggestion=None, is_fixable=False
    )


def dead_folder(unresolved: UnresolvedPath) -> PathFault | None:
    """The fault of a path, perhaps an example or a file yet to be written, in a folder that is gone."""
    start, written = _fixed_start(unresolved.path), unresolved.mention.written
    now, gone = unresolved.now, unresolved.gone
    if not bare(start) or start.startswith(("/", "@", "~")) or not gone.exact(start) or now.exact(start):
        return None
    folder = replace(unresolved, path=start)
    fault = None if now.by_ending(start) else removed_in_full(folder, ())
    # Any project may once have had a `tests/` or an `api/`, and a branch's name may start so.
    if fault is None or (folder.is_one_name and not fault.removed) or unresolved.cues & Cue.ELSEWHERE:
        return None
    is_spelled = fault.suggestion and written.startswith(start) and unresolved.mention.form is not Form.TREE
    return replace(
        fault,
        reason=f"lies in `{start}`, which {fault.reason}",
        suggestion=f"{(fault.suggestion or '').rstrip('/')}/{written[len(start) :]}" if is_spelled else None,
        now=None,
        is_fixable=False,
        is_indirect=True,
    )


def faulty_member(unresolved: UnresolvedPath) -> PathFault | None:
    """The fault of one member of a set such as `jobs/{mail,tax}.py`, whose other members exist."""
    if unresolved.path.count("{") != 1 or ("*" in unresolved.path and _EXTENSIONS.search(unresolved.path)):
        return None
    members = [glob.pattern for glob in compile_glob(unresolved.path)[:_MAX_MEMBERS]]
    missing = [member for member in members if not unresolved.now.by_glob(member, most=1)]
    for path in missing:
        member = replace(unresolved, path=path, has_peers=len(missing) * 2 <= len(members))
        if unresolved.now.as_module(path):
            continue
        fault = removed_anywhere(member) or (None if path_syntax.is_glob(path) else never_existed(member))
        if isinstance(fault, PathFault):
            reason = f"names `{path}`, which {fault.reason}"
            return replace(fault, reason=reason, suggestion=None, is_fixable=False, is_indirect=True)
    return None


def _other_extension(unresolved: UnresolvedPath) -> PathFault | None:
    pattern, extension = unresolved.path, extension_of(unresolved.path)
    if not path_syntax.has_file_name(pattern) or not bare(_fixed_start(pattern)) or unresolved.cues:
        return None
    if unresolved.mention.form is Form.FENCE or unresolved.is_outside_git:
        return None
    stem = pattern[: -len(extension)]
    others = {extension_of(path) for path in unresolved.now.by_glob(f"{stem}.*")}
    others = {other for other in others if other and is_convertible(f"a{other}", pattern)}
    if len(others) != 1:
        return None
    other = others.pop()
    return PathFault(
        reason=f"matches nothing, but `{stem}{other}` does",
        suggestion=unresolved.mention.written[: -len(extension)] + other,
        is_likely=True,
    )


def _fixed_start(path: str) -> str:
    """The folders before the first wildcard or placeholder, or else before the last name."""
    fixed = _FIXED.match(path.partition("...")[0])
    start = fixed[0] if fixed else ""
    return (start.rstrip("/") if start == path else start).rpartition("/")[0] + "/"
