"""Judging the paths of one note: each is found, at fault, passed over, or no path at all."""

import re
from dataclasses import replace
from functools import cache

from memory_atlas.claims.claim import Claim, Form, Obstacle, Verdict
from memory_atlas.claims.kind import Candidate, Codebase
from memory_atlas.claims.note_scope import why_unchecked
from memory_atlas.claims.paths import path_syntax
from memory_atlas.claims.paths.fragments import Fragments
from memory_atlas.claims.paths.listings import folder_of
from memory_atlas.claims.paths.mentions import PathMention
from memory_atlas.claims.paths.near_matches import NearMatches
from memory_atlas.claims.paths.never_existed import never_existed
from memory_atlas.claims.paths.patterns import (
    GlobAllowance,
    dead_folder,
    faulty_member,
    faulty_start,
    unmatched_glob,
)
from memory_atlas.claims.paths.portability import home_folder_fault, symlink_escape_fault
from memory_atlas.claims.paths.records import PathFault
from memory_atlas.claims.paths.removed import removed_anywhere, removed_in_full
from memory_atlas.claims.paths.resolver import Resolver, bare
from memory_atlas.claims.paths.rules import describe
from memory_atlas.claims.paths.unresolved import UnresolvedPath
from memory_atlas.core.globs import BudgetError
from memory_atlas.notes.records import Note
from memory_atlas.repo.paths import is_within, join, name_of
from memory_atlas.repo.roles import is_shipped
from memory_atlas.text.markdown import slugify

_FRAGMENT = re.compile(r"(?:\?[\w=&]*)?[#:](?:[\w%:.–-]*\w)?")
_PLACEHOLDER = "It holds a placeholder."
_Candidate = Candidate[PathMention]


