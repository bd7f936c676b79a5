"""The verdict on a path that history does not know. Most are no claim about this repository at all."""

import re
from dataclasses import replace

from memory_atlas.claims.claim import Form
from memory_atlas.claims.cues import Cue, explain
from memory_atlas.claims.note_scope import max_severity
from memory_atlas.claims.paths import path_syntax
from memory_atlas.claims.paths.arguments import ArgumentRole
from memory_atlas.claims.paths.near_matches import NearMatch
from memory_atlas.claims.paths.records import PathFault
from memory_atlas.claims.paths.resolver import bare
from memory_atlas.claims.paths.unresolved import UnresolvedPath
from memory_atlas.core.vocabulary import Severity
from memory_atlas.repo.paths import is_within, name_of, parent_of

_DEEP = 3  # Real folders at the start of a path, from which on it is hardly made up.
_PAGE = re.compile(r"[A-Z][A-Z_-]+\.md")
_SEE = re.compile(r"\b[Ss]ee \W*$")
_LOCAL = re.compile(r"(?:^|[._-])(?:local|secrets?|override)[._-]")
_SUITES = ("unit", "integration", "functional", "e2e")
_NOT_HERE = "Nothing shows that it means a path of this repository."


def never_existed(unresolved: UnresolvedPath) -> PathFault | str | None:
    """The path's fault, or else why it is passed over, or None where it does not look like a path at all."""
    unresolved = _without_repository_name(unresolved)
    mention = unresolved.mention
    is_like_a_path = (
        path_syntax.has_file_name(unresolved.path)
        or unresolved.path.endswith("/")
        or unresolved.real_depth > 0
    )
    if mention.form in (Form.FENCE, Form.COMMAND) and not _is_read_by_command(unresolved):
        return "It stands in sample code, and history does not know it." if is_like_a_path else None
    if not _is_about_here(unresolved):
        return _NOT_HERE if is_like_a_path and " " not in unresolved.path else None
    near = unresolved.near.by_case(
        unresolved.path, unresolved.now, in_full=mention.is_link or unresolved.is_one_name
    )
    is_placed = not unresolved.is_one_name and (
        unresolved.real_depth > 0
        or path_syntax.has_file_name(unresolved.path)
        or _starts_as_an_ending(unresolved)
    )
    is_placed |= _is_missing_page(unresolved)
    if not (near or mention.is_link or is_placed or (unresolved.has_peers and is_like_a_path)):
        return _NOT_HERE if is_like_a_path else None
    if reason := _why_harmless(unresolved, trusts_cues=not mention.is_link and not near):
        return reason
    near = near or unresolved.near.find(
        unresolved.path, unresolved.now, is_link=mention.is_link, is_run=unresolved.role is not None
    )
    if not near and not mention.is_link and not unresolved.has_peers and _is_no_place(unresolved):
        return _NOT_HERE
    if not (near or mention.is_link or unresolved.real_depth or _speaks_of_here(unresolved)):
        return _NOT_HERE
    if not near and unresolved.role is ArgumentRole.CHECKED and not _is_test_suite(unresolved):
        return "It may only show how to run one test or check one file."
    fault = _fault(unresolved, near)
    return (
        replace(fault, is_likely=False, is_fixable=False)
        if unresolved.cues & (Cue.EXAMPLE | Cue.OPTIONAL)
        else fault
    )


def _speaks_of_here(unresolved: UnresolvedPath) -> bool:
    """Skills and manuals are full of paths in other projects."""
    return max_severity(unresolved.candidate.note) is Severity.ERROR


def _starts_as_an_ending(unresolved: UnresolvedPath) -> bool:
    """Whether a folder's path counts from a package that the note does not name."""
    above = parent_of(bare(unresolved.path))
    return unresolved.path.endswith("/") and "/" in above and bool(unresolved.now.by_ending(above))


def _is_read_by_command(unresolved: UnresolvedPath) -> bool:
    """Whether a command needs the path, and it starts in a real folder."""
    return (
        unresolved.role in (ArgumentRole.NEEDED, ArgumentRole.CHECKED)
        and unresolved.real_depth > 0
        and not unresolved.cues
    )


def _why_harmless(unresolved: UnresolvedPath, *, trusts_cues: bool) -> str | None:
    if unresolved.is_made_up:
        return "Its name looks made up."
    if unresolved.cues and trusts_cues:
        return explain(unresolved.cues)
    if trusts_cues and _LOCAL.search(name_of(unresolved.path)):
        return "By its name, each developer makes their own."
    if _is_alternatives(unresolved):
        return "Its slash seems to mean “or”."
    if unresolved.is_outside_git:
        return "It is ignored, built or in a submodule, so git would not list it."
    return "It is an import from a package." if unresolved.is_package_import else None


def _is_alternatives(unresolved: UnresolvedPath) -> bool:
    """Whether it lists names, as `AGENTS.md/CLAUDE.md`, `src/cart.h/.cpp` and `api/web/docs` do."""
    *folders, last = bare(unresolved.path).split("/")
    paths = unresolved.now.paths
    if any(
        path_syntax.has_file_name(name) and paths.folders.isdisjoint(paths.named(name)) for name in folders
    ):
        return True
    if not folders or path_syntax.has_file_name(last) or unresolved.path.endswith("/"):
        return False
    return bool(set.intersection(*(set(map(parent_of, paths.named(name))) for name in (*folders, last))))


