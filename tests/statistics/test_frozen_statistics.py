"""Scoring against --stats, and the options that travel in the file."""

from math import log
from pathlib import Path

import pytest
from pytest import approx
from samples import TEXTS, assert_refused, many_texts, scored, scores, write_files

from tfidf_cli import Corpus, TfidfError, keywords
from tfidf_cli.keyphrases.ranking import RANKS

ROWS = [{"text": "kiln, clay", "kind": "news"}] * 3 + [
    {"text": "kiln, anvil", "kind": "comment"},
    {"text": "saddle", "kind": "comment"},
]
BARE = {"rank": "tfidf", "idf": "classic"}


@pytest.mark.parametrize(
    "options", [*({"rank": rank} for rank in RANKS), {"tf": "bm25"}, {"by_paragraph": True}]
)
def test_a_document_scores_the_same_alone_in_a_batch_and_in_its_corpus(tmp_path, options):
    texts = [*TEXTS, *many_texts(15)]
    Corpus(texts=texts).statistics().save(tmp_path / "s.json")
    frozen = {"stats": tmp_path / "s.json", **options}
    own = scores(texts, **options)
    assert scores(texts, **frozen) == own
    assert [scores([text], **frozen)[0] for text in texts] == own


def test_the_command_scores_stdin_as_the_folder_run_does(tfidf, posts):
    tfidf("stats", "build", "posts", "-o", "s.json")
    (alone,) = tfidf("keywords", "--stats", "s.json", "-f", "jsonl", stdin=TEXTS[-1]).records
    assert alone == tfidf("keywords", "posts", "-f", "jsonl").records[-1] | {"id": "-"}


def test_word_lists_travel_in_the_file(cli, posts):
    Path("stop.txt").write_text("kiln\n")
    cli("stats", "build", "posts", "-o", "s.json", "--stopwords", "stop.txt")
    repeated = cli("keywords", "--stats", "s.json", "--stopwords", "stop.txt", stdin="kiln, anvil")
    Path("stop.txt").unlink()
    done = cli("keywords", "--stats", "s.json", stdin="kiln, anvil")
    assert done == repeated and "anvil" in done.stdout and "kiln" not in done.stdout


@pytest.mark.parametrize(
    "option",
    [
        *("--stemmer none", "--max-words 2", "--preset sklearn", "--pos n", "--segmenter jieba"),
        *("--idf-by folder", "--replace-stopwords", "--stopwords list.txt", "--user-dict list.txt"),
        *("--synonyms list.txt", "--vocabulary list.txt"),
    ],
)
def test_a_contradicting_option_is_named(cli, posts, option):
    Path("list.txt").write_text("kiln\n")
    cli("stats", "build", "posts", "-o", "s.json")
    assert_refused(cli("keywords", "posts", "--stats", "s.json", *option.split()), option.split()[0])


def test_idf_by_keeps_each_content_type_apart(tmp_path):
    found = scores(ROWS, idf_by="kind", **BARE)
    assert found[0].get("kiln", 0) == 0 and found[3]["kiln"] == approx(log(2))
    Corpus(texts=ROWS, idf_by="kind").statistics().save(tmp_path / "s.json")
    assert scores(ROWS[3:4], stats=tmp_path / "s.json", **BARE) == found[3:4]


def test_idf_by_folder_goes_by_the_name_of_the_folder(tmp_path):
    files = {f"{row['kind']}/{n}.txt": row["text"] for n, row in enumerate(ROWS)}
    stats = Corpus(write_files(tmp_path / "old", files), idf_by="folder").statistics()
    assert stats.overview().parts == {"comment": 2, "news": 3}
    new = write_files(tmp_path / "new", {"comment/a.txt": "kiln"})
    assert scored(Corpus(new, stats=stats, **BARE)) == [{"kiln": approx(log(2))}]


def test_idf_by_an_unknown_field_is_named():
    with pytest.raises(TfidfError, match="colour"):
        scores(["kiln"], idf_by="colour")


def test_one_spelling_is_the_commonest_of_the_corpus(tmp_path):
    texts = ["We use PostgreSQL.", "They use PostgreSQL.", "I use postgresql."]
    assert "postgresql" in scores(texts)[2]
    assert "PostgreSQL" in scores(texts, one_spelling=True)[2]
    Corpus(texts=texts).statistics().save(tmp_path / "s.json")
    found = keywords("POSTGRESQL, Redis", stats=tmp_path / "s.json", one_spelling=True)
    assert {keyword.term for keyword in found} == {"PostgreSQL", "Redis"}
