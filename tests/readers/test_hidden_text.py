"""What a file does not show is read only with --read-hidden. In every sample, that is the word zeppelin.

The files in data/hidden are one memo, one talk and one table, which LibreOffice 7.4 saved in each format.
"""

import gzip
import struct
from pathlib import Path

import openpyxl
import pptx
import pytest
from reader_samples import open_document, parsed, pdf_file, read_file, saved, word_file, zipped

from tfidf_cli import Corpus
from tfidf_cli.documents import Source
from tfidf_cli.readers import ReadOptions
from tfidf_cli.readers.hidden import Hidden
from tfidf_cli.readers.office import binary_slides

SAVED = Path(__file__).parents[1] / "data" / "hidden"
EXPECTED = {
    "memo": (
        ["The ferry runs every hour.\n渡轮准点。\n東京の港。\nFares rise.\nIn winter."],
        ["hidden text", "tracked deletions"],
    ),
    "talk": (
        ["Harbour ferry\nThe ferry runs every hour.\nFares\nFares rise in winter."],
        ["hidden slides", "hidden text", "speaker notes"],
    ),
    "rows": (["The ferry runs.", "Fares rise."], ["hidden columns", "hidden rows"]),
}


def assert_hidden(content, file_format, shown="The ferry runs.", **options):
    document = parsed(content, file_format, **options)
    assert document.text == shown and document.hidden
    whole = parsed(content, file_format, read_hidden=True, **options)
    assert "zeppelin" in whole.text and not whole.hidden


@pytest.mark.parametrize("name", sorted(path.stem for path in SAVED.iterdir()))
def test_every_format_of_an_office_program_gives_what_it_shows(cli, name):
    Path(name).write_bytes(gzip.decompress((SAVED / f"{name}.gz").read_bytes()))
    texts, kinds = EXPECTED[Path(name).stem]
    for _ in ("read", "from the cache"):
        done = cli("keywords", name, "--offsets", "-f", "jsonl")
        assert [record["text"] for record in done.records] == texts
        assert [line.split(" in ")[0] for line in done.stderr.splitlines()] == [
            f"tfidf: left out {kind}" for kind in kinds
        ]
    whole = cli("keywords", name, "--offsets", "-f", "jsonl", "--read-hidden")
    assert "zeppelin" in whole.stdout and whole.stderr == ""


def test_the_summary_counts_the_documents_also_when_the_index_answers(cli):
    for name in "abc":
        Path(f"{name}.html").write_text(f"<p>The ferry {name}.</p><p hidden>zeppelin</p>")
    for _ in range(2):
        done = cli("search", "zeppelin", ".")
        assert (
            done.returncode == 1 and "left out hidden text in a.html and 2 more; --read-hidden" in done.stderr
        )
    assert cli("search", "zeppelin", ".", "--read-hidden").returncode == 0


@pytest.mark.parametrize("mode", ["main", "whole"])
@pytest.mark.parametrize(
    ("style", "element"),
    [
        ("", '<div STYLE="color:red; Display : NONE !important"><h1>zeppelin</h1></div>'),
        ("", '<span style="visibility:hidden">zeppelin</span>'),
        ("", "<dialog>zeppelin</dialog>"),
        ("p { display: block } /* a note */ .x, #y { display: none }", '<p class="a x">zeppelin</p>'),
        ("@media screen { [data-x] > b { display: none } }", "<p data-x><b>zeppelin</b></p>"),
        (
            ".x { display: none !important } .x:hover { display: block }",
            '<p class=x style="display:block">zeppelin</p>',
        ),
        (".x { display: none } @media print { .x { display: block } }", '<p class="x">zeppelin</p>'),
    ],
)
def test_an_element_that_a_browser_does_not_draw(style, element, mode):
    assert_hidden(f"<html><style>{style}</style><p>The ferry runs.</p>{element}", "html", html=mode)


@pytest.mark.parametrize(
    "page",
    [
        '<style>.x { display: none } .x.on { display: block }</style><p class="x on">The ferry runs.</p>',
        '<style>@media (max-width: 9px) { .x { display: none } }</style><p class="x">The ferry runs.</p>',
        "<style>.x { display: none } @media (min-width: 9px) { .x { display: flex } }</style>"
        '<p class="x">The ferry runs.</p>',
        "<style>body, p::after, p:unknown( { display: none }</style><p>The ferry runs.</p>",
        '<p hidden="until-found" aria-hidden="true">The ferry runs.</p>',
        '<div id="story" style="visibility: hidden">The ferry runs.</div><script>show("story")</script>',
    ],
)
def test_an_element_that_readers_do_see_stays(page):
    document = parsed(f"<html>{page}", "html")
    assert (document.text, document.hidden) == ("The ferry runs.", ())


