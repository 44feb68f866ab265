import random
from collections import Counter

import numpy as np
import pytest
from scipy import sparse
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression
from tagged_site import SUBJECTS, contents, rows, terms, write_site

from tfidf_cli import Corpus, TfidfError
from tfidf_cli.sites import tag_values
from tfidf_cli.tagging import model, ridge

ANSWERS = [set(tags) for tags in SUBJECTS]


def suggested(texts, top_k=None, options=None, **arguments):
    tagging = Corpus(texts=texts, **options or {}).tags(top_k, **arguments)
    return {each.id: [tag.term for tag in each.tags] for each in tagging}


def test_untagged_posts_get_the_sites_tags_and_nothing_is_touched(tfidf, tmp_path):
    before = contents(write_site(tmp_path / "site"))
    done = tfidf("tag", "site", "-f", "jsonl")
    assert done.returncode == 0
    assert [record["id"][-6:] for record in done.records] == ["p24.md", "p25.md", "p26.md", "p27.md"]
    assert [set(terms(record)) for record in done.records] == ANSWERS
    assert all(record["existing"] == [] for record in done.records)
    assert done.stderr == (
        "tfidf: learned 5 tags from 24 documents; cross-validated top 3: precision 42%, recall 100%, F1 59%\n"
    )
    assert contents(tmp_path) == before


@pytest.mark.parametrize("tagged", [4, 8])
def test_a_handful_of_tagged_documents_is_enough(tagged):
    found = suggested(rows(tagged, 4), 1)
    assert all(set(own) <= answer and own for own, answer in zip(found.values(), ANSWERS, strict=True))


@pytest.mark.parametrize("top_k", [1, 3, 7])
def test_k_gives_that_many_best_first(top_k):
    for each in Corpus(texts=rows()).tags(top_k):
        assert len({tag.term for tag in each.tags}) == top_k
        assert [tag.score for tag in each.tags] == sorted((tag.score for tag in each.tags), reverse=True)
        assert all(tag.new == (tag.term not in set().union(*ANSWERS)) for tag in each.tags)


def test_a_post_on_another_subject_gets_none_of_the_sites_tags():
    stranger = [{"id": "x", "title": "Sourdough", "text": "Feed the sourdough. A sourdough needs flour."}, ""]
    found, empty = Corpus(texts=rows()).tags(to=Corpus(texts=stranger))
    assert all(tag.new for tag in found.tags) and empty.tags == []
    best = Corpus(texts=rows()).tags(8, to=Corpus(texts=stranger)).documents[0].tags
    assert "sourdough" in next(tag.term for tag in best if tag.new).lower()


def test_a_post_on_stdin_is_answered_alone_with_reasons(cli, tmp_path):
    write_site(tmp_path / "site")
    draft = "---\ntitle: Green teas\ntags: [drinks]\n---\nSteep GREEN TEA in a teapot, not a kettle.\n"
    [record] = cli("tag", "site", "-", "-k", "1", "--explain", "-f", "jsonl", stdin=draft).records
    assert (record["id"], record["existing"], terms(record)) == ("-", ["drinks"], ["Green-Tea"])
    reason = record["tags"][0]["explain"]
    assert (reason["mentions"], reason["in_title"]) == (2, True) and "Steep GREEN TEA in" in reason["snippet"]
    assert [int(name[-5:-3]) % 4 for name in reason["similar"]] == [0, 0, 0]
    assert "2 mentions, in the title" in cli("tag", "site", "-", "-k", "1", "--explain", stdin=draft).stdout


def test_all_suggests_what_a_tagged_document_lacks():
    site = rows(48, 0)
    site[0]["tags"] = ["Drinks"]
    assert {name: own for name, own in suggested(site, include_tagged=True).items() if own} == {
        "p00": ["Green-Tea"]
    }


def test_a_documents_own_tags_do_not_raise_the_accuracy():
    chance = random.Random(0)
    site = [row | {"tags": [f"label{chance.randrange(30)}"]} for row in rows(200, 0)]
    assert Corpus(texts=site).tags().accuracy.recall < 20  # by chance it is 10


def test_the_commonest_spelling_is_used_and_like_stems_stay_apart():
    site = rows()
    site[0]["tags"], site[1]["tags"], site[5]["tags"] = ["green tea", "drinks"], ["organ"], ["organic"]
    tagging = Corpus(texts=site).tags()
    assert {tag.term for tag in tagging.documents[0].tags} == ANSWERS[0] and tagging.site_tags == 7


def test_synonyms_are_one_tag_and_a_vocabulary_limits_the_tags():
    site = [*rows(), {"id": "x", "title": "k8s", "text": "We moved to k8s, and k8s is fine."}]
    site[1]["tags"] = ["k8s"]
    tagging = Corpus(texts=site, synonyms=["Kubernetes, k8s"]).tags(1)
    assert (tagging.site_tags, tagging.documents[-1].tags[0].term) == (5, "Kubernetes")
    found = suggested(rows(), 3, {"vocabulary": ["drinks", "chess", "pawn", "bishop"]})
    assert found["p24"][0] == "Drinks" and set().union(*found.values()) <= {
        "Drinks",
        "chess",
        "pawn",
        "bishop",
    }


