"""Each document is stemmed in its own language, and a query in all of them."""

import pytest

from tfidf_cli import Corpus

TEXTS = {
    "en": "The horses drink the water of the river, and the children are running to the houses of the town.",
    "fr": "Les chevaux boivent l'eau de la rivière, et la sécurité des pommes de terre est une question "
    "pour les élèves de l'université qui sont dans la ville.",
    "de": "Die Wärmepumpen in den Häusern der Stadt sind nicht laut, und die Kinder spielen mit einem Hund "
    "auf der Straße, weil es dort auch im Winter warm ist.",
    "es": "Los niños de la ciudad cantan las canciones que aprendieron en la escuela, y la economía del "
    "país es un tema para los periódicos.",
    "ru": "Дети читают интересные книги в большой библиотеке, и это очень нравится их родителям.",
    "zh": "孩子们在图书馆里用 Python 读书。",
}


@pytest.fixture(scope="module")
def corpus():
    return Corpus(texts=TEXTS)


@pytest.mark.parametrize(
    ("query", "language", "marked"),
    [
        ("horse", "en", "horses"),
        ("cheval", "fr", "chevaux"),
        ("eau", "fr", "eau"),
        ("securite", "fr", "sécurité"),
        ("UNIVERSITES", "fr", "université"),
        ('"pomme de terre"', "fr", "pommes terre"),
        ('"l’eau de la riviere"', "fr", "eau rivière"),
        ('"securite des pommes"', "fr", "sécurité pommes"),
        ("Wärmepumpe", "de", "Wärmepumpen"),
        ("warmepumpe", "de", "Wärmepumpen"),
        ("strasse", "de", "Straße"),
        ("Haus", "de", "Häusern"),
        ("cancion", "es", "canciones"),
        ("economia", "es", "economía"),
        ("книга", "ru", "книги"),
        ("图书", "zh", "图书馆"),
    ],
)
def test_a_query_finds_each_language_in_a_mixed_corpus(corpus, query, language, marked):
    (hit,) = corpus.search(query)
    assert (hit.id, [hit.snippet[start:end] for start, end in hit.highlights]) == (language, marked.split())
    assert language not in [hit.id for hit in corpus.search(f"the la die и 孩子 -{query}")]


def test_a_word_with_a_stem_in_each_language_counts_once():
    texts = {code: f"{TEXTS[code]} Nationale." for code in ("en", "fr", "de")}
    found = Corpus(texts=texts).search("nationale")
    assert [(m.count, m.df, m.query_weight) for hit in found for m in hit.explain] == [(1, 3, 1)] * 3


def test_synonyms_apply_in_each_language():
    corpus = Corpus(texts=TEXTS, synonyms=["chevaux, montures"])
    assert [hit.id for hit in corpus.search("monture")] == ["fr"]


def test_a_rare_word_is_found_without_its_accents():
    assert Corpus(texts=[TEXTS["fr"] + " Elles sont piétinées."]).search("pietinees")


def test_an_elided_word_is_found_in_a_text_too_short_to_detect():
    assert Corpus(texts=["L'hiver"]).search("hiver")
