"""Which spans of a text can be keywords, whatever the weights."""

from itertools import compress

import numpy as np
import pytest
from samples import records_of

import tfidf_cli
from tfidf_cli import Corpus
from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.documents import Document
from tfidf_cli.keyphrases.measuring.constituents import Constituents


def counts(text, **options):
    return {keyword.term: keyword.count for keyword in tfidf_cli.keywords(text, 500, rank="tfidf", **options)}


@pytest.mark.parametrize(
    ("text", "term", "count"),
    [
        ("She works at the Museum of Modern Art.", "Museum of Modern Art", 1),
        ("We shop at Smith & Jones.", "Smith & Jones", 1),
        ("It is the Code of Practice. Read the code of practice.", "Code of Practice", 2),
        ("They read War and Peace. We like War and Peace.", "War and Peace", 2),
        ("Android 14 is out. We tried Android 14 today.", "Android 14", 2),
        ("We have a vaccine for hepatitis A, and it works.", "hepatitis A", 1),
        ("We met Brian May at noon.", "Brian May", 1),
        ("It was John Q. Adams who spoke.", "John Q. Adams", 1),
        ("The rule of law holds. We value the rule of law.", "rule of law", 2),
        ("We added an OR gate.", "OR gate", 1),
        ("Mix Al2(SO4)3 with 2,4-dinitrophenol.", "Al2(SO4)3", 1),
        ("Mix Al2(SO4)3 with 2,4-dinitrophenol.", "2,4-dinitrophenol", 1),
        ("We plot in R, since R is free.", "R", 2),
        ("他读了《在路上的人们》，说在路上的人们很好看。", "在路上的人们", 2),
        ("我们测了α-淀粉酶。", "α-淀粉酶", 1),
        ("被告人吴某承认了。警方找到吴某。", "吴某", 2),
        ("保单写明被保险人。被保险人可以理赔，被保险人要签字。", "被保险人", 3),
        ("鲜果说开了新店。鲜果说的招牌是果茶，顾客喜欢鲜果说。", "鲜果", 3),
        ("The naïve model and the naive model agree.", "naïve model", 2),
    ],
)
def test_a_whole_name_or_term_is_a_candidate(text, term, count):
    assert counts(text).get(term) == count


@pytest.mark.parametrize(
    ("text", "fragment"),
    [
        ("The scanner doesn't scan.", "scanner doesn't scan"),
        ("The tray isn't full.", "tray isn't full"),
        ("We saw Paris and Rome.", "Paris and Rome"),
        ("Friends of Maria Keller came.", "Friends of Maria Keller"),
        ("DO NOT OPEN THE DOOR OR IT WILL JAM.", "IT"),
    ],
)
def test_a_clause_or_a_chance_pair_is_not(text, fragment):
    found = counts(text)
    assert found and fragment not in found


def test_names_obey_the_user_s_limits():
    text = "She works at the Museum of Modern Art."
    assert "Museum of Modern Art" not in counts(text, max_words=2) | counts(text, stopwords=["modern"])


def words(text):
    return [token.text for token in next(Corpus(texts=[text]).tokens())[1]]


def test_the_document_corrects_the_segmenter():
    assert words("鑫磊发布了财报。鑫磊的利润增长，股民看好鑫磊。").count("鑫磊") == 3
    assert words("黛玉笑了。黛玉的丫头来了。黛玉忙起身。").count("黛玉") == 3


def test_the_taiwanese_particle_is_no_part_of_a_word_but_an_author_s_works_are():
    found = counts("他拿著雨傘，看著這本著名的著作。")
    assert {"雨傘", "著作"} <= found.keys()
    terms = {t.text: t.term for t in next(Corpus(texts=["隨著顯著"]).tokens())[1]}
    assert terms == {"隨著": "随着", "顯著": "显著"}


NOT_PROSE = [
    ("解说员: 先看kiln 解说员: 很好 解说员: 再来 解说员: 完了", ["解说"]),
    ("Put the kiln log in /var/spool/potter, please.", ["spool", "potter"]),
    ("Ada: The kiln is hot.\n\nBo: Open the kiln.\n\nAda: Fine.\n\nBo: Good.", ["Ada", "Bo"]),
    ("[10:42] Petra Lind: the kiln is hot", ["Petra", "Lind"]),
    ("主持人：先说kiln。\n\n嘉宾：好。\n\n主持人：请讲。\n\n嘉宾：谢谢。", ["主持人", "嘉宾"]),
    ("转发@山里的小裁缝 的kiln照片[鼓掌][微笑]", ["裁缝", "鼓掌", "微笑"]),
    (
        r"The kiln obeys $\alpha_i \leq \sigma$ \textbf{so} \cite{brick99}.",
        ["alpha", "sigma", "textbf", "brick99"],
    ),
    ("Um, the kiln {vocalsound} is, uh, hot. <Sticker omitted>", ["Um", "vocalsound", "Sticker"]),
    (
        "The kiln cracks (Okafor and Lindqvist, 2004), as Brandt et al. show.",
        ["Okafor", "Lindqvist", "Brandt"],
    ),
    (
        "The kiln is hot, and we fire it daily with much care.\n\n"
        "Novak, P. (1999). Glazes. Ceramics, 4(2), 1-9.\n\n"
        "Reyes, T. (2003). Slips. Ceramics, 7(1), 3-8.",
        ["Novak", "Glazes", "Ceramics"],
    ),
]


@pytest.mark.parametrize(("text", "apparatus"), NOT_PROSE)
def test_what_is_not_prose_gives_no_keyword_but_can_be_found(text, apparatus):
    found = " ".join(counts(text))
    assert "kiln" in found and [word for word in apparatus if word in found] == []
    assert Corpus(texts=[text]).search(apparatus[0])


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Glazing: how we do it.\n\nFiring: how we finish.", "Glazing"),
        ("It costs $5 for a mug and $9 for a bowl.", "mug"),
        ("The ferry (built of oak in 1921) sank.", "oak"),
        ("We store a list<Gadget> and an array[index].", "index"),
        ("Ada: Hello.\n\nAda: I met Bo.\n\nBo: Yes.\n\nBo: Ada did.", "Ada"),
    ],
)
def test_prose_that_resembles_apparatus_is_kept_and_counted_once(text, word):
    assert counts(text)[word] == 1


def test_no_phrase_starts_with_the_end_of_the_word_before():
    found = counts("配送员态度不好。")
    assert "配送员态度" in found and "员态度" not in found
    assert not any(term.startswith("员") for term in counts("配送员服务态度评分系统很差。" * 2))


def test_a_full_name_is_parted_from_the_word_that_introduces_it():
    found = counts("We met co-founder Sergey Brin at noon.")
    assert found.keys() == {"co-founder", "Sergey Brin", "Sergey", "Brin", "noon"}


def test_a_long_foreign_name_is_joined():
    assert counts("拉罗安拉特说了。我见到拉罗安拉特，他和拉罗安拉特去。").get("拉罗安拉特") == 3


def test_identifiers_are_told_from_words():
    batch = Batch(
        records_of([Document("", "Set max_size in setup.py for the kiln, on .NET 窑")], AnalysisSettings())
    )
    words = Constituents(batch, batch.example_tokens, np.ones(len(batch.words), int))
    marked = {name.strip() for name in compress(batch.normal_forms.tolist(), words.is_identifier())}
    assert marked == {"max_size", "setup.py"}
