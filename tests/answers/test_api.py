import dataclasses
import inspect
import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import memory_atlas
from memory_atlas import AtlasError, Repository, cli
from memory_atlas.answers import freshness
from repos import Repo

MANUAL = Path(__file__).parents[2] / "docs" / "api.md"


def as_json(record):
    return json.loads(json.dumps(dataclasses.asdict(record)))


def test_the_manual_has_every_export_call_and_field_and_no_other():
    pieces = re.split(r"^#+ `(\w+)`\n", MANUAL.read_text(encoding="utf-8"), flags=re.MULTILINE)
    sections = dict(zip(pieces[1::2], pieces[2::2], strict=True))
    assert sorted(sections) == memory_atlas.__all__
    for name, text in sections.items():
        export = getattr(memory_atlas, name)
        first_cells = "".join(re.findall(r"^\| (`.*?) \|", text, flags=re.MULTILINE))
        members = inspect.get_annotations(export) if dataclasses.is_dataclass(export) else vars(export)
        assert set(re.findall(r"`(\w+)", first_cells)) == {name for name in members if name[0] != "_"}


def test_the_manual_gives_each_calls_signature_and_result():
    manual = MANUAL.read_text(encoding="utf-8").replace('"', "'")
    for name, call in inspect.getmembers(Repository, inspect.isfunction):
        signature = inspect.signature(call)
        bare = [part.replace(annotation=part.empty) for part in signature.parameters.values()][1:]
        if name == "__init__":
            assert f"`Repository{inspect.Signature(bare)}`" in manual
        elif name[0] != "_":
            assert (
                f"| `{name}{inspect.Signature(bare)}` | [`{signature.return_annotation.__name__}`]" in manual
            )


def test_the_manuals_example_runs(shop, monkeypatch, capsys):
    monkeypatch.chdir(shop.root)
    exec(re.search(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[1], {})
    assert "stale server/billing/AGENTS.md" in capsys.readouterr().out


def test_importing_the_package_imports_nothing_of_it():
    code = "import sys, memory_atlas; print([m for m in sys.modules if m.startswith('memory_atlas.')])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
    assert not hasattr(memory_atlas, "Graph")


def test_check_gives_the_commands_findings_worst_first(shop, capsys):
    cli.main(["check", "server", "--format", "json", "--repo", str(shop.root)])
    reported = json.loads(capsys.readouterr().out)["findings"]
    reported.sort(key=lambda finding: ["error", "warning", "hint"].index(finding["severity"]))
    assert as_json(shop.check("server"))["findings"] == reported
    first = shop.check(["server"], limit=1)
    assert (len(first.findings), first.total) == (1, len(reported))


def test_check_refuses_a_misspelt_path_which_would_otherwise_pass(shop):
    with pytest.raises(AtlasError, match="spelling"):
        shop.check("sever")


def test_explain_gives_the_commands_answer(shop, capsys):
    cli.main(["explain", "web/src/main.tsx", "--cwd", "web", "--format", "json", "--repo", str(shop.root)])
    answer = as_json(shop.explain("web/src/main.tsx", cwd="web"))
    assert {"schema": 1} | answer == json.loads(capsys.readouterr().out)


@pytest.mark.parametrize(
    ("node", "expected"),
    [
        ("server/billing/AGENTS.md", ("out", "governs", "server/billing", None)),
        ("server/billing/", ("in", "governs", "server/billing/AGENTS.md", "stale")),
        ("server/orders/poller.py", ("in", "references", "server/orders/AGENTS.md", "stale")),
        ("ar-memory/onboarding/entities.md#Order", ("out", "defined_by", "server/orders/models.py", None)),
        ("shipping/rates.py", ("in", "contains", "shipping", None)),
        ("claude", ("out", "loads", "CLAUDE.md", "unpinned")),
        (".", ("in", "governs", "AGENTS.md", "unpinned")),
    ],
)
def test_any_node_has_neighbours_from_which_to_walk_on(shop, node, expected):
    found = shop.neighbours(node).neighbours
    assert expected in [(other.direction, other.link, other.id, other.state) for other in found]
    assert shop.neighbours(expected[2]).id == expected[2]


@pytest.fixture
def scans(monkeypatch):
    """Counts the real scans."""
    made, scan = [], freshness.scan
    monkeypatch.setattr(freshness, "scan", lambda *args, **options: made.append(1) or scan(*args, **options))
    return made


def test_each_kind_of_change_brings_one_scan_and_no_change_brings_none(repo, scans):
    repo.commit({"AGENTS.md": "one", ".gitignore": "*.log\n"})
    repository = Repository(repo.root)
    steps = [
        (lambda: None, ["one"]),
        (lambda: repo.write({"AGENTS.md": "two"}), ["two"]),
        (lambda: repo.write({"AGENTS.md": "six"}), ["six"]),
        (lambda: repo.write({"a/AGENTS.md": "new"}), ["new", "six"]),
        (lambda: repo.write({"a/AGENTS.md": "old"}), ["old", "six"]),
        (repo.commit, ["old", "six"]),
        (lambda: repo.write({"a/AGENTS.md": None}), ["six"]),
        (lambda: repo.git("reset", "-q", "--hard", "HEAD~"), ["one"]),
    ]
    for count, (change, texts) in enumerate(steps, 1):
        change()
        assert [note.text for note in repository.context("a/b.py").notes] == texts
        repo.write({"ignored.log": str(count)})
        assert repository.search(texts[0]).hits
        assert len(scans) == count


def test_an_edit_to_external_memory_is_seen(repo, tmp_path):
    repo.commit({"a.py": ""})
    memory = Repo(tmp_path / "memory")
    note = "| doc_type | `file-level-onboarding` |\n| path | `a.py` |\n\n"
    memory.commit({"onboarding/a.py.md": note + "Apples."})
    repository = Repository(repo.root, memory=memory.root)
    assert not repository.search("pears").hits
    memory.write({"onboarding/a.py.md": note + "Pears."})
    assert repository.search("pears").hits[0].id == "memory:onboarding/a.py.md"


def test_memory_that_is_cloned_beside_the_code_later_is_seen(repo, tmp_path):
    repo.commit({"a.py": ""})
    repository = Repository(repo.root)
    assert not repository.search("pears").hits
    Repo(tmp_path / "ar-coordination/memory-repos/ar-shop").commit({"onboarding/overview.md": "Pears."})
    assert repository.search("pears").hits


def test_an_edit_to_shared_settings_is_seen(repo, tmp_path, monkeypatch):
    repo.commit({"AGENTS.md": "Pears."})
    monkeypatch.setenv("MEMORY_ATLAS_CONFIG", str(shared := tmp_path / "shared.toml"))
    shared.write_text("")
    repository = Repository(repo.root)
    assert repository.search("pears").hits
    shared.write_text('exclude = ["AGENTS.md"]\n')
    assert not repository.search("pears").hits


def test_explain_sees_an_edit_to_an_ignored_file(repo):
    repo.commit({"CLAUDE.md": "Ours.\n", ".gitignore": "*.local.md\n"})
    repository = Repository(repo.root)
    for lines in (1, 2):
        repo.write({"CLAUDE.local.md": "Mine.\n" * lines})
        assert repository.explain(".", agent="claude").agents[0].total["lines"] == 1 + lines


def test_threads_share_one_scan(shop, scans):
    repository = Repository(shop.root / "web")
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(repository.search, ["refund"] * 4))) == 1
    assert len(scans) == 1
