"""An index finds what comparing with every string would, and compares with few."""

from difflib import get_close_matches
from random import Random

from memory_atlas.text.similar import CloseMatches, InvertedIndex


def test_the_nearest_share_the_most_tokens_and_ties_keep_their_order():
    index = InvertedIndex(["a b", "c d", "a c", "a c e", "f"], str.split)
    assert index.nearest("a c e", 3) == ["a c e", "a c", "a b"]
    assert index.nearest("f", 2) == ["f", "a b"]


def test_a_token_that_most_strings_hold_does_not_hide_a_rare_one():
    index = InvertedIndex([f"src part {number}" for number in range(5000)], str.split)
    assert index.nearest("src part 4321", 2) == ["src part 4321", "src part 0"]


def test_a_typo_has_the_closest_match_that_difflib_gives():
    random = Random(1)
    words = ["".join(random.choices("abcdefghijklmnop-", k=random.randint(4, 20))) for _ in range(300)]
    matches = CloseMatches(words)
    for word in words[:40]:
        at = random.randrange(len(word))
        typo = f"{word[:at]}z{word[at + 1 :]}"
        assert matches.find(typo, cutoff=0.75)[0] == get_close_matches(typo, words, cutoff=0.75)[0]
    assert matches.find("xyzzy", cutoff=0.75) == []
