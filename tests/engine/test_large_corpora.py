"""What happens past the size bounds, with the bounds made small."""

import random

import pytest
from samples import many_texts, scores

from tfidf_cli import Corpus, CorpusStatistics
from tfidf_cli.analysis import batch
from tfidf_cli.engine import collection, intake
from tfidf_cli.search.indexing import segments
from tfidf_cli.statistics import frequencies, key_counter, spool
from tfidf_cli.themes import groups
from tfidf_cli.vectors import cosines

TEXTS = many_texts(120)


def everything(path):
    rows = [{"text": text, "kind": number % 3} for number, text in enumerate(TEXTS)]
    corpus = Corpus(texts=rows, group_by="kind")
    corpus.statistics().save(path)
    return (
        path.read_bytes(),
        list(corpus.keywords()),
        [(hit.id, hit.score) for hit in corpus.search("kiln 茶叶")],
        list(corpus.similar(3)),
        corpus.duplicates(0.7),
        [[(theme.term, theme.documents) for theme in group.keywords] for group in corpus.groups()],
    )


def test_batches_and_spilling_to_disk_change_nothing(tmp_path, monkeypatch):
    expected = everything(tmp_path / "a.json")
    monkeypatch.setattr(intake, "_BATCH_DOCUMENTS", 7)
    monkeypatch.setattr(intake, "_UNCOMPRESSED_BYTES", 3000)
    monkeypatch.setattr(spool, "BYTES_IN_MEMORY", 20_000)
    monkeypatch.setattr(key_counter, "KEYS_IN_MEMORY", 150)
    monkeypatch.setattr(cosines, "_CELLS_IN_BLOCK", 1000)
    monkeypatch.setattr(segments, "WORDS_IN_SEGMENT", 300)
    monkeypatch.setattr(segments, "POSTINGS_IN_PAGE", 100)
    monkeypatch.setattr(groups, "_VOTES_IN_MEMORY", 200)
    assert everything(tmp_path / "b.json") == expected


def test_nothing_is_counted_that_a_job_does_not_need(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(batch, "Candidates", None)
        patch.setattr(frequencies, "distinct_phrases", None)
        corpus = Corpus(texts=TEXTS)
        assert list(corpus.similar()) and list(corpus.informativeness())
        patch.setattr(collection, "term_keys", None)
        assert Corpus(texts=TEXTS).search("kiln")
    assert list(corpus.keywords()) == list(Corpus(texts=TEXTS).keywords())


@pytest.mark.parametrize("keys_in_memory", [100, 10**6])
def test_pruning_keeps_words_exact_whatever_the_order(monkeypatch, keys_in_memory):
    exact = Corpus(texts=TEXTS).statistics().parts[""]
    monkeypatch.setattr(frequencies, "MOST_PHRASES", 60)
    monkeypatch.setattr(key_counter, "KEYS_IN_MEMORY", keys_in_memory)
    monkeypatch.setattr(intake, "_BATCH_DOCUMENTS", 7)
    pruned = Corpus(texts=TEXTS).statistics()
    assert Corpus(texts=random.Random(1).sample(TEXTS, len(TEXTS))).statistics() == pruned
    part = pruned.parts[""]
    assert pruned.pruned_below > 1 and 0 < len(part.phrases) <= 60
    assert part.words == exact.words
    assert part.phrases == {name: exact.phrases[name] for name in part.phrases}


def test_a_pruned_file_and_its_merge_say_so(tmp_path, monkeypatch):
    paths = [tmp_path / "a.json", tmp_path / "b.json"]
    Corpus(texts=["A kiln."]).statistics().save(paths[0])
    with monkeypatch.context() as patch:
        patch.setattr(frequencies, "MOST_PHRASES", 60)
        Corpus(texts=TEXTS).statistics().save(paths[1])
        assert scores(TEXTS, stats=paths[1]) == scores(TEXTS)
    assert CorpusStatistics.load(paths[0]).overview().phrases_pruned_below == 1
    assert CorpusStatistics.load(paths[1]).overview().phrases_pruned_below > 1
    assert CorpusStatistics.merge(paths).overview().phrases_pruned_below > 1
