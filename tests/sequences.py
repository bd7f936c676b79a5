"""Seeded sequences of edits and git commands, and whether the cache changes a result along one."""

import contextlib
import io
import json
import os
import random
from pprint import pformat
from unittest.mock import patch

from memory_atlas.cli import main
from memory_atlas.core.cache import WORTHWHILE_FILES
from memory_atlas.core.errors import AtlasError
from memory_atlas.reports.trend import Trend

SENTENCES = [
    "Call `chargeCard` in `src/pay.py`.", "Refunds go through `refund_order()`.", "See `src/cart.py:3`.",
    "Read [how](/docs/guide.md#paying) and [why](/docs/guide.md#refunds).", "Pages are in `web/pages/`.",
    "The total is `src/cart.py::CartTotal`.", "Output goes to `out/report.txt`.", "Start from `lib/pay.py`.",
    "Run `make seed`, then `npm run lint`.", "Run `python src/pay.py`.", "Built on React 18 and Node.js 20.",
    "Use `arrow` for dates.", "Validate with `zod`.", "Always use pnpm.", "Release with `/ship`.",
    "```python\nfrom src.pay import chargeCard\n```", "Tests match `src/**/*.py`.", "@docs/guide.md",
    "```python\ntotal = CartTotal(lines).with_tax(rate_for(country))\nreturn chargeCard(total, card)\n```",
    "## Modules\n\n- `src/pay.py`\n- `src/cart.py`\n- `src/tax.py`\n- `src/user.py`", "See `shortcut/pay.py`.",
    "`src/tax.py` was removed.", "`web/pages/home.ts` exports `renderHome`.", "## Paying", "## Refunds",
    "Read `docs/guide.md`, section \"Paying\".", "<!-- memory-atlas: ignore dead-reference -->",
]  # fmt: skip
CODE = [
    "def chargeCard(total, card): ...", "def refund_order(): ...", "class CartTotal: ...", "import arrow",
    "def rate_for(country): ...", "# chargeCard is gone", "renderHome = 1", "OUT = 'out/report.txt'",
    "def pay():\n    total = CartTotal(lines).with_tax(rate_for(country))\n    return chargeCard(total, card)",
]  # fmt: skip
NOTES = ["AGENTS.md", "CLAUDE.md", "web/AGENTS.md", "docs/guide.md", "docs/adr/0001-pay.md", "entities.md"]
SOURCES = [f"src/{name}.py" for name in ("pay", "cart", "tax", "user")] + ["web/pages/home.ts"]
SPARE = ["lib/pay.py", "src/a.py", "src/b.py", "src/c.py", "out/report.txt", "docs/how.md", "src/AGENTS.md"]
VERSIONS = {
    "package.json": [
        {"scripts": {"lint": "x"}, "dependencies": {"react": "^18.0.0", "zod": "3"}, "engines": {"node": "20"}},
        {"scripts": {"test": "x"}, "dependencies": {"react": "^19.0.0"}, "packageManager": "yarn@4.0.0"},
        {"workspaces": ["web"], "engines": {"node": ">=22"}},
    ],
    "web/package.json": [{"name": "web", "scripts": {"lint": "x"}}, {"dependencies": {"zod": "4"}}],
    "Makefile": ["seed:\n\tx\n", "test:\n\tx\n", "include tools.mak\n", "%:\n\tx\n"],
    "tools.mak": ["other:\n\tx\n", "seed:\n\tx\n"],
    "requirements.txt": ["arrow==1.2\n", "pendulum\n"],
    ".nvmrc": ["20\n", "22\n"],
    ".claude/skills/ship/SKILL.md": ["Tag it.\n", "---\nname: launch\n---\nRun `make seed`.\n"],
    ".gitignore": ["out/\n", "", "lib/\npay.py\n", "web/pages/\n"],
    ".gitattributes": ["", "src/* linguist-generated\n", "web/** linguist-vendored\n"],
    "memory-atlas.toml": [
        "", '[notes]\n"docs/guide.md" = "history"\n', 'exclude = ["src/**"]\n', 'exclude = ["web/**"]\n',
        "linked = false\n", 'sources = ["web/**"]\n', '[rules]\ndead-reference = "off"\n',
    ],
}  # fmt: skip
GIT = [
    "add -A", "add -u", "reset -q", "reset -q --hard", "reset -q --soft HEAD~", "reset -q --hard HEAD~",
    "stash -u", "stash pop", "checkout main", "checkout side", "checkout -f HEAD~", "checkout -B side",
    "checkout start -- .", "merge --no-edit main", "merge --no-ff -X theirs --no-edit side", "merge --abort",
    "rebase --autostash -X theirs main", "rebase --abort", "commit -a --amend -m Amended", "commit -m Staged",
    "revert --no-edit HEAD", "cherry-pick side", "clean -fd", "rm --cached src/pay.py", "add -N .",
    "update-index --assume-unchanged src/pay.py", "update-index --no-assume-unchanged src/pay.py",
    "config diff.renames false", "config core.autocrlf true", "replace --graft HEAD~", "gc -q",
]  # fmt: skip
TREND = ["the points of --history"]
CHECKS = [[], [], ["--base", "start"], ["--base", "main"], ["--staged"], ["--at", "start"], TREND]


