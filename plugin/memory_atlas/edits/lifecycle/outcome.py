"""What a command did, or with `--dry-run` would do. Its fields are the command's JSON."""

from dataclasses import dataclass, field

from memory_atlas.text.secrets import mask
from memory_atlas.text.terminal import for_log, one_line


@dataclass(frozen=True, slots=True)
class OutcomeStep:
    """One write, with the files that it concerns."""

    action: str
    paths: list[str]


@dataclass(frozen=True, slots=True)
class OutcomeNote:
    """A note, with its state or the evidence for carrying it."""

    note: str
    status: str
    reason: str


@dataclass(slots=True, kw_only=True)
class Outcome:
    """The result of a `ledger` or `worktree` command."""

    command: str
    dry_run: bool
    intent: str | None = None
    """Why an agent ran it, which each commit records."""
    complete: bool = True
    """False while notes wait for a reader."""
    summary: str = ""
    recovered: str | None = None
    """What was done about an interrupted run."""
    steps: list[OutcomeStep] = field(default_factory=list)
    carried: list[OutcomeNote] = field(default_factory=list)
    review: list[OutcomeNote] = field(default_factory=list)
    to_read: list[OutcomeNote] = field(default_factory=list)
    accepted: list[OutcomeNote] = field(default_factory=list)
    worktrees: dict[str, str] = field(default_factory=dict)
    """The folders of a task that was started, under `code` and `memory`."""


def outcome_text(outcome: Outcome) -> str:
    lines = [outcome.recovered] if outcome.recovered else []
    for step in outcome.steps:
        lines.append(f"{'Would' if outcome.dry_run else 'Done:'} {step.action}")
        lines += (f"  {path}" for path in step.paths)
    for title, notes in (
        ("Carried:", outcome.carried),
        ("Not carried, to review:", outcome.review),
        ("Accepted drift:", outcome.accepted),
        ("To read:", outcome.to_read),
    ):
        if notes:
            lines += [title, *(f"  {note.note} ({note.status}): {note.reason}" for note in notes)]
    lines.append(f"Dry run; nothing was written. {outcome.summary}" if outcome.dry_run else outcome.summary)
    return for_log(mask("\n".join(map(one_line, lines))))
