import textwrap
from pathlib import Path

import pytest
from reader_samples import CHINESE, lines, parsed

from tfidf_cli.documents import Document, TfidfError
from tfidf_cli.readers import ReadOptions, normalise, read_text

TRADITIONAL = "我們這個團隊正在開發一套軟體，這個軟體可以預測颱風的路徑。"
FRENCH = "The café’s crème brûlée was “naïve”, said the maître d’hôtel."


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [(CHINESE, name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gbk", "gb18030")]
    + [(TRADITIONAL, "big5"), (FRENCH, "cp1252")],
)
def test_every_encoding_and_line_end_gives_the_same_document(text, encoding, line_end):
    data = f"Report 2024\n\n{text}\n".replace("\n", line_end).encode(encoding)
    assert parsed(data) == Document("Report 2024", text)


def test_a_named_encoding_overrides_detection():
    assert parsed("Привет, мир.".encode("koi8-r"), encoding="koi8-r").body == "Привет, мир."


@pytest.mark.parametrize(
    ("data", "encoding"), [(b"\x89PNG\r\n\x1a\n" + bytes(range(256)), None), (CHINESE.encode("gbk"), "utf-8")]
)
def test_what_does_not_decode_names_the_option(data, encoding):
    with pytest.raises(TfidfError, match="--encoding"):
        parsed(data, encoding=encoding)


@pytest.mark.parametrize(
    "options", [{"encoding": "klingon"}, {"encoding": "base64"}, {"html": "x"}, {"input_format": "x"}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(TfidfError, match="unknown"):
        ReadOptions(**options)


def test_a_word_list_loses_its_mark_and_windows_line_ends():
    Path("stop.txt").write_bytes("公司\r\n产品\r\n".encode("utf-16"))
    assert read_text("stop.txt") == "公司\n产品\n"
    with pytest.raises(TfidfError, match=r"^gone\.txt: no such file"):
        read_text("gone.txt")


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("ＧＰＴ－４和Ｃ＋＋、Ｎｏｄｅ．ｊｓ", "GPT-4和C++、Node.js"),
        ("eﬃcient", "efficient"),
        ("⻓江⼤桥⽤⼾⻋⺠", "长江大桥用户车民"),
        ("zero\u200bwidth\u202e so\xadft\ud83d\0", "zerowidth soft"),
        ("\x1b[31mred\x1b[0m \x1b]0;title\x07text", "red text"),
        ("cafe\u0301\xa0au\u3000lait", "café au lait"),
        ("，。：？！（）Acme™ m² µm", "，。：？！（）Acme™ m² µm"),
    ],
)
def test_characters_are_normalised(written, plain):
    assert normalise(written) == plain


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Solar panels\n\nThey save energy.", "Solar panels"),
        ("Solar panels\n============\nThey save energy.", "Solar panels"),
        (f"冷链报告\n{CHINESE}", "冷链报告"),
        ("They save energy.\n\nThey are cheap.", ""),
        ("Solar panels", ""),
        ("苹果\n香蕉\n牛奶", ""),
    ],
)
def test_a_short_first_line_that_stands_alone_is_the_title(text, title):
    document = parsed(text, "row")
    assert document.title == title
    assert not title or title not in document.body


def test_a_given_title_leaves_the_first_line_in_the_body():
    assert parsed("Intro\n\nThey save energy daily.", "row", title="<b>Solar</b> &amp; wind") == Document(
        "Solar & wind", "Intro\nThey save energy daily.", lead=1
    )


def test_the_lead_passes_over_a_byline():
    assert parsed(f"标题\n\n本报记者 李明\n\n{CHINESE}").lead == 1


@pytest.mark.parametrize("columns", [30, 50, 72, 100])
def test_wrapped_english_is_rejoined(columns):
    paragraph = (
        "The company will open a large warehouse near the harbour in New York next spring, and the board "
        "expects the decision support system to cut the cost of every delivery by a fifth within a year."
    )
    assert lines(f"{textwrap.fill(paragraph, columns)}\n\n" * 2) == [paragraph] * 2


@pytest.mark.parametrize("columns", [12, 19, 35])
def test_wrapped_chinese_is_rejoined(columns):
    paragraph = (
        "这家公司正在改造它的供应链，因为它的供应链太长而且仓储成本很高，所以管理层决定引入新的物流系统。"
    )
    assert lines(textwrap.fill(paragraph, columns)) == [paragraph]


@pytest.mark.parametrize(
    ("text", "joined"),
    [
        ("We open a ware-\nhouse.", "We open a warehouse."),
        ("A well-known, well-\nknown firm.", "A well-known, well-known firm."),
        ("A state-of-the-\nart kiln.", "A state-of-the-art kiln."),
        ("A ware\xad\nhouse.", "A warehouse."),
    ],
)
def test_a_hyphen_at_a_line_end_stays_only_in_a_compound(text, joined):
    assert lines(text) == [joined]


@pytest.mark.parametrize(
    "items",
    [
        ["苹果", "香蕉", "牛奶"],
        ["自然语言处理技术的应用", "计算机视觉技术的应用", "推荐系统与搜索引擎"],
        ["machine learning for time series", "deep learning for text", "graph search"],
        ["1. Preheat the oven and grease the tin", "2. Mix the flour with the butter", "3. Bake it."],
        [CHINESE * 6, "申办限购证明一号难求，交易中心惊现黄牛", CHINESE * 6],
    ],
)
def test_lists_and_headings_are_not_fused(items):
    assert lines("\n".join(items)) == items


def test_clean_false_leaves_text_exactly():
    text = "Title\r\n\r\n<b>ＧＰＵ</b>  ware-\nhouse"
    assert parsed(text, clean=False) == Document("", text)
    assert parsed(text, "row", title=" T ", clean=False) == Document(" T ", text)
