import errno
import os
import shutil

import numpy as np
import pytest

from stubwise.corpus.store import Corpus
from stubwise.errors import StubwiseError
from stubwise.recommend import storage, training
from stubwise.recommend.model import Model
from stubwise.recommend.recommender import Recommender
from stubwise.settings import ConventionSettings, Settings
from tests.recommend.asking import ask, everything, learn, store, stub


@pytest.fixture
def data(trained, tmp_path):
    return shutil.copytree(trained, tmp_path / "data")


def answer(data):
    found = ask(Recommender.load(data, Settings()), *stub("Physics"))
    assert found.sections
    return found.sections, found.links, found.mentions


def is_stale(data, **settings):
    with Corpus(data) as corpus:
        return training.is_stale(corpus, data, Settings(**settings))


def test_one_process_learns_what_several_do(data):
    before = answer(data)
    with Corpus(data) as corpus:
        training.train(corpus, data, Settings(), jobs=1)
    assert answer(data) == before


def test_a_model_is_arrays_tries_and_json(trained):
    files = [path for path in (trained / storage.MODELS).glob("*/**/*") if path.is_file()]
    assert {path.suffix for path in files} == {".npy", ".trie", ".json"}
    assert all(np.load(path, allow_pickle=False).dtype != object for path in files if path.suffix == ".npy")


@pytest.mark.parametrize(
    ("fault", "raised"), [(OSError(errno.ENOSPC, "No space left"), StubwiseError), (MemoryError(), MemoryError)]
)
def test_a_full_disk_or_a_crash_while_saving_leaves_the_old_model_in_use(data, monkeypatch, fault, raised):
    model, version = storage.open_current(Model, data)
    before, save, saved = answer(data), np.lib.format.write_array_header_1_0, []

    def failing(*arguments, **options):
        saved.append(save(*arguments, **options))
        if len(saved) == 20:
            raise fault

    monkeypatch.setattr(np.lib.format, "write_array_header_1_0", failing)
    with pytest.raises(raised):
        storage.publish(model, data)
    assert (storage.current_version(data), answer(data)) == (version, before)
    newer = storage.publish(model, data)
    assert {path.name for path in (data / storage.MODELS).iterdir() if path.is_dir()} == {version, newer}


def test_a_damaged_model_is_named_and_counts_as_stale(data):
    os.truncate(next((data / storage.MODELS).rglob("remaining.npy")), 20)
    with pytest.raises(StubwiseError, match=r"is damaged .* Run `stubwise train`"):
        Recommender.load(data, Settings())
    assert is_stale(data)


def test_a_few_edits_do_not_make_a_model_stale_but_many_do(data):
    store(data, {f"New {number}": "Words." for number in range(5)})
    assert not is_stale(data)
    store(data, {f"New {number}": "Words." for number in range(60)})
    assert is_stale(data)


def test_age_makes_a_model_stale_only_if_something_changed(data, monkeypatch):
    monkeypatch.setattr(training.fit, "STALE_AGE", 0)
    assert not is_stale(data)
    store(data, {"New": "Words."})
    assert is_stale(data)


def test_other_conventions_or_another_sample_size_make_a_model_stale_and_other_settings_do_not(data):
    assert is_stale(data, conventions=ConventionSettings(stub_size=10))
    assert is_stale(data, sample_size=10)
    assert not is_stale(data, never_link=("Canal",), max_edits=1)


@pytest.mark.parametrize("pages", [{"A": ""}, {"A": "Words."}, {"A": "== B ==\n[[B]]", "B": "== B ==\n[[A]] [[C]]"}])
def test_the_smallest_wikis_train_and_answer(tmp_path, pages):
    recommender = learn(tmp_path, pages)
    for text in ("", "== Own ==\nWords of A and [[B]], which go on for long enough to be more than a bare title."):
        found = everything(recommender, "C", text)
        assert {link.target for link in found.links} <= pages.keys()
        assert ("Own" in found.outline) == bool(text)


def test_an_empty_corpus_is_named(tmp_path):
    with pytest.raises(StubwiseError, match="holds no articles"):
        learn(tmp_path, {})
