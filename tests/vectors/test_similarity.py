"""tfidf similar and tfidf duplicates, against scikit-learn and brute force."""

from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from samples import POSTS, TEXTS, assert_refused, many_texts, write_files, write_rows
from scipy.sparse.csgraph import connected_components
from sklearn.feature_extraction.text import TfidfVectorizer

from tfidf_cli import Analyzer, Corpus
from tfidf_cli.vectors import near_copies

MANY = [*TEXTS, "", *many_texts(60), TEXTS[0]]


def cosines(queries=MANY, **options):
    vectorizer = TfidfVectorizer(analyzer=Analyzer(**options), sublinear_tf=True)
    matrix = vectorizer.fit_transform(MANY)
    table = (vectorizer.transform(queries) @ matrix.T).toarray()
    if queries is MANY:
        np.fill_diagonal(table, 0)
    return table


def assert_nearest(found, table):
    for document, row in zip(found, table, strict=True):
        assert [n.score for n in document.similar] == approx(sorted(row[row > 0], reverse=True)[:4])
        assert [n.score for n in document.similar] == approx([row[int(n.id)] for n in document.similar])


@pytest.mark.parametrize("options", [{}, {"max_words": 3}, {"stemmer": "none"}])
def test_neighbours_equal_scikit_learns(options):
    assert_nearest(Corpus(texts=MANY, **options).similar(4), cosines(**options))


def test_neighbours_of_other_documents():
    others = ["A zeppelin over the kilns and the clay.", "绿茶和电池", "zeppelin"]
    assert_nearest(Corpus(texts=MANY).similar(4, to=Corpus(texts=others)), cosines(others))


@pytest.mark.parametrize("threshold", [0.3, 0.6, 0.75, 0.9, 1])
def test_duplicates_equal_brute_force(threshold):
    table = cosines()
    _, labels = connected_components(table >= threshold - 1e-9)
    expected = sorted(g for label in set(labels) if len(g := np.flatnonzero(labels == label).tolist()) > 1)
    groups = Corpus(texts=MANY).duplicates(threshold)
    assert [[int(copy.id) for copy in group] for group in groups] == expected != []
    assert all(copy.score == approx(table[int(copy.id)].max()) for group in groups for copy in group)


def test_similar_names_the_shared_terms(tfidf, posts):
    (record,) = tfidf(
        "similar", "posts", "--to", "-", "-k", 1, "-f", "jsonl", stdin="Honey, wax, wax."
    ).records
    (nearest,) = record["similar"]
    assert (record["id"], nearest["id"], nearest["terms"]) == ("-", "posts/bees.txt", ["wax", "Honey"])


@pytest.mark.parametrize("to", ["-", "draft.txt"])
def test_plain_text_can_be_compared_with_rows_that_need_field_options(cli, to):
    write_rows(Path("rows.jsonl"), [{"sku": "a", "blurb": "A kiln."}, {"sku": "b", "blurb": "An anvil."}])
    Path("draft.txt").write_text("My anvil, my pride.")
    fields = ("--text-field", "blurb", "--id-field", "sku")
    done = cli("similar", "rows.jsonl", *fields, "--to", to, "-f", "jsonl", stdin="My anvil, my pride.")
    assert [other["id"] for record in done.records for other in record["similar"]] == ["b"]


def test_a_missing_document_for_to_leaves_the_old_output(cli, posts):
    cli("similar", "posts", "-o", "out.csv")
    old = Path("out.csv").read_bytes()
    assert_refused(cli("similar", "posts", "--to", "draft.txt", "-o", "out.csv"), "draft.txt")
    assert Path("out.csv").read_bytes() == old


def test_one_document_has_no_neighbours(cli):
    assert cli("similar", "-f", "jsonl", stdin="A kiln.").records == [{"id": "-", "similar": []}]
    assert_refused(cli("similar", "--to", "-", stdin="A kiln."), "--to")


def test_duplicates_prints_groups_and_changes_no_file(tfidf, cli, posts):
    files = POSTS | {"copy.txt": POSTS["bees.txt"] + "A hive."}
    write_files(posts, files)
    (group,) = tfidf("duplicates", "posts", "-f", "jsonl").records
    assert [copy["id"] for copy in group["documents"]] == ["posts/bees.txt", "posts/copy.txt"]
    assert {path.name: path.read_text("utf-8") for path in posts.iterdir()} == files
    assert_refused(cli("duplicates", "posts", "--threshold", 90), "--threshold")


@pytest.mark.parametrize("to", ["posts/bees.txt", "./posts/../posts/bees.txt", "{}/bees.txt", "link.txt"])
def test_a_document_of_the_corpus_is_not_its_own_neighbour_but_its_copy_is(cli, posts, to):
    write_files(posts, {"copy.txt": POSTS["bees.txt"], "wax.txt": "Honey and wax."})
    Path("link.txt").symlink_to("posts/bees.txt")
    (record,) = cli("similar", "posts", "--to", to.format(posts), "-k", 2, "-f", "jsonl").records
    assert [other["id"] for other in record["similar"]] == ["posts/copy.txt", "posts/wax.txt"]


@pytest.mark.parametrize("ids", [{}, {"id": "same"}])
def test_nor_is_a_row_of_a_file_in_the_corpus(tmp_path, ids):
    write_rows(tmp_path / "a.jsonl", [{"text": "A kiln.", **ids}])
    write_rows(tmp_path / "b.jsonl", [{"text": "A kiln, a pot.", **ids}, {"text": "A kiln, a jar.", **ids}])
    found = Corpus(tmp_path).similar(to=Corpus(f"{tmp_path}/./b.jsonl"))
    assert [[other.position for other in row.similar] for row in found] == [[0, 2], [0, 1]]


def test_an_equal_text_from_elsewhere_is_a_neighbour():
    (found,) = Corpus(texts=TEXTS).similar(1, to=Corpus(texts=TEXTS[:1]))
    assert (found.similar[0].position, found.similar[0].score) == (0, approx(1))


def test_of_equal_neighbours_the_first_come_first():
    found = Corpus(texts=["A kiln and a pot."] * 8).similar(2)
    assert [[other.position for other in row.similar] for row in found] == [[1, 2], [0, 2], *[[0, 1]] * 6]


def test_equal_documents_are_compared_once(monkeypatch):
    compared, linked = [], near_copies._linked
    monkeypatch.setattr(
        near_copies, "_linked", lambda rows, *rest: compared.append(rows) or linked(rows, *rest)
    )
    groups = Corpus(texts=["A kiln and a pot.", "The anvil.", "the"] * 200).duplicates()
    assert [[copy.score for copy in group] for group in groups] == [[1] * 200] * 2
    assert [rows.shape[0] for rows in compared] == [3]
