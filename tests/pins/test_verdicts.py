"""The verdicts on Agents Remember notes, with their reasons, and each way in which they differ from its own."""

import pytest

from memory_atlas.pins.drift import commits_since, diffs_since
from remember import NOTES, catalog, entity_row, file_note, overview, pins, settings, table, with_block
from repos import Repo

CART, NOTE = "src/cart.py", f"{NOTES}/src/cart.py.md"
SETTINGS = "ar-memory/system/settings.json"
INLINE = settings("inline", {"include": {"paths": ["web/**"]}})


@pytest.fixture
def pinned(repo):
    """The commit at which the note on `CART` was verified."""
    commit = repo.commit({CART: "total = 1\n", "src/tax.py": "rate = 2\n"})
    repo.commit({NOTE: file_note(CART, commit)})
    return commit


def test_the_fingerprint_test_vector(repo):
    digest = "sha256:22a954c2bb4a7942b72db22ae1bbe464c757c4fd809113c018e6a38651c8d0f7"
    entities = catalog([("Pair", digest, "`src/a.py`<BR/>`src/B.py`")])
    repo.commit({"src/B.py": "b = 2\n", "src/a.py": "a = 1\n", f"{NOTES}/entities.md": entities})
    assert pins(repo) == {"entities.md#Pair": "current"}


def test_the_inline_test_vector(repo):
    source = """
        #!/usr/bin/env node
        /*
        @ar-onboarding
        format: 1
        sourceDigest: sha256:92f0d4e72507f1e4f16692578cc6c8d6476bc5fa04591c4fdf5c25235d040b70
        verifiedAt: 2026-01-01T00:00
        @ar-onboarding-end
        */
        const a = 1;
        """
    repo.commit({"web/a.js": source, SETTINGS: INLINE})
    assert pins(repo) == {"web/a.js": "current"}


def test_a_stale_note_carries_its_commits_and_its_diff(repo, pinned):
    first = repo.commit({CART: "total = 2\n"})
    repo.commit({"src/tax.py": "rate = 3\n"})
    last = repo.commit({CART: "total = 3\n"})
    atlas = repo.scan()
    project, (finding,) = atlas.project, atlas.findings_in(atlas.project.notes[NOTE])
    assert (finding.rule, finding.severity, finding.subject, finding.line) == (
        "drifted-note",
        "warning",
        CART,
        6,
    )
    assert finding.evidence == {
        "moved": {},
        "commit": last,
        "verified_at": pinned,
        "commits": [last, first],
        "changed": [CART],
    }
    (diff,) = diffs_since(project.snapshot, project.pins[NOTE])
    assert diff.lines == ("@@ -1,1 +1,1 @@", "-total = 1", "+total = 3")


def test_a_note_verified_on_a_merged_branch_counts_only_later_commits(repo, pinned):
    repo.git("switch", "-qc", "feature")
    repo.commit({NOTE: file_note(CART, repo.commit({CART: "total = 2\n"}))})
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "feature")
    later = repo.commit({CART: "total = 3\n"})
    project = repo.scan().project
    assert [commit.id for commit in commits_since(project.history, project.pins[NOTE])] == [later]


@pytest.mark.parametrize("staged", [False, True])
def test_an_uncommitted_edit_is_drift_except_at_a_commit(repo, pinned, staged):
    repo.write({CART: "total = 2\n"})
    if staged:
        repo.git("add", CART)
        repo.write({CART: "total = 1\n"})
    verdict = repo.scan().project.pins[NOTE]
    assert (verdict.state, verdict.reason) == ("stale", f"There are uncommitted edits to `{CART}`.")
    assert pins(repo, at="HEAD") == {"src/cart.py.md": "current"}


def test_an_orphan_names_where_its_source_moved(repo, pinned):
    repo.move(CART, "shop/basket.py")
    moved = repo.commit()
    (finding,) = repo.findings("orphaned-note")
    assert finding.evidence == {"commit": moved, "was": CART, "moved_to": "shop/basket.py"}
    assert (finding.severity, finding.suggestion) == ("error", f"{NOTES}/shop/basket.py.md")


def test_a_stale_entity_names_the_evidence_that_changed(repo, pinned):
    repo.commit({f"{NOTES}/entities.md": catalog([entity_row(repo, "Cart", CART, "src/tax.py")])})
    changed = repo.commit({"src/tax.py": "rate = 3\n"})
    (finding,) = repo.findings("drifted-note")
    assert finding.message == "Of its evidence, `src/tax.py` changed since it was verified."
    assert (finding.note, finding.evidence["commits"]) == (f"{NOTES}/entities.md#Cart", [changed])


def test_a_catalog_with_no_inventory_is_unverified_as_a_whole(repo, pinned):
    repo.commit({f"{NOTES}/entities.md": catalog([entity_row(repo, "Cart", CART)], inventory=[])})
    assert pins(repo) == {"entities.md": "unverified", "src/cart.py.md": "current"}


