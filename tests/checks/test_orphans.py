import pytest

from remember import NOTES, file_note

CODE = "def total(items):\n    return sum(items)\n"


def orphans(repo):
    atlas = repo.scan()
    found = [finding for finding in atlas.findings if finding.rule == "orphaned-note"]
    assert all(atlas.state(atlas.project.notes[finding.note]) == "orphaned" for finding in found)
    return [(finding.note, finding.subject) for finding in found]


@pytest.mark.parametrize("name", ["AGENTS.md", "overview.md"])
def test_a_note_whose_folder_lost_its_code(repo, name):
    repo.commit({f"cart/{name}": "# Cart\n\nSee `total.py`.\n", "cart/total.py": CODE, "main.py": "x"})
    repo.move("cart/total.py", "basket/total.py")
    repo.commit()
    assert orphans(repo) == [(f"cart/{name}", "cart/")]
    (finding,) = repo.findings("orphaned-note", "dead-reference")
    assert "moved to `basket`" in finding.message


def test_a_folder_that_never_held_code_or_still_holds_data_is_no_orphan(repo):
    repo.commit(
        {"plans/AGENTS.md": "a", "deploy/AGENTS.md": "b", "deploy/up.sh": CODE, "deploy/app.yaml": "c"}
    )
    repo.commit({"deploy/up.sh": None})
    assert orphans(repo) == []


def test_a_pointer_whose_target_is_gone(repo):
    repo.link("CLAUDE.md", "AGENTS.md")
    repo.commit({"AGENTS.md": "Be brief.", "GEMINI.md": "@AGENTS.md\n"})
    assert orphans(repo) == []
    repo.commit({"AGENTS.md": None})
    assert orphans(repo) == [("CLAUDE.md", "AGENTS.md"), ("GEMINI.md", "AGENTS.md")]


@pytest.mark.parametrize(
    ("path", "scope"),
    [
        (".claude/rules/cart.md", 'paths:\n  - "cart/**"'),
        (".cursor/rules/cart.mdc", "globs: **/*.{py,pyi}, nothing/**"),
        (".github/instructions/cart.instructions.md", 'applyTo: "cart/*.py"'),
    ],
)
def test_a_rule_whose_globs_once_matched(repo, path, scope):
    never = "---\npaths: future/**\n---\nLater."
    repo.commit({path: f"---\n{scope}\n---\nRound.", ".claude/rules/never.md": never, "cart/total.py": CODE})
    assert orphans(repo) == []
    repo.commit({"cart/total.py": None})
    assert [note for note, _ in orphans(repo)] == [path]


def test_a_mirrored_note_follows_its_source(repo):
    notes = {f"notes/src/{name}.py.md": "About it." for name in "abc"}
    repo.commit(notes | {"src/a.py": CODE, "src/b.py": "b = 1\n", "src/c.py": "c = 1\n"})
    repo.move("src/a.py", "lib/a.py")
    repo.commit({"src/b.py": None})
    found = repo.findings("orphaned-note", "missing-note")
    assert [(f.path, f.suggestion) for f in found if f.path != "AGENTS.md"] == [
        ("notes/src/a.py.md", "notes/lib/a.py.md"),
        ("notes/src/b.py.md", None),
    ]


def test_an_entity_whose_files_are_all_gone(repo):
    catalog = "# Entities\n\n## Cart\n\n`src/cart.py`\n\n## Order\n\n`src/order.py` and `src/line.py`\n"
    repo.commit({"entities.md": catalog} | {f"src/{name}.py": name for name in ("cart", "order", "line")})
    repo.commit({"src/cart.py": None, "src/line.py": None})
    assert orphans(repo) == [("entities.md#Cart", "Cart")]
    assert [finding.note for finding in repo.findings("dead-reference")] == ["entities.md#Order"]


@pytest.mark.parametrize("content", [b"\x89PNG\r\n\x00\x00", b"x" * 3_000_000], ids=["binary", "huge"])
def test_an_unreadable_note_is_reported_and_the_rest_is_read(repo, content):
    repo.commit({"AGENTS.md": "# Fine", "a/AGENTS.md": content})
    atlas = repo.scan()
    assert {note.id: atlas.state(note) for note in atlas.project.notes.values()} == {
        "AGENTS.md": "unpinned",
        "a/AGENTS.md": "unsupported",
    }
    assert [finding.path for finding in atlas.findings if finding.rule == "unreadable-note"] == [
        "a/AGENTS.md"
    ]


@pytest.mark.parametrize("mirror", ["docs/code/", ""])
def test_a_mirror_is_still_one_when_its_sources_are_gone(repo, mirror):
    sources = {"src/tax.py": "a\n", "src/cart.py": "b\n"}
    repo.commit(sources | {f"{mirror}{path}.md": "# Note\n" for path in sources})
    repo.commit(dict.fromkeys(sources))
    assert [finding.subject for finding in repo.findings("orphaned-note")] == sorted(sources)


def test_a_note_whose_folder_moved_twice_is_sent_to_where_the_code_is_now(repo):
    repo.commit({"cart/AGENTS.md": "Round.", "cart/total.py": CODE})
    for old, new in (("cart", "basket"), ("basket", "orders")):
        repo.move(f"{old}/total.py", f"{new}/total.py")
        repo.commit()
    (finding,) = repo.findings("orphaned-note")
    assert (finding.remedy, finding.evidence["moved_to"]) == ("Move the note to `orders/`.", "orders")


def test_a_move_is_not_called_the_deletion_that_came_later(repo):
    hook = '{"hooks": {"Stop": [{"command": "./src/a.py"}]}}'
    catalog = "# Entities\n\n## Cart\n\nIn `src/a.py`.\n"
    first = repo.commit(
        {"src/a.py": CODE, "src/k.py": "k = 1\n", "entities.md": catalog, ".claude/settings.json": hook}
    )
    citing = file_note("src/k.py", first, "It sums. cit:([`total`], src/a.py:1-2)")
    repo.commit({f"{NOTES}/src/a.py.md": file_note("src/a.py", first), f"{NOTES}/src/k.py.md": citing})
    repo.move("src/a.py", "src/b.py")
    repo.commit()
    deletion = repo.commit({"src/b.py": None})
    findings = repo.findings("orphaned-note", "stale-citation", "dead-hook")
    assert len(findings) == 4
    for finding in findings:
        assert "moved to `src/b.py`" in finding.message
        assert f"was deleted in {deletion[:10]}" in finding.message
