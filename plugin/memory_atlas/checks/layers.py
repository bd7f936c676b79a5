"""Memory in the wrong layer: short-lived text among durable rules, and task state that outlived its task."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from memory_atlas.claims.deadlines import ABANDONED_AFTER_DAYS, why_finished
from memory_atlas.core.vocabulary import Category, Kind, Layer, Severity
from memory_atlas.graph.project import Project
from memory_atlas.notes.agent_files import INSTRUCTION_NAMES, TOOL_FOLDERS
from memory_atlas.notes.collector import is_personal
from memory_atlas.notes.findings import Rule, RuleFinding
from memory_atlas.notes.records import Note
from memory_atlas.notes.tasks import CHECKBOX, is_handoff
from memory_atlas.repo.history import DAY
from memory_atlas.repo.paths import name_of, parent_of
from memory_atlas.repo.roles import foreign_role
from memory_atlas.text.markdown import Block

WRONG_LAYER = Rule(
    name="wrong-layer",
    category=Category.HYGIENE,
    severity=Severity.WARNING,
    summary="Task state, a pasted log or a long directory listing stands among durable rules.",
)
FINISHED_HANDOFF = Rule(
    name="finished-handoff",
    category=Category.HYGIENE,
    severity=Severity.WARNING,
    summary="A handoff or task file says that its work is over.",
)
ABANDONED_HANDOFF = Rule(
    name="abandoned-handoff",
    category=Category.HYGIENE,
    severity=Severity.HINT,
    summary="An open handoff or task file has not changed in 90 days.",
    needs_history=True,
    comes_with_time=True,
)
PERSONAL_FILE = Rule(
    name="personal-file",
    category=Category.HYGIENE,
    severity=Severity.WARNING,
    summary="One person's own instructions are committed.",
)
RULES = (WRONG_LAYER, FINISHED_HANDOFF, ABANDONED_HANDOFF, PERSONAL_FILE)

_TASK_HEADING = re.compile(
    r"\W*(?:(?P<sure>current (?:task|sprint|work|focus)s?|(?:work )?in progress|session (?:notes|log|summary)"
    r"|where (?:we|i) left off)|to ?dos?|next steps|(?:current )?(?:status|progress)|recent changes)\W*(?:[:(].*)?",
    re.IGNORECASE,
)
_LOG_LINE = re.compile(
    r"^(?:\W{0,2}(?:\d{4}[-/]\d\d[-/]\d\d[ T])?\d\d:\d\d:\d\d|\[?(?:DEBUG|INFO|WARN|WARNING|ERROR|FATAL)[\]: ]"
    r"|npm (?:ERR!|error|WARN|warn)|Traceback \(|[ \t]{1,8}at \S.{0,300}:\d+\)?$"
    r"| {1,8}File \".{1,300}\", line \d.*(?:\n {4}(?! {0,8}File \").*){0,2}"
    r"|(?:Caused by: )?[\w.]{0,80}(?:Error|Exception): |panic: |\t\S{1,300}\.go:\d+"
    # What pytest, Go, Cargo, Jest and TAP print for each test.
    r"|\S{1,300}::\S.{0,300} (?:PASSED|FAILED|SKIPPED|ERROR|XFAIL)\b|(?:PASS(?:ED)?|FAIL(?:ED)?) {1,8}\S{1,300}[./:]"
    r"|\S{1,300} [.FEsx]{1,200} {1,200}\[ {0,2}\d+%\]|(?:=== RUN| {0,8}--- (?:PASS|FAIL):) |(?:not )?ok \d+ "
    r"|.{1,300} \.\.\. (?:ok|FAIL(?:ED)?)$| {0,8}[✓✔✕√] .{1,300}\(\d+ ?ms\)$)",
    re.MULTILINE,
)
_TREE_LINE = re.compile(
    r"^[ │|]{0,80}[├└|`+][─-]{1,3} ?\S+(.*)|^ {0,80}[\w.@-]+(?:/[\w./@-]*|\.\w{1,5})( .*)?$", re.MULTILINE
)
_FRAME = re.compile(r"^(?:Traceback \(|[ \t]{1,8}(?:File \"|at \S))", re.MULTILINE)
_ERROR_NAME = re.compile(r"[\w.]{0,80}(?:Error|Exception): ")
_PATH_ITEM = re.compile(
    r"\s{0,80}(?:[-*+]|\d{1,4}[.)]) {1,4}[*`]{0,3}(?:[\w.-]+/[\w./@\[\]-]*|[\w.-]*\.[a-z]\w{0,4})"
    r"[*`]{0,3}(?=[\s:]|$)(.*)"
)
_LEAST_LOG_LINES = 5
_LONG_LISTING = 25
_BULK_REMEDIES = {
    "log": "Keep what it taught, in a sentence, and delete the log.",
    "directory listing": "Keep the entries that need a remark. An agent can list the rest.",
}
_PERSONAL_NAMES = {name.lower().replace(".md", ".local.md") for name in INSTRUCTION_NAMES}


def check(project: Project) -> Iterator[RuleFinding]:
    for note in project.notes.values():
        if note.traits.layer is Layer.RULES:
            yield from _task_state(note)
            blocks = (block for block in note.document.blocks if block.kind in ("fence", "paragraph"))
            yield from filter(None, (_pasted(note, block) for block in blocks))
            yield from _bulleted_listings(note)
        elif (
            note.kind is Kind.TASK
            and note.entry is None
            and (finding := _finished_or_abandoned(project, note))
        ):
            yield finding
    yield from _personal_files(project)


def _task_state(note: Note) -> Iterator[RuleFinding]:
    document = note.document
    headings = document.headings
    for heading, following in zip(headings, (*headings[1:], None), strict=False):
        spans = document.spans_between(heading.end, following.start if following else len(document.text))
        items = {span.block for span in spans if span.block.kind != "fence"}
        starts = {(block.parent or block).start if block.kind != "item" else block.start for block in items}
        boxes = [box[1] for start in starts if (box := CHECKBOX.match(document.text[start : start + 60]))]
        title = _TASK_HEADING.fullmatch(heading.text[:200])
        # A list of empty boxes is a checklist to go through each time. A half-ticked one is somebody's progress.
        is_under_way = " " in boxes and len(set(boxes)) > 1
        if is_under_way or (title and items and (boxes or title["sure"])):
            yield WRONG_LAYER.in_note(
                note,
                line=note.position(heading.start)[0],
                subject=heading.text,
                severity=Severity.WARNING if title and boxes else Severity.HINT,
                message=f"“{heading.text}” tracks a task, yet it stands among durable rules.",
                remedy="Move it to `HANDOFF.md` or to the issue tracker.",
                evidence={"content": "task state"},
            )


def _pasted(note: Note, block: Block) -> RuleFinding | None:
    text = note.document.text[block.start : block.end]
    if text.count("\n") < _LEAST_LOG_LINES - 1:
        return None
    if (lines := _log_length(text)) >= _LEAST_LOG_LINES:
        return _bulk(note, block, "log", lines)
    entries = _TREE_LINE.findall(text) if text.count("\n") >= _LONG_LISTING - 1 else []
    return _listing(note, block, ["".join(remarks) for remarks in entries])


def _log_length(text: str) -> int:
    """The lines from the first of a log to its last, or 0 where too few are surely a log's."""
    # With no stack, lines such as `ValueError: …` are a list of errors and what they mean.
    has_stack = bool(_FRAME.search(text))
    found = [line for line in _LOG_LINE.finditer(text) if has_stack or not _ERROR_NAME.match(line[0])]
    if sum(line[0].count("\n") + 1 for line in found) < _LEAST_LOG_LINES:
        return 0
    return text.count("\n", found[0].start(), found[-1].end()) + 1


