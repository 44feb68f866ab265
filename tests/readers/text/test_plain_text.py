import textwrap
from pathlib import Path

import pytest
from reader_samples import CHINESE, lines, parsed, read_file

from tfidf_cli.documents import Document, TfidfError
from tfidf_cli.readers import ReadOptions, normalise, read_text

TRADITIONAL = "我們這個團隊正在開發一套軟體，這個軟體可以預測颱風的路徑。"
PROSE = "The potters fire the kiln twice a week and sell the bowls in town. "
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


@pytest.mark.parametrize(("data", "encoding"), [(bytes(range(256)), None), (CHINESE.encode("gbk"), "utf-8")])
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


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (f"{PROSE}供应链 {PROSE}仓储成本 End.", "gbk"),
        (f"{PROSE}颱風路徑 {PROSE}這個軟體 End.", "big5"),
        (f"{PROSE}Café €40", "cp1252"),
        ("個人電腦的價格是€40，這個很貴。", "cp950"),
        ("明日は図書館で本を読みます。", "cp932"),
        ("내일은 도서관에서 책을 읽습니다.", "cp949"),
        ("Завтра я читаю книгу в библиотеке.", "cp1251"),
    ],
)
def test_a_few_words_are_enough_to_tell_the_encoding(text, encoding):
    assert parsed(text.encode(encoding)).body == text


@pytest.mark.parametrize("encoding", [None, "gbk"])
@pytest.mark.parametrize("text", ["这台咖啡机的价格是€40，比去年便宜。", "個人電腦的價格是 40€，這個很貴。"])
def test_the_euro_sign_of_windows_gbk_is_read(text, encoding):
    data = b"\x80".join(part.encode("gbk") for part in text.split("€"))
    assert parsed(data, encoding=encoding).body == text
    assert read_file("a.csv", b"text\n" + data, encoding=encoding)[0].content == text


def test_utf8_with_a_few_accents_and_a_stray_byte_is_refused():
    with pytest.raises(TfidfError, match="not valid utf-8 at byte 22"):
        parsed("café, naïve résumé".encode() + b"\x92" + " Zürich".encode())


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("光 伏 电 站 的 发 电 量 , 很 高 。", "光伏电站的发电量 , 很高。"),
        ("会\u3000议\u3000纪\u3000要", "会议纪要"),
        ("我 也 很 想 去 冷链 物流 公司", "我 也 很 想 去 冷链 物流 公司"),
        ("나 도 그 곳 에 가", "나 도 그 곳 에 가"),
    ],
)
def test_a_space_after_every_chinese_character_is_removed(text, cleaned):
    assert parsed(text, "row").text == cleaned


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "bylines",
    [
        ["2024-03-01"],
        ["By Ann Potter"],
        ["March 3, 2024, 10:15 a.m."],
        ["Ann Potter", "3 March 2024"],
        ["Ann Potter | Tuesday, Mar. 3, 2024"],
        ["2024年3月1日 08:30 来源：新华社", "本报记者 李明"],
    ],
)
def test_a_title_followed_by_a_date_or_byline_is_still_the_title(bylines, gap):
    title = "Kilns return to the valley after forty years away"
    document = parsed(gap.join([title, *bylines, textwrap.fill(PROSE * 2, 50)]), "row")
    assert document == Document(title, "\n".join([*bylines, (PROSE * 2).strip()]), len(bylines))


@pytest.mark.parametrize(
    "text",
    [
        "The board of the company said that it\nwould open on March 3, 2024 a very large\nwarehouse.",
        "2024-03-01 09:12 Start\n2024-03-01 09:13 Load\n2024-03-01 09:14 Stop",
    ],
)
def test_a_date_in_prose_or_in_a_log_makes_no_title(text):
    assert parsed(text, "row").title == ""
