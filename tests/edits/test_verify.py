"""`verify`: restamping Agents Remember notes, and pinning any other."""

import json

import pytest

from memory_atlas.cli import main
from remember import NOTES, catalog, entity_row, file_note, overview, pins, settings, table, with_block

CART, TAX, NOTE = "src/cart.py", "src/tax.py", f"{NOTES}/src/cart.py.md"
PIN = ".memory-atlas/pins/AGENTS.md.json"


@pytest.fixture
def verify(repo, monkeypatch, capsys):
    """Runs the command in a small repository, and gives what it printed."""
    repo.commit({CART: "total = 1\n", TAX: "rate = 2\n", "AGENTS.md": "Totals are in `src/cart.py`.\n"})
    monkeypatch.chdir(repo.root)

    def run(*arguments, code=0):
        before = repo.git("status", "-s", "-uall"), repo.git("diff")
        assert main(["verify", *arguments]) == code, capsys.readouterr().err
        if code or "--dry-run" in arguments:
            assert (repo.git("status", "-s", "-uall"), repo.git("diff")) == before
        return capsys.readouterr()[bool(code)]

    return run


def read_pin(repo, file=PIN):
    return json.loads((repo.root / file).read_text())


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r"), ("cp1252", "\n")]
)
def test_a_file_note_keeps_every_other_byte(repo, verify, encoding, line_end):
    def written(commit, date):
        text = file_note(CART, commit, "Café.  \n\n| path | other |", lastVerifiedCommitDate=date)
        return text.replace("\n", line_end).encode(encoding)

    repo.commit({NOTE: written(repo.git("rev-parse", "HEAD"), "2026")})
    commit = repo.commit({CART: "total = 2\n"}, "Count twice")
    output = verify(NOTE)
    assert "Count twice" in output
    assert "  -total = 1\n  +total = 2\n" in output
    assert (repo.root / NOTE).read_bytes() == written(commit, repo.git("log", "-1", "--format=%cI"))


def test_a_second_run_writes_nothing(repo, verify):
    repo.commit({NOTE: file_note(CART, "TBD")})
    assert verify(NOTE, "AGENTS.md").count("Wrote") == 2
    assert "Nothing to write" in verify(NOTE, "AGENTS.md")


@pytest.mark.parametrize("note", [NOTE, f"{NOTES}/src/overview.md", f"{NOTES}/overview.md"])
def test_a_note_with_no_metadata_gets_its_table(repo, verify, note):
    repo.commit({note: "# Cart\n\nIt adds up.\n"})
    verify(note)
    assert list(pins(repo).values()) == ["current"]


def test_an_entity_is_restamped_alone_or_with_its_catalog(repo, verify):
    file = f"{NOTES}/entities.md"
    repo.commit({file: catalog([entity_row(repo, "Cart", CART), entity_row(repo, "Shop", "src", TAX)])})
    repo.commit({CART: "total = 2\n"})
    verify(f"{file}#Cart")
    assert pins(repo) == {"entities.md#Cart": "current", "entities.md#Shop": "stale"}
    verify(file)
    expected = catalog([entity_row(repo, "Cart", CART), entity_row(repo, "Shop", "src", TAX)])
    assert (repo.root / file).read_text() == expected


def test_an_inline_note_may_be_edited_but_not_the_code_around_it(repo, verify):
    stale = with_block("a = 2\n", "", "# ", "", digest="0" * 64)
    repo.commit({"ar-memory/system/settings.json": settings("inline"), CART: stale})
    repo.write({CART: stale + "b = 3\n"})
    assert "uncommitted edits to the code" in verify(CART, code=2)
    repo.write({CART: stale.replace("small", "tiny")})
    verify(CART)
    expected = with_block("a = 2\n", "", "# ", "").replace("small", "tiny")
    date = repo.git("log", "-1", "--format=%cI")
    assert (repo.root / CART).read_text() == expected.replace("At: 2026", f"At: {date}")


