"""`/name` as a kind of claim: a skill or slash command that the repository keeps, or once kept."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from memory_atlas.claims.claim import Claim, Fault, Form
from memory_atlas.claims.code_search import code_search
from memory_atlas.claims.commands.rules import DEAD_COMMAND, UNRESOLVED_COMMAND
from memory_atlas.claims.cues import Cue, explain, sentence_around
from memory_atlas.claims.kind import Candidate, ClaimKind
from memory_atlas.core.vocabulary import Severity
from memory_atlas.notes.findings import Replace
from memory_atlas.notes.records import Note
from memory_atlas.repo.history import Commit
from memory_atlas.repo.paths import PathIndex, name_of, parent_of
from memory_atlas.repo.roles import foreign_role, is_code, words
from memory_atlas.text.frontmatter import read_front_matter
from memory_atlas.text.markdown import Block

_SLASH_NAME = re.compile(r"""/(?<![^\s`*("]/)([a-z][\w-]*+(?:[:.][a-z][\w-]*+)*+)(?![/?{<\[=])""")
_FORMS = {"code": Form.CODE, "fence": Form.FENCE, "text": Form.PROSE}
_FOLDERS = ("skills", "commands", "command", "prompts", "workflows")
_DEFINITION = re.compile(
    r"(?:^|/)(?:skills/(?:[^/]+/)*?(?P<skill>[^/]+)/SKILL\.md|skills/(?P<link>[^/.]+)"
    r"|(?:commands?|prompts|workflows)/(?P<command>.+?)(?:\.prompt)?\.(?:md|toml))$"
)
_IN_AGENT_FOLDER = re.compile(r"(?:^|/)\.(?!github/workflows)[\w-]+/(?:skills|commands?|prompts|workflows)/")
_BUILT_IN = words(
    """add-dir agents batch bug chat clear code-review compact config context cost debug diff docs doctor edit explain
    export feedback fix help hooks init login logout loop mcp memory model new permissions plan plugin pr-comments
    release-notes resume review rewind run search security-review settings simplify skills stats status tasks tests
    tools undo usage verify"""
)
_REQUEST = re.compile(r"\b(?:GET|POST|PUT|PATCH|DELETE|cd)\W+$")
_ROUTE = re.compile(r"\b(?:routes?|endpoints?|urls?|pages?|folder|directory)\b", re.IGNORECASE)
_CALL = re.compile(r"\b(?:skills?|commands?|slash|run|invoke)\b", re.IGNORECASE)
_INSTALLERS = (".claude/settings.json", "skills-lock.json", "agents.toml")


class SlashName(NamedTuple):
    """A word that starts with a slash, and is the name of a skill or command that is or was here."""

    name: str
    start: int
    end: int
    block: Block
    form: Form


class SlashCommands(ClaimKind[SlashName]):
    """A name that no file ever defined is no claim: it may be a route, or come from a plugin or the user."""

    name = "slash command"
    rules = (DEAD_COMMAND, UNRESOLVED_COMMAND)
    is_cached = False

    def find(self, note: Note) -> Iterator[SlashName]:
        document = note.document
        for match in _SLASH_NAME.finditer(document.text) if self._present or self._gone else ():
            name = match[1].removeprefix("project:")
            if name in self._present or (name in self._gone and name not in _BUILT_IN):
                at = bisect_right(document.spans, match.start(), key=lambda span: span.start) - 1
                span = document.spans[at] if at >= 0 else None
                if span and span.kind in _FORMS and match.start() < span.end and not span.struck:
                    yield SlashName(name, match.start(), match.end(), span.block, _FORMS[span.kind])

    def strings(self, candidates: Sequence[Candidate[SlashName]]) -> Iterable[str]:
        names = {item.mention.name for item in candidates} - self._present.keys()
        return chain.from_iterable(map(_as_strings, names))

    def judge(self, candidate: Candidate[SlashName]) -> Claim | None:
        mention = candidate.mention
        sentence = " ".join(
            sentence_around(candidate.note.document, mention.block, mention.start, mention.end)
        )
        before = candidate.note.document.text[max(0, mention.start - 20) : mention.start]
        if _REQUEST.search(before) or (_ROUTE.search(sentence) and not _CALL.search(sentence)):
            return None
        if files := self._present.get(mention.name) or self._declared.get(mention.name):
            return candidate.holds(files[0])
        if any(c.fault and c.start - mention.start in (0, 1) for c in self.code.claims[candidate.note.id]):
            return None
        files = self._gone[mention.name]
        removal = self.code.history.last_removal(files)
        if removal is None or self._may_be_installed(mention.name, files):
            return candidate.skip("It may be installed from elsewhere.")
        if self._is_the_products_own(mention.name):
            return candidate.skip("The code has a command or route of that name.")
        if cues := candidate.cues & (Cue.GONE | Cue.FORBIDDEN | Cue.ELSEWHERE):
            return candidate.skip(explain(cues))
        path = next(path for path in files if self.code.history.last_change(path) == removal)
        return candidate.fails(self._fault(candidate, path, removal))

    def _fault(self, candidate: Candidate[SlashName], path: str, removal: Commit) -> Fault:
        origin, moved = candidate.origin, self.code.moves.destination(path)
        is_dead = origin is not None and removal.age < origin.commit.age
        new_name = next(iter(_names_of(moved)), None) if moved else None
        noun = "skill" if "skills/" in path else "command"
        return Fault(
            rule=DEAD_COMMAND if is_dead else UNRESOLVED_COMMAND,
            # Whoever names it after it left may know it from a plugin.
            severity=Severity.WARNING if is_dead or new_name else Severity.HINT,
            message=f"The {noun} `{candidate.written}` is gone: `{path}` was "
            f"{f'moved to `{moved}`' if moved else 'removed'} in {removal.label}.",
            remedy=f"Write `/{new_name}`."
            if new_name
            else f"Name the {noun} that took its place, or delete this.",
            evidence={**removal.evidence, "manifest": path, "target": candidate.mention.name},
            fix=Replace(f"/{new_name}", is_proven=_home(path) == _home(moved or "")) if new_name else None,
            removed=removal if is_dead else None,
            was=path,
            now=moved,
        )

    def _is_the_products_own(self, name: str) -> bool:
        holders = code_search(self.code.snapshot).files_holding(_as_strings(name))
        return any(is_code(path) and not _IN_AGENT_FOLDER.search(path) for path in chain(*holders.values()))

    def _may_be_installed(self, name: str, files: list[str]) -> bool:
        snapshot = self.code.snapshot
        return any(name in (snapshot.text(path) or "") for path in _INSTALLERS) or any(
            snapshot.is_unlisted(path) or snapshot.follow(path) for path in files
        )

    @cached_property
    def _present(self) -> dict[str, list[str]]:
        """Wherever they lie, since a plugin or a generator's source may supply them."""
        return _by_name(_definitions(self.code.snapshot.paths))

    @cached_property
    def _gone(self) -> dict[str, list[str]]:
        paths = filter(_IN_AGENT_FOLDER.search, _definitions(self.code.history.gone))
        return _by_name([path for path in paths if not foreign_role(parent_of(parent_of(path)))])

    @cached_property
    def _declared(self) -> dict[str, list[str]]:
        """By the name in their front matter, which need not be their folder's."""
        skills = self.code.snapshot.paths.named("SKILL.md")
        return {
            read_front_matter(self.code.snapshot.text(path) or "").text("name"): [path] for path in skills
        }


def _definitions(paths: PathIndex) -> list[str]:
    inside = {path for name in _FOLDERS for folder in paths.named(name) for path in paths.under(folder)}
    return sorted(filter(_DEFINITION.search, inside))


def _home(path: str) -> str:
    """The folder of skills or commands that a file is in. A move within it is only a change of name."""
    return parent_of(path.removesuffix("/SKILL.md"))


def _by_name(paths: list[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in paths:
        for name in _names_of(path):
            found.setdefault(name, []).append(path)
    return found


def _names_of(path: str) -> list[str]:
    """What a file is called by. `commands/git/sync.md` is `/git:sync` or `/sync`, depending on the agent."""
    match = _DEFINITION.search(path)
    name = match and (match["skill"] or match["link"] or match["command"])
    return list(dict.fromkeys((name.replace("/", ":"), name_of(name)))) if name else []


def _as_strings(name: str) -> list[str]:
    """How a program that has a command of its own by this name would start to write it."""
    return [f"{quote}/{name}" for quote in "'\"`"]
