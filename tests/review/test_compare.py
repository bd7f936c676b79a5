"""What a branch is, and is not, blamed for."""

import json
import re
import shlex

import pytest

from branches import AGENTS, BILLING, code
from memory_atlas.core.errors import AtlasError
from memory_atlas.review.compare import compare
from remember import NOTES, file_note
from repos import Repo


def review_of(repo, base="main", **options):
    return compare(repo.scan(**options), base)


def blamed(review):
    return [(finding.subject, review.causes.get(finding.fingerprint)) for finding in review.new]


RENAME = ("src/auth.py", "This branch renames `src/auth.py` to `src/login.py`.")


@pytest.mark.parametrize("stage", ["on disk", "staged", "committed"])
def test_a_rename_is_blamed_and_the_old_error_is_not(shop, stage):
    (shop.root / "src/auth.py").rename(shop.root / "src/login.py")
    if stage != "on disk":
        shop.git("add", "-A")
    if stage == "committed":
        shop.commit()
    review = review_of(shop)
    assert blamed(review) == [RENAME]
    assert [finding.subject for finding in review.existing] == ["billing/old_rates.py"]


def test_a_deletion_fails_the_command_and_json_holds_only_the_new(shop, run):
    shop.commit({"src/price.py": None})
    result = run(shop, "check", "--base", "main", "--format", "json")
    assert result.code == 1
    assert [(found["path"], found["line"], found["cause"]) for found in result.json["findings"]] == [
        ("AGENTS.md", 5, "This branch deletes `src/price.py`.")
    ]
    assert result.json["review"] == {
        "base": "main",
        "merge_base": shop.git("rev-parse", "main"),
        "has_news": True,
        "existing": 1,
        "fixed": [],
        "silenced": [],
        "at_risk": [],
        "reminder": None,
        "untouched": [],
        "instruction_edits": [],
        "code_without_memory": True,
    }
    assert run(shop, "check", "billing", "--base", "main").code == 0


def test_a_deleted_folder_is_named_once(shop):
    shop.commit({"AGENTS.md": "Code is in `src/`.\n"})
    shop.git("rm", "-rq", "src")
    assert blamed(review_of(shop)) == [("src/", "This branch deletes `src/`.")]


def test_a_document_that_the_branch_only_links_to_says_so(shop):
    shop.commit({"docs/guide.md": "See `src/cart.py`.\n"})
    shop.commit({"src/cart.py": None})
    shop.git("branch", "-f", "main")
    shop.commit({"AGENTS.md": AGENTS + "\nRead [the guide](docs/guide.md).\n"})
    assert blamed(review_of(shop)) == [
        ("src/cart.py", "This branch leads agents to this file, from `AGENTS.md`.")
    ]


@pytest.mark.parametrize("is_external", [False, True])
def test_a_memory_root_is_blamed_only_for_what_the_branch_changes(shop, tmp_path, is_external):
    stamp = shop.git("rev-parse", "HEAD")
    memory = Repo(tmp_path / "memory") if is_external else shop
    folder = "onboarding" if is_external else NOTES
    sources = ("src/cart.py", "billing/tax.py", "src/price.py")
    memory.commit({f"{folder}/{source}.md": file_note(source, stamp) for source in sources})
    shop.commit({"src/price.py": code("cost")})
    shop.git("branch", "-f", "main")
    shop.commit({"src/cart.py": code("basket"), "billing/tax.py": None})
    review = review_of(shop, memory=memory.root if is_external else None)
    assert [
        (found.rule, review.causes[found.fingerprint])
        for found in review.new
        if found.note and folder in found.note
    ] == [
        ("orphaned-note", "This branch deletes `billing/tax.py`."),
        ("drifted-note", "This branch edits `src/cart.py`."),
    ]
    assert review.code_without_memory is not is_external


def test_a_squashed_branch_gets_the_same_review(shop):
    shop.move("src/auth.py", "src/session.py")
    shop.commit()
    shop.move("src/session.py", "src/login.py")
    shop.commit()
    assert blamed(review_of(shop)) == [RENAME]
    shop.git("switch", "-q", "main")
    shop.git("merge", "-q", "--squash", "topic")
    shop.commit()
    assert blamed(review_of(shop, "HEAD~1")) == [RENAME]
    shop.git("switch", "-q", "-c", "next")
    shop.commit({"src/cart.py": code("basket")})
    assert blamed(review_of(shop)) == []


@pytest.fixture
def diverged(shop):
    """The branch renames one file, and meanwhile the base deletes another and fixes its old error."""
    shop.move("src/auth.py", "src/login.py")
    shop.commit()
    shop.git("switch", "-q", "main")
    shop.commit({"src/price.py": None, "billing/AGENTS.md": "# Billing\n"})
    shop.git("switch", "-q", "topic")
    return shop


