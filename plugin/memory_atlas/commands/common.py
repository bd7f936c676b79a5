"""The options that several commands share."""

import argparse
from pathlib import Path


def add_common_arguments(
    parser: argparse.ArgumentParser, *, repo: object = argparse.SUPPRESS, others: object = argparse.SUPPRESS
) -> None:
    """With no defaults, a subcommand keeps what was given before its name."""
    parser.add_argument(
        "--repo", type=Path, default=repo, metavar="DIR", help="the repository (default: this one)"
    )
    parser.add_argument(
        "--memory", type=Path, default=others, metavar="DIR", help="an external memory repository"
    )
    parser.add_argument(
        "--config",
        type=Path,
        default=others,
        metavar="FILE",
        help="shared settings, applied over the repository's own",
    )


def add_format_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=("text", "json"), default="text", help="default: text")


def current_folder(root: Path) -> Path:
    """Where typed paths count from: the current folder, or the repository's root where that lies elsewhere."""
    return Path.cwd() if Path.cwd().is_relative_to(root) else root
