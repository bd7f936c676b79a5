"""A secret is planted in every place that some output quotes, and every output is searched for it."""

import io
import json
import re
import sys
import zlib
from itertools import product

import anyio

from made_up_secrets import private_key, token
from memory_atlas import cli
from memory_atlas.api import Repository
from memory_atlas.server import make_server

# Each § becomes a secret of its own.
CODE = {
    "api/tax.py": "RATE = 1\n",
    "api/old.py": "",
    "api/pay.py": "KEY = '§'\n\n\ndef charge_card(key='§'):\n    return send_charge(key, '§')\n",
    "api/refund.py": "def refund_order():\n    return send_refund(order_id, '§')\n",
    "web/keys.ts": "import a from 'https://cdn.invalid/§'\nexport const keys = {\n  §: 1,\n}\n"
    + "a()\n" * 20,
    "package.json": '{"scripts": {"ship": "ship §", "seed": "seed §", "§": "a"},\n"engines": {"node": "20"},\n'
    '"dependencies": {"react": "18.0.0", "left-pad": "git+https://§@git.invalid/a", "§": "1"}}',
    "Makefile": "deploy:\n\tcurl -u §\n",
    ".github/CODEOWNERS": "* @shop @§\n/§/ @shop\n",
    ".claude/settings.json": '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "api/old.py §"}]}]}}',
    "memory-atlas.toml": 'require = ["§/AGENTS.md"]\nexclude = ["§"]\n',
}
NOTES = {
    "AGENTS.md": "# Shop §\n\nPay with `charge_card()` of `api/pay.py` and §.\n\nRefunds are free.\n\n"
    "Keys are in `web/keys.ts`.\n\nNothing is logged.\n\nRun `npm run ship`, `npm run seed` and `make deploy`.\n\n"
    "Built on React 18, Node.js 20 and `left-pad`.\n\n## §\n\nUse § in `api/tax.py`, `api/old.py` and `api/§.py`.\n\n"
    "[a](https://shop.invalid/?t=§) ![§](x.png) <!-- § -->\n\n```\n§\n```\n\n"
    "<!-- memory-atlas: ignore § -->\nCall `refund_order()` or `web/keys.ts::keys`.\n\n" + private_key(),
    "CLAUDE.md": "@AGENTS.md\n@§.md\n",
    ".claude/rules/r.md": '---\ntitle: §\npaths: "§/**"\n---\nRun `npm run ship`.\n',
    ".claude/rules/api.md": '---\npaths: "api/**"\n---\nSign with §.\n',
    ".claude/skills/pay/SKILL.md": "---\nname: pay\ndescription: Pay with §\n---\nPay.\n",
    "docs/adr/0001-pay.md": "# 1. Pay with §\n\n## Status\n\nAccepted §\n\n## Decision\n\nUse §.\n",
    "entities.md": "# Entities\n\n## Payer §\n\nIn `api/pay.py`.\n",
    "HANDOFF.md": "- [ ] Revoke §\n",
    ".beads/issues.jsonl": '{"id": "§", "title": "§", "notes": "x\\n§"}',
    "ar-memory/onboarding/api/pay.py.md": "# Tax\n\n| Field | Value |\n| --- | --- |\n| repository | shop |\n"
    "| path | `api/pay.py` |\n| doc_type | `file-level-onboarding` |\n| lastVerifiedCommitHash | `FIRST` |\n"
    "| lastVerifiedCommitDate | 2026-01-02 |\n\n## Purpose\n\nPays with §.\n",
    "ar-memory/system/settings.md": "# Settings §\n",
}
CHANGES = {
    "api/pay.py": "KEY = '§'\n\n\ndef charge_card(key='§'):\n    return '§'\n" + private_key(1),
    "api/old.py": None,
    "api/refund.py": "def give_back():\n    return send_refund(order_id, '§')\n",
    "web/keys.ts": "export const keys = {\n  §: 2,\n}\nexport const § = 1\n" + "a()\n" * 20,
    "package.json": '{"scripts": {"ship": "ship --to §", "§": "seed §"},\n"engines": {"node": "22.0.0-§"},\n'
    '"dependencies": {"react": "19.0.0-§"}}',
    "Makefile": "deploy:\n\tcurl -H §\n",
    "HANDOFF.md": "- [ ] Now §\n",
}
EDITS = [
    "verify AGENTS.md:3 --evidence api/pay.py::charge_card api/pay.py:1 --model §",
    "verify AGENTS.md:5 --wrong § --evidence Makefile",
    "verify AGENTS.md:7 --redundant § --evidence web/keys.ts::keys package.json",
    "verify AGENTS.md:9 --absent logger --covers api/* --evidence api",
    "baseline",
]
REFUSED = [
    "verify AGENTS.md:3 --evidence web/keys.ts::ghp_",
    "verify AGENTS.md:3 --absent § --covers api/*",
    "verify --from ../batch.json",
    "check --config ../shared.toml",
    "portal . --out ../refused --config ../shared.toml",
]
QUESTIONS = [
    "context . api/pay.py --task pay", "search pay", "explain .", "audit --limit 99", "audit --personal ../mine",
    "neighbours AGENTS.md", "neighbours web/keys.ts", "neighbours charge_card",
]  # fmt: skip
FORMATS = ("text", "json", "markdown", "github", "sarif", "gitlab")
COMMANDS = [
    *(f"check --format {name} --verbose {how}" for name, how in product(FORMATS, ("--no-baseline", "--base main"))),
    *(f"{question} --format {name}" for question, name in product(QUESTIONS, FORMATS[:2])),
    "check", "export --format json", "export --format graphml", "hook claude", "fix --dry-run",
    "init --dry-run --hooks claude", "baseline --accept --dry-run",
    "verify --dry-run ar-memory/onboarding/api/pay.py.md", "verify --dry-run AGENTS.md:9 --no-claim",
    "build --out ../site --base main --history 2", "portal ../site --out ../portal",
]  # fmt: skip
TOOLS = {
    "context": {"paths": [".", "api/pay.py"]},
    "read": {"note": "AGENTS.md"},
    "search": {"words": "pay revoke shop", "limit": 50},
    "check": {},
    "explain": {"path": "api/pay.py"},
    "neighbours": {"node": "web/keys.ts"},
    "audit": {"limit": 99},
}


