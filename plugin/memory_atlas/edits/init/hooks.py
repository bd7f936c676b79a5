"""Registering the hook in each agent's project settings, keeping all that is there."""

import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from pathlib import Path
from textwrap import indent

from memory_atlas.agents.hooks import HookFormat, hook_format
from memory_atlas.core.errors import AtlasError
from memory_atlas.edits.plan import Edit, Replacement, read_for_edit, splice
from memory_atlas.text import jsonc
from memory_atlas.text.decoding import decode

_OUR_COMMAND = re.compile(r"memory[-_]atlas\b.{0,200}?\bhook\b")


def with_hooks(root: Path, agents: Iterable[str], edits: Sequence[Edit]) -> list[Edit]:
    """Some planned edits, and the hook of each agent that lacks it. Both may go into one file."""
    planned = {edit.path: edit for edit in edits}
    for agent in sorted(set(agents)):
        hooks = hook_format(agent)
        before = read_for_edit(root, hooks.settings)
        edit = planned.get(hooks.settings) or Edit(root, hooks.settings, before, before)
        data = edit.after or b""
        if hooks.layout == "flat" and "version" not in _settings(hooks, data):
            data = splice(data, jsonc.insertions(decode(data), ("version",), 1))
        for event in filter(None, (hooks.event, hooks.compaction)):
            data = _with_entry(hooks, data, event, _entry(agent, hooks, event))
        if data != edit.after:
            planned[hooks.settings] = replace(edit, after=data)
    return list(planned.values())


def _entry(agent: str, hooks: HookFormat, event: str) -> dict[str, object]:
    # Where the command is missing or too old to have `hook`, the agent must still see success.
    command = {"type": "command", "command": f"memory-atlas hook {agent}; exit 0", **hooks.timeout}
    matcher: dict[str, object] = {"matcher": hooks.tools} if event == hooks.event else {}
    return matcher | ({"hooks": [command]} if hooks.layout == "grouped" else command)


def _with_entry(hooks: HookFormat, data: bytes, event: str, entry: dict[str, object]) -> bytes:
    events = _settings(hooks, data).get("hooks", {})
    if not isinstance(events, dict) or not isinstance(events.get(event, []), list):
        raise AtlasError(
            f"{hooks.settings} must hold a list under `hooks.{event}`. Correct it; nothing was changed."
        )
    if event not in events:
        return splice(data, jsonc.insertions(decode(data), ("hooks", event), [entry]))
    if _OUR_COMMAND.search(json.dumps(events[event], indent=0)):
        return data
    return splice(data, [_appending(hooks, decode(data), event, entry)])


def _appending(hooks: HookFormat, text: str, event: str, entry: dict[str, object]) -> Replacement:
    """Add to the end of an event's list: before the first bracket at which the settings then read as they should."""
    expected = jsonc.read(text)
    expected["hooks"][event].append(entry)
    for close in (at for at, character in enumerate(text) if character == "]"):
        line = text[text.rfind("\n", 0, close) + 1 : close]
        added = indent(json.dumps(entry, indent=2), line[: len(line) - len(line.lstrip())] + "  ")
        # The first place is the tidier, but may lie in a comment.
        for at, comma in product((len(text[:close].rstrip()), close), (",", "")):
            with suppress(ValueError):
                if jsonc.read(f"{text[:at]}{comma}\n{added}{text[at:]}") == expected:
                    return at, at, f"{comma}\n{added}"
    raise AtlasError(f"The hook cannot be added to {hooks.settings}. Add it by hand; nothing was changed.")


def _settings(hooks: HookFormat, data: bytes) -> dict[str, object]:
    try:
        settings = jsonc.read(decode(data))
    except ValueError as error:
        raise AtlasError(
            f"{hooks.settings} cannot be read: {error}. Correct it; nothing was changed."
        ) from None
    if not isinstance(settings, dict):
        raise AtlasError(f"{hooks.settings} must hold a JSON object. Correct it; nothing was changed.")
    return settings
