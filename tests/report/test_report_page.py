"""The report page: its bytes, and how it behaves in a real browser."""

import re
from dataclasses import replace
from itertools import combinations

import pytest

from tfidf_cli.report import MAX_DOCUMENTS, limits, render
from tfidf_cli.report.content import Bar, Entry, Label, Mark, Report

PHONE = {"width": 320, "height": 640}
# Neighbouring keys this large are one and the same number in JavaScript.
KEYS = {}


def key_of(term):
    return KEYS.setdefault(term.lower(), 2**63 + len(KEYS))


def spans_of(term, text):
    return [match.span() for match in re.finditer(re.escape(term), text, re.IGNORECASE)]


def entry(title, body, terms=(), *, language="en", mentions=(), similar=()):
    text = f"{title}\n{body}" if title else body
    keywords = []
    for rank, term in enumerate(terms, 1):
        spans = spans_of(term, text)
        keywords.append(Mark(key_of(term), term, 1 / rank, len(spans), spans))
    mentioned = {key_of(term): spans_of(term, text) for term in mentions}
    return Entry(Label(f"{title}.txt", f"{title}.txt"), title, text, language, keywords, mentioned, similar)


def themes_of(*terms):
    return [Bar(key_of(term), term, 1 / rank, 3) for rank, term in enumerate(terms, 1)]


THEMES = themes_of("yeast", "绿茶", "flour")
ENTRIES = [
    entry(
        "Bread",
        "Wild yeast lifts flour.\nFeed the yeast.",
        ["flour", "wild yeast", "yeast"],
        mentions=["yeast", "flour"],
        similar=[(2, 0.42), (MAX_DOCUMENTS + 7, 0.3)],
    ),
    entry("Wine", "Grapes carry their own yeast.", ["grapes"], mentions=["yeast"]),
    entry("Beer", "Yeast ferments malt (barley).", ["Yeast", "malt"], mentions=["yeast"]),
    entry("杀青", "绿茶靠杀青保持绿色。", ["绿茶", "杀青"], language="zh", mentions=["绿茶"]),
]


def page_of(entries, themes, total=None, name="pantry"):
    return render(Report(name, total or len(entries), entries, themes))


@pytest.fixture
def show(browse):
    def open_report(entries=ENTRIES, themes=THEMES, *, total=None, name="pantry", **how):
        return browse(page_of(entries, themes, total, name), **how)

    return open_report


def titles(page):
    return page.locator(".rows h3 a")


def test_page_names_its_generator_early_and_forbids_the_network():
    page = page_of(ENTRIES, THEMES, 4, "名" * 500).encode()
    assert b'<meta name="generator" content="tfidf-cli">' in page[:300]
    assert b"default-src 'none'" in page
    assert b"unsafe-inline" not in page


def test_bytes_do_not_depend_on_the_values_of_keys():
    def page(key):
        document = replace(ENTRIES[1], keywords=[Mark(key, "yeast", 1.0, 1, [])], mentions={key: []})
        return page_of([document], [Bar(key, "yeast", 1.0, 1)])

    assert page(-5) == page(2**64 - 1)


def test_only_the_longest_texts_are_shortened_to_fit(monkeypatch):
    monkeypatch.setattr(limits, "TOTAL_TEXT_BYTES", 45)
    assert limits.shorten_texts(["a" * 99, "short", "茶" * 99]) == ["a" * 20, "short", "茶" * 6]


def test_a_theme_lists_documents_by_score_and_then_mentions(show, expect):
    page = show()
    expect(page.locator(".theme-bars .label")).to_have_text(["yeast", "绿茶", "flour"])
    page.locator(".cloud").get_by_text("yeast").click()
    expect(titles(page)).to_have_text(["Beer", "Bread", "Wine"])
    expect(page.locator(".badge")).to_have_text(["1.00", "0.333", "mentioned"])
    titles(page).nth(1).click()
    expect(page.locator("mark.lit")).to_have_text(["yeast", "yeast"])


def test_a_document_shows_bars_overlapping_marks_and_listed_neighbours(show, expect):
    page = show(at="#document=Bread.txt")
    expect(page.locator(".text p")).to_have_text(["Wild yeast lifts flour.", "Feed the yeast."])
    expect(page.locator(".text mark")).to_have_text(["Wild ", "yeast", "flour", "yeast"])
    widths = page.locator(".keywords .bar").evaluate_all(
        "bars => bars.map(bar => parseFloat(getComputedStyle(bar, '::before').width) / bar.offsetWidth)"
    )
    assert widths == pytest.approx([1, 1 / 2, 1 / 3], abs=0.01)
    expect(page.locator(".similar .label")).to_have_text(["Beer"])
    page.locator(".text mark").nth(1).click()
    expect(page.locator("h1")).to_have_text("wild yeast")


def test_marks_stay_in_place_after_astral_characters(show, expect):
    page = show(
        [entry("😀", "𠮷野家😀的绿茶，𠮷野家", ["绿茶", "𠮷野家"], language="zh")], at="#document=😀.txt"
    )
    expect(page.locator(".text mark")).to_have_text(["𠮷野家", "绿茶", "𠮷野家"])


def test_filter_finds_titles_and_text_and_takes_no_patterns(show, expect):
    page = show()
    for query, found in [("WINE", ["Wine"]), ("绿色", ["杀青"]), ("(barley yeast", ["Beer"]), (".*", [])]:
        page.get_by_role("searchbox").fill(query)
        expect(titles(page)).to_have_text(found)
    expect(page.locator(".empty")).to_have_text("No documents match.")