def test_what_landed_on_the_base_meanwhile_is_not_the_branchs_doing(diverged):
    review = review_of(diverged)
    assert (blamed(review), review.fixed) == ([RENAME], [])
    diverged.git("merge", "-q", "--no-edit", "main")
    review = review_of(diverged)
    assert (blamed(review), review.fixed) == ([RENAME], [])


@pytest.mark.parametrize("base", ["auto", "main"])
def test_nor_is_what_an_uncommitted_merge_brings_in(diverged, base):
    before = review_of(diverged, base).merge_base
    diverged.git("merge", "-q", "--no-commit", "main")
    review = review_of(diverged, base)
    assert (blamed(review), review.fixed) == ([RENAME], [])
    assert review.merge_base == diverged.git("rev-parse", "main") != before
    assert review_of(diverged, base, at="HEAD").merge_base == before


@pytest.mark.parametrize("forge", ["github", "merge queue", "gitlab"])
def test_a_detached_merge_commit_in_ci(diverged, tmp_path, monkeypatch, forge):
    runner = diverged.clone(tmp_path / "runner")
    runner.git("switch", "-q", "--detach", "origin/main")
    runner.git("merge", "-q", "--no-ff", "--no-edit", "origin/topic")
    tip = runner.git("rev-parse", "origin/main")
    (event := tmp_path / "event.json").write_text(json.dumps({"merge_group": {"base_sha": tip}}))
    variables = {
        "github": {"GITHUB_BASE_REF": "main"},
        "merge queue": {"GITHUB_EVENT_PATH": str(event)},
        "gitlab": {
            "CI_MERGE_REQUEST_TARGET_BRANCH_SHA": tip,
            "CI_MERGE_REQUEST_DIFF_BASE_SHA": runner.git("rev-parse", "origin/main~1"),
        },
    }
    for name, value in variables[forge].items():
        monkeypatch.setenv(name, value)
    assert blamed(review_of(runner, "auto")) == [RENAME]


def test_auto_falls_back_on_the_remotes_default_branch(shop, tmp_path):
    assert review_of(shop, "auto").base == "main"
    assert review_of(shop.clone(tmp_path / "clone", "--origin=upstream"), "auto").base == "upstream/topic"
    shop.git("branch", "-q", "-m", "main", "develop")
    with pytest.raises(AtlasError, match="no default branch"):
        review_of(shop, "auto")


@pytest.mark.parametrize(
    ("options", "base"),
    [
        (["--single-branch"], "origin/main"),
        (["--single-branch"], "main"),
        (["--depth=1"], "origin/main"),
        (["--depth=1", "--no-single-branch"], "origin/main"),
    ],
)
def test_the_command_that_the_error_gives_mends_the_clone(diverged, run, tmp_path, options, base):
    clone = diverged.clone(tmp_path / "clone", *options)
    result = run(clone, "check", "--base", base)
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    clone.git(*shlex.split(re.search("Run `git ([^`]+)`", result.err)[1]))
    assert blamed(review_of(clone, base)) == [RENAME]


@pytest.mark.parametrize("base", ["--output=written", "", "HEAD~9", "mian"])
def test_a_base_that_names_nothing_is_refused(shop, run, base):
    result = run(shop, "check", f"--base={base}")
    assert result.code == 2
    assert "is not in this clone" in result.err
    assert shop.git("status", "--porcelain") == ""


def test_unrelated_history_and_no_history_are_refused(shop):
    shop.git("checkout", "-q", "--orphan", "apart")
    with pytest.raises(AtlasError, match="no commit yet"):
        review_of(shop)
    shop.commit()
    with pytest.raises(AtlasError, match="shares no history"):
        review_of(shop)


@pytest.mark.parametrize(
    "files",
    [
        {"billing/AGENTS.md": "# Billing\n\nRound half up.\n\n" + BILLING.partition("\n\n")[2]},
        {"billing/AGENTS.md": None, "billing/CLAUDE.md": BILLING},
        {"billing/AGENTS.md": "# Billing\n", "AGENTS.md": AGENTS + BILLING.partition("\n")[2]},
        {
            "billing/AGENTS.md": None,
            "billing/tax.py": None,
            "pay/AGENTS.md": BILLING,
            "pay/tax.py": code("tax"),
        },
    ],
    ids=["line moved down", "note renamed", "line moved to another note", "folder renamed"],
)
def test_moving_a_line_or_a_note_makes_nothing_new_and_fixes_nothing(shop, files):
    shop.commit(files)
    review = review_of(shop)
    assert "billing/old_rates.py" not in [finding.subject for finding in (*review.new, *review.fixed)]
    assert "billing/old_rates.py" in [finding.subject for finding in review.existing]


