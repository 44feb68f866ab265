"""Real corpora in a real browser: topics, the filter, links, marks and small screens."""

import random
from pathlib import Path

import pytest
from samples import write_files

from tfidf_cli import Corpus

PHONE = {"width": 360, "height": 640}
TEXTS = {
    "ai.txt": "The AI plays chess on two GPUs.",
    "air.txt": "The air trains again, and it is said to be aiding a café.",
    "ontology.txt": "An ontology of running mice for the IT desk, in C++.",
    "code.txt": "Call getInvoiceTotal in C on k8s.",
    "bill.txt": "Two new invoices for Kubernetes and a zorbosity.",
    "service.txt": "产品和服务都不错，电池也很耐用。",
    "kimono.txt": "今天天气很好，她穿着和服出门。",
    "oolong.txt": "臺灣的烏龍茶很香。",
    "green.txt": "绿茶很清淡。",
}
SUBJECTS = {
    "delivery": ["courier", "parcel", "delivery", "depot", "van"],
    "battery": ["battery", "charger", "cable", "socket", "voltage"],
}


def reviews(sizes=(60, 40)):
    chance = random.Random(1)
    return [
        {"text": "The {} and the {}, near the {}.".format(*chance.sample(words, 3)), "shop": subject[0]}
        for (subject, words), size in zip(SUBJECTS.items(), sizes, strict=True)
        for _ in range(size)
    ]


@pytest.fixture
def papers(tmp_path):
    return write_files(tmp_path / "papers", TEXTS)


def listed(page, query):
    page.get_by_role("searchbox").fill(query)
    links = page.locator(".rows h3 a").evaluate_all("all => all.map(a => a.hash)")
    return [link.rpartition("=")[2].removesuffix(".txt") for link in links]


def address(page):
    return "#" + page.url.partition("#")[2]


def test_the_page_opens_on_the_topics_and_each_leads_to_its_documents(browse, expect):
    corpus = Corpus(texts=reviews(), group_by="shop")
    page = browse(corpus.report(topics=2))
    expect(page.locator(".topics .share")).to_have_text(["60%", "40%"])
    expect(page.locator(".topics .share").first).to_be_in_viewport()
    page.locator(".topic-rows a").nth(1).click()
    assert set(page.locator("h1").inner_text().split(", ")) <= set(SUBJECTS["battery"])
    expect(page.get_by_role("status")).to_have_text("40 in all")
    expect(page.locator(".groups .figure")).to_have_text(["100%", "0%"])
    saved = address(page)
    page.locator(".examples a").first.click()
    assert set(page.locator("mark.lit").all_inner_texts()) & set(SUBJECTS["battery"])

    page = browse(Corpus(texts=reviews((60, 90))).report(topics=2), at=saved)  # it is now the first topic
    expect(page.get_by_role("status")).to_have_text("90 in all")


def test_the_filter_matches_whole_words_in_any_form_as_search_does(browse, papers):
    corpus = Corpus(papers, synonyms=["Kubernetes, k8s"])
    page = browse(corpus.report())
    for query, expected in {
        "AI": ["ai"],
        "ai": ["ai"],
        "ontologies": ["ontology"],
        "zorbosities": ["bill"],
        "run": ["ontology"],
        "gpu": ["ai"],
        "invoice": ["bill", "code"],
        "k8s": ["bill", "code"],
        "乌龙茶": ["oolong"],
        "papers": [],
        "txt": [],
        "news": [],
    }.items():
        assert sorted(listed(page, query)) == expected, query
        hits = [Path(hit.id).stem for hit in corpus.search(query)]
        # Search also gives, after these, documents that have only a part of a Chinese word.
        assert sorted(hits if query.isascii() else hits[:1]) == expected, query
    for query, expected in {
        "綠茶": "green",
        "电池耐用": "service",
        "C++": "ontology",
        "C": "code",
        "IT": "ontology",
        "ＡＩ chess": "ai",
    }.items():
        assert listed(page, query) == [expected], query


def test_whole_words_come_first_and_the_start_of_a_word_is_a_last_resort(browse, papers, expect):
    write_files(papers, {"a.txt": TEXTS["service.txt"]})
    page = browse(Corpus(papers).report(1))
    assert listed(page, "和服") == ["kimono", "a", "service"]
    expect(page.locator(".rows li").first.locator(".badge")).to_have_count(0)
    expect(page.locator(".rows .badge")).to_have_text(["only inside or across other words"] * 2)
    assert listed(page, "ontol") == ["ontology"]
    expect(page.locator(".documents .notice")).to_contain_text("whole word “ontol”")
    assert listed(page, "tolog") == []


