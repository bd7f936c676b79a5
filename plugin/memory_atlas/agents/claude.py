"""Claude Code: every `CLAUDE.md` and rule on the way, and `AGENTS.md` only where there is no `CLAUDE.md`."""

from typing import Any

from memory_atlas.agents.claude_rules import rules_in
from memory_atlas.agents.files import AgentFiles, remembered, way_to
from memory_atlas.agents.imports import ImportMention, Syntax, expand
from memory_atlas.agents.records import Cause, Load, Size, When
from memory_atlas.agents.scoped import Mode, RuleMatch, globs_of
from memory_atlas.agents.trace import Agent, LoadStep
from memory_atlas.notes.agent_files import Role, agent_paths
from memory_atlas.repo.paths import inside, is_within
from memory_atlas.repo.roles import words
from memory_atlas.text.imports import find_imports

MAX_BYTES = 4 * 1024 * 1024

_NAMES = agent_paths(Role.INSTRUCTIONS, "claude")
_FALLBACK_NAMES = [name for name in _NAMES if name.endswith("AGENTS.md")]
_OWN_NAMES = [name for name in _NAMES if name not in _FALLBACK_NAMES]
_LOCAL_NAME = "CLAUDE.local.md"
(_SETTINGS,) = agent_paths(Role.SETTINGS, "claude")
_BLOCKER = ("claude", "the file that switches the fallback off")
# It imports only files with an extension on a list of its own. These were tried.
_IMPORTED_TYPES = words(
    """.md .txt .rst .adoc .json .toml .yaml .yml .xml .csv .html .css .scss .js .mjs .cjs .jsx .ts .tsx .py .go .rs
    .java .kt .rb .php .c .h .cpp .cs .swift .sh .sql .proto .graphql .ini .cfg .env .lock .vue .svelte .gradle"""
)
_REFUSED_TYPES = words(".markdown .mdx .mdc .mdown .jsonc .prisma .tf .example .mod")


def _launch(step: LoadStep) -> None:
    way = way_to(step.cwd)
    if own := [path for folder in way for path in _own_files(step, folder)]:
        step.marks[_BLOCKER] = own[0]
    settings = inside(step.cwd, _SETTINGS)
    if step.files.settings(settings) is None:
        step.fault = step.files.settings_fault(settings, "is not valid JSON, so what it excludes is unknown")
    for folder in way:
        _enter(step, folder)


def _enter(step: LoadStep, folder: str) -> None:
    files, rules = step.files, rules_in(step.files, folder)
    for name in _OWN_NAMES:
        if name != _LOCAL_NAME or step.when is When.TOUCH:
            _read(step, inside(folder, name))
    for rule in step.always_on(rules):
        _read(step, rule.path)
    for path in (rule.path for rule in rules.rules if rule.mode is Mode.SCOPED):
        # What a scoped rule imports has no `paths` of its own, and so does not wait for the rule.
        if (real := files.real(path)) and not _is_excluded(step, path):
            expand(step, Load(path=path, real=real, when=step.when, size=Size()), _IMPORTS)
    if step.when is When.LAUNCH:
        _read(step, inside(folder, _LOCAL_NAME))
    blocker = next(iter(_own_files(step, folder)), step.recall(_BLOCKER))
    for path in (inside(folder, name) for name in _FALLBACK_NAMES):
        if blocker is None:
            _read(step, path)
        elif (real := files.real(path)) and not step.recall(real):
            reason = f"`{blocker}` switches off the fallback to `AGENTS.md`."
            step.skip(path, Cause.SHADOWED, reason, by=blocker)


def _own_files(step: LoadStep, folder: str) -> list[str]:
    """The files that switch off the fallback. One that is blank or excluded does not."""
    files = step.files
    paths = (inside(folder, name) for name in _OWN_NAMES)
    present = (
        p for p in paths if files.leads_out(p) or ((real := files.real(p)) and not files.is_blank(real))
    )
    return [path for path in present if not _is_excluded(step, path)]


def _read(step: LoadStep, path: str, **details: Any) -> None:
    files = step.files
    if not (real := step.find(path)):
        return
    data = files.data(real)
    if _is_excluded(step, path):
        step.skip(path, Cause.EXCLUDED, "`claudeMdExcludes` names it.", by=inside(step.cwd, _SETTINGS))
    elif data and len(data) > MAX_BYTES:
        step.skip(path, Cause.PAST_CAP, "Claude Code skips a file of more than 4 MiB.")
    elif files.is_blank(real):
        step.skip(path, Cause.BLANK, "It is blank.")
    elif "/rules/" in path and real != path and not is_within(real, step.cwd):
        step.skip(path, Cause.NEEDS_APPROVAL, "It links outside the start folder, which needs approval.")
    elif not step.is_repeat(path, real):
        expand(step, step.load(path, real, size=_measure(files, real), **details), _IMPORTS)


def _load_rule(step: LoadStep, match: RuleMatch) -> None:
    _read(step, match.rule.path, glob=match.pattern)


def _is_excluded(step: LoadStep, path: str) -> bool:
    patterns = (step.files.settings(inside(step.cwd, _SETTINGS)) or {}).get("claudeMdExcludes")
    if not isinstance(patterns, list):
        return False
    # They are tested against absolute paths, so only one that opens with `**/` holds in every clone.
    portable = (pattern for pattern in patterns if isinstance(pattern, str) and pattern.startswith("**/"))
    real = step.files.real(path) or path
    return any(glob.matches(path) or glob.matches(real) for item in portable for glob in globs_of(item))


@remembered
def _measure(files: AgentFiles, real: str) -> Size:
    """Front matter and block-level comments never reach the model."""
    size, document = files.size(real), files.document(real)
    removed = document.text[: document.front_matter.end]
    for block in document.blocks if "<!--" in document.text else ():
        text = document.text[block.start : block.end] if block.kind == "html" else ""
        if text.lstrip().startswith("<!--") and text.rstrip().endswith("-->"):
            removed += text
    lost = len(removed.encode("utf-8", "replace"))
    return Size(size.lines - removed.count("\n"), max(0, size.bytes - lost), size.rules)


@remembered
def _mentions(files: AgentFiles, real: str) -> list[ImportMention]:
    obstacle = "An `@` straight after a bracket is plain text."
    return [
        ImportMention(found.written, found.start, obstacle if found.in_brackets else None)
        for found in find_imports(files.document(real))
        if not found.in_html
    ]


def _path_in(written: str) -> str:
    """A fragment is dropped, and so is a sentence's punctuation, but only after `.md`."""
    path = written.replace("\\ ", " ").partition("#")[0]
    bare = path.rstrip(".,:;!?)]")
    return bare if bare.endswith(".md") else path


def _takes_type(extension: str) -> bool | None:
    if not extension or extension in _IMPORTED_TYPES:
        return True
    return False if extension in _REFUSED_TYPES else None


_IMPORTS = Syntax(
    find=_mentions,
    max_hops=4,
    path_in=_path_in,
    needs_approval=True,
    takes_type=_takes_type,
    measure=_measure,
)

CLAUDE = Agent(
    name="claude",
    title="Claude Code",
    version="Claude Code 2.1.358",
    is_ordered=True,
    signs=(".claude", "CLAUDE.md", "CLAUDE.local.md"),
    launch=_launch,
    enter=_enter,
    load_rule=_load_rule,
    finds_grouped_skills=False,
)