def test_a_missing_note_follows_its_renamed_folder(shop):
    shop.commit({"memory-atlas.toml": 'require = ["*/"]\n'})
    shop.git("branch", "-f", "main")
    shop.move("src", "lib")
    shop.commit({"web/app.py": code("app")})
    missing = [item for item in blamed(review_of(shop)) if item[0].endswith("/")]
    assert missing == [("web/", "This branch adds `web/app.py`.")]


def test_the_base_is_judged_by_the_branchs_configuration(shop):
    shop.commit({"memory-atlas.toml": '[rules]\ndead-reference = "off"\n'})
    shop.git("branch", "-f", "main")
    shop.commit({"memory-atlas.toml": 'require = ["src/"]\n'})
    review = review_of(shop)
    assert (review.new, len(review.existing)) == ([], 2)


def test_a_finding_that_comes_from_churn_is_never_new(shop):
    shop.commit(
        {f"web/page{number}.py": code(f"page{number}") for number in range(20)} | {"web/package.json": "{}"}
    )
    for number in range(10):
        shop.commit({"web/page0.py": code(f"turn{number}")})
    review = review_of(shop)
    assert review.new == []
    assert "web/" in [finding.subject for finding in review.existing]


def test_fixes_are_counted_and_instruction_edits_called_out(shop, run):
    shop.commit({"billing/AGENTS.md": "# Billing\n\nRound half up.\n", "src/cart.py": code("basket")})
    review = review_of(shop)
    assert [finding.subject for finding in review.fixed] == ["billing/old_rates.py"]
    assert [(edit.change.path, edit.added) for edit in review.instruction_edits] == [
        ("billing/AGENTS.md", ("Round half up.",))
    ]
    result = run(shop, "check", "--base", "main")
    assert result.code == 0
    assert "edits `billing/AGENTS.md` (+1 −1)" in result.out
    assert "2 files changed, 1 finding fixed." in result.out
    assert "no memory" not in result.out


def test_untouched_notes_are_listed_on_request(shop, run):
    shop.commit({"billing/tax.py": code("vat"), "src/price.py": code("cost")})
    assert [(item.note.id, item.cites, item.governs) for item in review_of(shop).untouched] == [
        ("AGENTS.md", ("src/price.py",), ("billing/tax.py",)),
        ("billing/AGENTS.md", (), ("billing/tax.py",)),
    ]
    result = run(shop, "check", "--base", "main", "--fail-on", "warning", "--verbose")
    assert result.code == 0
    assert "AGENTS.md  names `src/price.py` (edited); governs `billing/tax.py`" in result.out
    assert "2 files changed, 1 older finding not shown." in result.out


def test_a_change_that_is_undone_on_disk_or_is_no_code_needs_no_reminder(shop):
    shop.commit({"src/cart.py": code("basket"), "LICENSE": "Free\n"})
    shop.write({"src/cart.py": code("cart")})
    review = review_of(shop)
    assert ([change.path for change in review.changes], review.code_without_memory) == (["LICENSE"], False)
    assert review.untouched == []


def test_at_compares_a_commit_and_writes_nothing(diverged):
    diverged.git("switch", "-q", "main")
    (diverged.root / "src/cart.py").touch()
    index = (diverged.root / ".git/index").read_bytes()
    assert blamed(review_of(diverged, at="topic")) == [RENAME]
    assert blamed(review_of(diverged, "topic")) == [("src/price.py", "This branch deletes `src/price.py`.")]
    assert (diverged.root / ".git/index").read_bytes() == index


def test_a_partial_clone_that_lacks_a_notes_old_text_is_refused_and_nothing_is_fetched(diverged, tmp_path):
    diverged.git("config", "uploadpack.allowFilter", "true")
    diverged.commit({"AGENTS.md": AGENTS + "\nBe brief.\n"})
    clone = diverged.clone(tmp_path / "partial", "--filter=blob:none")
    objects = clone.git("count-objects", "-v")
    with pytest.raises(AtlasError, match=r"partial clone lacks AGENTS\.md") as refusal:
        review_of(clone, "origin/main")
    assert clone.git("count-objects", "-v") == objects
    clone.git(*shlex.split(re.search("Run `git ([^`]+)`", str(refusal.value))[1]))
    assert blamed(review_of(clone, "origin/main")) == [RENAME]