def start(repo):
    """Commit a project that is large enough to be cached, and in which every claim holds."""
    files = {f"parts/part{number}.py": f"value = {number}\n" for number in range(WORTHWHILE_FILES + 20)}
    files |= {path: _as_text(versions[0]) for path, versions in VERSIONS.items()}
    files |= {
        path: "\n\n".join(SENTENCES[at % 2 : -1 : 2] + SENTENCES[-4:-2]) for at, path in enumerate(NOTES)
    }
    files |= {path: "\n".join(CODE[at :: len(SOURCES)]) + "\n\n\n" for at, path in enumerate(SOURCES)}
    repo.commit(files)
    repo.git("tag", "start")
    repo.git("branch", "side")


def steps_of(seed, count):
    """Each step is an action, its arguments, and the options of the `check` that follows it."""
    chance = random.Random(seed)
    return [(*_action(chance), chance.choice(CHECKS)) for _ in range(count)]


def first_difference(repo, steps, cache):
    """Take the steps. Gives the number taken and both results, once the cache changes one."""
    _check(repo, [], cache)
    for taken, (action, arguments, options) in enumerate(steps, 1):
        with contextlib.suppress(AssertionError, OSError):  # A step may not apply, or end in a conflict.
            take(repo, action, arguments)
        if (cached := _check(repo, options, cache)) != (fresh := _check(repo, options, "off")):
            return taken, cached, fresh
    return None


def take(repo, action, arguments):
    if action == "git":
        repo.git(*arguments.split())
    elif action == "link":
        (repo.root / "shortcut").unlink(missing_ok=True)
        repo.link("shortcut", arguments)
    elif action == "move":
        repo.move(*arguments)
    elif action == "commit":
        repo.commit(arguments, days_later=3)
    else:
        repo.write(arguments)


def _action(chance):
    paths = NOTES + SOURCES + list(VERSIONS)
    path, other = chance.choice(paths), chance.choice(SPARE)
    choices = {
        ("write", 9): {path: _content(chance, path)},
        ("write", 1): chance.choice([{other: _content(chance, other)}, {path: None}]),
        ("commit", 4): chance.choice([{}, {path: _content(chance, path)}, {path: None}]),
        ("git", 6): chance.choice(GIT),
        ("move", 1): (path, other),
        ("link", 0.3): chance.choice(["src", "lib", "nowhere"]),
    }
    [key] = chance.choices(list(choices), [weight for _, weight in choices])
    return key[0], choices[key]


def _content(chance, path):
    if path in VERSIONS:
        return _as_text(chance.choice(VERSIONS[path]))
    if path.endswith(".md"):
        return "\n\n".join(chance.sample(SENTENCES, chance.randint(2, 14))) + "\n"
    return "\n".join(chance.sample(CODE, chance.randint(0, 2))) + "\n"


def _as_text(version):
    return version if isinstance(version, str) else json.dumps(version, indent=2)


def _check(repo, options, cache):
    output = io.StringIO()
    with (
        patch.dict(os.environ, MEMORY_ATLAS_CACHE=str(cache)),
        contextlib.redirect_stdout(output),
        contextlib.redirect_stderr(output),
    ):
        if options == TREND:
            with contextlib.suppress(AtlasError):
                return pformat(Trend(repo.scan(), 3).points)
            return "It cannot be scanned."
        code = main(["check", "--format", "json", "--verbose", "--repo", str(repo.root), *options])
    return f"{output.getvalue()}exit {code}\n"
