from pathlib import Path

import pytest
from reader_samples import parsed, pdf_file, pdf_page, read_file, word_file

from tfidf_cli.documents import Document, TfidfError
from tfidf_cli.readers.pdf.layout import Line, Page, lay_out


def report_page(number, *body):
    return pdf_page((760, 9, "Acme Confidential"), *body, (30, 9, f"Page {number} of 2"))


REPORT = [
    report_page(
        1,
        (700, 20, "Warehouse Report"),
        (660, 11, "The company will open a large and very modern ware-"),
        (647, 11, "house in the spring, and it expects that the decision"),
    ),
    report_page(2, (700, 11, "support system will cut costs."), (660, 11, "apples"), (647, 11, "pears")),
]


def test_a_pdf_loses_its_furniture_and_its_wrapping():
    assert parsed(pdf_file(*REPORT), "pdf") == Document(
        "Warehouse Report",
        "The company will open a large and very modern warehouse in the spring, and it expects that the "
        "decision support system will cut costs.\napples\npears",
    )


@pytest.mark.parametrize(
    ("stated", "title"),
    [
        ("Decision Support: Report", "Decision Support: Report"),
        ("905_Warehouse_NoOU", "Warehouse Report"),
        ("\\(anonymous\\)", "Warehouse Report"),
        ("Microsoft Word - a.doc", "Warehouse Report"),
        ("untitled", "Warehouse Report"),
    ],
)
def test_a_pdf_title_comes_from_metadata_if_the_pages_show_it(stated, title):
    assert parsed(pdf_file(*REPORT, title=stated), "pdf").title == title


def test_marks_off_the_page_and_stamps_in_the_margin_are_left_out():
    stamp = "BT /F 30 Tf 0 1 -1 0 30 200 Tm (arXiv:2004.04906v3) Tj ET"
    watermark = "BT /F 60 Tf .7 .7 -.7 .7 200 200 Tm (Draft) Tj ET"
    page = "\n".join([pdf_page((850, 9, "Remove from proofs")), REPORT[0], stamp, watermark])
    document = parsed(pdf_file(page, REPORT[1]), "pdf")
    assert document.title == "Warehouse Report"
    assert "arXiv" not in document.body and "proofs" not in document.body


def test_text_in_a_font_with_no_map_to_letters_is_refused():
    font = b"/Type0/Encoding/Identity-H/DescendantFonts[<</Subtype/CIDFontType2/BaseFont/X>>]"
    glyphs = "".join(f"{ord(letter) - 29:04x}" for letter in "warehouse")
    data = pdf_file(f"BT /F 11 Tf 72 400 Td <{glyphs}> Tj ET").replace(b"/Type1", font)
    with pytest.raises(TfidfError, match="its text cannot be read"):
        parsed(data, "pdf")


def test_a_chinese_word_is_rejoined_across_pages():
    pages = [Page([Line(text, 400, 11)], 0, 792) for text in ("这家公司正在改造它的供应", "链，因为它太长。")]
    assert lay_out(pages, "").body == "这家公司正在改造它的供应链，因为它太长。"


PICTURE = "q 600 0 0 780 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"
PASSWORD = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]"


@pytest.mark.parametrize(
    ("file_format", "data", "reason"),
    [
        ("pdf", pdf_file(PICTURE), "scanned"),
        ("pdf", pdf_file(REPORT[0], *[PICTURE] * 9), "scanned: 9 of 10"),
        ("pdf", pdf_file(*REPORT, trailer=PASSWORD), "encrypted"),
        ("pdf", b"%PDF-1.4 and no more", "corrupt"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_files_are_named_as_such(file_format, data, reason):
    with pytest.raises(TfidfError, match=f"^{reason}"):
        parsed(data, file_format)


def test_scanned_pages_among_typed_ones_are_reported_from_the_cache_too(cli):
    Path("part.pdf").write_bytes(pdf_file(*REPORT, PICTURE, PICTURE, PICTURE))
    for command in (["keywords"], ["keywords"], ["search", "report"], ["search", "report"]):
        done = cli(*command, "part.pdf")
        assert f"skipped part of part.pdf: 3 of {len(REPORT) + 3} pages are pictures" in done.stderr
        assert "part.pdf" in done.stdout


def test_a_cover_picture_is_not_reported():
    typed = [pdf_page((400, 10, f"The {word} is on this page.")) for word in "abcdefghij"]
    assert parsed(pdf_file(PICTURE, *typed), "pdf").unread == ""
    assert parsed(pdf_file(*typed, PICTURE, *typed), "pdf").unread.startswith("1 of 21 pages")


def test_a_blank_pdf_is_an_empty_document():
    assert parsed(pdf_file(""), "pdf") == Document("", "")


@pytest.mark.parametrize("name", ["download", "wrong.txt"])
def test_content_outranks_the_name(name):
    assert read_file(name, pdf_file(*REPORT))[0].format == "pdf"
    assert read_file(name, word_file(""))[0].format == "docx"
