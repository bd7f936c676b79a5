import pytest

from memory_atlas.core.errors import ConfigError
from memory_atlas.core.structured import MAX_DEPTH, read_json, read_toml

NESTED = {
    "list": (read_json, lambda depth: "[" * depth + "]" * depth),
    "array": (read_toml, lambda depth: "a = " + "[" * (depth - 1) + "]" * (depth - 1)),
    "key": (read_toml, lambda depth: "a . " * (depth - 1) + "a = 1"),
    "table": (read_toml, lambda depth: "[" + "'a'." * (depth - 2) + "a]"),
    "inline": (read_toml, lambda depth: "a = {b = 1, " + '"\\"".' * (depth - 2) + "a = 1}"),
}


@pytest.mark.parametrize("form", NESTED)
def test_every_form_of_nesting_has_one_limit(form):
    read, text = NESTED[form]
    assert read(text(MAX_DEPTH)) is not None
    for depth in (MAX_DEPTH + 1, 20_000):
        with pytest.raises(ValueError, match="50 levels"):
            read(text(depth))


def test_a_number_too_long_to_read_is_an_error_in_the_configuration(repo):
    repo.write({"memory-atlas.toml": "a = " + "9" * 5000})
    with pytest.raises(ConfigError, match=r"memory-atlas\.toml is not valid TOML"):
        repo.scan()


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_toml_may_have_any_line_ends(line_end):
    assert read_toml(f"# A{line_end}b = 1{line_end}") == {"b": 1}


def test_toml_has_a_limit_of_length():
    with pytest.raises(ValueError, match="2,000,000 characters"):
        read_toml("#" * 2_000_001)
