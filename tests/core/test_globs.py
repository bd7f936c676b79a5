import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory_atlas.core.globs import GlobError, Selection, compile_glob, escape


def matches(pattern, path):
    return any(glob.matches(path) for glob in compile_glob(pattern))


@pytest.mark.parametrize(
    ("pattern", "path", "expected"),
    [
        ("src/*.py", "src/a.py", True),
        ("src/*.py", "src/deep/a.py", False),
        ("src/**/*.py", "src/a.py", True),
        ("src/**/*.py", "src/deep/er/a.py", True),
        ("src/**", "src", False),
        ("*.{ts,tsx}", "a.tsx", True),
        ("app/[id]/page.ts", "app/[id]/page.ts", True),
        ("app/[id]/page.ts", "app/i/page.ts", True),
        ("v[[:digit:]]*/[![:upper:]_].py", "v2b/a.py", True),
        ("v[[:digit:]].py", "vd].py", False),
        ("**/a/" * 30 + "b", "a/" * 200 + "c", False),
        ("*a" * 50 + "b", "a" * 200, False),
    ],
)
def test_matches_whole_paths(pattern, path, expected):
    assert matches(pattern, path) is expected


def test_a_selection_reaches_into_folders_and_to_any_depth():
    selection = Selection(["vendor", "/docs/api", "*.gen.ts"])
    paths = ["a/vendor/b.py", "docs/api/a.md", "a/docs/api/a.md", "a/b.gen.ts", "vendored/a.py"]
    assert [path in selection for path in paths] == [True, True, False, True, False]


@pytest.mark.parametrize("pattern", ["{a,b}" * 20, "{1..99999999}", "a" * 3000])
def test_refuses_a_glob_past_the_limits(pattern):
    with pytest.raises(GlobError):
        compile_glob(pattern)


@given(st.lists(st.text("ab*?[]{},! ", min_size=1, max_size=6), min_size=1, max_size=3).map("/".join))
def test_an_escaped_path_matches_itself(path):
    assert matches(escape(path), path)
