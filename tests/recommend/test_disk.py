"""Tables built on disk, in blocks far smaller than they are, against the same built in memory."""

import numpy as np
import pytest
from scipy.sparse import random_array

from stubwise.errors import StubwiseError
from stubwise.recommend import disk


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(disk, "BLOCK", 40)
    monkeypatch.setattr(disk, "FENCES", 8)


@pytest.mark.parametrize("dtype", [np.int32, np.uint32, np.uint64])
@pytest.mark.parametrize("seed", range(12))
def test_an_external_sort_orders_all_and_keeps_equal_keys_in_one_block(tmp_path, dtype, seed):
    chance = np.random.default_rng(seed)
    choices = chance.integers(np.iinfo(dtype).max, size=chance.integers(1, 300), dtype=dtype)
    keys = chance.choice(choices, 60 * seed)
    cuts = np.sort(chance.integers(len(keys) + 1, size=50))
    given = zip(np.split(keys, cuts), np.split(np.arange(len(keys)), cuts), strict=True)
    blocks = list(disk.by_key(tmp_path, given, (dtype, np.int32)))

    places = [place for _, values in blocks for place in values.tolist()]
    assert [key for block, _ in blocks for key in block.tolist()] == keys[places].tolist() == sorted(keys.tolist())
    assert sorted(places) == list(range(len(keys)))
    assert dtype is np.uint64 or places == keys.argsort(kind="stable").tolist()
    assert sum(len(set(block.tolist())) for block, _ in blocks) == len(set(keys.tolist()))
    assert not list(tmp_path.iterdir())


def test_no_block_of_a_sort_is_much_larger_than_the_bound(tmp_path):
    keys = np.random.default_rng(0).permutation(2000)
    blocks = disk.by_key(tmp_path, ([part] for part in np.split(keys, 200)), [np.int32])
    assert max(len(block) for [block] in blocks) < 200


@pytest.mark.parametrize("density", [0, 0.01, 0.3])
def test_a_matrix_turned_on_disk_is_scipys(tmp_path, density):
    matrix = random_array((60, 90), density=density, format="csr", dtype=np.float32, rng=0)
    found, expected = disk.transposed(tmp_path, matrix), matrix.T.tocsr()
    disk.release()
    for part in "indptr", "indices", "data":
        assert getattr(found, part).tolist() == getattr(expected, part).tolist()


@pytest.mark.parametrize("texts", [[], [""], ["Tin", "", "南昌", "𝔊"] * 3000])
def test_strings_come_back(tmp_path, texts):
    stored = disk.strings(tmp_path, iter(texts))
    assert (list(stored), stored[1:3]) == (texts, texts[1:3])


def test_a_folder_that_cannot_be_written_is_named(tmp_path):
    with pytest.raises(StubwiseError, match=r"working files in .*gone"):
        disk.strings(tmp_path / "gone", ["Tin"])