class PathReader:
    """Takes the mentions of one note in order."""

    def __init__(
        self,
        note: Note,
        code: Codebase,
        near: NearMatches,
        fragments: Fragments,
        allowance: GlobAllowance,
        folder: str | None,
    ) -> None:
        """`folder` is where a command runs, for the paths within it."""
        self._note, self._near, self._fragments = note, near, fragments
        self._allowance = allowance
        self._snapshot, self._now = code.snapshot, code.resolver(note)
        if folder:
            self._now = Resolver(self._now.paths, [folder, *self._now.bases], folder)
        self._gone = Resolver(code.history.gone, self._now.bases, self._now.area)
        self._unchecked = why_unchecked(note)
        self._faulty_rows: set[tuple[str, ...]] = set()
        self._covered = range(0)
        self._folder_of = cache(lambda listing: folder_of(listing, self._now, self._gone.paths))

    def judge(self, candidate: _Candidate) -> Claim | None:
        mention = candidate.mention
        if mention.start in self._covered:  # A word of a code span that was read whole.
            return None
        if mention.is_heading:
            return self._quoted_heading(candidate)
        if mention.is_guess:
            return self._guess(candidate)
        if (
            mention.is_link
            and path_syntax.is_in_home_folder(mention.path)
            and not self._now.exact(mention.path)
        ):
            return self._not_found(
                candidate, self._unchecked or home_folder_fault(self._unresolved(candidate, mention.path))
            )
        if mention.form is Form.TREE:
            claim = self._row(candidate)
        else:
            claim = self._look_up(candidate, mention.path)
            if not (claim and claim.fault and claim.fault.removed):
                claim = self._entry(candidate, claim) or claim
        if claim and claim.is_checked:
            self._covered = range(claim.start, claim.end)
        return claim

    def _quoted_heading(self, candidate: _Candidate) -> Claim | None:
        match = self._now.exact(candidate.mention.path)
        if match is None or self._note.external:
            return None
        fault = self._fragments.quoted_heading_fault(candidate, match.path)
        claim = self._fails(candidate, fault, match.path) if fault else candidate.holds(match.path)
        return replace(claim, fragment=slugify(candidate.written))

    def _guess(self, candidate: _Candidate) -> Claim | None:
        """A plain word in a listing or a command, which counts only if something of that name is gone."""
        path = candidate.mention.path
        if candidate.mention.listing:
            return self._entry(candidate, None)
        if self._now.exact(path) or not self._gone.exact(path):
            return None
        fault = removed_in_full(self._unresolved(candidate, path), self._now.by_ending(path))
        return self._not_found(candidate, fault and replace(fault, is_indirect=True))

    def _entry(self, candidate: _Candidate, elsewhere: Claim | None) -> Claim | None:
        """The fault of an entry that is gone from its listing's folder, though it may have a namesake elsewhere."""
        mention = candidate.mention
        if mention.listing is None or not self._gone.paths.named(name_of(bare(mention.path))):
            return None
        folder = self._folder_of(mention.listing)
        if folder is None or (join(folder.path, bare(mention.path)) or "") in self._now.paths:
            return None
        if mention.is_guess and not (folder.is_named or folder.is_real):
            return None
        is_found = elsewhere is not None and elsewhere.verdict is Verdict.HOLDS
        if is_found and (
            self._now.exact(mention.path) or not (folder.is_named or mention.path.endswith("/"))
        ):
            return None
        gone = Resolver(self._gone.paths, [folder.path], folder.path)
        fault = removed_in_full(replace(self._unresolved(candidate, mention.path), gone=gone), ())
        if fault is None or (fault.is_findable and not folder.is_named):
            return None
        return self._not_found(
            candidate, replace(fault, is_indirect=True, is_fixable=fault.is_fixable and not is_found)
        )

    def _row(self, candidate: _Candidate) -> Claim | None:
        """A row of a drawing, whose top row may be the repository's own name."""
        mention = candidate.mention
        names = (*mention.above, mention.path)
        if any(names[:length] in self._faulty_rows for length in range(len(names))):
            return candidate.skip("The row that it hangs from is at fault.")
        full, headless = ("/".join(name.strip("/") for name in names[cut:]) for cut in (0, 1))
        is_top_known = any(r.exact(names[0]) or r.by_ending(names[0]) for r in (self._now, self._gone))
        is_full = not headless or self._now.exact(full) or (is_top_known and not self._now.exact(headless))
        path = (full if is_full else headless) + ("/" if mention.path.endswith("/") else "")
        claim = self._look_up(candidate, path)
        if claim and claim.fault:
            self._faulty_rows.add(names)
        return claim

    def _look_up(self, candidate: _Candidate, path: str) -> Claim | None:
        mention = candidate.mention
        if not path:
            return None if self._note.external else self._found(candidate, self._note.path)
        if match := self._now.exact(path):
            if match.base != self._now.bases[0] and (fault := self._shadowed(candidate, path)):
                return self._not_found(candidate, fault)
            if not self._unchecked and (fault := symlink_escape_fault(candidate, path)):
                return self._fails(candidate, fault, match.path)
            return self._found(candidate, match.path) if match.path else None
        if path_syntax.has_placeholder(path):
            return self._template(candidate, path)
        if target := self._behind_symlink(path):
            return self._found(candidate, target)
        if self._note.in_memory_root and mention.is_link:
            return candidate.skip("In a memory root, a link leads to another note or to another checkout.")
        if path_syntax.is_glob(path):
            return self._glob(candidate, path)
        is_route = (
            path.startswith(("/", "~/.")) and not mention.is_link and not path_syntax.has_file_name(path)
        )
        return None if is_route or not bare(path) else self._partial(candidate, path)

    def _shadowed(self, candidate: _Candidate, path: str) -> PathFault | None:
        """The fault of a path that starts at the note, where a file of its name higher up would hide its loss."""
        mention = candidate.mention
        if self._unchecked or not (path.startswith("./") or (mention.is_link and not mention.is_from_root)):
            return None
        beside = Resolver(self._gone.paths, self._now.bases[:1], self._now.area)
        fault = removed_in_full(replace(self._unresolved(candidate, path), gone=beside), ())
        return fault if fault and fault.removed else None

    def _partial(self, candidate: _Candidate, path: str) -> Claim | None:
        """A path that is not there in full. It may be an ending, an import, or start with the repository's name."""
        mention, has_file_name = candidate.mention, path_syntax.has_file_name(path)
        is_strict = mention.is_link and (not mention.is_from_root or "/" in path) and has_file_name
        is_word = "/" not in path and not has_file_name
        endings = [] if is_strict else self._now.by_ending(path)
        if is_strict and path.startswith("/"):  # A site serves its `public` folder at the root.
            served = (found for found in self._now.by_ending(path) if is_shipped(found.removesuffix(path)))
            if target := next(served, None):
                return self._found(candidate, target)
        unresolved = self._unresolved(candidate, path)
        fault = None if self._unchecked else removed_in_full(unresolved, endings)
        if fault and (fault.removed or not endings):
            return self._not_found(candidate, fault)
        if found := endings or ([] if is_strict else self._now.as_module(path)):
            return None if is_word else self._found(candidate, found[0] if len(found) == 1 else None)
        if (
            not mention.is_link
            and (target := self._after_repository_name(path))
            and not self._gone.exact(path)
        ):
            return self._found(candidate, target)
        if self._unchecked:
            return None if is_word else candidate.skip(self._unchecked)
        fault = removed_anywhere(unresolved)
        verdict = fault or never_existed(unresolved)
        if (
            not fault
            and not (isinstance(verdict, PathFault) and verdict.now)
            and self._is_in_text(unresolved)
        ):
            verdict = dead_folder(unresolved) or verdict
        return self._not_found(candidate, verdict)

    def _is_in_text(self, unresolved: UnresolvedPath) -> bool:
        """Whether a path is surely one, and not sample code or two words with a slash between them."""
        is_sample = unresolved.mention.form is Form.FENCE and unresolved.role is None
        return not is_sample and " " not in unresolved.path and path_syntax.has_file_name(unresolved.path)

    def _template(self, candidate: _Candidate, path: str) -> Claim | None:
        """A path with a placeholder, of which only the start can be checked."""
        if "/" not in path:
            return None
        is_sample = candidate.mention.form is Form.FENCE and candidate.mention.argument is None
        if self._unchecked or is_sample or " " in path.partition("/")[0]:
            return candidate.skip(_PLACEHOLDER)
        return self._not_found(candidate, faulty_start(self._unresolved(candidate, path)) or _PLACEHOLDER)

    def _glob(self, candidate: _Candidate, pattern: str) -> Claim | None:
        if path_syntax.is_suffix(pattern):
            return None
        if self._unchecked:
            return candidate.skip(self._unchecked)
        if not self._allowance.admits(pattern):
            reason = (
                f"The braces in `{self._note.id}` expand to over {self._allowance.whole:,} globs. Use fewer."
            )
            return replace(candidate.skip(reason), obstacle=Obstacle.LIMIT)
        now, gone = (resolver.within(self._allowance.tries) for resolver in (self._now, self._gone))
        try:
            return self._match_glob(
                candidate, replace(self._unresolved(candidate, pattern), now=now, gone=gone)
            )
        except BudgetError:
            reason = f"The globs in `{self._note.id}` must be tried on too many files. Use fewer, or narrower ones."
            return replace(candidate.skip(reason), obstacle=Obstacle.LIMIT)

    def _match_glob(self, candidate: _Candidate, unresolved: UnresolvedPath) -> Claim | None:
        if unresolved.now.by_glob(unresolved.path, most=1):
            fault = faulty_member(unresolved)
            return self._not_found(candidate, fault) if fault else self._found(candidate, None)
        fault = unmatched_glob(unresolved)
        return self._not_found(
            candidate, fault or "It is a glob that has never matched, and may be an example."
        )

    def _not_found(self, candidate: _Candidate, fault: PathFault | str | None) -> Claim | None:
        """`fault` may also be the reason to pass it over, or None where it is no path at all."""
        if not isinstance(fault, PathFault):
            return candidate.skip(fault) if fault else None
        if is_shipped(self._now.area) and not is_within(fault.was or fault.now or "", self._now.area):
            return candidate.skip("A note among shipped files speaks of the project that it is copied into.")
        return self._fails(candidate, fault)

    def _fails(self, candidate: _Candidate, fault: PathFault, target: str | None = None) -> Claim:
        return candidate.fails(describe(fault, candidate.written, candidate.mention.form, self._note), target)

    def _unresolved(self, candidate: _Candidate, path: str) -> UnresolvedPath:
        folder = self._folder_of(candidate.mention.listing) if candidate.mention.listing else None
        return UnresolvedPath(
            candidate=candidate,
            path=path,
            now=self._now,
            gone=self._gone,
            near=self._near,
            has_peers=folder is not None and folder.is_real and candidate.mention.form is not Form.PROSE,
        )

    def _behind_symlink(self, path: str) -> str | None:
        places = self._now.places(path) if self._snapshot.symlinks and "/" in path else ()
        return next(filter(None, (self._snapshot.follow(place.path) for place in places)), None)

    def _after_repository_name(self, path: str) -> str | None:
        # The name of the checkout's folder would give another result on another machine.
        first, _, rest = bare(path).lstrip("@").partition("/")
        paths = self._snapshot.paths
        is_distinct = "/" in rest or rest in paths.folders
        return rest if is_distinct and first not in paths and rest in paths else None

    def _found(self, candidate: _Candidate, target: str | None) -> Claim:
        mention, claim = candidate.mention, candidate.holds(target)
        if target and mention.fragment and not self._unchecked:
            text = self._note.document.text
            end = tail.end() if (tail := _FRAGMENT.match(text, mention.end)) else mention.end
            if fault := self._fragments.fault(candidate, target, end):
                written = text[mention.start : end]
                claim = candidate.fails(describe(fault, written, mention.form, self._note), target)
                claim = replace(claim, written=written)
        return replace(claim, fragment=mention.fragment) if mention.fragment else claim
