import json

import pytest

TAX = "def apply_tax(order):\n    return order.total * rate(order) + 1\n"
OTHER = "def round_cents(): ...\ndef send_receipt(): ...\n"


def said(repo):
    return [(finding.severity, finding.subject) for finding in repo.findings("dead-identifier")]


def test_a_name_that_left_the_code_is_a_warning(repo):
    note = "Call `billing.apply_tax()`, then `round_cents`, `sendReceipt` and `Array.toSorted`. Set `total`."
    repo.commit({"AGENTS.md": note, "tax.py": TAX + "total = round_cents(sendReceipt, x.toSorted())\n"})
    removal = repo.commit(
        {"tax.py": "apply_tax_rate(round_cents)\n", "mail.ts": "sendReceipt()", "a.md": "apply_tax"}
    )
    repo.commit({"tax.py": "apply_tax_rate(round_cents, 2)\n"})
    (finding,) = repo.findings("dead-identifier")
    assert (finding.severity, finding.subject, finding.column) == ("warning", "apply_tax", 15)
    assert finding.evidence["commit"] == removal


def test_a_name_at_the_end_of_a_very_large_file_holds(repo):
    repo.commit({"AGENTS.md": "Call `apply_tax`.", "tax.py": TAX})
    repo.commit({"tax.py": "rates = [1, 2, 3]\n" * 130_000 + TAX})
    assert said(repo) == []


@pytest.mark.parametrize(
    ("note", "severity"),
    [
        ("Use apply_tax on each order.", "warning"),
        ("Use `total = apply_tax(order) + 1`.", "warning"),
        ("```python\napply_tax(a)\napply_tax(b)\n```", "warning"),
        ("Verwende immer `apply_tax` für die Steuer, wenn eine Bestellung ankommt.", "warning"),
        ("```python\napply_tax = make()\n```", None),
        ("The old `apply_tax` is on its way out.", None),
        ("Never call `apply_tax`.", None),
        ("~~`apply_tax`~~", None),
        ("See https://example.com/apply_tax.", None),
    ],
)
def test_prose_fences_and_cues(repo, note, severity):
    repo.commit({"AGENTS.md": note, "tax.py": TAX})
    repo.commit({"tax.py": '"""Once `apply_tax`."""\n# apply_tax(order)\n'})
    assert said(repo) == ([(severity, "apply_tax")] if severity else [])


@pytest.mark.parametrize(
    ("name", "path", "text", "is_own"),
    [
        ("ui-tests", ".github/workflows/ci.yml", "jobs:\n  ui-tests:\n    steps: []\n", True),
        ("TAX_RATE", ".env.example", "TAX_RATE=1\n", True),
        ("TaxRate", "schema.prisma", "model TaxRate {\n}\n", True),
        ("order_paid", "events.go", 'package a\nvar e = emit("order_paid")\n', True),
        ("ResetTimer", "a.go", "package a\nfunc f() { b.ResetTimer() }\n", False),
        ("readFile", "a.js", 'const { readFile } = require("fs")\n', False),
        ("useQuery", "a.ts", 'import {\n  useQuery,\n} from "lib"\n', False),
    ],
)
def test_only_the_repositorys_own_names_count(repo, name, path, text, is_own):
    repo.commit({"AGENTS.md": f"Use `{name}`.", path: text})
    repo.commit({path: "\n"})
    assert said(repo) == ([("warning", name)] if is_own else [])


@pytest.mark.parametrize(
    ("note", "is_reported"), [("Call `apply_tax`.", True), ("```\napply_tax()\n```", False)]
)
def test_a_name_that_had_gone_before_the_note_was_written(repo, note, is_reported):
    repo.commit({"tax.py": TAX})
    repo.commit({"tax.py": "pass\n"})
    repo.commit({"AGENTS.md": note})
    assert said(repo) == ([("warning", "apply_tax")] if is_reported else [])


def test_a_line_written_with_the_removal_is_not_reported(repo):
    repo.commit({"AGENTS.md": "Call `apply_tax`.", "tax.py": TAX})
    repo.commit({"AGENTS.md": "Callers of `apply_tax` get the total.", "tax.py": "pass\n"})
    assert said(repo) == []


