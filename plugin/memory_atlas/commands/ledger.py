"""`memory-atlas ledger`, and the options and output that `worktree` shares with it."""

import argparse
import json
from collections.abc import Callable
from dataclasses import asdict
from functools import partial

from memory_atlas.commands.common import add_common_arguments, add_format_argument
from memory_atlas.edits.lifecycle.carry import carry
from memory_atlas.edits.lifecycle.outcome import outcome_text
from memory_atlas.edits.lifecycle.record import adopt, record
from memory_atlas.edits.lifecycle.run import perform
from memory_atlas.reports.json import SCHEMA

_SHARED = ("command", "run", "repo", "memory", "config", "action", "work", "dry_run", "format")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = action_adder(parser)
    for work, summary in (
        (adopt, "Give a memory repository its first ledger."),
        (record, "Commit the memory, and map the code's HEAD to it."),
    ):
        add(work, summary).add_argument(
            "--accept-drift",
            action="store_true",
            help="go on although notes are stale, orphaned or unverified",
        )
    add(carry, "Bring a branch's notes over once its code has landed.").add_argument(
        "--from", dest="branch", metavar="BRANCH", help="the memory's branch; without it, only map a squash"
    )


def action_adder(
    parser: argparse.ArgumentParser,
) -> Callable[[Callable[..., str], str], argparse.ArgumentParser]:
    """A function that adds a subcommand, whose own options are passed to its function by name."""
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)

    def add(work: Callable[..., str], summary: str) -> argparse.ArgumentParser:
        action = actions.add_parser(work.__name__, help=summary, description=summary, allow_abbrev=False)
        action.add_argument("--dry-run", action="store_true", help="list the steps, and write nothing")
        add_format_argument(action)
        add_common_arguments(action)
        action.set_defaults(work=work)
        return action

    return add


def run(options: argparse.Namespace) -> int:
    own = {name: value for name, value in vars(options).items() if name not in _SHARED}
    command, work = f"{options.command} {options.action}", partial(options.work, **own)
    outcome = perform(command, work, options.repo, options.memory, dry_run=options.dry_run)
    print(
        json.dumps({"schema": SCHEMA, **asdict(outcome)}, indent=2)
        if options.format == "json"
        else outcome_text(outcome)
    )
    return 0 if outcome.complete else 1
