"""Reading a snapshot into a project: its notes, with their pins and claims judged."""

import importlib
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from memory_atlas.agents.loading import Loading
from memory_atlas.atlas.configuration import read_config
from memory_atlas.claims.claim import Claim
from memory_atlas.claims.kind import Codebase
from memory_atlas.claims.linked_notes import add_linked_notes
from memory_atlas.claims.origins import TextHistory
from memory_atlas.claims.pipeline import judge_claims
from memory_atlas.core.config import Config
from memory_atlas.graph.project import Project
from memory_atlas.notes.agents_remember.root import MemoryRoot
from memory_atlas.notes.collector import NoteCollector
from memory_atlas.notes.discovery import discover_notes
from memory_atlas.notes.passages import passages_of
from memory_atlas.notes.records import Note
from memory_atlas.pins.verdicts import judge_pins
from memory_atlas.repo.history import History, start_reading_history
from memory_atlas.repo.snapshot import Snapshot
from memory_atlas.text.progress import progress


def read_project(
    snapshot: Snapshot,
    *,
    memory: Path | MemoryRoot | None = None,
    config: Config | None = None,
    history: Callable[[], History] | None = None,
    judge: Callable[[Codebase], dict[str, list[Claim]]] | None = None,
) -> Project:
    """Find the notes, and judge their pins and claims. No rule has run yet.

    `history` gives the snapshot's history, where that is already being read. `judge` replaces `judge_claims`.
    """
    history = history or start_reading_history(snapshot)
    text_history = cache(lambda: TextHistory(history()))
    config = config or read_config(snapshot)
    with progress("Finding notes") as step:
        collector = NoteCollector(snapshot, config, lambda: text_history().history.gone)
        memory_root = discover_notes(collector, memory)
        if config.linked:
            add_linked_notes(collector)
        notes = dict(sorted(collector.notes.items()))
        step.text = "Checking pins"
        pins = judge_pins(notes, memory_root, text_history().history)
    code = Codebase(text_history(), notes, pins)
    claims = judge(code) if judge else judge_claims(code, lambda: _prepare_checks(code.history, notes))
    return Project(
        snapshot=snapshot,
        text_history=text_history(),
        config=config,
        memory=memory_root,
        mirrors=collector.mirrors,
        notes=notes,
        set_aside=collector.set_aside,
        claims=claims,
        pins=pins,
        loading=Loading(snapshot, config, notes),
    )


def _prepare_checks(history: History, notes: Mapping[str, Note]) -> None:
    """Fill the caches that the rules will need and that depend on no claim, while workers judge the claims."""
    with ThreadPoolExecutor(max_workers=1) as pool:
        pool.submit(lambda: history.recent_work)  # Mostly git's work.
        importlib.import_module("networkx")
        for note in notes.values():
            if not note.in_memory_root:
                passages_of(note)
