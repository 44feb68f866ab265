"""One idea takes one place, with the evidence of all its forms."""

import pytest

from tfidf_cli import Corpus


def found(text, **options):
    (document,) = Corpus(texts=[text], **options).keywords(200, offsets=True)
    return {k.term: [document.text[a:b] for a, b in k.offsets] for k in document.keywords}


@pytest.mark.parametrize(
    ("text", "mentions"),
    [
        (
            "We met Ingrid Halvorsen. Then Halvorsen spoke, and Halvorsen left.",
            ["Ingrid Halvorsen", "Halvorsen", "Halvorsen"],
        ),
        ("A hidden Markov model (HMM) tags words. The HMM is small.", ["hidden Markov model", "HMM", "HMM"]),
        ("We asked the Bureau of Land Management. The BLM agreed.", ["Bureau of Land Management", "BLM"]),
        ("薛宝钗来了。宝钗的话不多，众人都喜欢宝钗。", ["薛宝钗", "宝钗", "宝钗"]),
        ("亚当·斯密是经济学家。斯密的书很有名。", ["亚当·斯密", "斯密"]),
        ("支持向量机（SVM）很常用。支持向量机的训练不快。", ["支持向量机", "SVM", "支持向量机"]),
    ],
)
def test_forms_are_pooled_under_the_fullest(text, mentions):
    keywords = found(text)
    assert keywords[mentions[0]] == mentions
    assert mentions[1] not in keywords


def test_an_acronym_that_the_text_prefers_is_shown():
    keywords = found("The World Health Assembly (WHA) met. " + "The WHA voted. " * 6)
    assert len(keywords["WHA"]) == 8 and "World Health Assembly" not in keywords


def test_two_people_with_one_surname_stay_apart():
    keywords = found("We met Ingrid Halvorsen and then Magnus Halvorsen. Halvorsen is a common name.")
    assert len(keywords["Ingrid Halvorsen"]) == len(keywords["Magnus Halvorsen"]) == 1


def test_letters_that_do_not_fit_define_nothing():
    assert found("A hidden Markov model (XYZ) tags words.")["XYZ"] == ["XYZ"]


def test_bare_tfidf_counts_each_form_on_its_own():
    assert (
        found("A hidden Markov model (HMM) tags words. The HMM is small.", rank="tfidf")["HMM"] == ["HMM"] * 2
    )


@pytest.mark.parametrize(
    ("usual", "written", "shown"),
    [
        ("Progressive", "progress", "progress"),
        ("refer", "reference", "reference"),
        ("Windows", "window", "window"),
        ("batteries", "battery", "batteries"),
        ("heat-pump", "Heat-Pump", "heat-pump"),
        ("烏龍茶", "乌龙茶", "烏龍茶"),
    ],
)
def test_one_spelling_never_changes_a_word(usual, written, shown):
    texts = [f"It is the {written}.", *[f"It is the {usual}."] * 3]
    assert next(Corpus(texts=texts, one_spelling=True, rank="tfidf").keywords(1)).keywords[0].term == shown