def test_a_diff_masks_secrets_and_leaves_out_binary_files(repo):
    token = "ghp_" + "k3J9xQ2mZp7Lw4Rt8Vb1Nc6Hd5Fs0Ya2EuGi"
    commit = repo.commit({"src/a.py": "a = 1\n", "src/b.bin": b"\x89PNG\0\0\0\1"})
    repo.commit({f"{NOTES}/src/overview.md": overview("src", commit)})
    repo.commit({"src/a.py": f"a = '{token}'\n", "src/b.bin": b"\x89PNG\0\0\0\2"})
    project = repo.scan().project
    text, binary = diffs_since(project.snapshot, project.pins[f"{NOTES}/src/overview.md"])
    assert text.lines[-1] == f"+a = '{'•' * len(token)}'"
    assert (binary.lines, binary.remark) == ((), "It is a binary file.")


def test_a_sha256_repository_is_judged_alike(tmp_path):
    repo = Repo(tmp_path / "shop", "--object-format=sha256")
    commit = repo.commit({CART: "a\n"})
    repo.commit(
        {
            NOTE: file_note(CART, commit),
            "new/a.py": "b\n",
            f"{NOTES}/new/overview.md": overview("new", commit),
        }
    )
    assert pins(repo) == {"src/cart.py.md": "current", "new/overview.md": "stale"}


def test_committing_the_memory_does_not_make_the_root_overview_stale(repo):
    repo.commit({f"{NOTES}/overview.md": overview("<repo-root>", repo.commit({CART: "a\n"}))})
    assert pins(repo) == {"overview.md": "current"}
    repo.commit({CART: "b\n"})
    assert pins(repo) == {"overview.md": "stale"}


@pytest.mark.parametrize("path", ["app/[id].tsx", "app/*.tsx", ":(top)app", "--help"])
def test_paths_are_literal(repo, path):
    repo.commit({f"{NOTES}/a.md": file_note(path, repo.commit({path: "a\n", "app/i.tsx": "b\n"}))})
    repo.commit({"app/i.tsx": "c\n"})
    assert pins(repo) == {"a.md": "current"}


@pytest.mark.parametrize("wrap", ["{}", "```\n{}```\n"])
def test_a_table_in_the_body_does_not_override_the_header(repo, pinned, wrap):
    repo.write({NOTE: file_note(CART, pinned, wrap.format(table(path="gone.py", doc_type="repo-overview")))})
    assert pins(repo) == {"src/cart.py.md": "current"}


@pytest.mark.parametrize(
    ("opener", "prefix", "closer"),
    [("", "# ", ""), ("", "// ", ""), ("/*\n", " * ", " */\n"), ('"""\n', "", '"""\n')],
)
def test_an_inline_note_verifies_in_any_comment(repo, opener, prefix, closer):
    source = with_block("a = 1\n", opener, prefix, closer)
    repo.commit({"web/a.js": source.replace("\n", "\r\n").encode(), SETTINGS: INLINE})
    project = repo.scan().project
    assert (project.pins["web/a.js"].state, project.notes["web/a.js"].text.strip()) == (
        "current",
        "Keep it small.",
    )
    changed = repo.commit({"web/a.js": source + "b = 2\n"})
    (finding,) = repo.findings("drifted-note")
    assert finding.evidence["commits"] == [changed]


def test_mentioning_the_markers_or_linking_a_folder_makes_no_inline_note(repo):
    repo.link("web/lib", "../src")
    code = 'START = "@ar-onboarding"\nEND = "@ar-onboarding-end"\n'
    repo.commit({CART: "a\n", "web/a.py": code, "web/b.py": "# See @ar-onboarding-end.\n", SETTINGS: INLINE})
    assert pins(repo) == {}


def test_a_shallow_clone_leaves_a_commit_pin_unchecked_and_says_so(repo, pinned, tmp_path):
    repo.commit({f"{NOTES}/entities.md": catalog([entity_row(repo, "Cart", CART)])})
    clone = repo.clone(tmp_path / "clone", "--depth=1")
    assert pins(clone) == {"src/cart.py.md": "unverified", "entities.md#Cart": "current"}
    assert "drifted-note" in {item.rule for item in clone.scan().unchecked}
    assert not clone.findings("drifted-note", "unverified-note")
    assert clone.run("check", "--strict").returncode == 2


@pytest.mark.parametrize(
    ("revision", "state"),
    [
        ("HEAD", "unverified"),
        ("HEAD~1", "unverified"),
        ("--all", "stale"),
        (":/Change", "stale"),
        ("a b", "stale"),
    ],
)
def test_only_a_fixed_commit_is_a_pin(repo, pinned, revision, state):
    repo.write({NOTE: file_note(CART, revision)})
    assert pins(repo) == {"src/cart.py.md": state}


