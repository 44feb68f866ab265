import random
from pathlib import Path

import pytest

from tfidf_cli import Corpus, CorpusStatistics
from tfidf_cli.statistics import json_blocks
from tfidf_cli.statistics.reading import StatisticsFile
from tfidf_cli.statistics.term_counts import commonest_spelling, df_of

WORDS = ["kiln", "Kilns", "glaze", "clay", "wheel", "the", "of", "oven", "tile", "pot", "42", "."]


@pytest.mark.parametrize("kinds", [(), ("a",), ("a", "b")])
@pytest.mark.parametrize("seed", range(3))
def test_a_file_read_in_slices_gives_the_terms_that_a_sort_gives(tmp_path, monkeypatch, seed, kinds):
    monkeypatch.setattr(json_blocks, "_SLICE_BYTES", 30)
    rng, path = random.Random(seed), Path(tmp_path, "site.json")
    rows = [{"text": " ".join(rng.choices(WORDS, k=6)), "kind": rng.choice(kinds or "a")} for _ in range(30)]
    statistics = Corpus(texts=rows, idf_by="kind" if kinds else None).statistics()
    statistics.save(path)
    whole = statistics.whole()
    for k in (1, 4, 100):
        overview = CorpusStatistics.of_file(StatisticsFile.read(path)).overview(k)
        assert overview == statistics.overview(k)
        assert (overview.vocabulary, overview.phrases) == (len(whole.words), len(whole.phrases))
        for found, terms, names in (
            (overview.commonest_words, whole.words, whole.content),
            (overview.commonest_phrases, whole.phrases, whole.phrases),
        ):
            best = sorted((-df_of(terms[name]), name) for name in names)[:k]
            assert list(found.items()) == [(commonest_spelling(name, terms[name]), -df) for df, name in best]
