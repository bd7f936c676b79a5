"""A short, seeded run of what `tests/benchmarks/fuzz.py` does at length."""

import random

import pytest

from parsers import PARSERS, mutated, samples, stretcher


@pytest.mark.parametrize("name", PARSERS)
def test_damaged_input_is_read_or_refused_with_the_parsers_own_error(name):
    parser, chance = PARSERS[name], random.Random(name)
    taken = [(path, text) for path, text in samples() if parser.takes(path)]
    assert taken
    for path, text in taken:
        parser.read(path, text)
    for path, text in chance.choices(taken, k=100):
        parser.run(path, mutated(chance, text))
    for path, text in chance.choices(taken, k=5):
        parser.run(path, stretcher(chance, text)(3000))


@pytest.mark.parametrize(
    ("name", "length", "cause"),
    [
        ("verdicts", 8 * 2**20, "larger than 8 MB"),
        ("batch", 8 * 2**20, "Send it in parts"),
        ("baseline", 32 * 2**20, "may not exceed 32 MiB"),
        ("events", 16 * 2**20, "larger than 16 MiB"),
        ("config", 2_000_000, "limit of 2,000,000 characters"),
    ],
)
def test_a_file_past_its_limit_is_refused_with_the_limit(name, length, cause):
    with pytest.raises(PARSERS[name].refusal, match=cause):
        PARSERS[name].read("", " " * (length + 1))


def test_a_ledger_past_its_limit_says_so():
    assert "over the limit" in PARSERS["ledger"].read("", " " * 32_000_001).problem