def test_a_saved_link_survives_new_files_and_says_when_its_own_is_gone(browse, papers, expect):
    page = browse(Corpus(papers).report())
    listed(page, "ontologies")
    filtered = address(page)
    page.locator(".rows h3 a").click()
    saved = address(page)

    write_files(papers, {"a.txt": "A kiln.", "more/ontology.txt": "A hive."})
    again = Corpus(papers).report()
    expect(browse(again, at=saved).locator(".text")).to_have_text(TEXTS["ontology.txt"])
    page = browse(again, at=filtered)
    expect(page.get_by_role("searchbox")).to_have_value("ontologies")
    expect(page.get_by_role("searchbox")).to_be_in_viewport()

    (papers / "ontology.txt").unlink()
    gone = Corpus(papers).report()
    for at, name in [(saved, "ontology.txt"), ("#keyword=zeppelin", "zeppelin"), ("#topic=blimp", "blimp")]:
        expect(browse(gone, at=at).get_by_role("alert")).to_contain_text(name)
        expect(page.get_by_role("alert")).to_be_in_viewport()


@pytest.mark.parametrize("header", ["text", "id,text"])
def test_a_link_to_a_row_without_an_id_of_its_own_survives_new_rows(browse, tmp_path, expect, header):
    def report(*texts):
        lines = [header, *("same," * ("id" in header) + text for text in texts)]
        (tmp_path / "rows.csv").write_text("\n".join(lines))
        return Corpus(tmp_path / "rows.csv").report()

    page = browse(report("A kiln.", "A hive.", "A hive."))
    page.locator(".rows h3 a").nth(2).click()
    expect(page.locator(".place")).to_have_text("3 of 3")
    page.locator(".previous").click()
    expect(page.locator(".place")).to_have_text("2 of 3")
    page = browse(report("A van.", "A kiln.", "A hive."), at=address(page))
    expect(page.locator(".text")).to_have_text("A hive.")


def test_the_word_that_led_to_a_document_is_marked_and_shown(browse, tmp_path, expect):
    long = "A falcon and a falcon.\n\n" * 60 + "It saw two kilns."
    folder = write_files(
        tmp_path / "notes", {"a.txt": "A kiln, a kiln.", "b.txt": "A kiln.", "long.txt": long}
    )
    page = browse(html := Corpus(folder).report(1))
    page.locator(".theme-bars").get_by_text("kiln", exact=True).click()
    expect(page.locator(".badge").last).to_have_text("mentioned")
    page.locator(".rows h3 a").last.click()
    expect(page.locator("mark.lit")).to_have_text(["kilns"])
    expect(page.locator("mark.lit")).to_be_in_viewport()

    assert listed(browse(html), "saw") == ["long"]
    page.locator(".rows h3 a").click()
    expect(page.locator("mark.lit")).to_have_text(["saw"])


def test_next_follows_the_list_that_the_reader_came_from(browse, papers, expect):
    page = browse(Corpus(papers).report())
    first, second = listed(page, "two")
    page.locator(".rows h3 a").first.click()
    expect(page.locator("h1")).to_have_text(f"{first}.txt")
    page.locator(".next").click()
    page.reload()
    expect(page.locator("h1")).to_have_text(f"{second}.txt")
    expect(page.locator(".next")).to_have_count(0)
    page.locator(".up").click()
    expect(page.get_by_role("status")).to_have_text(f"2 of {len(TEXTS)}")


def test_back_keeps_the_place_in_the_bars(browse, expect):
    page = browse(Corpus(Path(__file__).parents[2] / "sample_corpus").report())
    page.locator(".theme-bars .more").click()
    bar = page.locator(".theme-bars a").nth(40)
    bar.scroll_into_view_if_needed()
    place = bar.bounding_box()
    bar.click()
    expect(page.locator(".theme-bars")).to_have_count(0)
    page.go_back()
    expect(bar).to_be_focused()
    assert bar.bounding_box() == place


def test_a_phone_shows_topics_and_themes_at_once_and_neighbours_before_the_text(browse, expect):
    page = browse(Corpus(texts=reviews()).report(topics=2), viewport=PHONE)
    for selector in (".glance .chip", ".topic-rows a"):
        expect(page.locator(selector).last).to_be_in_viewport(ratio=1)
    for link, arrived in [(".topic-rows a", ".examples"), (".rows h3 a", ".similar")]:
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        page.locator(link).first.click()
        expect(page.locator(arrived)).to_be_in_viewport()
    expect(page.locator(".text")).to_be_in_viewport()
    assert page.locator(".similar").bounding_box()["y"] < page.locator(".text").bounding_box()["y"]