class Secrets:
    """Each secret that was planted, with the text before it."""

    def __init__(self):
        self.places = {line: "a key" for seed in (0, 1) for line in private_key(seed).split("\n")[1:-1]}

    def planted(self, text):
        return text and re.sub("§", self._new, text)

    def files(self, files):
        return {path: self.planted(text) for path, text in files.items()}

    def found_in(self, text):
        """The places of the secrets of which the text holds even a part, in any letter case."""
        text = text.lower()
        parts = ((part, place) for value, place in self.places.items() for part in (value[4:16], value[-12:]))
        return sorted({place for part, place in parts if part.lower() in text})

    def _new(self, match):
        self.places[value := token(len(self.places))] = match.string[: match.end()][-30:]
        return value


def text_of(file):
    data = file.read_bytes()
    data = zlib.decompress(data.split(b"\n", 4)[4]) if file.suffix == ".inv" else data
    return f"{file} {data.decode(errors='replace')}"


def test_no_output_holds_a_secret(repo, capsys, monkeypatch):
    secrets, outputs, outside = Secrets(), {}, repo.root.parent
    monkeypatch.chdir(repo.root)
    monkeypatch.setenv("XDG_STATE_HOME", str(outside / "state"))

    def run(commands, *codes):
        for command in commands:
            code = cli.main(secrets.planted(command).split())
            outputs[command] = "".join(capsys.readouterr())
            assert code in codes, outputs[command]

    repo.git("remote", "add", "origin", secrets.planted("https://§@github.com/shop/shop.git"))
    first = repo.commit(secrets.files(CODE), secrets.planted("Add § to the code"))
    repo.commit(secrets.files({path: text.replace("FIRST", first) for path, text in NOTES.items()}))
    run(EDITS, 0)
    outputs |= {file.name: text_of(file) for file in repo.root.glob(".memory-atlas/**/*.json")}
    for file in repo.root.glob(".memory-atlas/**/*.json"):  # As if someone had edited them.
        fields = r'("(?:comment|by|absent|excerpt|subject)": "|"entries": \[\s*")'
        file.write_text(secrets.planted(re.sub(fields, r"\1§ ", file.read_text())))
    repo.commit(days_later=7)
    repo.git("checkout", "-q", "-b", secrets.planted("work-§"))
    repo.move("api/tax.py", "api/vat.py")
    repo.commit(secrets.files(CHANGES), secrets.planted("Rotate §"), days_later=7)
    given = {
        "../mine/a.md": "Log in with §.",
        "../shared.toml": 'agents = ["§"]',
        "../batch.json": '[{"§": 1}]',
    }
    repo.write(secrets.files(given))
    event = {"session_id": str(outside), "transcript_path": "", "tool_input": {"file_path": "api/pay.py"}}
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(json.dumps(event).encode())))

    run(REFUSED, 2)
    run(COMMANDS, 0, 1)
    server = make_server(api := Repository(repo.root))
    for name, arguments in TOOLS.items():
        outputs[f"MCP {name}"] = repr(anyio.run(server.call_tool, name, arguments))
        first, *_ = *arguments.values(), ()
        outputs[f"API {name}"] = repr(getattr(api, name)() if name == "audit" else getattr(api, name)(first))
    files = [*outside.glob("site/**/*"), *outside.glob("portal/**/*")]
    ours = (file for file in files if file.is_file() and "assets/javascripts" not in file.as_posix())
    outputs |= {file.relative_to(outside).as_posix(): text_of(file) for file in ours}

    assert {name: found for name, text in outputs.items() if (found := secrets.found_in(text))} == {}
    masked = (
        "hook claude",
        "audit --limit 99 --format text",
        "fix --dry-run",
        "MCP context",
        "AGENTS.md.json",
    )
    assert [name for name in masked if not re.search(r"••••|\\u2022", outputs[name])] == []
    assert "def charge_card" in outputs["site/memory/notes/ar-memory/onboarding/api/pay.py.md/index.html"]