def _is_no_place(unresolved: UnresolvedPath) -> bool:
    path = unresolved.path
    if path.count("/") == 1 and "." not in path[1:] and unresolved.role is None:
        return True  # `net/url` is a package, even where a folder is called `net`.
    # "React/Next.js" is two words, and `../website/index.md` lies in a checkout beside this one.
    return not unresolved.real_depth and (unresolved.mention.form is Form.PROSE or path.startswith("../"))


def _without_repository_name(unresolved: UnresolvedPath) -> UnresolvedPath:
    first, _, rest = unresolved.path.partition("/")
    if (
        unresolved.real_depth
        or unresolved.mention.is_link
        or first.startswith(".")
        or unresolved.now.paths.named(first) == [first]
    ):
        return unresolved
    is_rooted = "/".join(rest.split("/")[:_DEEP]) in unresolved.now.paths.folders
    return replace(unresolved, path=rest) if is_rooted and rest.count("/") >= _DEEP else unresolved


def _is_about_here(unresolved: UnresolvedPath) -> bool:
    path, mention = unresolved.path, unresolved.mention
    if path.startswith(("~", "@")) or not any(unresolved.now.places(path)):
        return False
    if path.startswith("/"):
        return mention.is_link and unresolved.real_depth > 0 and path_syntax.has_file_name(path)
    if mention.is_link:
        return path_syntax.has_file_name(path) or unresolved.real_depth > 0
    if unresolved.has_peers and " " not in path:
        return True
    is_words = "." not in path[1:] and not path.endswith("/")
    if is_words and (mention.form is Form.TREE or (mention.form is Form.PROSE and not unresolved.real_depth)):
        return False
    if (
        mention.form is Form.TREE
        and not unresolved.is_one_name
        and not unresolved.now.exact(parent_of(path.rstrip("/")))
    ):
        return False  # The row above is at fault, or the drawing shows another project.
    if unresolved.is_one_name:
        return path_syntax.has_file_name(path) and mention.form in (Form.CODE, Form.IMPORT, Form.TREE)
    return " " not in path or (
        unresolved.real_depth > 0 and path_syntax.has_file_name(path) and not _is_command(unresolved)
    )


def _is_command(unresolved: UnresolvedPath) -> bool:
    """Whether the words of a code span stand apart, as in `bin/test spec/cart.rb`."""
    first, *others = unresolved.path.split()
    program = unresolved.now.exact(first)
    is_program = program is not None and program.path in unresolved.now.paths.files
    return is_program or any(
        word.startswith("-") or ("/" in word and unresolved.now.exact(word)) for word in others
    )


def _fault(unresolved: UnresolvedPath, near: NearMatch | None) -> PathFault:
    mention = unresolved.mention
    is_likely = _is_specific(unresolved) or (mention.is_link and path_syntax.has_file_name(unresolved.path))
    if near is None:
        return PathFault(reason="does not exist", is_likely=is_likely)
    is_likely |= near.is_case or unresolved.real_depth > 0 or not unresolved.is_one_name
    is_likely &= not (
        near.is_typo and unresolved.role is ArgumentRole.CHECKED
    )  # Sample names resemble real ones.
    if len(near.paths) > 1:
        return PathFault(
            reason=f"does not exist, but {len(near.paths)} paths do, {near.difference}", is_likely=is_likely
        )
    found = near.paths[0]
    recased = _recased(mention.written, found) if near.is_case else None
    return PathFault(
        reason=f"does not exist, but `{found}` does, {near.difference}",
        now=found,
        suggestion=None
        if mention.form is Form.TREE
        else recased or unresolved.spell(found, _base_for(unresolved, found)),
        is_likely=is_likely,
        is_fixable=recased is not None and mention.form is not Form.TREE,
    )


def _is_specific(unresolved: UnresolvedPath) -> bool:
    """Whether a path is too much like this repository's to be an example. Tools fill dot folders themselves."""
    mention = unresolved.mention
    if bare(unresolved.path).startswith(".") and not bare(unresolved.path).startswith(".github/"):
        return False
    if unresolved.has_peers or _is_missing_page(unresolved) or _is_test_suite(unresolved):
        return True
    if mention.form is Form.TREE:
        return False
    is_placed = unresolved.real_depth > 0 and (unresolved.is_pointed_at or unresolved.path.endswith(".sh"))
    return is_placed or unresolved.real_depth + unresolved.opens_item >= _DEEP


def _is_missing_page(unresolved: UnresolvedPath) -> bool:
    """Whether it is a page that the reader is told to see, by a name such as `ARCHITECTURE.md`."""
    start = unresolved.mention.start
    before = unresolved.candidate.note.document.text[max(0, start - 8) : start]
    return bool(_PAGE.fullmatch(unresolved.path) and _SEE.search(before)) and _speaks_of_here(unresolved)


def _is_test_suite(unresolved: UnresolvedPath) -> bool:
    """Whether a test runner is given a folder such as `tests/integration`, which is no invented example."""
    return unresolved.role is ArgumentRole.CHECKED and name_of(bare(unresolved.path)) in _SUITES


def _base_for(unresolved: UnresolvedPath, found: str) -> str:
    """The folder from which a corrected path should count."""
    if unresolved.mention.is_link and not unresolved.mention.is_from_root:
        return unresolved.now.bases[0]
    start = unresolved.now.exact(bare(unresolved.path).partition("/")[0])
    if start and start.base is not None:
        return start.base
    return next((base for base in unresolved.now.bases if is_within(found, base)), "")


def _recased(written: str, found: str) -> str | None:
    old = bare(written)
    new = found[-len(old) :]
    return written.replace(old, new) if new != old and new.casefold() == old.casefold() else None
