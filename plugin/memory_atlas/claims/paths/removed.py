"""The verdict on a path that history knows. It is dead if the note named it while it was still there."""

import re
from collections.abc import Sequence
from dataclasses import replace

from memory_atlas.claims.claim import Form
from memory_atlas.claims.cues import Cue
from memory_atlas.claims.fences import SHELL_LANGUAGES
from memory_atlas.claims.paths import path_syntax
from memory_atlas.claims.paths.arguments import ArgumentRole
from memory_atlas.claims.paths.mentions import PathMention
from memory_atlas.claims.paths.records import PathFault
from memory_atlas.claims.paths.resolver import PathMatch, bare
from memory_atlas.claims.paths.unresolved import UnresolvedPath
from memory_atlas.repo.history import Commit
from memory_atlas.repo.paths import is_within, name_of, relative_to

_IMPORT_BEFORE = re.compile(r"""(?:\bfrom|\bimport|\brequire|\binclude|\bsource)[ (]{0,2}["']$""")
_IN_TWO_QUOTES = re.compile(r"""'[^']*"|"[^"]*'""")
_MAX_NAMESAKES = 5


def removed_in_full(unresolved: UnresolvedPath, others: Sequence[str]) -> PathFault | None:
    """The fault of a path that was written in full and removed, although `others` end the same way."""
    history = unresolved.code.history
    match = unresolved.gone.exact(unresolved.path)
    removed = history.removal(match.path) if match else None
    if match is None or removed is None:
        return None
    others = [other for other in others if is_within(other, unresolved.now.area)]
    if (
        others
        and unresolved.is_one_name
        and not unresolved.mention.is_link
        and unresolved.mention.form is not Form.IMPORT
    ):
        # A reader finds a lone file name wherever it went, but a lone folder is not one of its namesakes.
        if not unresolved.path.endswith("/") or unresolved.code.moves.destination(match.path) in others:
            return None
    elif match.base != unresolved.now.area and any(
        history.existed(other, removed.age + 1) for other in others
    ):
        return None
    return _fault(unresolved, match, removed)


def removed_anywhere(unresolved: UnresolvedPath) -> PathFault | None:
    """The fault of a path's ending, an import or a glob, that only files that are gone can mean."""
    history, path = unresolved.code.history, unresolved.path
    if path_syntax.is_glob(path):
        once = unresolved.gone.by_glob(path, in_full=not unresolved.now.area)
    elif not path_syntax.has_file_name(path) and (
        path[0] == "/" or (unresolved.mention.form is Form.PROSE and path[-1] != "/")
    ):
        return None  # A route, or words with a slash between them.
    else:
        once = unresolved.gone.by_ending(path) or unresolved.gone.as_module(path)
    removals = [(commit, file) for file in once if (commit := history.removal(file))]
    removals.sort(key=lambda removal: (removal[0].age, removal[1]))
    if not removals or _is_sample_of_another_project(unresolved, removals[0][1]):
        return None
    # The file may have moved before it was deleted, so the last to go need not be the one that was named.
    named = (
        removal
        for removal in removals[:_MAX_NAMESAKES]
        if _is_proven(unresolved, PathMatch(removal[1]), removal[0])
    )
    removed, path = next(named, removals[0])
    fault = _fault(unresolved, PathMatch(path), removed)
    if (
        fault and sum(commit == removed for commit, _ in removals) > 1
    ):  # No one file's new place is the answer.
        return replace(fault, suggestion=None, is_fixable=False)
    return fault


def _is_sample_of_another_project(unresolved: UnresolvedPath, gone: str) -> bool:
    """Whether sample code matches a file by chance: the folder that its path would count from is gone too."""
    if (
        unresolved.mention.form is not Form.FENCE
        or unresolved.is_one_name
        or path_syntax.is_glob(unresolved.path)
    ):
        return False
    depth = len(bare(unresolved.path.lstrip("@~#$")).split("/"))
    return "/".join(gone.split("/")[:-depth]) not in unresolved.now.paths.folders


def _fault(unresolved: UnresolvedPath, match: PathMatch, removed: Commit) -> PathFault | None:
    if _is_data_in_code(unresolved) or unresolved.is_package_import:
        return None
    if unresolved.is_outside_git or unresolved.code.snapshot.is_ignored(match.path):
        return None
    is_proven = _is_proven(unresolved, match, removed)
    if not is_proven and not _is_suspect(unresolved, match):
        return None
    moved = unresolved.code.moves.destination(match.path)
    fate = unresolved.code.moves.fate(match.path)
    if path_syntax.is_glob(unresolved.path):
        fate = f"matches nothing now: its last match, `{match.path}`, {fate}"
    is_literal = name_of(match.path) == name_of(bare(unresolved.path))
    is_literal &= not path_syntax.is_glob(unresolved.path) and (
        match.base is not None or not unresolved.mention.is_link
    )
    meant = moved or unresolved.code.moves.likely_successor(match.path)
    suggestion = _spell(unresolved, match, meant) if meant and is_literal else None
    if meant and not moved:
        fate += f", which added `{meant}`"
    return PathFault(
        reason=fate,
        removed=removed if is_proven else None,
        was=match.path,
        now=moved,
        suggestion=suggestion,
        is_findable=not unresolved.mention.is_link and moved in unresolved.now.by_ending(unresolved.path),
        is_likely=moved is not None or _is_unambiguous(unresolved, match),
        is_fixable=is_proven
        and moved is not None
        and suggestion is not None
        and _reads_as_one_path(suggestion, unresolved.mention),
    )


