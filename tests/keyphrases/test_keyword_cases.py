"""What the default ranking must get right, whatever the weights were fitted on."""

import random
import re
from pathlib import Path

import pytest
from samples import NOUNS

import tfidf_cli
from tfidf_cli import Corpus

SAMPLES = Path(__file__).parents[2] / "sample_corpus"


def best(text, k=10, **options):
    return [keyword.term for keyword in tfidf_cli.keywords(text, k, **options)]


@pytest.fixture(scope="module")
def in_corpus():
    return {Path(d.id).stem: [k.term for k in d.keywords] for d in Corpus(SAMPLES, no_cache=True).keywords(5)}


@pytest.mark.parametrize(
    ("name", "subject"),
    [
        ("vector-databases", "向量数据库"),
        ("green-tea", "绿茶"),
        ("oolong", "烏龍茶"),
        ("containers", "Docker 镜像"),
        ("heat-pumps", "heat pump"),
        ("black-holes", "black hole"),
        ("honeybees", "waggle dance"),
    ],
)
def test_an_article_s_subject_leads_in_its_corpus_and_alone(in_corpus, name, subject):
    alone = next(Corpus(next(SAMPLES.rglob(f"{name}.*")), no_cache=True).keywords(3))
    assert subject in in_corpus[name][:3]
    assert subject in [keyword.term for keyword in alone.keywords]


def test_rare_words_lead_without_a_corpus():
    assert best("The man said the oboe was old. The man said the reed was old.", 1)[0] in ("oboe", "reed")


def test_one_phrase_does_not_fill_the_list():
    text = (
        "Wind turbine blades wear out. Wind turbine inspection finds cracks. "
        "Wind turbine inspection drones cut downtime. Offshore wind turbines need cranes."
    )
    found = best(text, 5)
    assert "wind turbine" in found[0].lower()
    assert sum(bool(re.search("(?i)wind|turbine", term)) for term in found) <= 3


def test_chinese_compounds_are_whole():
    found = best("固态电池的能量密度很高。车企看好固态电池，因为能量密度决定续航。", 3)
    assert {"固态电池", "能量密度"} <= set(found)


def test_a_single_character_can_be_the_subject():
    assert "镍" in best("镍的价格涨了。镍是不锈钢的原料，镍的库存很低。", 5)


def test_no_phrase_crosses_punctuation_or_a_dropped_word():
    found = best("The lens is sharp. Autofocus hunts, and the grip of the camera creaks.", 50)
    assert "Autofocus" in found
    assert not [term for term in found if re.search(r"sharp\W+Auto|grip.+camera|[.,]", term)]


def test_a_term_is_shown_as_written_and_never_as_a_stem():
    assert set(best("Bakeries, pastries, iPads, DNS.")) == {"Bakeries", "pastries", "iPads", "DNS"}


@pytest.mark.parametrize(("word", "filler"), [("kiln", "The {} is hot."), ("陶瓷", "这是{}。")])
def test_the_more_a_word_is_repeated_the_further_it_leads(word, filler):
    rival = "anvil" if word.isascii() else "铁砧"

    def lead(times):
        text = " ".join(
            [filler.format(rival)] * 3 + [filler.format(word)] * times + [filler.format("x")] * (80 - times)
        )
        found = {k.term: k.score for k in tfidf_cli.keywords(text, 50)}
        return found[word] / found[rival]

    leads = [lead(times) for times in (1, 3, 10, 30, 80)]
    assert leads == sorted(leads) and leads[0] < 1 < leads[-2]


def test_a_book_s_hero_leads_though_the_book_opens_without_her():
    chance = random.Random(5)
    who = ["Marguerite" if n > 200 and n % 5 == 0 else "they" for n in range(6000)]
    verbs = ("lifted", "painted", "dropped", "found", "mended")
    sentences = [f"Then {one} {chance.choice(verbs)} the {chance.choice(NOUNS)}." for one in who]
    assert best(" ".join(sentences), 1) == ["Marguerite"]


def test_a_line_that_every_document_has_leads_in_none():
    subjects = ["kiln", "glaze", "oboe", "tundra", "sonnet", "anvil", "lichen", "quartz", "ferry", "loom"]
    texts = [
        f"Zentrix Weekly Digest. The {subject} is old, and the {subject} is large." for subject in subjects
    ]
    assert [document.keywords[0].term for document in Corpus(texts=texts).keywords()] == subjects