def test_a_plain_note_is_pinned_to_the_source_files_that_it_names(repo, verify):
    volatile = dict.fromkeys(("package.json", "uv.lock", "requirements-dev.txt", "docs/guide.md"), "{}\n")
    text = "".join(f"- See `{path}`.\n" for path in (CART, "src/", *volatile))
    repo.commit({"AGENTS.md": text} | volatile)
    verify("AGENTS.md")
    assert read_pin(repo) == {"version": 1, "files": {CART: repo.git("rev-parse", f"HEAD:{CART}")}}
    assert repo.git("status", "-s", "-uall") == f"?? {PIN}"
    repo.commit({TAX: "rate = 3\n", "package.json": "[]\n"})
    assert pins(repo) == {"AGENTS.md": "current"}
    changed = repo.commit({CART: "total = 2\n"})
    (finding,) = repo.findings("drifted-note")
    assert (finding.evidence["changed"], finding.evidence["commits"]) == ([CART], [changed])


def test_a_pin_survives_a_squash_and_a_shallow_clone(repo, verify, tmp_path):
    verify("AGENTS.md")
    repo.git("checkout", "-q", "--orphan", "squashed")
    repo.commit()
    repo.commit({TAX: "rate = 3\n"})
    assert pins(repo.clone(tmp_path / "clone", "--depth=1")) == {"AGENTS.md": "current"}


def test_branches_that_pin_different_notes_merge_cleanly(repo, verify):
    repo.commit({"src/AGENTS.md": "Rates are in `tax.py`.\n"})
    repo.git("branch", "other")
    for branch, note in (("other", "src/AGENTS.md"), ("main", "AGENTS.md")):
        repo.git("switch", "-q", branch)
        verify(note)
        repo.commit()
    repo.git("merge", "-q", "other")
    assert pins(repo) == {"AGENTS.md": "current", "src/AGENTS.md": "current"}


@pytest.mark.parametrize("extra", [0, 250])
def test_covers_is_kept_and_sees_new_changed_and_deleted_files(repo, verify, extra):
    repo.commit(
        {f"src/many/{number}.py": f"{number}\n" for number in range(extra)} | {"src/AGENTS.md": "# A\n"}
    )
    verify("AGENTS.md", "--covers", "src/**")
    assert ("digest" in read_pin(repo)) is bool(extra)
    repo.commit({"src/AGENTS.md": "# B\n"})
    assert pins(repo) == {"AGENTS.md": "current"}
    repo.commit({"src/new.py": "new\n", TAX: None, CART: "total = 2\n"})
    assert repo.scan().project.pins["AGENTS.md"].changed == (CART, "src/new.py", TAX)
    verify("AGENTS.md")
    assert (read_pin(repo)["covers"], pins(repo)) == (["src/**"], {"AGENTS.md": "current"})


def test_covers_counts_from_the_current_folder_and_a_pointer_stands_for_its_target(repo, verify, monkeypatch):
    repo.link("CLAUDE.md", "AGENTS.md")
    repo.commit()
    monkeypatch.chdir(repo.root / "src")
    verify("../CLAUDE.md", "--covers", "t*.py")
    assert (read_pin(repo)["covers"], list(read_pin(repo)["files"])) == (["src/t*.py"], [TAX])


@pytest.mark.parametrize("extra", [0, 250])
def test_a_staged_change_and_its_pin_go_in_one_commit(repo, verify, extra):
    repo.commit({f"src/many/{number}.py": f"{number}\n" for number in range(extra)})
    repo.write({CART: "total = 2\n", TAX: None, "src/new.py": "new\n"})
    repo.git("add", "-A")
    verify("AGENTS.md", "--covers", "src/**")
    repo.git("add", "-A")
    assert repo.scan(staged=True).project.pins["AGENTS.md"].state == "current"
    repo.write({CART: "total = 1\n"})
    assert pins(repo) == {"AGENTS.md": "stale"}
    repo.commit({CART: "total = 2\n"})
    assert pins(repo) == {"AGENTS.md": "current"}