def test_with_no_news_the_report_is_one_line(shop, run):
    shop.commit({"src/cart.py": code("basket")})
    text, markdown, github, report = (
        run(shop, "check", "--base", "main", "--format", name)
        for name in ("text", "markdown", "github", "json")
    )
    (line,) = text.out.splitlines()
    assert line.startswith("No new findings")
    assert markdown.out.splitlines() == ["<!-- memory-atlas -->", f"**Memory Atlas:** {line}"]
    assert github.out == text.out
    assert report.json["review"]["has_news"] is False


def test_an_untouched_note_names_the_old_path_of_a_renamed_file(shop):
    shop.commit({"memory-atlas.toml": '[rules]\ndead-reference = "off"\n', "src/price.py": None})
    shop.move("src/auth.py", "src/login.py")
    (item,) = review_of(shop).untouched
    assert item.phrase == "names `src/auth.py` (renamed to `src/login.py`), `src/price.py` (deleted)"


def test_an_unverified_file_note_whose_source_is_deleted_is_orphaned(shop):
    shop.commit({f"{NOTES}/src/cart.py.md": file_note("src/cart.py", "")})
    shop.git("branch", "-f", "main")
    shop.commit({"src/cart.py": None})
    atlas = shop.scan()
    assert atlas.state(atlas.project.notes[f"{NOTES}/src/cart.py.md"]) == "orphaned"
    assert [found.rule for found in compare(atlas, "main").new] == ["orphaned-note"]


def test_silencing_is_not_fixing(shop, run):
    shop.commit({"billing/AGENTS.md": BILLING.rstrip() + " <!-- memory-atlas: ignore dead-reference -->\n"})
    review = review_of(shop)
    assert (review.fixed, [found.subject for found in review.silenced]) == ([], ["billing/old_rates.py"])
    assert "1 file changed, 1 finding silenced." in run(shop, "check", "--base", "main").out


def test_a_comment_that_breaks_the_front_matter_fixes_nothing(shop):
    rule = "---\nglobs: src/cart.py\n---\nKeep carts small.\n"
    shop.commit({".cursor/rules/cart.mdc": rule})
    shop.commit({"src/cart.py": None})
    shop.git("branch", "-f", "main")
    shop.commit({".cursor/rules/cart.mdc": "<!-- memory-atlas: ignore orphaned-note -->\n" + rule})
    review = review_of(shop)
    assert (review.fixed, [found.rule for found in review.silenced]) == ([], ["orphaned-note"])
    assert any("above the front matter" in found.message for found in review.new)


def test_a_newly_written_claim_that_does_not_resolve_is_shown_once(shop):
    old = AGENTS + "\nPay through `StripeGateway`.\n"
    shop.commit({"AGENTS.md": old})
    shop.git("branch", "-f", "main")
    shop.commit({"AGENTS.md": old + "\nRound with `roundToCents`, and not `price_0`.\n"})
    assert [found.subject for found in shop.findings()] == ["billing/old_rates.py"]
    assert [(found.subject, found.severity, found.line) for found in review_of(shop).new] == [
        ("roundToCents", "hint", 9)
    ]
    shop.commit({"AGENTS.md": AGENTS, "billing/AGENTS.md": BILLING + "\nPay through `StripeGateway`.\n"})
    assert review_of(shop).new == []


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"src/cart.py": code("basket")}, None),
        ({"package.json": '{"dependencies": {"zod": "4", "ky": "1"}}'}, "adds the dependency `ky`"),
        ({"package.json": '{"dependencies": {"zod": "5"}}'}, None),
        ({"web/package.json": "{}"}, "adds the package `web/`"),
        ({"examples/web/package.json": '{"dependencies": {"ky": "1"}}'}, None),
        ({f"src/part{number}.py": "" for number in range(20)}, "changes 20 source files"),
        ({"src/big.py": "x = 1\n" * 1000}, "adds 1,000 lines of code"),
        ({"web/package.json": "{}", "memory-atlas.toml": "reminder = false"}, None),
        ({"web/package.json": "{}", "web/AGENTS.md": "# Web\n"}, None),
    ],
)
def test_only_some_branches_are_reminded_to_write_memory(shop, run, files, reason):
    shop.commit({"package.json": '{"dependencies": {"zod": "4"}}'})
    shop.git("branch", "-f", "main")
    shop.commit(files)
    out = run(shop, "check", "--base", "main").out
    assert re.findall("This branch (.*) and no memory", out) == ([reason] if reason else [])
    assert not reason or out.count("\n") == 1


def test_a_verdict_that_the_branch_lapses_is_news(shop, run):
    assert run(shop, "verify", "AGENTS.md:5", "--evidence", "src/price.py::price_0").code == 0
    shop.commit()
    shop.git("branch", "-f", "main")
    shop.commit({"src/price.py": code("price").replace("price 0", "free")})
    assert [(found.rule, found.line) for found in review_of(shop).new] == [("drifted-claim", 5)]