def _is_unambiguous(unresolved: UnresolvedPath, match: PathMatch) -> bool:
    """Whether a path means the file that history has. A lone `setup.py` may mean any project's."""
    if unresolved.mention.is_link or not unresolved.is_one_name or unresolved.has_peers:
        return True
    return unresolved.is_pointed_at or (match.base is not None and unresolved.opens_item)


def _spell(unresolved: UnresolvedPath, match: PathMatch, path: str) -> str | None:
    """A new place as the note would write it. A row of a drawing cannot leave the row that it hangs from."""
    mention = unresolved.mention
    if mention.form is not Form.TREE:
        return unresolved.spell(path, match.base)
    above = "/".join(match.path.split("/")[: -len(bare(mention.path).split("/"))])
    if not is_within(path, above) or path == above:
        return None
    return relative_to(path, above) + ("/" if mention.written.endswith("/") else "")


def _reads_as_one_path(text: str, mention: PathMention) -> bool:
    """Whether a new name can stand in the old one's place. A link can quote anything."""
    breaks = "`|#" if mention.form in (Form.CODE, Form.IMPORT) else "`|# "
    return mention.is_link or set(breaks).isdisjoint(text)


def _is_proven(unresolved: UnresolvedPath, match: PathMatch, removed: Commit) -> bool:
    history, mention, origin = unresolved.code.history, unresolved.mention, unresolved.candidate.origin
    if origin is None or origin.commit.age <= removed.age:
        return False
    if mention.is_link:
        return True
    if origin.is_reworded and unresolved.cues & (Cue.GONE | Cue.FORBIDDEN):
        return False
    if (
        unresolved.is_one_name
        and Cue.TO_BE_MADE in unresolved.cues
        and unresolved.mention.form is not Form.TREE
    ):
        return False
    is_loose = match.base is None or unresolved.is_one_name
    if not any(history.existed(match.path, origin.commit.age + step) for step in (0, 1)):
        return not unresolved.cues and not is_loose  # The note named it before it was made.
    return not is_loose or not unresolved.cues & (Cue.EXAMPLE | Cue.GONE | Cue.OPTIONAL | Cue.ELSEWHERE)


def _is_suspect(unresolved: UnresolvedPath, match: PathMatch) -> bool:
    """Whether a path that the note named only after its removal has no harmless reading."""
    form = unresolved.mention.form
    if unresolved.mention.is_link:
        return not unresolved.cues & (Cue.EXAMPLE | Cue.OPTIONAL)
    # Nobody invents, for an example, the full path of a file that was really there.
    is_in_full = match.base is not None and match.path.count("/") > 1 and not unresolved.is_one_name
    if unresolved.cues & ~(Cue.EXAMPLE if is_in_full else Cue.NONE) or unresolved.is_made_up:
        return False
    is_file = match.path in unresolved.gone.paths.files and (
        "." in name_of(match.path) or match.path.endswith("file")
    )
    if form in (Form.FENCE, Form.COMMAND):
        is_read = unresolved.role not in (None, ArgumentRole.WRITTEN) and match.base is not None
        return is_read and (
            not unresolved.is_one_name or (is_file and unresolved.role is ArgumentRole.NEEDED)
        )
    if unresolved.has_peers and match.base is not None:
        return True
    if unresolved.is_one_name:
        return form is Form.CODE and (
            is_file
            or (unresolved.path.endswith("/") and (match.base is not None or unresolved.is_pointed_at))
        )
    return match.base is not None or (is_file and is_within(match.path, unresolved.now.area))


def _is_data_in_code(unresolved: UnresolvedPath) -> bool:
    """Whether a path is a string in sample code. An import and a shell command do name real files."""
    mention = unresolved.mention
    before = unresolved.candidate.note.document.text[max(0, mention.start - 200) : mention.start].rpartition(
        "\n"
    )[2]
    if mention.form is Form.PROSE:  # Code that has lost its fence still shows a string inside a string.
        return bool(_IN_TWO_QUOTES.fullmatch(before.lstrip()))
    if mention.form is not Form.FENCE or mention.block.language in {*SHELL_LANGUAGES, "text"}:
        return False
    return before.endswith(("'", '"', "`")) and not _IMPORT_BEFORE.search(before[-12:])