def test_a_pin_may_cover_one_declaration(repo, verify):
    repo.commit({CART: "total = 1\nother = 1\n"})
    assert "does not declare `sum`" in verify("AGENTS.md", "--covers", f"{CART}::sum", code=2)
    verify("AGENTS.md", "--covers", f"{CART}::total", "--covers", TAX)
    assert read_pin(repo)["version"] == 2  # A reader of version 1 would see only the whole file.
    repo.commit({CART: "other = 2\n\ntotal = 1  # Cents.\n"})
    assert pins(repo) == {"AGENTS.md": "current"}
    changed = repo.commit({CART: "other = 3\ntotal = 2\n"})
    (finding,) = repo.findings("drifted-note")
    assert (finding.evidence["commit"], f"`{CART}::total` has changed" in finding.message) == (changed, True)
    output = verify("AGENTS.md")
    assert ("  -total = 1\n  +total = 2\n" in output, "other" in output) == (True, False)
    assert pins(repo) == {"AGENTS.md": "current"}
    repo.commit({TAX: "rate = 3\n"})
    assert pins(repo) == {"AGENTS.md": "stale"}
    verify("AGENTS.md", "--covers", f"{CART}::total")
    repo.commit({CART: None})
    assert pins(repo) == {"AGENTS.md": "orphaned"}


def test_a_dry_run_prints_the_edit(verify):
    assert f"+++ b/{PIN}" in verify("AGENTS.md", "--dry-run")