def _bulleted_listings(note: Note) -> Iterator[RuleFinding]:
    document = note.document
    items = (block for block in document.blocks if block.kind == "item")
    for _, group in groupby(items, key=lambda block: block.lead):
        if len(blocks := list(group)) >= _LONG_LISTING:
            texts = (document.text[block.start : min(block.end, block.start + 400)] for block in blocks)
            remarks = [entry[1] for entry in map(_PATH_ITEM.match, texts) if entry]
            if finding := _listing(note, blocks[0], remarks):
                yield finding


def _listing(note: Note, block: Block, remarks: list[str]) -> RuleFinding | None:
    # Entries with a remark say what the code cannot.
    if len(remarks) < _LONG_LISTING or sum(not remark.strip() for remark in remarks) < len(remarks) / 2:
        return None
    return _bulk(note, block, "directory listing", len(remarks))


def _bulk(note: Note, block: Block, content: str, lines: int) -> RuleFinding:
    heading = note.document.heading_at(block.start)
    return WRONG_LAYER.in_note(
        note,
        line=note.position(block.start)[0],
        subject=f"{content} under {heading.text}" if heading else content,
        severity=Severity.HINT,
        message=f"A {content} of {lines:,} lines loads with these rules.",
        remedy=_BULK_REMEDIES[content],
        evidence={"content": content, "lines": lines},
    )


def _finished_or_abandoned(project: Project, note: Note) -> RuleFinding | None:
    if reason := why_finished(note):
        finding = FINISHED_HANDOFF.in_note(
            note,
            subject=note.path,
            message=f"Its work is over: {reason}. An agent that finds it may take it for current.",
            remedy="Move what was learned into a durable note, and delete it.",
        )
        # Finished files in `docs/tasks/` are often kept as a record.
        return finding if is_handoff(note.path) else replace(finding, severity=Severity.HINT)
    changed = project.history.last_change(note.path)
    if changed is None or project.history.history_problem or note.problem or note.alias_of:
        return None
    if (days := (project.history.now - changed.time) // DAY) <= ABANDONED_AFTER_DAYS:
        return None
    return ABANDONED_HANDOFF.in_note(
        note,
        subject=note.path,
        message=f"It is still open, and has not changed in {days:,} days, since {changed.label}.",
        remedy="Bring it up to date, or delete it.",
        evidence={"commit": changed.id, "days": days},
    )


def _is_one_persons(path: str) -> bool:
    in_tool_folder = not TOOL_FOLDERS.isdisjoint(path.split("/"))
    is_settings = f"/{path}".endswith("/.claude/settings.local.json")
    return is_settings or name_of(path).lower() in _PERSONAL_NAMES or (in_tool_folder and is_personal(path))


def _personal_files(project: Project) -> Iterator[RuleFinding]:
    snapshot = project.snapshot
    for path in (path for path in snapshot.paths.ordered if "local" in path and _is_one_persons(path)):
        if not (
            path in snapshot.untracked or path in project.config.exclude or foreign_role(parent_of(path))
        ):
            yield PERSONAL_FILE.at_path(
                path,
                subject=path,
                message="It is meant for one person, but git tracks it, so every clone gets it.",
                remedy="Untrack it with `git rm --cached`, and add it to `.gitignore`.",
            )
