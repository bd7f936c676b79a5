"""Cursor: `.mdc` rules with front matter that is not YAML, and the other agents' instruction files."""

from memory_atlas.agents.files import AgentFiles, remembered, way_to
from memory_atlas.agents.records import Cause
from memory_atlas.agents.scoped import (
    Flaw,
    Mode,
    RuleFile,
    RuleSet,
    patterns_in,
    unread_front_matter,
    unreadable_rule,
)
from memory_atlas.agents.trace import Agent, LoadStep
from memory_atlas.notes.agent_files import Role, agent_paths
from memory_atlas.repo.ignore import IgnoreRules
from memory_atlas.repo.paths import inside, name_of

CAP = 102_400

_NAMES = agent_paths(Role.INSTRUCTIONS, "cursor")
(_LEGACY,) = agent_paths(Role.RULE_FILE, "cursor")
(_RULES,) = agent_paths(Role.RULE_FOLDER, "cursor")
(_IGNORE,) = agent_paths(Role.SETTINGS, "cursor")


def _launch(step: LoadStep) -> None:
    way = way_to(step.cwd)
    legacy = inside(next(filter(step.files.is_repository, reversed(way))), _LEGACY)
    if real := step.find(legacy):
        step.load(legacy, real)
    for folder in way:
        _enter(step, folder)


def _enter(step: LoadStep, folder: str) -> None:
    for rule in step.always_on(_rules(step.files, folder)):
        step.load(rule.path, step.files.real(rule.path) or rule.path)
    for name in _NAMES:
        _read(step, inside(folder, name))


def _read(step: LoadStep, path: str) -> None:
    if not (real := step.find(path)):
        return
    data = step.files.data(real)
    text = ("cursor", data.strip() if data else real)
    if step.files.real(_IGNORE) and _ignore_rules(step.files).ignores(path):
        step.skip(path, Cause.EXCLUDED, f"`{_IGNORE}` names it.", by=_IGNORE)
    elif data is not None and not data.strip():
        step.guess(path, "Whether a blank file loads is unknown.")
    elif not step.is_repeat(path, text):
        step.marks[text] = path
        step.load_start(path, real, kept=_character_boundary(data or b""), cap=CAP)


def _character_boundary(data: bytes) -> int:
    starts = (at for at in range(CAP, CAP - 4, -1) if at >= len(data) or data[at] & 0xC0 != 0x80)
    return next(starts, CAP)


@remembered
def _ignore_rules(files: AgentFiles) -> IgnoreRules:
    return IgnoreRules(lambda path: files.snapshot.text(_IGNORE) if path == ".gitignore" else None)


@remembered
def _rules(files: AgentFiles, home: str) -> RuleSet:
    paths = [path for path in files.walk(inside(home, _RULES)) if path.endswith((".md", ".mdc"))]
    has_rules = any(path.endswith(".mdc") for path in paths)
    named = (path for path in paths if name_of(path).lower() != "readme.md")
    return RuleSet(home, (_rule(files, path, is_among_rules=has_rules) for path in named))


def _rule(files: AgentFiles, path: str, *, is_among_rules: bool) -> RuleFile:
    document = files.document(files.real(path) or path)
    front_matter = document.front_matter
    if path.endswith(".md"):
        # A team that knows the ending may keep plain pages there for reference.
        is_meant = bool(front_matter.end) or not is_among_rules
        flaw = Flaw(
            "Cursor reads only `.mdc` files as rules.", "Rename it to end in `.mdc`.", is_sure=is_meant
        )
        return RuleFile(path, Mode.NEVER, flaw=flaw)
    if unreadable := unreadable_rule(files, path):
        return unreadable
    if unread := unread_front_matter(document, "Cursor drops the rule"):
        return RuleFile(path, Mode.NEVER, flaw=unread)
    if not front_matter.end:
        remedy = "Open it with front matter that sets `alwaysApply`, `globs` or `description`."
        return RuleFile(path, Mode.NEVER, flaw=Flaw("Cursor drops a rule that has no front matter.", remedy))
    fields = _fields(front_matter.source)
    if fields.get("alwaysApply") == "true":
        return RuleFile(path, Mode.ALWAYS)
    globs = fields.get("globs", "")
    if globs.startswith("[") and globs.endswith("]") and globs[1:-1].strip():
        problem = "Cursor's loader keeps the brackets and quotes of a list in `globs`, so nothing matches."
        flaw = Flaw(problem, "Write the patterns bare, with commas between them.", "globs")
        return RuleFile(path, Mode.NEVER, flaw=flaw)
    patterns = () if globs in ("[]", "null") else patterns_in([_unquoted(globs)])
    flaw_found = _flaw(fields, is_scoped=bool(patterns), means_scope=bool(front_matter.strings("globs")))
    return RuleFile(path, Mode.SCOPED if patterns else Mode.ON_REQUEST, patterns, flaw_found)


def _flaw(fields: dict[str, str], *, is_scoped: bool, means_scope: bool) -> Flaw | None:
    if _unquoted(fields.get("alwaysApply", "")).lower().partition(" ")[0] in ("true", "yes"):
        problem = "Cursor takes only a bare, lower-case `true` as true, so the rule is not always on."
        return Flaw(problem, "Write `alwaysApply: true`.", "alwaysApply")
    if is_scoped:
        return None
    if means_scope and not fields.get("globs"):
        return Flaw("Cursor loses list items that are not indented.", "Indent them by two spaces.", "globs")
    key = next((key for key in ("paths", "applyTo") if key in fields), None)
    if key and not fields.get("description"):
        problem = f"Cursor does not read `{key}`, so no file switches the rule on."
        return Flaw(problem, f"Write `globs` in place of `{key}`.", key)
    return None


def _fields(source: str) -> dict[str, str]:
    """Read by line, as Cursor does. The indented items of a list are joined with commas."""
    values: dict[str, list[str]] = {}
    key = ""
    for line in source.split("\n"):
        if line[:1].isspace() and line.lstrip().startswith("- ") and key:
            values[key].append(_unquoted(line.lstrip()[2:].strip()))
        elif ":" in line and not line.startswith(("-", "#")):
            key, _, value = map(str.strip, line.partition(":"))
            values[key] = [value] if value else []
    return {key: ",".join(items) for key, items in values.items()}


def _unquoted(value: str) -> str:
    return value[1:-1] if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'" else value


CURSOR = Agent(
    name="cursor",
    title="Cursor",
    version="the loader in @cursor/sdk 1.5.3",
    is_ordered=False,
    signs=(".cursor", _LEGACY, _IGNORE),
    launch=_launch,
    enter=_enter,
)
