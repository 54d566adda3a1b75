import unicodedata

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from stubwise.recommend.arrays import MISSING, KeyTable, best, by_run, end_to_end
from stubwise.recommend.text.tokens import Tokens, keys_of

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)
KEYS = st.lists(st.integers(0, 2**64 - 1), max_size=40)


@quick
@given(st.integers(0, 3000), st.integers(1, 40), st.integers(1, 500), st.integers(0, 99))
def test_best_is_the_head_of_a_stable_sort_of_the_positive_scores(size, count, levels, seed):
    scores = np.random.default_rng(seed).integers(-levels, levels + 1, size).astype(np.float32)
    expected = [index for index in np.argsort(-scores, kind="stable") if scores[index] > 0][:count]
    assert best(scores, count).tolist() == expected


@quick
@given(st.lists(st.lists(st.integers(0, 9), max_size=4), min_size=1, max_size=6))
def test_each_owner_gets_its_own_values_combined_and_one_with_none_gets_zero(parts):
    owners, values = end_to_end([np.array(part, int) for part in parts])
    found = by_run(np.maximum, owners, np.array([values, 2 * values]), len(parts))
    assert found.tolist() == [[factor * max(part, default=0) for part in parts] for factor in (1, 2)]


@quick
@given(KEYS, KEYS)
def test_a_key_table_finds_its_keys_and_no_others(kept, others):
    keys, wanted = sorted(set(kept)), kept + others
    found = KeyTable.of(np.array(keys, np.uint64)).locate(np.array(wanted, np.uint64))
    assert found.tolist() == [keys.index(key) if key in keys else MISSING for key in wanted]


def visible(text):
    """A soft hyphen or a direction mark belongs to no token unless it stands in a word."""
    return [letter for letter in "".join(text.split()) if unicodedata.category(letter) != "Cf"]


@quick
@given(st.text(max_size=60))
def test_a_token_has_the_same_key_in_a_text_as_alone(text):
    tokens = Tokens(text)
    pieces = [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)]
    assert visible("".join(pieces)) == visible(text)
    assert tokens.between(tokens.starts, tokens.ends).tolist() == keys_of(pieces).tolist()


def test_text_without_spaces_is_read_in_pairs_of_characters():
    text = "南昌大學 is हिन्दी"
    assert [text[start:end] for start, end in zip(*Tokens(text).words(), strict=True)] == [
        "南昌", "昌大", "大學", "is", "हिन्दी",
    ]  # fmt: skip
