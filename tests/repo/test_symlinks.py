"""A symlink on disk is read as git would commit it."""

from memory_atlas.repo.git import Git
from memory_atlas.repo.snapshot import Snapshot, link_as_committed


def test_on_windows_a_links_backslashes_become_slashes():
    assert link_as_committed(rb"..\docs\AGENTS.md", "\\") == b"../docs/AGENTS.md"


def test_elsewhere_a_link_is_kept_as_written(repo):
    repo.link("CLAUDE.md", r".//a\b.md")
    repo.commit()
    git = Git.containing(repo.root)
    assert Snapshot(git).read("CLAUDE.md") == Snapshot(git, "HEAD").read("CLAUDE.md") == rb".//a\b.md"