@pytest.mark.parametrize("top_k", [None, 3])
@pytest.mark.parametrize("tagged", [0, 2])
def test_a_site_with_few_tags_gets_a_shared_set(tagged, top_k):
    site = [row | {"text": f"{row['text']} Zork{row['id']}, zork{row['id']}."} for row in rows(tagged, 40)]
    found = suggested(site, top_k)
    uses = Counter(tag for own in found.values() for tag in own)
    assert all(len(own) == top_k if top_k else own for own in found.values())
    assert len(uses) <= 28 and list(uses.values()).count(1) <= len(uses) / 5
    assert not any("zork" in tag.lower() for tag in uses)
    assert not tagged or "Kubernetes" in found["p05"]


def test_documents_that_share_nothing_get_their_own_keywords():
    texts = ["The kiln is hot, so leave the kiln shut.", "绿茶不发酵，绿茶要用温水。"]
    assert suggested(texts) == {"0": ["kiln"], "1": ["绿茶"]}
    assert [len(own) for own in suggested(texts, 2).values()] == [2, 2]


def test_word_lists_shape_the_shared_set():
    found = suggested(
        rows(0, 20), None, {"vocabulary": ["Board games", "跑步"], "synonyms": ["Board games, chess, pawn"]}
    )
    assert set().union(*found.values()) == {"Board games", "跑步"}


@pytest.mark.parametrize(
    "texts", [[], [""], ["one"], ["the", "of"], [{"text": "", "tags": ["🙂", "!"]}, "tea"]]
)
@pytest.mark.parametrize("top_k", [None, 2])
def test_next_to_nothing_is_no_error(texts, top_k):
    assert len(suggested(texts, top_k, explain=True, include_tagged=True)) == len(texts)


@pytest.mark.parametrize("name", ["Tags", "keywords", "标签", "关键词"])
def test_the_field_is_found_in_a_table(cli, tmp_path, name):
    lines = [f"{row['title']},{row['text']},{'；'.join(row['tags'])},{row['id']}" for row in rows()]
    (tmp_path / "t.csv").write_text("\n".join([f"title,text,{name},shelf", *lines]), "utf-8")
    records = cli("tag", "t.csv", "--keep-field", "shelf", "-f", "jsonl").records
    assert [set(terms(record)) for record in records] == ANSWERS and records[0]["shelf"] == "p24"


def test_another_field_can_be_named_and_a_wrong_name_is_an_error():
    site = [{**row, "topic": row["tags"], "tags": ["x"]} for row in rows()]
    assert list(map(set, suggested(site, tag_field="topic").values())) == ANSWERS
    with pytest.raises(TfidfError, match="no document has a field 'topics'"):
        suggested(site, tag_field="topics")


@pytest.mark.parametrize(
    ("value", "tags"),
    [
        ("a b, c；d", ["a b", "c", "d"]),
        ("['a, b', \"c\", d]", ["a, b", "c", "d"]),
        ([" a, b ", None, 2024, ["c"], {"name": "d"}], ["a, b", "2024", "c", "d"]),
        ("[]", []),
    ],
)
def test_values_become_lists(value, tags):
    assert tag_values.split(value) == tags


@pytest.mark.parametrize(
    ("values", "splits"),
    [
        (["tea cake", "tea jam", "cake jam pie"], True),
        (["machine learning", "deep learning", "red wine"], False),
        (["tea cake", "tea jam", "cake, jam"], False),
    ],
)
def test_whether_spaces_separate_tags(values, splits):
    assert tag_values.separates_at_spaces(values) == splits


def test_a_large_site_is_fitted_locally_with_the_same_tags(monkeypatch):
    monkeypatch.setattr(ridge, "MOST_AT_ONCE", 10)
    assert list(map(set, suggested(rows(100, 4)).values())) == ANSWERS


@pytest.mark.parametrize("most", [3000, 5])
def test_ridge_agrees_with_scikit_learn_fitted_without_the_document(monkeypatch, most):
    monkeypatch.setattr(ridge, "MOST_AT_ONCE", most)
    chance = np.random.default_rng(0)
    vectors, tags = chance.random((30, 12), np.float32) / 2, (chance.random((25, 4)) < 0.3).astype(np.float32)
    found = ridge.Ridge(sparse.csr_matrix(vectors), np.arange(25)).predict(
        np.arange(30), sparse.csr_matrix(tags)
    )
    for row in range(30):
        others = [other for other in range(25) if other != row]
        expected = KernelRidge(alpha=0.4).fit(vectors[others], tags[others]).predict(vectors[[row]])
        assert found[row] == pytest.approx(expected[0], abs=1e-3)


def test_the_logistic_fit_agrees_with_scikit_learn():
    chance = np.random.default_rng(0)
    features = chance.normal(size=(500, 4)).astype(np.float32)
    is_right = features @ [2, -1, 0, 1] + chance.logistic(size=500) > 0
    expected = LogisticRegression(C=1 / 5, fit_intercept=False).fit(features, is_right).coef_[0]
    found = model.fit(features, is_right, np.zeros(4), 5, np.ones(500), np.full(4, -3.0))
    assert found == pytest.approx(expected, abs=0.02)


def test_same_bytes_whatever_the_hash_seed_and_workers_and_own_output_is_not_read(tfidf, tmp_path):
    write_site(tmp_path / "site", tagged=2, untagged=20)
    first = tfidf("tag", "site", "-k", "3", "-o", "site/tags.jsonl", "-j", "1", env={"PYTHONHASHSEED": 1})
    again = tfidf("tag", "site", "-k", "3", "-f", "jsonl", "-j", "2", env={"PYTHONHASHSEED": 2})
    assert first.returncode == 0 and (tmp_path / "site/tags.jsonl").read_text("utf-8") == again.stdout