def test_a_source_that_git_does_not_track_is_unverified(repo, pinned):
    repo.write({"src/new.py": "a\n", f"{NOTES}/src/new.py.md": file_note("src/new.py", pinned)})
    assert pins(repo)["src/new.py.md"] == "unverified"


@pytest.mark.parametrize("row", ["", "| **doc_type** | `file-level-onboarding` |\n"])
def test_a_note_with_no_plain_type_is_unverified(repo, pinned, row):
    repo.write({NOTE: file_note(CART, pinned).replace("| doc_type | `file-level-onboarding` |\n", row)})
    (finding,) = repo.findings("unverified-note")
    assert "`doc_type`" in finding.message


def test_a_source_outside_the_repository_is_unsupported(repo, pinned):
    (repo.root.parent / "outside.py").write_text("a\n")
    repo.write({NOTE: file_note("../outside.py", pinned)})
    assert [finding.note for finding in repo.findings("unsupported-note")] == [NOTE]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_note_in_another_encoding_gets_a_verdict(repo, pinned, encoding):
    repo.write({NOTE: file_note(CART, pinned, "Café.").replace("\n", "\r\n").encode(encoding)})
    assert pins(repo) == {"src/cart.py.md": "current"}


def test_working_papers_are_set_aside_and_system_files_are_notes(repo, pinned):
    paper = f"{NOTES}/bootstrap/plan/overview.md"
    repo.write(
        {paper: "# Plan\n", "ar-memory/system/tools.md": "# Tools\n", "ar-memory/docs/guide.md": "# A\n"}
    )
    project = repo.scan().project
    assert {key: note.kind for key, note in project.notes.items()} == {
        NOTE: "file-note",
        "ar-memory/system/tools.md": "system",
    }
    assert [item.path for item in project.set_aside] == ["ar-memory/docs/guide.md", paper]


def test_the_converted_format_is_published_as_unsupported(repo):
    notes = {NOTE: "# Cart\n\nIt adds up. [1]\n", f"{NOTES}/overview.md": "# Shop\n"}
    repo.commit({CART: "a\n", "ar-memory/knowledge/layout.json": "{}"} | notes)
    assert pins(repo) == {"overview.md": "unsupported", "src/cart.py.md": "unsupported"}
    (finding,) = repo.findings("unsupported-note")
    assert "converted format" in finding.message
    assert "drifted-note" in {item.rule for item in repo.scan().unchecked}


def test_a_memory_root_that_git_ignores_is_not_passed_as_clean(repo):
    repo.commit({CART: "a\n", ".gitignore": "ar-memory/\n", NOTE: file_note(CART, "TBD")})
    (finding,) = repo.findings("unsupported-note")
    assert finding.message.startswith("The memory root was not read")


def test_an_overview_and_an_entity_name_where_a_file_moved(repo, pinned):
    entities = catalog([entity_row(repo, "Cart", CART)])
    repo.commit({f"{NOTES}/entities.md": entities, f"{NOTES}/src/overview.md": overview("src", pinned)})
    repo.move(CART, "lib/cart.py")
    repo.commit({"src/tax.py": "rate = 3\n"})
    verdicts = repo.scan().project.pins
    move = "`src/cart.py` moved to `lib/cart.py`"
    assert verdicts[f"{NOTES}/entities.md#Cart"].reason == f"Of its evidence, {move}."
    assert verdicts[f"{NOTES}/src/overview.md"].reason.startswith(f"{move}, and `src/tax.py` changed since")


@pytest.mark.parametrize("changed", [CART, "src/tax.py", "other.py"])
def test_a_treeless_clone_is_said_to_lack_the_trees_and_not_the_commit(repo, pinned, tmp_path, changed):
    repo.commit({changed: "total = 2\n"})
    repo.git("config", "uploadpack.allowFilter", "true")
    verdict = repo.clone(tmp_path / "clone", "--filter=tree:0").scan().project.pins[NOTE]
    assert (verdict.state, verdict.needs_history) == ("unverified", True)
    assert "this clone lacks the trees" in verdict.reason


def test_a_source_that_the_commit_removes_orphans_its_note_though_it_stays_on_disk(repo):
    commit = repo.commit({"AGENTS.md": "Be brief.\n", "a.py": "a = 1\n"})
    repo.commit({"ar-memory/onboarding/a.py.md": file_note("a.py", commit)})
    repo.git("rm", "-q", "--cached", "a.py")
    assert "error [orphaned-note]" in repo.run("check", "--staged").stdout


def test_an_entry_with_a_long_name_outside_ascii_can_be_pinned(repo):
    name = "Корзина покупателя: товары, скидки и итоговая сумма заказа"
    repo.commit({CART: "total = 1\n", "entities.md": f"# Entities\n\n## {name}\n\nIn `{CART}`.\n".encode()})
    done = repo.run("verify", f"entities.md#{name}")
    assert done.returncode == 0, done.stderr
    assert repo.scan().project.pins[f"entities.md#{name}"].state == "current"