@pytest.mark.parametrize("file_format", ["markdown", "row"])
def test_hidden_html_inside_other_text(file_format):
    assert_hidden("The ferry <span hidden>zeppelin </span>runs.", file_format)


def test_prose_that_mentions_a_dialog_element_hides_nothing():
    assert parsed("Use <b>a</b> <dialog> for the ferry.", "row").text == "Use a <dialog> for the ferry."


def epub(pages, guide=""):
    items = "".join(f'<item id="{name}" href="text/{name}%20a.xhtml"/>' for name in pages)
    order = "".join(f'<itemref idref="{name}"/>' for name in pages)
    head = '<head><title/><link rel="stylesheet" href="../a.css"/></head>'
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="book/a.opf"/></container>',
            "book/a.opf": f"<package><manifest>{items}</manifest><spine>{order}</spine>{guide}</package>",
            "book/a.css": ".x { display: none }",
            **{
                f"book/text/{name} a.xhtml": f"<html>{head}<body>{body}</body></html>"
                for name, body in pages.items()
            },
        }
    )


def test_an_ebook_loses_hidden_text_ruby_and_the_publishers_pages():
    pages = {
        "rights": "<p>All rights reserved.</p>",
        "story": '<p>The <a id="a"/><ruby>ferry<rt>boat</rt></ruby> runs.</p><p class="x">zeppelin</p>',
        "last": '<section epub:type="backmatter colophon"><p>Set in Caslon.</p></section>',
    }
    assert_hidden(
        epub(pages, '<guide><reference type="copyright-page" href="text/rights%20a.xhtml"/></guide>'), "epub"
    )


@pytest.mark.parametrize("file_format", ["text", "html"])
def test_a_gutenberg_book_starts_and_ends_at_its_marks(file_format):
    parts = [
        "The Project Gutenberg eBook of The Ferry",
        "This eBook may be copied.",
        "*** START OF THIS PROJECT GUTENBERG EBOOK THE\nFERRY ***",
        "The ferry runs.",
        "End of Project Gutenberg's The Ferry.",
        "***END OF THE PROJECT GUTENBERG EBOOK THE FERRY***",
        "A royalty is due.",
    ]
    text = "\n\n".join(parts) if file_format == "text" else "".join(f"<p>{part}</p>" for part in parts)
    assert parsed(text, file_format).text == "The Ferry\nThe ferry runs."


@pytest.mark.parametrize(
    "xml",
    [
        '<text:section text:display="none"><text:p>zeppelin</text:p></text:section>',
        '<text:section text:display="condition" text:condition="a"><text:p>zeppelin</text:p></text:section>',
        '<text:p><text:hidden-paragraph text:is-hidden="true"/>zeppelin</text:p>',
        '<text:tracked-changes><text:changed-region text:id="c"><text:deletion/></text:changed-region>'
        '</text:tracked-changes><text:p><text:change-start text:change-id="c"/>A</text:p>'
        '<text:p><text:span>zeppelin</text:span> B<text:change-end text:change-id="c"/></text:p>',
    ],
)
def test_other_ways_to_hide_text_in_an_open_document(xml):
    assert_hidden(open_document(f"{xml}<text:p>The ferry runs.</text:p>"), "odt")


@pytest.mark.parametrize(
    "text",
    [
        r"The ferry \v zeppelin \v0 runs.",
        r"The ferry \v zep\'70elin{\b \u39134?}\plain runs.",
        r"The ferry{\v {\footnote\plain zeppelin}} runs.",
        r"{\pict\bin4 }\v }The ferry {\deleted zeppelin }runs.",
    ],
)
def test_other_ways_to_hide_text_in_rtf(text):
    assert_hidden(rf"{{\rtf1\ansi {text}\par}}", "rtf")


def test_a_deleted_row_of_a_word_table():
    row = "<w:tr><w:trPr><w:del/></w:trPr><w:tc><w:p><w:r><w:t>zeppelin</w:t></w:r></w:p></w:tc></w:tr>"
    assert_hidden(word_file(f"<w:p><w:r><w:t>The ferry runs.</w:t></w:r></w:p><w:tbl>{row}</w:tbl>"), "docx")


def test_a_shape_beside_the_slide():
    deck = pptx.Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    shapes.add_textbox(-9, 0, 900, 900).text = "The ferry runs."
    shapes.add_textbox(deck.slide_width + 9, 0, 900, 900).text = "zeppelin"
    assert_hidden(saved(deck), "pptx")


