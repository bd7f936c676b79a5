from memory_atlas.claims.code_search import StringMatcher, code_search
from memory_atlas.claims.search_cache import SearchCache
from memory_atlas.repo.git import Git
from memory_atlas.repo.snapshot import Snapshot


def test_one_search_gives_the_files_that_hold_each_string(repo):
    repo.commit({"a.py": "add_tax(1)", "b.yml": "add_tax_rate: 1", "c.md": "add_tax"})
    repo.write({"d.ts": "add_tax(2)"})
    snapshot = Snapshot(Git(repo.root))
    search = code_search(snapshot)
    assert search is code_search(snapshot)
    assert search.files_holding(["add_tax", "add_tax(1", "tax"]) == {
        "add_tax": ["a.py", "d.ts"],
        "add_tax(1": ["a.py"],
        "tax": [],
    }


def test_a_long_string_is_found_only_where_all_of_it_stands():
    middle = "total = add_tax(price, rate) * quantity"
    matcher = StringMatcher([f"let {middle};", f"const {middle};", f"var {middle}"])

    assert matcher.found_in(f"{middle};\nconst {middle};\nvar {middle}_2".encode()) == {f"const {middle};"}


def test_two_processes_keep_each_other_s_answers(tmp_path, monkeypatch):
    monkeypatch.setenv("MEMORY_ATLAS_CACHE", str(tmp_path))
    one, other = SearchCache(["a", "b"]), SearchCache(["a", "b"])
    one.add({"tax", "fee"}, {"tax": [1]})
    other.add({"rate"}, {"rate": [0, 1]})

    later = SearchCache(["a", "b"])
    assert later.searched == {"tax", "fee", "rate"}
    assert [list(later.places(name)) for name in ("tax", "fee", "rate")] == [[1], [], [0, 1]]
    assert not SearchCache(["a", "c"]).searched
