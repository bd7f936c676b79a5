"""`memory-atlas explain`."""

import argparse
import json
import os
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from memory_atlas.agents.loading import Loading
from memory_atlas.answers.explanation import explain
from memory_atlas.answers.records import AgentView, Explanation, LoadedFile
from memory_atlas.atlas.configuration import read_config
from memory_atlas.commands.common import add_format_argument
from memory_atlas.core.vocabulary import AGENT_NAMES
from memory_atlas.notes.collector import NoteCollector
from memory_atlas.notes.discovery import discover_notes
from memory_atlas.repo.arguments import repository_path
from memory_atlas.repo.git import Git, on_disk
from memory_atlas.repo.snapshot import Snapshot
from memory_atlas.reports.json import SCHEMA
from memory_atlas.text.terminal import notice, one_line

_COLUMNS = ("lines", "bytes", "tokens", "rules")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", help="the file or folder that the agent works on")
    parser.add_argument("--agent", choices=AGENT_NAMES, help="show this agent alone")
    parser.add_argument(
        "--cwd", default=".", metavar="DIR", help="the folder that the agent starts in (default: this one)"
    )
    add_format_argument(parser)


def run(options: argparse.Namespace) -> int:
    # Loading needs neither history nor findings, so this is less than a scan.
    snapshot = Snapshot(Git.containing(options.repo))
    collector = NoteCollector(snapshot, read_config(snapshot))
    discover_notes(collector, options.memory)
    path, cwd = (repository_path(snapshot, typed) for typed in (options.path, options.cwd))
    answer = explain(Loading(snapshot, collector.config, collector.notes), path, agent=options.agent, cwd=cwd)
    for absent in sorted({path, cwd}):
        if absent not in snapshot.paths and not os.path.lexists(on_disk(snapshot.root, absent)):
            notice(f"{absent} does not exist. This is what would load if it did.")
    if options.format == "json":
        print(json.dumps({"schema": SCHEMA} | asdict(answer), indent=2))
    else:
        print("\n".join(map(one_line, _lines(answer))))
    return 0


def _lines(answer: Explanation) -> Iterator[str]:
    start = "the root" if answer.cwd == "." else answer.cwd
    yield f"Working on {answer.path}, started in {start}. Tokens are estimates."
    for agent in answer.agents:
        asides = [] if agent.in_use else ["no sign of use here"]
        if not agent.ordered:
            asides.append("order unknown")
        yield ""
        yield agent.title + (f" ({'; '.join(asides)})" if asides else "")
        yield from _table(agent) if agent.files else ["  Nothing loads."]
        for hidden in agent.hidden:
            place = f" (imported at {hidden.by}:{hidden.line})" if hidden.line else ""
            yield f"  not loaded: {hidden.path}{place}. {hidden.reason}"
        yield from (f"  {remark}" for remark in agent.remarks)


def _table(agent: AgentView) -> Iterator[str]:
    yield _row("when", _COLUMNS, "file")
    for file in agent.files:
        yield _row("unknown" if file.unknown else file.when, _figures(asdict(file)), _describe(file))
    if len(agent.files) > 1:
        yield _row("total", _figures(agent.total), "")


def _row(first: str, figures: tuple[str, ...], last: str) -> str:
    return f"  {first:<7}{''.join(f'{figure:>9}' for figure in figures)}  {last}".rstrip()


def _figures(size: dict[str, Any]) -> tuple[str, ...]:
    return tuple(f"{size[column]:,}" for column in _COLUMNS)


def _describe(file: LoadedFile) -> str:
    words = file.path + (f" -> {file.links_to}" if file.links_to else "")
    if file.imported_by:
        words += f", imported by {file.imported_by}"
    if file.glob:
        words += f", for {file.glob}"
    if cut := file.cut:
        words += (
            f", cut at line {cut['line']:,} by the cap of {cut['cap']:,} bytes ({cut['lost_bytes']:,} lost)"
        )
    return f"{words}. {file.unknown}" if file.unknown else words