def test_a_hidden_slides_text_in_powerpoints_outline():
    def record(kind, *content, is_container=False):
        return struct.pack("<HHI", 15 * is_container, kind, len(b"".join(content))) + b"".join(content)

    shown, unseen = (
        record(0x3EE, record(0x3F9, struct.pack("<10xH4x", flags)), is_container=True) for flags in (0, 4)
    )
    entries = [record(0x3F3, struct.pack("<I", 1)), record(0xFA8, b"ferry")]
    entries += [record(0x3F3, struct.pack("<I", 2)), record(0xFA8, b"zeppelin")]
    outline = record(0x3E8, record(0xFF0, *entries, is_container=True), is_container=True)
    stream = shown + unseen + outline + record(0x1772, struct.pack("<3I", 2 << 20 | 1, 0, len(shown)))
    assert binary_slides.shown(stream, Hidden(ReadOptions())) == stream.replace(b"zeppelin", b" " * 8)


def test_a_hidden_column_is_read_only_by_name_wherever_the_table_starts():
    book = openpyxl.Workbook()
    book.active.title = "Empty"
    sheet = book.create_sheet("Rows")
    for row in (["Note", "Body", "Private"], ["A ferry.", "zeppelin", "no"], ["A pier.", "zeppelin", "#N/A"]):
        sheet.append([None, None, *row])
    sheet.column_dimensions.group("D", "E", hidden=True)
    items = read_file("a.xlsx", saved(book), text_fields=("Note",))
    assert [item.content for item in items if isinstance(item, Source)] == ["A ferry.", "A pier."]
    assert [each.text for each in Corpus("a.xlsx", text_fields="body", where="private!=true").keywords()] == [
        "zeppelin"
    ]


def placed(text, x=72, y=700):
    return f"BT /F 12 Tf {x} {y} Td ({text}) Tj ET"


@pytest.mark.parametrize(
    "drawing",
    [
        f"q 3 Tr {placed('zeppelin', y=500)} Q",
        f"q 1 g {placed('zeppelin', y=500)} Q",
        f"{placed('zeppelin', y=500)} q 0 g 60 490 200 30 re f Q",
        f"{placed('zeppelin', y=500)} q 1 g 60 490 200 30 re f Q",
        f"q 0 g 60 490 200 30 re f Q {placed('zeppelin', y=500)}",
        f"/OC /L BDC {placed('zeppelin', y=500)} EMC",
        placed("zeppelin", x=900, y=500),
    ],
    ids=["invisible", "white", "blacked out", "whited out", "on black", "layer", "beside the page"],
)
def test_pdf_text_that_leaves_no_mark(drawing):
    data = pdf_file(f"{placed('The ferry runs.')} {drawing}")
    # The fourth object, which holds the title, stands in for the layer.
    data = data.replace(b"<</Title()>>", b"<</Type/OCG/Name(a)>>").replace(
        b"<</Font", b"<</Properties<</L 4 0 R>>/Font"
    )
    data = data.replace(b"/Catalog", b"/Catalog/OCProperties<</OCGs[4 0 R]/D<</OFF[4 0 R]>>>>")
    assert_hidden(data, "pdf")


def test_one_word_of_a_line_is_blacked_out():
    assert_hidden(pdf_file(f"{placed('The ferry  zeppelin  runs.')} 0 g 125 694 54 18 re f"), "pdf")


@pytest.mark.parametrize(
    "drawing",
    [
        "0 0 .5 rg 60 690 200 30 re f 1 g",
        "q 600 0 0 700 0 50 cm BI /W 1 /H 1 /CS /G /BPC 8 ID a EI Q 3 Tr",
    ],
    ids=["white on blue", "the OCR of a scan"],
)
def test_pdf_text_that_is_seen_stays(drawing):
    document = parsed(pdf_file(f"{drawing} {placed('The ferry - it runs.')}"), "pdf")
    assert (document.text, document.hidden) == ("The ferry - it runs.", ())


@pytest.mark.parametrize(
    ("opening", "closing"),
    [('<div style="display:none">', "</div>"), ('<script src="a.js">', "</script>"), ("<!-- </p>", "-->")],
)
def test_a_long_text_that_quotes_html_keeps_what_lies_between_the_tags(tmp_path, opening, closing):
    chapter = "The kiln fires the clay.\n\n" * 3000
    (tmp_path / "book.txt").write_text(
        f"Write {opening} first.\n\n{chapter}A zeppelin.\n\n{chapter}Then {closing}."
    )
    (document,) = Corpus(tmp_path / "book.txt").read()
    assert "zeppelin" in document.text


def test_what_follows_the_first_of_several_gutenberg_books_is_kept(tmp_path):
    def book(text):
        mark = "*** {} OF THE PROJECT GUTENBERG EBOOK TALES ***"
        return "\n\n".join(
            ["Free of charge.", mark.format("START"), *[text] * 3000, mark.format("END"), "Donations.\n\n"]
        )

    (tmp_path / "books.txt").write_text(book("The kiln fires the clay.") + book("A zeppelin has landed."))
    (document,) = Corpus(tmp_path / "books.txt").read()
    assert document.text.startswith("The kiln") and document.text.endswith("A zeppelin has landed.")
