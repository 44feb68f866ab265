import pytest
from reader_samples import CHINESE, lines, parsed

from tfidf_cli.documents import Document
from tfidf_cli.readers.html.tags import HIDING_TAGS

PARAGRAPHS = [f"第{number}段说明：{CHINESE * 3}" for number in range(6)]
ARTICLE = "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS)
LINKS = "".join(f'<li><a href="/{number}">另一条毫不相干的新闻{number}</a></li>' for number in range(8))


def page(body, title="冷链物流报告_财经频道_某某网"):
    return f"<!DOCTYPE html><html><head><title>{title}</title></head><body>{body}</body></html>"


def cluttered(article):
    return page(
        f'<div class="top"><ul>{LINKS}</ul></div><div><h1>冷链物流报告</h1>'
        f"<div>分享到：微信 微博</div>{article}<p>点击查看更多</p><h3>热门推荐</h3><ul>{LINKS}</ul></div>"
        "<div>Copyright © 2024 某某网 版权所有</div>"
    )


@pytest.mark.parametrize("file_format", ["html", "text", "row"])
@pytest.mark.parametrize("count", [1, 6])
def test_only_the_main_text_counts(file_format, count):
    article = "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS[:count])
    assert parsed(cluttered(article), file_format) == Document("冷链物流报告", "\n".join(PARAGRAPHS[:count]))


def test_whole_keeps_everything():
    assert {"热门推荐", "另一条毫不相干的新闻3"} <= set(lines(cluttered(ARTICLE), "html", html="whole"))


def test_deep_text_is_not_lost():
    assert lines(page(ARTICLE + "<div>" * 400 + f"<p>{CHINESE}</p>"), "html") == [*PARAGRAPHS, CHINESE]


def test_a_page_of_links_still_gives_its_text():
    assert len(lines(page(f"<ul>{LINKS}</ul>"), "html")) == 8


def test_a_manual_keeps_every_section():
    sections = "".join(
        f'<div class="section"><h2>第{number}节</h2>'
        f'<div class="table-contents"><table><tr><td>工具{number}</td></tr></table></div>'
        f"<p>{paragraph}</p></div>"
        for number, paragraph in enumerate(PARAGRAPHS)
    )
    assert set(PARAGRAPHS) <= set(lines(page(sections), "html"))


def test_a_button_word_inside_the_article_stays():
    assert "微信" in lines(page(f"{ARTICLE}<h2>微信</h2>{ARTICLE.replace('说明', '补充')}"), "html")


@pytest.mark.parametrize(
    ("title", "heading", "expected"),
    [
        ("Kilns explained - The Potter", "", "Kilns explained"),
        ("Opinion | Kilns are worth the trouble | Times", "", "Kilns are worth the trouble"),
        ("FAQ | Acme Corporation", "FAQ", "FAQ"),
        ("Kilns - a guide - Potter", "Kilns - a guide", "Kilns - a guide"),
        ("Kilns explained | Potter", "Potter", "Kilns explained"),
        ("COVID-19 and snake_case", "", "COVID-19 and snake_case"),
        ("冷链物流的新进展--财经--某网", "", "冷链物流的新进展"),
        ("", "Kilns", "Kilns"),
    ],
)
def test_the_title_loses_its_site(title, heading, expected):
    assert parsed(page(f"<h1>{heading}</h1><p>Fire it slowly.</p>", title), "html").title == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "<p>关键<b>词</b>&nbsp;&amp; crema.</p><script>var a</script><style>p{}</style>",
            ["关键词 & crema."],
        ),
        ("<p>Fresh matcha.<br/>From <span class='geo'>Uji</span></p>", ["Fresh matcha.", "From Uji"]),
        ("<p>供应\n链 and supply\nchain</p>", ["供应链 and supply chain"]),
        ("Use vector<int> if a<b and c>d.", ["Use vector<int> if a<b and c>d."]),
        ("Use <b>vector<Widget></b> here.\n苹果\n香蕉", ["Use vector<Widget> here.", "苹果", "香蕉"]),
        ("A <script> tag runs <i>code</i>: <script>x()</script>.", ["A <script> tag runs code: ."]),
        ("Open with <!-- and <i>close</i>: <!-- note -->.", ["Open with <!-- and close: ."]),
        ("<ruby>窑<rt>yáo</ruby>变<ruby>釉<rp>(</rp><rt>yòu</rt><rp>)</rp></ruby>", ["窑变釉"]),
        ("<p><!--[if gte mso 9]><!-->Glaze<!--<![endif]--> kiln</p>", ["Glaze kiln"]),
        ("<p><!--[if !supportLists]-->Glaze<!--[endif]--> kiln</p>", ["Glaze kiln"]),
        ("R&amp;D at /?a=1&copy=2", ["R&D at /?a=1&copy=2"]),
    ],
)
def test_markup_is_cleaned_and_prose_is_left(text, expected):
    assert lines(text, "row") == expected


@pytest.mark.parametrize("tag", sorted(HIDING_TAGS))
@pytest.mark.parametrize("attribute", ["", " id=1"])
def test_a_tag_that_prose_only_mentions_hides_nothing(tag, attribute):
    assert lines(f"The <b>bold</b> <{tag}{attribute}> tag, then a kiln.")[-1].endswith("then a kiln.")