def test_keyboard_reaches_everything_and_back_restores_the_place(show, expect):
    page = show(viewport=PHONE)
    for key in ["Tab"] * 7 + ["ArrowRight", "Enter"]:
        page.keyboard.press(key)
    expect(page.get_by_role("heading", level=1, name="绿茶")).to_be_focused()
    page.go_back()
    expect(page.locator(".cloud").get_by_text("绿茶")).to_be_focused()

    page.keyboard.type("/beer")
    page.keyboard.press("Tab")
    scroll = page.evaluate("scrollY")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1, name="Beer")).to_be_focused()
    expect(page.locator("mark.lit")).to_have_text(["Beer"])
    page.keyboard.press("Tab")
    expect(page.locator("mark.lit")).to_have_text(["Yeast"])
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("beer")
    expect(titles(page)).to_be_focused()
    assert page.evaluate("scrollY") == scroll > 0


def test_hostile_text_stays_text(show, expect):
    hostile = "</script></title><!--<script><img src=x onerror=alert(1)> {{ 7*7 }} &amp; \"' {0} $&"
    document = entry(hostile, f"{hostile}\nbad \udcff byte", [hostile], similar=[(0, 1.0)])
    page = show([document], themes_of(hostile), name=hostile)
    assert hostile in page.title()
    for link, shown_in in [(".cloud a", "h1"), (".rows h3 a", "h1"), (".similar a", ".label")]:
        expect(page.locator(shown_in).first).to_have_text(hostile)
        expect(page.locator("img")).to_have_count(0)
        page.locator(link).click()
    expect(page.locator(".text p")).to_have_text([hostile, "bad \ufffd byte"])


def test_interface_follows_the_main_language(show, expect):
    page = show([ENTRIES[3], ENTRIES[3], ENTRIES[1]], at="#document=Wine.txt")
    expect(page.locator("html")).to_have_attribute("lang", "zh")
    expect(page.locator("h2")).to_have_text(["关键词", "相似文档"])
    expect(page.locator(".text")).to_have_attribute("lang", "en")


def test_dark_scheme_changes_the_colours(show):
    page = show()
    brightness = "Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0])"
    page.emulate_media(color_scheme="dark")
    dark = page.evaluate(brightness)
    page.emulate_media(color_scheme="light")
    assert dark < 64 < 192 < page.evaluate(brightness)


def test_everything_fits_a_phone_and_cloud_words_never_overlap(show, expect):
    long_word = "w" * 400
    themes = themes_of(long_word, *(f"向量数据库 {n}" for n in range(59)))
    page = show([entry(long_word, long_word, [long_word])], themes, name=long_word, viewport=PHONE)
    boxes = page.locator(".cloud a").evaluate_all("all => all.map(a => a.getBoundingClientRect().toJSON())")
    assert len(boxes) == 60
    for a, b in combinations(boxes, 2):
        assert (
            a["right"] <= b["left"]
            or b["right"] <= a["left"]
            or a["bottom"] <= b["top"]
            or b["bottom"] <= a["top"]
        )
    for link, arrived in [(".cloud a", ".badge"), (".rows h3 a", ".text"), (".home", ".cloud")]:
        page.locator(link).first.click()
        expect(page.locator(arrived)).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_an_empty_document_and_an_unknown_address_are_explained(show, expect):
    page = show([Entry(Label("", "~0"), "", "", "en", [], {}, [])], [], at="#document/99")
    expect(page.get_by_role("alert")).to_contain_text("leads nowhere")
    expect(titles(page)).to_have_text(["Untitled"])
    titles(page).click()
    expect(page.locator(".empty")).to_have_text(
        ["No keywords were found.", "No similar documents were found.", "This document is empty."]
    )


def test_the_page_says_what_it_left_out(show, expect):
    terms = [f"term{n}x" for n in range(limits.MAX_KEYWORDS + 1)]
    body = " ".join(terms).ljust(limits.MAX_TEXT_BYTES, ".") + "term0x"
    page = show([entry("", body, terms)], total=25_000)
    for words in ["first 1 of 25,000 documents", "1 long text is shortened", "best 50 keywords"]:
        expect(page.locator(".notice")).to_contain_text(words)
    titles(page).click()
    expect(page.locator(".notice")).to_contain_text("6 more characters")
    expect(page.locator(".text mark")).to_have_count(limits.MAX_KEYWORDS)


def test_five_thousand_documents_are_listed_a_batch_at_a_time(show, expect):
    page = show(
        [replace(ENTRIES[0], label=Label(f"row{n}", f"row{n}", "row")) for n in range(5000)], at="#documents"
    )
    expect(page.get_by_role("status")).to_have_text("5,000 in all")
    expect(page.get_by_role("searchbox")).to_be_in_viewport()
    expect(titles(page)).to_have_count(30)
    page.locator(".documents .more").click()
    expect(titles(page).nth(30)).to_be_focused()
    page.get_by_role("searchbox").fill("row4999")
    expect(page.get_by_role("status")).to_have_text("0 of 5,000")
    page.get_by_role("searchbox").fill("")
    page.locator(".chip").first.click()
    expect(page.locator(".facts")).to_contain_text("A keyword of 5,000 documents")
