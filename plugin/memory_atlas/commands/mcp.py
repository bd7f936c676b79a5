"""`memory-atlas mcp`."""

import argparse

from memory_atlas.answers.extras import how_to_install
from memory_atlas.api import Repository
from memory_atlas.core.errors import AtlasError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--write", action="store_true", help="also offer the tools that edit files")


def run(options: argparse.Namespace) -> int:
    repository = Repository(options.repo, memory=options.memory)
    try:
        from memory_atlas.server import make_server
    except ImportError as error:  # Version 1 of the SDK lacks what is imported, and so fails here too.
        raise AtlasError(
            f"The server needs the `mcp` extra, with version 2 of the MCP SDK ({error}). {how_to_install('mcp')}"
        ) from None
    make_server(repository, write=options.write).run("stdio")
    return 0