@pytest.mark.parametrize(
    ("files", "arguments", "cause"),
    [
        ({CART: "total = 2\n"}, [], f"uncommitted edits to `{CART}`"),
        ({TAX: None}, ["--covers", "src/**"], f"The deletion of `{TAX}` is not committed."),
        ({CART: None}, [], "dead claim at line 1"),
        ({"AGENTS.md": "Be kind.\n"}, [], "--covers GLOB"),
        ({}, ["--covers", "lib/**"], "matches no tracked file"),
        ({}, ["AGENT.md"], "Did you mean `AGENTS.md`?"),
        ({".gitignore": ".memory-atlas/\n"}, [], "Git ignores"),
        ({".git/info/exclude": ".memory-atlas/\n"}, [], "Git ignores"),
        ({NOTE: file_note("src/gone.py", "TBD")}, [NOTE], "does not exist"),
        ({NOTE: file_note(TAX, "TBD"), TAX: "rate = 3\n"}, [NOTE], f"uncommitted edits to `{TAX}`"),
        ({NOTE: file_note(CART, "TBD")}, [NOTE, "--covers", "src/**"], "Leave out --covers"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(repo, verify, files, arguments, cause):
    repo.write(files)
    assert cause in verify("AGENTS.md", *arguments, code=2)


def test_a_dead_command_is_refused(repo, verify):
    repo.commit({"Makefile": "lint:\n\truff\n", "AGENTS.md": "Run `make lint` on `src/cart.py`.\n"})
    repo.commit({"Makefile": "check:\n\truff\n"})
    assert "`make lint` no longer runs" in verify("AGENTS.md", code=2)


def test_a_write_that_fails_leaves_every_file_as_it_was(repo, verify):
    repo.commit({"src/AGENTS.md": "Rates are in `tax.py`.\n", ".memory-atlas/pins/src": "In the way.\n"})
    assert "Nothing was changed" in verify("AGENTS.md", "src/AGENTS.md", code=2)


def test_a_pin_whose_note_is_gone_or_moved_is_an_orphan(repo, verify):
    verify("AGENTS.md")
    repo.commit()
    repo.move("AGENTS.md", "src/AGENTS.md")
    repo.commit()
    (finding,) = repo.findings("orphaned-note")
    assert (finding.path, finding.suggestion) == (PIN, ".memory-atlas/pins/src/AGENTS.md.json")
    repo.commit({"src/AGENTS.md": None})
    assert [finding.remedy for finding in repo.findings("orphaned-note")] == ["Delete the pin."]


def test_deleting_a_pinned_file_is_one_finding(repo, verify):
    verify("AGENTS.md")
    repo.commit({CART: None})
    assert [finding.rule for finding in repo.findings("dead-reference", "drifted-note")] == ["dead-reference"]


@pytest.mark.parametrize(
    ("text", "state"),
    [
        ("<<<<<<< HEAD\n", "unverified"),
        ("[]", "unverified"),
        ('{"version": 1, "files": {"a": "--all"}}', "unverified"),
        ('{"version": 3}', "unsupported"),
    ],
)
def test_a_damaged_pin_is_replaced_and_a_newer_one_is_kept(repo, verify, text, state):
    repo.commit({PIN: text})
    assert pins(repo) == {"AGENTS.md": state}
    verify("AGENTS.md", code=0 if state == "unverified" else 2)
    assert pins(repo) == {"AGENTS.md": state.replace("unverified", "current")}


def test_an_unresolved_reference_is_a_notice_and_no_refusal(repo, verify):
    repo.commit({"AGENTS.md": "See `src/cart.py`.\n\n[Rates](src/nope.py) and `src/Tax.py`.\n"})
    done = repo.run("verify", "AGENTS.md")
    assert (done.returncode, list(read_pin(repo)["files"])) == (0, [CART])
    assert "AGENTS.md:3: `src/nope.py`" in done.stderr
    assert "AGENTS.md:3: `src/Tax.py`" in done.stderr


def test_a_file_of_entries_points_to_their_ids(repo, verify):
    log = "".join(f"## ADR-{n}: Poll {n}\n\nStatus: accepted\n\nSee `{CART}`.\n\n" for n in (1, 2))
    repo.commit(
        {"entities.md": f"# Entities\n\n## Cart\n\n`{CART}`\n", "decisions.md": f"# Decisions\n\n{log}"}
    )
    assert "`entities.md#Cart`" in verify("entities.md", code=2)
    assert "as in `decisions.md#" in verify("decisions.md", code=2)
    assert "Wrote" in verify("entities.md#Cart")


@pytest.mark.parametrize("covers", [(), ("--covers", "src/*.py")])
def test_a_renamed_source_is_named_with_its_new_path_and_compared_across_the_move(repo, verify, covers):
    code = "".join(f"item_{n} = {n}\n" for n in range(9))
    repo.commit({CART: code})
    verify("AGENTS.md", *covers)
    repo.commit()
    repo.move(CART, "src/basket.py")
    moved = repo.commit({"AGENTS.md": "Totals are in `src/basket.py`.\n"})
    edited = repo.commit({"src/basket.py": code + "total = 2\n"})
    (finding,) = repo.findings("drifted-note")
    assert finding.message == "`src/cart.py` moved to `src/basket.py` since it was verified."
    assert (finding.evidence["moved"], finding.evidence["commits"]) == (
        {CART: "src/basket.py"},
        [edited, moved],
    )
    shown = verify("AGENTS.md", "--dry-run")
    assert "  +total = 2\n  It moved to src/basket.py." in shown
    assert "-item_" not in shown
    assert "+item_" not in shown


def test_a_route_that_is_a_bare_slash_is_stale_until_verify_rewrites_it(repo, verify):
    repo.commit({f"{NOTES}/overview.md": overview("`/`", repo.git("rev-parse", "HEAD"))})
    assert pins(repo) == {"overview.md": "stale"}
    verify(f"{NOTES}/overview.md")
    assert pins(repo) == {"overview.md": "current"}


def test_a_hash_in_a_second_table_is_read_and_restamped_there(repo, verify):
    def written(commit):
        return file_note(CART, None, table(lastVerifiedCommitHash=commit), lastVerifiedCommitDate=date)

    date = repo.git("log", "-1", "--format=%cI")
    repo.commit({NOTE: written(repo.git("rev-parse", "HEAD"))}, days_later=0)
    assert pins(repo) == {"src/cart.py.md": "current"}
    commit = repo.commit({CART: "total = 2\n"}, days_later=0)
    verify(NOTE)
    assert (repo.root / NOTE).read_text() == written(commit)
