"""`memory-atlas build`: where it writes, and what it makes of unusual repositories."""

import shutil
from contextlib import nullcontext
from pathlib import Path

import pytest

from memory_atlas import cli
from memory_atlas.plugin import site_files
from memory_atlas.plugin.output import replacing
from memory_atlas.site.site import Site
from memory_atlas.text.progress import Progress
from remember import NOTES, file_note, settings
from repos import Repo
from sites import BuiltSite, build_site

SHOP = {"AGENTS.md": "# Shop\n\nTax is in `api/tax.py`.\n", "api/tax.py": "RATE = 1\n", "api/app.py": ""}
DIAGRAM = "# Shop\n\n```mermaid\nflowchart LR\n  a --> b\n```\n"


def contents(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_by_default_it_builds_from_a_subfolder_into_a_folder_that_ignores_itself(repo):
    repo.commit(SHOP | {"mkdocs.yml": "hooks: [absent.py]\nsite_name: [\n"})

    done = repo.run("build", cwd="api")

    assert (done.returncode, done.stderr) == (0, "")
    assert str(repo.root / ".memory-atlas/site/index.html") in done.stdout
    assert BuiltSite(repo.root / ".memory-atlas/site").has("notes/AGENTS.md")
    assert repo.git("status", "--porcelain") == ""
    assert repo.run("verify", "AGENTS.md", "--covers", "api/**").returncode == 0
    assert ".memory-atlas/pins/" in repo.git("status", "--porcelain", "--untracked-files=all")


def test_two_clones_of_one_commit_give_the_same_bytes(demo_site, tmp_path):
    clone = Repo(demo_site.root.with_name("demo")).clone(tmp_path / "demo")

    elsewhere = {"PYTHONHASHSEED": "7", "TZ": "Asia/Tokyo", "MEMORY_ATLAS_CACHE": "off"}
    done = clone.run("build", "--out", tmp_path / "site", "--history", 12, env=elsewhere)

    assert done.returncode == 0
    first, second = contents(demo_site.root), contents(tmp_path / "site")
    assert [name for name in first | second if first.get(name) != second.get(name)] == []


def test_several_cores_write_the_same_site_as_one(repo, tmp_path):
    areas = [f"area{number}" for number in range(site_files._PAGES_WORTH_WORKERS // 2)]
    repo.commit({f"{area}/tax.py": f"RATE = '{area}'\n" for area in areas} | {"plan.gif": "GIF89a"})
    pinned = repo.git("rev-parse", "HEAD").strip()
    # Each stale note's page reads its source's old text from git, which the workers must not share.
    repo.write(
        {f"{NOTES}/{area}/tax.py.md": file_note(f"{area}/tax.py", pinned, "![](/plan.gif)") for area in areas}
    )
    repo.write({"ar-memory/system/settings.json": settings(), "ar-memory/system/settings.md": "# Settings\n"})
    repo.commit({f"{area}/tax.py": "RATE = 2\n" for area in areas})

    done = repo.run("build", "--out", tmp_path / "several")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(site_files, "_PAGES_WORTH_WORKERS", float("inf"))
        alone = build_site(repo)

    assert (done.returncode, done.stderr) == (0, "")
    assert "<del>-RATE = &#39;area7&#39;</del>" in alone.html(f"notes/{NOTES}/area7/tax.py.md")
    assert contents(tmp_path / "several") == contents(alone.root)


@pytest.mark.parametrize(
    ("out", "cause"),
    [
        ("api", "is not empty"),
        (".", "holds the repository"),
        ("..", "holds the repository"),
        ("AGENTS.md", "is a file"),
    ],
)
def test_it_refuses_a_folder_that_it_did_not_make(repo, capsys, out, cause):
    repo.commit(SHOP)

    assert cli.main(["build", "--repo", str(repo.root), "--out", str(repo.root / out)]) == 2

    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert "--out" in line
    assert repo.git("status", "--porcelain", "--ignored") == ""


def test_a_committed_symlink_cannot_redirect_the_default_folder(repo, tmp_path, capsys):
    (tmp_path / "elsewhere").mkdir()
    repo.link(".memory-atlas", tmp_path / "elsewhere")
    repo.commit(SHOP)

    assert cli.main(["build", "--repo", str(repo.root)]) == 2

    assert "symlink" in capsys.readouterr().err
    assert list((tmp_path / "elsewhere").iterdir()) == []


def test_an_interrupted_build_leaves_the_previous_site_whole(repo, monkeypatch):
    repo.commit(SHOP | {"api/AGENTS.md": "# API\n"})
    site = build_site(repo)
    (site.root / ".nojekyll").touch()
    before = contents(site.root)
    repo.commit({"api/AGENTS.md": None})
    move, moved = shutil.move, []

    def press_ctrl_c(*_):
        raise KeyboardInterrupt

    def move_until_ctrl_c(source, destination):
        moved.append(source)
        if len(moved) == len({name.parts[0] for name in before}) + 1:  # Some of the new site is in place.
            raise KeyboardInterrupt
        move(source, destination)

    for interruption in ((Site, "render_page", press_ctrl_c), (shutil, "move", move_until_ctrl_c)):
        with monkeypatch.context() as patch:
            patch.setattr(*interruption)
            assert cli.main(["build", "--repo", str(repo.root), "--out", str(site.root)]) == 130
        assert contents(site.root) == before
        assert sorted(site.root.parent.iterdir()) == [repo.root, site.root]

    assert not build_site(repo).has("notes/api/AGENTS.md")
    assert Path(".nojekyll") in contents(site.root)


def test_a_second_build_into_one_folder_is_refused_and_a_killed_ones_leftover_is_removed(repo, tmp_path):
    repo.commit(SHOP)
    out = tmp_path / "site"
    with replacing(out) as folder:
        (folder / "index.html").write_text("The first build's.")
        second = repo.run("build", "--out", out)
        stage = folder.parent
    assert second.returncode == 2
    assert "Another run is changing" in second.stderr
    assert (out / "index.html").read_text() == "The first build's."

    stage.mkdir()
    (stage / "lock").touch()
    assert repo.run("build", "--out", out).returncode == 0
    assert not stage.exists()


def test_a_secret_in_a_symlink_or_codeowners_is_not_published(repo):
    token = "ghp_" + "k7Qm2Zx9Lw4Rt8Vb1Nc6Hj3Fd5Gs0PyAeUo2"
    repo.link("api/CLAUDE.md", f"https://{token}@example.org/notes")
    repo.commit(SHOP | {"CODEOWNERS": f"* @{token}\n"})
    published = contents(build_site(repo).root)
    assert Path("index.html") in published
    assert not any(token.encode() in bytes(path) + data for path, data in published.items())


def test_progress_counts_every_page(repo, monkeypatch):
    repo.commit(SHOP)
    step = Progress("")
    monkeypatch.setattr(site_files, "progress", lambda _: nullcontext(step))

    pages = len(list(build_site(repo).root.rglob("index.html")))

    assert step.text == f"Writing pages: {pages} of {pages}"


def test_a_repository_with_no_commits_or_notes_is_told_how_to_begin(repo):
    site = build_site(repo)

    assert "No commits yet" in site.html()
    assert "memory-atlas init" in site.html()
    assert site.broken_links() == []


def test_a_healthy_repository_looks_healthy(repo):
    repo.commit(SHOP)

    dashboard = build_site(repo).html()

    assert "Nothing needs fixing" in dashboard
    assert ">2026-01-02</time>" in dashboard.partition("What changed")[2]
    assert dashboard.count('class="atlas-stat atlas-ok"') == 4


def test_a_shallow_clone_is_named_once_and_nothing_is_called_stale_or_fine(repo, tmp_path, capsys):
    repo.commit(SHOP)
    repo.commit({"api/tax.py": None})

    site = build_site(repo.clone(tmp_path / "shallow", "--depth", "1"))

    assert capsys.readouterr().err.count("--unshallow") == 1
    assert site.html().count("--unshallow") == 1
    assert "<code>dead-reference</code>" in site.html().partition('id="atlas-unchecked"')[2]
    for address in ("", "stale", "notes/AGENTS.md"):
        assert "Nothing out of date found" not in site.html(address)
        assert "atlas-stale" not in site.html(address)
    assert "No orphan found" not in site.html()


def test_diagrams_can_be_turned_off(repo, visit):
    repo.commit({"AGENTS.md": DIAGRAM})

    page = visit(build_site(repo, "--mermaid", "off"), "memory/notes/AGENTS.md/")

    assert "flowchart LR" in page.inner_text(".atlas-prose .highlight")


def test_a_local_copy_of_mermaid_draws_the_diagrams(repo, visit, tmp_path):
    repo.commit({"AGENTS.md": DIAGRAM})
    script = tmp_path / "mermaid.min.js"
    script.write_text(
        "window.mermaid = {initialize() {}, async render(_, text) { window.drawn = text; return {svg: ''} }}"
    )
    site = build_site(repo, "--mermaid", script)

    visit(site, "memory/notes/AGENTS.md/").wait_for_function("window.drawn?.includes('a --> b')")

    assert "mermaid.js" not in site.html("notes")


def test_a_missing_copy_of_mermaid_is_named(repo, capsys):
    assert cli.main(["build", "--repo", str(repo.root), "--mermaid", "absent.js"]) == 2
    assert "absent.js is not a file" in capsys.readouterr().err
