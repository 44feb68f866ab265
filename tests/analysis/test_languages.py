"""Documents that are neither English nor Chinese."""

import pytest

import tfidf_cli
from tfidf_cli import Corpus
from tfidf_cli.analysis.languages import CODES
from tfidf_cli.analysis.languages.detection import detect

# Each has its subject twice, in two forms; and some of its stop words and verbs.
TEXTS = {
    "fr": (
        "La pomme de terre pousse dans un sol léger. Nous avons planté les pommes de terre près de l'étang.",
        "pomme de terre",
        "la les dans de nous avons planté l'étang",
    ),
    "de": (
        "Die Wärmepumpe ist eine Heizung für das ganze Haus. Viele Wärmepumpen arbeiten auch bei Frost.",
        "Wärmepumpe",
        "die ist eine für das auch arbeiten",
    ),
    "es": (
        "El molino se construyó junto al río. Los molinos muelen el trigo que llega desde el valle.",
        "molino",
        "el se al los que desde construyó",
    ),
    "pt": (
        "O farol foi construído na ilha. Os pescadores não saem sem o farol, que ilumina as rochas.",
        "farol",
        "o foi na os que sem construído",
    ),
    "it": (
        "Il castello si trova al centro dell'isola. I castelli sono studiati con gli strumenti più moderni.",
        "castello",
        "il si al sono con gli dell'",
    ),
    "nl": (
        "De molen draait in de wind naast het huis. Veel molens worden niet meer gebruikt door de boeren.",
        "molen",
        "de in het worden door draait",
    ),
    "ru": (
        "На столе в кухне стоит самовар. Мы купили два самовара, потому что гости любят чай.",
        "Самовар",
        "на в мы что купили стоит",
    ),
}


@pytest.mark.parametrize("code", TEXTS)
def test_a_language_has_its_own_stems_and_stop_words(code):
    text, subject, never = TEXTS[code]
    assert CODES[detect(text)] == code
    found = {keyword.term.lower(): keyword.count for keyword in tfidf_cli.keywords(text, 50)}
    assert found.get(subject.lower()) == 2 and subject.lower() in list(found)[:3]
    edges = {word for term in found for word in (term.split()[0], term.split()[-1])}
    assert edges & set(never.split()) == set()


@pytest.mark.parametrize(
    "text",
    [
        "Los Angeles, Las Vegas, El Paso",
        "die casting",
        "Chili con carne and pico de gallo are on the menu.",
        "Ludwig van Beethoven, Leonardo da Vinci",
        "de facto, de jure",
        "秋山幸二",
        "富士（ふじさん）是日本的山。",
        "他的名字是ドラえもん，来自日本的漫画，在中国很有名。",
        "",
    ],
)
def test_a_short_english_or_chinese_text_is_taken_for_nothing_else(text):
    assert CODES[detect(text)] == "en"


def test_a_mixed_corpus_gives_each_document_what_it_gives_alone():
    texts = [*(text for text, _, _ in TEXTS.values()), "The kiln is hot.", "窑变釉色很美。"]
    together = [tokens for _, tokens in Corpus(texts=texts).tokens()]
    assert together == [next(Corpus(texts=[text]).tokens())[1] for text in texts]
    counted = [{k.term: k.count for k in d.keywords} for d in Corpus(texts=texts).keywords(80)]
    assert counted == [{k.term: k.count for k in tfidf_cli.keywords(text, 80)} for text in texts]


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("このコンピューターはとてもべんりですが、ウイルスに注意してください。", "ウイルス"),
        ("ฉันดื่มกาแฟทุกเช้าที่ร้าน Starbucks ใกล้บ้าน", "Starbucks"),
        ("서울 도서관 열람실 예약 방법을 알려 드립니다.", "도서관"),
    ],
)
def test_text_that_cannot_be_cut_gives_no_clause(text, word):
    found = [keyword.term for keyword in tfidf_cli.keywords(text, 50)]
    assert word in found and max(len(term) for term in found if not term.isascii() or term == word) <= 9
