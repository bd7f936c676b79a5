"""Registering the MCP server in each client's project settings, keeping all that is there."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit

from memory_atlas.core.config import nearest_choice
from memory_atlas.core.errors import AtlasError
from memory_atlas.core.structured import read_toml
from memory_atlas.edits.plan import Edit, Replacement, appending, read_for_edit, splice
from memory_atlas.text import jsonc
from memory_atlas.text.decoding import decode

_NAME = "memory-atlas"
_PLAIN = {"command": _NAME, "args": ["mcp"]}
# Editors do not all start a server in the project's folder.
_IN_EDITOR = {"type": "stdio", "command": _NAME, "args": ["mcp", "--repo", "${workspaceFolder}"]}


@dataclass(frozen=True, slots=True)
class _ClientSettings:
    """A client's file, the key of the servers in it, and our entry there."""

    path: str
    key: str
    entry: Mapping[str, object]


_SETTINGS = {
    "claude": _ClientSettings(".mcp.json", "mcpServers", {"type": "stdio", **_PLAIN}),
    "codex": _ClientSettings(".codex/config.toml", "mcp_servers", _PLAIN),
    "copilot-cli": _ClientSettings(".github/mcp.json", "mcpServers", {"type": "stdio", **_PLAIN}),
    "cursor": _ClientSettings(".cursor/mcp.json", "mcpServers", _IN_EDITOR),
    "vscode": _ClientSettings(".vscode/mcp.json", "servers", _IN_EDITOR),
    "gemini": _ClientSettings(".gemini/settings.json", "mcpServers", _PLAIN),
}
_VARIANTS = {"copilot": ("copilot-cli", "vscode")}
CLIENTS = (*_SETTINGS, *_VARIANTS)


def plan_registration(root: Path, clients: Iterable[str]) -> list[Edit]:
    """An edit for each client that does not know the server yet. `copilot` stands for its CLI and VS Code."""
    edits = []
    chosen = {each for name in clients for each in _VARIANTS.get(name, (name,))}
    # Copilot CLI reads Claude Code's file, and its own only where that is absent.
    has_own = (root / _SETTINGS["copilot-cli"].path).exists() and not (
        root / _SETTINGS["claude"].path
    ).exists()
    if "copilot-cli" in chosen and ("claude" in chosen or not has_own):
        chosen = chosen - {"copilot-cli"} | {"claude"}
    for client in sorted(chosen):
        if client not in _SETTINGS:
            raise AtlasError(f"Unknown MCP client `{client}`; {nearest_choice(client, CLIENTS)}")
        settings = _SETTINGS[client]
        before = read_for_edit(root, settings.path)
        if changes := _changes(settings, decode(before or b"")):
            edits.append(Edit(root, settings.path, before, splice(before or b"", changes)))
    return edits


def _changes(settings: _ClientSettings, text: str) -> list[Replacement]:
    is_toml = settings.path.endswith(".toml")
    try:
        document = read_toml(text) if is_toml else jsonc.read(text)
    except ValueError as error:
        raise AtlasError(
            f"{settings.path} cannot be read: {error}. Correct it; nothing was changed."
        ) from None
    servers = document.get(settings.key, {}) if isinstance(document, dict) else None
    if not isinstance(servers, dict):
        raise AtlasError(
            f"{settings.path} must hold its servers by name under `{settings.key}`. "
            "Correct it; nothing was changed."
        )
    if _NAME in servers or any(map(_starts_our_server, servers.values())):
        return []
    if is_toml:
        return [_toml_insertion(settings, text)]
    return jsonc.insertions(text, (settings.key, _NAME), settings.entry)


def _starts_our_server(entry: Any) -> bool:
    if not isinstance(entry, dict) or not isinstance(entry.get("args"), list):
        return False
    words = [Path(str(word)).stem for word in (entry.get("command"), *entry["args"])]
    return _NAME in words and "mcp" in words


def _toml_insertion(settings: _ClientSettings, text: str) -> Replacement:
    document = tomlkit.parse(text)
    servers = document.get(settings.key)
    if isinstance(servers, tomlkit.items.InlineTable):  # No later table may add to an inline one.
        servers[_NAME] = settings.entry
        return 0, len(text), document.as_string()
    return appending(text, f"[{settings.key}.{_NAME}]\n{tomlkit.dumps(settings.entry)}")
