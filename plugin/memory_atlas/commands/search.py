"""`memory-atlas search`."""

import argparse
import sys

from memory_atlas.answers.search import SEARCH_METHODS
from memory_atlas.answers.text import json_text, search_text
from memory_atlas.api import Repository
from memory_atlas.commands.common import add_format_argument, current_folder
from memory_atlas.notes.records import EXTERNAL_PREFIX
from memory_atlas.text.terminal import notice


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="+", metavar="WORDS", help="a question, keywords or an identifier")
    parser.add_argument(
        "--by",
        choices=SEARCH_METHODS,
        default="words",
        help="`meaning` needs the extra of that name; default: words",
    )
    parser.add_argument(
        "--kind", action="append", default=[], help="only notes of this kind; may be repeated"
    )
    parser.add_argument(
        "--path", action="append", default=[], help="only notes in or about this path; may be repeated"
    )
    parser.add_argument("--limit", type=int, default=10, metavar="N", help="the most hits; default: 10")
    add_format_argument(parser)


def run(options: argparse.Namespace) -> int:
    repository = Repository(options.repo, memory=options.memory)
    start = current_folder(repository.root)
    paths = [path if path.startswith(EXTERNAL_PREFIX) else start / path for path in options.path]
    result = repository.search(
        " ".join(options.words), limit=options.limit, by=options.by, kind=options.kind, path=paths
    )
    for message in result.notices:
        notice(message)
    sys.stdout.write(json_text(result) if options.format == "json" else search_text(result))
    return 0