def test_the_heading_is_a_short_name_or_the_title_and_the_filter_is_owned_up_to(browse, papers, expect):
    page = browse(Corpus(sorted(papers.iterdir())).report())
    expect(page.locator("h1")).to_have_text("papers")
    expect(page.locator(".rows h3").first).to_have_text("ai.txt")
    page = browse(Corpus(texts=reviews(), where="shop=d").report(title="<b>Q3</b>"))
    expect(page.locator("h1")).to_have_text("<b>Q3</b>")
    expect(page.locator(".facts")).to_contain_text("only where shop=d")


def test_doubtful_keywords_are_dimmed(browse):
    text = "The kiln fires the glaze. " + " ".join(
        f"It is a {noun}." for words in SUBJECTS.values() for noun in words
    )
    corpus = Corpus(texts={"kiln": text})
    doubtful = [each.term for each in next(corpus.keywords()).keywords if each.confidence < 0.6]
    page = browse(corpus.report(), at="#document=kiln")
    assert 0 < len(doubtful) < 10
    assert page.locator(".keywords .doubtful .label").all_inner_texts() == doubtful
    colours = page.locator(".keywords .label").evaluate_all("all => all.map(a => getComputedStyle(a).color)")
    assert colours[0] != colours[-1]


def dated_reviews():
    return [
        row | {"date": "2024-02-01" if n % 2 or row["shop"] == "b" else "2024-01-01"}
        for n, row in enumerate(reviews())
    ]


def test_a_group_and_a_topic_within_it_open_their_documents_and_trends_are_charted(browse, expect):
    given = {"<b>Power</b>": ["battery"], "Post": ["parcel"]}
    page = browse(Corpus(texts=dated_reviews(), group_by="date:month").report(from_file=given))
    expect(page.locator(".trends li").last).to_contain_text("<b>Power</b>▲ rise")
    expect(page.locator(".trends circle.rise")).to_have_count(1)
    page.locator(".all-groups a").last.click()
    expect(page.locator("h1")).to_have_text("2024-02")
    expect(page.get_by_role("status")).to_have_text("70 in all")
    page.locator(".group-topics a").last.click()
    expect(page.locator("h1")).to_have_text("Post · 2024-02")
    expect(page.get_by_role("status")).to_have_text("30 in all")
    page.locator(".rows h3 a").first.click()
    expect(page.locator(".place")).to_have_text("1 of 30")
    expect(page.locator("h1")).to_contain_text("near the")
    expect(
        browse(Corpus(texts=reviews()).report(), at="#group=2024-02").get_by_role("alert")
    ).to_contain_text("2024-02")


def test_a_link_to_a_topic_never_opens_another_that_has_its_word(browse, expect):
    page = browse(Corpus(texts=reviews()).report(topics=2))
    page.locator(".topic-rows a").nth(1).click()
    saved, others = address(page), [row | {"text": row["text"].replace("near", "by")} for row in reviews()]
    expect(browse(Corpus(texts=others).report(topics=2), at=saved).get_by_role("alert")).to_contain_text(
        "topic"
    )


def test_a_link_to_a_document_survives_a_second_folder(browse, papers, tmp_path, expect):
    page = browse(Corpus(papers).report())
    listed(page, "chess")
    page.locator(".rows h3 a").click()
    other = write_files(tmp_path / "letters", {"ai.txt": "Dear Al."})
    expect(browse(Corpus([other, papers]).report(), at=address(page)).locator(".text")).to_have_text(
        TEXTS["ai.txt"]
    )


def test_a_reload_keeps_the_place_in_a_list(browse, expect):
    page = browse(Corpus(texts=reviews()).report(topics=2))
    page.locator(".documents .more").click()
    row = page.locator(".rows > li").nth(50)
    row.scroll_into_view_if_needed()
    place = row.bounding_box()
    for _ in range(100):
        if page.evaluate("history.state.scroll === scrollY"):
            break
        page.wait_for_timeout(50)
    page.reload()
    expect(row).to_be_in_viewport()
    assert row.bounding_box() == place


def test_no_focus_ring_is_clipped(browse):
    clipped = """all => all.filter((link) => {
        link.focus({focusVisible: true});
        const style = getComputedStyle(link), own = link.getBoundingClientRect();
        const reach = parseFloat(style.outlineOffset) + parseFloat(style.outlineWidth);
        for (let box = link.parentElement; own.width && box !== document.body; box = box.parentElement) {
            const edge = box.getBoundingClientRect();
            const isOutside = own.top - reach < edge.top - 1 || own.left - reach < edge.left - 1;
            if (getComputedStyle(box).overflow === "hidden" && isOutside) return true;
        }
    }).map((link) => link.textContent)"""
    page = browse(Corpus(texts=reviews()).report(topics=2))
    for _ in ("the list", "a document"):
        page.keyboard.press("Tab")
        assert page.locator("a[href]:not([tabindex])").evaluate_all(clipped) == []
        if page.locator(".rows").count():
            page.locator(".rows h3 a").first.click()
