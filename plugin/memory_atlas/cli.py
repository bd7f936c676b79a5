"""The `memory-atlas` command. Each subcommand is a module in `commands`, imported only when it runs."""

import argparse
import gc
import importlib
import io
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

from memory_atlas.commands.common import add_common_arguments
from memory_atlas.core.errors import AtlasError
from memory_atlas.core.version import VERSION
from memory_atlas.text.terminal import notice

# `--help` and the manual list the commands in these groups. Each summary fits on one line of 80 columns.
COMMAND_GROUPS = {
    "Browse": {
        "serve": "Serve the site, and rebuild it when a note changes.",
        "search": "Search all notes, by words or by meaning.",
        "neighbours": "List the imports, uses and notes linked to a file, name or note.",
        "explain": "Show what each agent loads when it works on a path.",
        "demo": "Write a small repository to try the commands on.",
    },
    "Publish from CI": {
        "init": "Add starter notes and, on request, CI jobs, hooks and skills.",
        "build": "Build the site into a folder.",
        "portal": "Build one site over many repositories or built sites.",
        "export": "Write the graph of notes and code as JSON or GraphML.",
    },
    "Review": {
        "check": "Report missing, orphaned and stale notes.",
        "fix": "Apply the repairs that git proves, such as a renamed path.",
        "baseline": "Record today's findings, so that `check` fails only on new ones.",
        "audit": "List the passages to check by reading, with their code.",
        "verify": "Record that a note or a passage was checked against the code.",
    },
    "Give notes to agents": {
        "context": "Print the notes that apply to some files.",
        "hook": "Answer an agent's hook with the notes on the file that it uses.",
        "mcp": "Answer agents over the Model Context Protocol.",
    },
    "Write and commit notes": {
        "new": "Start a decision record, file note, overview or handoff.",
        "ledger": "Record which external memory goes with which code.",
        "worktree": "Branch, commit and merge a task's code and memory together.",
    },
}
COMMANDS = {name: summary for group in COMMAND_GROUPS.values() for name, summary in group.items()}
_COULD_NOT_RUN = 2
_INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise AtlasError(f"{message}. See `{self.prog} --help`.")


def run_and_exit() -> NoReturn:
    """The program's entry point."""
    if sys.getfilesystemencoding() == "ascii":  # No file with an accent could be written, nor typed.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    # A scan keeps nearly all that it makes, so collecting often, or at the exit, only costs time.
    gc.set_threshold(0 if sys.argv[1:2] == ["check"] else 1_000_000, 20, 20)
    sys.setswitchinterval(0.0005)  # Or a thread that reads git's output keeps git waiting.
    code = main()
    gc.freeze()
    raise SystemExit(code)


def main(args: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit code."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        code = _run(list(sys.argv[1:] if args is None else args))
        sys.stdout.flush()
    except AtlasError as error:
        notice(str(error))
        return _COULD_NOT_RUN
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        return _COULD_NOT_RUN
    except OSError as error:
        notice(f"A file cannot be read or written ({error}). Check permissions and free space.")
        return _COULD_NOT_RUN
    finally:
        _flush_or_discard_output()
    return code


def _flush_or_discard_output() -> None:
    """Discard buffered output only if it cannot be written, since Python would fail on it again at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _description() -> str:
    lines = ["Find missing, orphaned and stale notes for coding agents."]
    for title, group in COMMAND_GROUPS.items():
        lines += ["", f"{title}:", *(f"  {name:<12}{summary}" for name, summary in group.items())]
    return "\n".join(lines)


def _run(args: list[str]) -> int:
    parser = _Parser(
        prog="memory-atlas",
        usage="%(prog)s COMMAND [options]",
        description=_description(),
        epilog="Run `%(prog)s COMMAND --help` for a command's own options.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"memory-atlas {VERSION}")
    add_common_arguments(parser, repo=Path(), others=None)
    chosen = _chosen_command(args)
    # argparse cannot group subcommands, so the description lists them.
    subparsers = parser.add_subparsers(
        prog=parser.prog, dest="command", metavar="COMMAND", help=argparse.SUPPRESS
    )
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, description=summary, allow_abbrev=False)
        if name == chosen:
            command = importlib.import_module(f"memory_atlas.commands.{name}")
            command.add_arguments(subparser)
            add_common_arguments(subparser)
            subparser.set_defaults(run=command.run)
    options = parser.parse_args(args)
    if options.command is None:
        parser.print_help()
        return _COULD_NOT_RUN
    with _shared_config(options.config):
        return int(options.run(options))


@contextmanager
def _shared_config(file: Path | None) -> Iterator[None]:
    """Name the file in the environment, where every scan and every child process finds it."""
    if file is None:
        yield
        return
    if not os.path.isfile(file):  # noqa: PTH113 - `Path` raises for a folder that cannot be entered.
        raise AtlasError(f"{file} is not a file. Give --config a file in the form of memory-atlas.toml.")
    from memory_atlas.core.config import CONFIG_VARIABLE  # Slow to import, and most runs have no need.

    before = os.environ.get(CONFIG_VARIABLE, "")
    os.environ[CONFIG_VARIABLE] = str(file.absolute())
    try:
        yield
    finally:
        os.environ[CONFIG_VARIABLE] = before


def _chosen_command(args: list[str]) -> str | None:
    """The subcommand, found before its module is imported. Refuses a common option that is given twice."""
    parser = _Parser(prog="memory-atlas", add_help=False)
    for option in ("--repo", "--memory", "--config"):
        parser.add_argument(option, action="append", default=[])
    common, rest = parser.parse_known_args(args)
    for name, values in vars(common).items():
        if len(values) > 1:
            what = "file" if name == "config" else "repository"
            raise AtlasError(f"--{name} is given more than once. Name one {what} for each run.")
    return next((word for word in rest if word in COMMANDS), None)
