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
