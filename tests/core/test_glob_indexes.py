"""An index finds all that trying each glob on each path would, and tries few."""

from itertools import product
from random import Random

import pytest

from memory_atlas.core.errors import AtlasError
from memory_atlas.core.globs import MAX_ALIKE, Budget, BudgetError, Glob, GlobList
from memory_atlas.repo import paths as paths_module
from memory_atlas.repo.paths import PathIndex

NAMES = ["a", "src", "Src", "[id]", "a.py", "tax_eu.py", "Straße", "ΟΔΟΣ", "x]y[z"]
SEGMENTS = [
    *NAMES,
    "*",
    "**",
    "?",
    "*.py",
    "tax*",
    "*_e?.p[xy]",
    "[!a]*",
    "[]x]]y*",
    "*[z",
    "*aße",
    "ΟΔΟ*",
    "*Σ",
]
# Some are both a file and a folder, as among the files that were ever removed.
PATHS = ["/".join(names) for depth in (1, 2, 3) for names in product(NAMES, repeat=depth)][::3]


def random_globs(count):
    chance = Random(1)
    return [Glob("/".join(chance.choices(SEGMENTS, k=chance.randint(1, 4)))) for _ in range(count)]


@pytest.mark.parametrize("few_files", [0, len(PATHS)])
def test_the_paths_that_a_glob_covers_are_all_found(monkeypatch, few_files):
    monkeypatch.setattr(paths_module, "_FEW_FILES", few_files)
    index = PathIndex(PATHS)
    for glob in random_globs(400):
        if glob.base not in index.files:
            expected = set(filter(glob.covers, PATHS))
            assert index.any_covered([glob]) == bool(expected), glob.pattern
            assert index.covered(glob) == expected, glob.pattern


def test_a_glob_that_covers_nothing_is_searched_for_once_but_always_paid_for(monkeypatch):
    index = PathIndex(PATHS)
    assert not index.any_covered([Glob("**/[q]")])
    with pytest.raises(BudgetError):
        index.covered(Glob("**/[q]"), Budget(30))
    monkeypatch.delattr(PathIndex, "candidates")
    assert index.covered(Glob("**/**/[q]")) == set()


def test_the_globs_that_cover_a_path_are_all_found_in_order():
    items = [(glob, at) for at, glob in enumerate(random_globs(200))]
    globs = GlobList(items)
    for path in PATHS:
        found = [at for glob, at in globs.candidates(path) if glob.covers(path)]
        assert found == [at for glob, at in items if glob.covers(path)]


def test_a_glob_is_tried_on_few_of_many_paths():
    index = PathIndex(f"src/mod{number % 50}/part{number}.tsx" for number in range(20_000))
    assert index.matching("**/part777.tsx", budget=Budget(200)) == ["src/mod27/part777.tsx"]
    assert index.matching("src/**/x1*.tsx", budget=Budget(200)) == []
    with pytest.raises(BudgetError):
        index.matching("**/[x]*", budget=Budget(200))


def test_a_path_is_tried_against_few_of_many_globs():
    globs = GlobList((Glob(f"src/**/part{number}*.ts"), number) for number in range(3000))
    assert len(globs.candidates("src/a/part1234.ts")) < 50


@pytest.mark.parametrize(
    ("file", "ending"), [(".gitignore", ""), ("CODEOWNERS", " @a"), (".gitattributes", " linguist-generated")]
)
def test_a_file_of_patterns_that_no_index_can_help_with_is_refused(repo, monkeypatch, file, ending):
    monkeypatch.setattr("memory_atlas.core.globs._LEAST_TRIES", 0)
    patterns = "".join(f"*[{number}]{ending}\n" for number in range(MAX_ALIKE + 1))
    repo.commit({file: patterns, "AGENTS.md": "Read `src/gone.py`.", "src/a.py": ""})
    with pytest.raises(AtlasError, match=f"`{file}`.*; use fewer"):
        repo.scan().project.sources  # noqa: B018


def test_a_setting_of_patterns_that_no_index_can_help_with_is_refused(repo):
    patterns = [f"*[{number}]" for number in range(MAX_ALIKE + 1)]
    repo.commit({"memory-atlas.toml": f"exclude = {patterns}"})
    with pytest.raises(AtlasError, match="tell them apart; use shorter or plainer patterns"):
        repo.scan()
