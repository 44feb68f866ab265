"""What a query word finds, and that a query is analysed as the documents are."""

import random
from collections import Counter

import pytest
from samples import CHINESE_NOUNS, NOUNS, records_of

from tfidf_cli import Corpus
from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.languages import ENGLISH
from tfidf_cli.analysis.settings import PRESETS, AnalysisSettings
from tfidf_cli.documents import Document
from tfidf_cli.search.indexing.segments import count_terms
from tfidf_cli.search.indexing.terms import OR, _other_spellings
from tfidf_cli.search.queries import QueryAnalyzer

THAI = "ฉันดื่มกาแฟทุกเช้า"


@pytest.mark.parametrize(
    ("query", "text", "marked"),
    [
        ("gpus", "We train on GPUs.", "GPUs"),
        ("GPUS", "We train on GPUs.", "GPUs"),
        ("gpu", "We train on GPUs.", "GPUs"),
        ("GPUs", "we train on gpus", "gpus"),
        ("skus", "Each SKU sells.", "SKU"),
        ("pcs", "Old PCs hum.", "PCs"),
        ("invoices", "Call getInvoiceTotal first.", "getInvoiceTotal"),
        ("invoice", "Call get_invoice_total first.", "get_invoice_total"),
        ("getinvoicetotal", "Call getInvoiceTotal first.", "getInvoiceTotal"),
        ("getInvoiceTotal", "Send the invoice.", "invoice"),
        ("parser", "An XMLParser reads.", "XMLParser"),
        ("url", "Call getURLs first.", "getURLs"),
        ("train", "Fit on x_train first.", "x_train"),
        ("node", "We run Node.js here.", "Node.js"),
        ("ann@example.com", "Write to ann@example.com today.", "ann@example.com"),
        ("united", "Thanks @united crew.", "@united"),
        ("도서관", "도서관에서 공부합니다.", "도서관"),
        ("도서관을", "도서관에서 공부합니다.", "도서관"),
        ("책", "책을 읽습니다.", "책"),
        ("gpu", "GPU를 삽니다.", "GPU를"),
        ("ウイルス", "コンピューターウイルスに注意してください。", "ウイルス"),
        ("パン", "フランスパンが好きです。", "パン"),
        ("กาแฟ", THAI, "กาแฟ"),
        ("กาแฟ", "วันนี้ฝนตก" * 40 + THAI + "วันนี้ฝนตก" * 40, "กาแฟ"),
    ],
    ids=range(24),
)
def test_a_query_finds(query, text, marked):
    (hit,) = Corpus(texts=[text, "Nothing else, 别无其它。"]).search(query)
    assert [hit.snippet[start:end] for start, end in hit.highlights] == [marked]
    assert len(hit.snippet) < 250


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("java", "We write JavaScript."),
        ("news", "A NEW kiln."),
        ("ios", "Disk IO is slow."),
        ("14", "About 3.14 metres."),
        ("ウイルス", "ファイルを開く。"),
        ("กาแฟ", "การเมือง"),
    ],
)
def test_a_query_does_not_find(query, text):
    assert not Corpus(texts=[text]).search(query)


def test_the_case_of_a_query_changes_no_score():
    corpus = Corpus(texts=["Two GPUs run PyTorch.", "One GPU.", "A torch."])
    assert len(corpus.search("gpus")) == 2
    assert [(hit.id, hit.score) for hit in corpus.search("GPUs PyTorch")] == [
        (hit.id, hit.score) for hit in corpus.search("gpus pytorch")
    ]


def test_a_negated_word_ranks_its_negation_first():
    assert Corpus(texts=["电池耐用，不贵。", "电池不耐用，很贵。"]).search("不耐用")[0].id == "1"


PIECES = [
    *NOUNS[:6],
    *CHINESE_NOUNS[:6],
    *(
        "Running",
        "café",
        "real-time",
        "C++",
        "U.S.",
        "US",
        "3.14",
        "John's",
        "getInvoiceTotal",
        "user_id",
        "node.js",
    ),
    *(
        "k8s",
        "machine learning",
        "ML",
        "鐵路",
        "机器学习",
        "维生素C",
        "https://example.com/a",
        "½",
        "，",
        ".",
        "(",
        "—",
    ),
]
# Documents have further terms here: compounds, shorter n-grams and the spelling of a plural acronym.
UNEQUAL = ["not", "不", "没有", "亚当·斯密", "GPUs", "도서관에서", "ウイルスに", THAI]
SETTINGS = [
    {},
    {"stemmer": "none"},
    {"user_dict": ("machine learning", "茶叶水温")},
    {"synonyms": ("Kubernetes, k8s", "machine learning, ML, 机器学习")},
    *({"preset": preset} for preset in PRESETS),
]


@pytest.mark.parametrize("options", SETTINGS, ids=range(len(SETTINGS)))
@pytest.mark.parametrize("exactly", [True, False])
def test_a_query_has_the_terms_that_it_would_have_as_a_document(options, exactly):
    chance, settings = random.Random(str(options)), AnalysisSettings(**options)
    pieces = PIECES if exactly else PIECES + 2 * UNEQUAL
    texts = [
        "".join(
            piece + chance.choice([" ", " ", "，", " " * piece.isascii()])
            for piece in chance.choices(pieces, k=6)
        )
        for _ in range(150)
    ]
    batch = Batch(records_of([Document("", text.strip()) for text in texts], settings))
    counts = count_terms(settings, batch)
    analyzer = QueryAnalyzer(settings, counts.languages.tolist() or [ENGLISH], lambda term: False)
    for number, text in enumerate(texts):
        indexed = Counter(
            {counts.terms[term]: n for _, term, n, _ in counts.of(number, number + 1).postings.T}
        )
        asked = Counter(
            next((f for f in forms if f in indexed), forms[0])
            for forms in (own.split(OR) for own, *_ in analyzer.terms(text))
        )
        # A query gets a compound or an acronym only if the index has it, and this index has nothing.
        if not settings.preset:
            for _, term in _other_spellings(Batch([batch.records[number]]), settings):
                indexed[term] = min(indexed[term], asked[term])
            indexed = +indexed
        assert asked == indexed if exactly else asked.keys() <= indexed.keys(), text
