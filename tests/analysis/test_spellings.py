"""British and American spellings, and the senses of one stem."""

import pytest

from tfidf_cli import Corpus, keywords


def hits(query, texts):
    return sorted(
        int(hit.id) for hit in Corpus(texts=dict(zip(map(str, range(9)), texts, strict=False))).search(query)
    )


@pytest.mark.parametrize(
    "pair",
    [
        "colour/color",
        "neighbourhoods/neighborhoods",
        "theatre/theater",
        "litres/liters",
        "realise/realize",
        "analysed/analyzed",
        "parallelisation/parallelization",
        "catalogue/catalog",
        "defence/defense",
        "paediatric/pediatric",
        "foetus/fetus",
        "traveller/traveler",
        "programme/program",
        "grey/gray",
        "aluminium/aluminum",
        "mould/mold",
        "U.K./UK",
        "Ph.D./PhD",
    ],
)
def test_either_spelling_finds_both(pair):
    one, other = pair.split("/")
    assert hits(one, [f"See {one} here.", f"See {other} here.", "A kiln."]) == [0, 1]
    assert hits(other, [f"See {one} here.", f"See {other} here.", "A kiln."]) == [0, 1]


@pytest.mark.parametrize(
    "pair", ["four/for", "tour/tor", "timbre/timber", "prise/prize", "poet/pet", "acre/acer"]
)
def test_a_word_that_only_looks_british_stays_apart(pair):
    one, other = pair.split("/")
    assert hits(one, [f"See {one} here.", f"See {other} here."]) == [0]


def test_each_sense_has_its_own_offsets_and_search_still_finds_both():
    text = "An animal is in the animation. The animals like animations, and one animal barks."
    found = {k.term: [text[start:end] for start, end in k.offsets] for k in keywords(text, offsets=True)}
    assert found["animal"] == ["animal", "animals", "animal"]
    assert found["animation"] == ["animation", "animations"]
    statistics = Corpus(texts=[text]).statistics().parts[""]
    assert statistics.words["anim"] == {"animal": 1}


def test_a_formula_and_a_numbered_name_can_be_searched_for():
    texts = ["Add Ca(OH)2 to the tank.", "双11的订单很多，双11的退货也多，商家盼双11。", "神舟二十号升空。"]
    assert [hits(query, texts) for query in ("Ca(OH)2", "双11", "11", "神舟二十号")] == [[0], [1], [1], [2]]


def test_a_text_that_is_only_a_list_of_people_is_about_them():
    assert "Mei Lund" in [k.term for k in keywords("Ilse Varga, Tom Okafor, Mei Lund, Raj Pillai")]
