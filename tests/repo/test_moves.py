"""What became of a path, and where a file came from."""

TEXT = "".join(f"line_{number} = 1\n" for number in range(20))


def moves(repo):
    return repo.scan().project.moves


def test_each_place_is_given_with_its_own_commit(repo):
    repo.commit({"a.py": TEXT})
    first = repo.commit({"a.py": None, "b.py": TEXT})[:10]
    second = repo.commit({"b.py": None, "c.py": TEXT})[:10]
    moved = f"moved to `b.py` in {first} (2026-01-03), and on to `c.py` in {second} (2026-01-04)"
    assert moves(repo).fate("a.py") == moved
    last = repo.commit({"c.py": None})[:10]
    assert moves(repo).fate("a.py") == f"{moved}, and was deleted in {last} (2026-01-05)"


def test_a_clone_without_old_versions_does_not_call_a_move_a_deletion(repo, tmp_path):
    repo.commit({"a.py": TEXT, "old.py": "old = 1\n"})
    moved = repo.commit({"a.py": None, "b.py": TEXT + "more = 1\n"})[:10]
    deleted = repo.commit({"old.py": None})[:10]
    repo.git("config", "uploadpack.allowFilter", "true")
    partial = moves(repo.clone(tmp_path / "partial", "--filter=blob:none"))
    assert partial.fate("a.py") == f"has been gone since {moved} (2026-01-03)"
    assert partial.fate("old.py") == f"was deleted in {deleted} (2026-01-04)"


def test_creation_is_followed_through_moves_and_merges(repo):
    repo.commit({"README.md": "# Shop\n"})
    repo.git("switch", "-q", "-c", "topic")
    created = repo.commit({"draft.md": TEXT})
    repo.commit({"draft.md": None, "adr/0001-tax.md": TEXT})
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "--no-edit", "topic")
    repo.commit({"adr/0001-tax.md": None, "docs/adr/0001-tax.md": TEXT + "More.\n"})
    assert moves(repo).creation("docs/adr/0001-tax.md").id == created


def test_each_of_many_namesakes_is_followed_through_one_commit(repo):
    old = {f"src/part{number}/index.py": f"part_{number} = 'the whole of it'\n" for number in range(80)}
    repo.commit(old)
    repo.commit(dict.fromkeys(old) | {path.replace("src", "lib"): f"{text}x\n" for path, text in old.items()})
    assert list(map(moves(repo).destination, old)) == [path.replace("src", "lib") for path in old]


def test_a_rewritten_file_has_a_successor_only_if_one_of_many_is_like_it(repo):
    gone = ["src/cart.py", "src/tax_rates.py", "src/mail_queue.py"]
    repo.commit({path: f"# {path}\n" for path in gone})
    new = [
        "cart.go",
        "tax_table.py",
        "mail_in.py",
        "mail_out.py",
        *(f"part{number}.py" for number in range(80)),
    ]
    repo.commit(dict.fromkeys(gone) | {f"src/{name}": f"// {name}\n" for name in new})
    assert list(map(moves(repo).likely_successor, gone)) == ["src/cart.go", "src/tax_table.py", None]