def test_a_rename_is_followed_through_a_move_and_fixed(repo):
    repo.commit({"AGENTS.md": "Call `apply_tax`.\n", "tax.py": TAX})
    repo.commit({"tax.py": None, "shop/tax.py": TAX})
    rename = repo.commit({"shop/tax.py": TAX.replace("apply_tax", "add_tax")})
    (finding,) = repo.findings("dead-identifier")
    assert (finding.evidence["commit"], finding.suggestion) == (rename, "add_tax")
    repo.run("fix")
    assert (repo.root / "AGENTS.md").read_text() == "Call `add_tax`.\n"


@pytest.mark.parametrize(
    "note",
    [
        "See `tax.py::apply_tax`.",
        "```sh\npytest tax.py::apply_tax -v\n```",
        "See `apply_tax()` and `round_cents` in `tax.py`.",
        "The `apply_tax` function is defined in [the module](tax.py).",
        "`tax.py` exports `apply_tax`.",
        "- `tax.py`: `apply_tax`, `round_cents`",
        "| File | Names |\n|---|---|\n| `tax.py` | `apply_tax` |",
    ],
)
def test_a_name_that_moved_to_another_file(repo, note):
    repo.commit({"AGENTS.md": note, "tax.py": TAX + OTHER})
    move = repo.commit({"tax.py": OTHER, "vat.py": TAX})
    (finding,) = repo.findings("dead-identifier")
    assert (finding.severity, finding.subject) == ("warning", "apply_tax")
    assert (finding.evidence["commit"], finding.evidence["now_in"]) == (move, "vat.py")


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        ("Run `pytest tax.py::round_up`.", [("warning", "round_up")]),
        ("```sh\npytest tax.py::round_up  # 运行单个测试函数\n```", [("warning", "round_up")]),
        ("See `apply_tax` in `tax.py`.", [("warning", "apply_tax")]),
        ("See `Order.cancel()`.", [("hint", "cancel")]),
        ("See `Order.mark_paid()`.", [("hint", "mark_paid")]),
        ("Use `round_cents`, `send_receipt` and `void_order`.", [("hint", "void_order")]),
        ("Run `pytest tax.py::test_name`.", []),
        ("See `tax.py:12` and `tax.py#L1`.", []),
        ("- `tax.py`: runs before `apply_tax`", []),
        ("See `apply_tax` in `all.py`.", []),
        ("See `Order.pay()` and `Refund.save()`.", []),
        ("Use `round_cents` and `lru_cache`.", []),
    ],
)
def test_a_name_that_was_never_there(repo, note, expected):
    models = "class Order:\n    def pay(self): ...\nclass Refund(Model): ...\n"
    files = {"tax.py": OTHER, "vat.py": TAX, "all.py": "from vat import *\n", "models.py": models}
    repo.commit({"AGENTS.md": note} | files)
    assert said(repo) == expected


def test_a_member_that_left_its_class(repo):
    repo.commit({"AGENTS.md": "Call `Order.pay()`.", "a.py": "class Order:\n    def pay(self): ...\n"})
    repo.commit({"a.py": "class Order: ...\n", "b.py": "def pay(): ...\n"})
    assert said(repo) == [("warning", "pay")]


def test_a_key_that_left_the_file_of_the_keys_beside_it(repo):
    jobs = "jobs:\n  unit-tests: {}\n  demo-video: {}\n  all-ui-tests: {}\n"
    note = "Jobs: `unit-tests`, `ui-tests`, `demo-video`, `v-2`"
    repo.commit({"AGENTS.md": note, "ci.yml": jobs + "  ui-tests: {}\n", "ui-tests.ts": ""})
    repo.commit({"ci.yml": jobs})
    assert said(repo) == [("warning", "ui-tests")]


def test_a_name_that_holds_leads_to_the_file_that_declares_it(repo):
    repo.commit(
        {"AGENTS.md": "On GitHub, call `apply_tax`.", "tax.py": TAX, "shop.py": "apply_tax(GitHub)\n"}
    )
    claims = json.loads(repo.run("check", "--verbose", "--format", "json").stdout)["claims"]
    assert [(claim["subject"], claim["target"]) for claim in claims] == [("apply_tax", "tax.py")]


def test_a_shallow_clone_still_shows_a_name_that_its_file_lacks(repo):
    repo.commit({"AGENTS.md": "See `tax.py::round_up`. Call `apply_tax`.", "tax.py": TAX})
    head = repo.commit({"tax.py": OTHER})
    (repo.root / ".git/shallow").write_text(f"{head}\n")
    assert said(repo) == [("warning", "round_up")]
