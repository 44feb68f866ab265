import base64
import struct
import zlib

import pytest
from reader_samples import (
    lines,
    open_document,
    parsed,
    pdf_file,
    pdf_page,
    read_file,
    rezipped,
    word_file,
    workbook,
)

from tfidf_cli.documents import TfidfError
from tfidf_cli.readers import limits
from tfidf_cli.readers.formats import FORMATS

SHEET = "xl/worksheets/sheet1.xml"


def test_a_file_past_the_size_limit_is_refused(monkeypatch):
    monkeypatch.setitem(FORMATS, "markdown", FORMATS["markdown"]._replace(max_bytes=limits.MB))
    assert read_file("a.md", "a" * limits.MB)[0].format == "markdown"
    assert (
        read_file("a.md", "a" * (limits.MB + 1))[0].reason == "the document is larger than the limit of 1 MB"
    )


@pytest.mark.parametrize(
    ("file_format", "text"),
    [
        ("html", "<html>" + "<div>" * 3000),
        ("html", "<html>" + "<li><dd>" * 3000),
        ("html", "<html>" + "<span><div></span>" * 3000),
        ("html", "<html>" + "".join(f"<p><b id={number}>x</p>" for number in range(3000))),
        ("html", "<html><p " + " ".join(f"a{number}=1" for number in range(3000)) + ">"),
        ("markdown", ">" * 3000 + " x"),
    ],
    ids=["nested", "lists", "misnested", "formatting", "attributes", "quotes"],
)
def test_markup_that_would_take_quadratic_time_is_refused(file_format, text):
    with pytest.raises(TfidfError, match="limit"):
        parsed(text, file_format)


@pytest.mark.parametrize(
    "markup",
    [
        "<script>" + "if(a<b)c='<div>';" * 3000 + "</script>",
        "<svg>" + "<path d='M0'/>" * 3000 + "</svg>",
        "<table>" + "<tr><td><font size=2>" * 3000 + "</table>",
        "<ul>" + "<li><p>" * 3000 + "</ul>",
    ],
    ids=["script", "svg", "table", "list"],
)
def test_long_or_sloppy_pages_are_not_taken_for_deep_ones(markup):
    assert lines(f"<html>{markup}<p>Kept.</p>", "html") == ["Kept."]


@pytest.mark.parametrize("depth", [200, 100_000])
def test_deep_json_costs_only_its_row(depth):
    problem, source = read_file("a.jsonl", f'{{"text": {"[" * depth}{"]" * depth}}}\n{{"text": "one"}}')
    assert "nested deeper" in problem.reason
    assert source.content == "one"


def test_a_zip_bomb_is_refused_whether_or_not_it_admits_its_size(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 2 * limits.MB)
    bomb = rezipped(word_file(""), {"word/styles.xml": lambda _: b" " * 8 * limits.MB})
    with pytest.raises(TfidfError, match="unpacked file is larger"):
        parsed(bomb, "docx")
    with pytest.raises(TfidfError, match="corrupt"):
        parsed(bomb.replace(struct.pack("<I", 8 * limits.MB), struct.pack("<I", 10)), "docx")


def test_a_pdf_page_that_inflates_past_the_limit_is_refused(monkeypatch):
    page = zlib.compress(pdf_page((400, 11, "Kept.")).encode() + b" " * 2 * limits.MB)
    stand_in = "x" * len(page)
    data = pdf_file(stand_in).replace(stand_in.encode(), page).replace(b"<</Length", b"<</Filter/Fl/Length")
    assert lines(data, "pdf") == ["Kept."]
    monkeypatch.setattr(limits, "PDF_STREAM_BYTES", limits.MB)
    with pytest.raises(TfidfError, match="unpacked page"):
        parsed(data, "pdf")


@pytest.mark.parametrize(
    ("filters", "pack"),
    [
        ("[/FlateDecode/FlateDecode]", zlib.compress),
        ("[/ASCII85Decode /FlateDecode]", lambda page: base64.a85encode(page) + b"~>"),
        ("[/AHx/Fl]", lambda page: page.hex().encode() + b">"),
    ],
)
def test_a_pdf_page_is_measured_through_all_its_filters(monkeypatch, filters, pack):
    page = pack(zlib.compress(pdf_page((400, 11, "Kept.")).encode() + b" " * 2 * limits.MB))
    stand_in = "x" * len(page)
    data = pdf_file(stand_in).replace(stand_in.encode(), page)
    data = data.replace(b"<</Length", f"<</Filter{filters}/Length".encode())
    assert lines(data, "pdf") == ["Kept."]
    monkeypatch.setattr(limits, "PDF_STREAM_BYTES", limits.MB)
    with pytest.raises(TfidfError, match="unpacked page"):
        parsed(data, "pdf")


def test_a_converted_file_past_a_limit_is_refused():
    with pytest.raises(TfidfError, match="limit"):
        parsed(open_document("<text:p>" + "<text:span>" * 400 + "</text:span>" * 400 + "</text:p>"), "odt")


def test_a_sparse_huge_sheet_is_refused_but_far_formatting_is_not():
    def with_far_cell(cell):
        row = f'<row r="1048576">{cell}</row></sheetData>'.encode()
        book = workbook(Data=[["text"], ["one"]])
        return rezipped(book, {SHEET: lambda xml: xml.replace(b"</sheetData>", row)})

    assert (
        "10,000,000 cells" in read_file("a.xlsx", with_far_cell('<c r="XFD1048576"><v>1</v></c>'))[0].reason
    )
    assert [row.content for row in read_file("a.xlsx", with_far_cell('<c r="XFD1048576" s="0"/>'))] == ["one"]


def test_one_long_string_shared_by_many_cells_is_refused():
    cells = b"<row>" + b'<c t="s"><v>0</v></c>' * 1000 + b"</row></sheetData>"
    changes = {
        "xl/sharedStrings.xml": lambda _: b"<sst><si><t>" + b"a" * limits.MB + b"</t></si></sst>",
        SHEET: lambda xml: xml.replace(b"</sheetData>", cells),
    }
    assert "text of a sheet" in read_file("a.xlsx", rezipped(workbook(Data=[[1]]), changes))[0].reason


def lzw_spaces(codes, is_early=True):
    """Each code stands for one more space than the last, so the size is a triangular number."""
    listed = [32, *range(258, 257 + codes), 257]
    bits = "".join(f"{code:0{(257 + is_early + place).bit_length()}b}" for place, code in enumerate(listed))
    bits = f"{256:09b}{bits}".ljust(-(-(len(bits) + 9) // 8) * 8, "0")
    return int(bits, 2).to_bytes(len(bits) // 8, "big")


@pytest.mark.parametrize(
    ("filters", "stream", "size"),
    [
        ("/Filter/LZWDecode", lzw_spaces(2000), 2000 * 2001 // 2),
        ("/Filter/LZW/DecodeParms<</EarlyChange 0>>", lzw_spaces(2000, False), 2000 * 2001 // 2),
        ("/Filter[/Fl/LZW]", zlib.compress(lzw_spaces(2000)), 2000 * 2001 // 2),
        ("/Filter/RunLengthDecode", b"\x81 " * 10_000 + b"\x80", 1_280_000),
        ("/Filter/RunL#65ngthDecode", b"\x81 " * 10_000 + b"\x80", 1_280_000),
        ("/Filter 9 0 R", b"\x81 " * 10_000 + b"\x80", 1_280_000),
    ],
    ids=range(6),
)
def test_a_pdf_page_is_held_to_the_limit_whatever_its_filter(monkeypatch, filters, stream, size):
    stand_in = "x" * len(stream)
    data = (
        pdf_file(stand_in)
        .replace(stand_in.encode(), stream)
        .replace(b"<</Length", f"<<{filters}/Length".encode())
    )
    data = data.replace(b"xref\n0", b"9 0 obj\n/RL\nendobj\nxref\n0")
    monkeypatch.setattr(limits, "PDF_STREAM_BYTES", size)
    assert parsed(data, "pdf").text == ""
    monkeypatch.setattr(limits, "PDF_STREAM_BYTES", size - 1)
    with pytest.raises(TfidfError, match="larger than the limit"):
        parsed(data, "pdf")


def test_a_mail_of_too_many_parts_is_refused():
    with pytest.raises(TfidfError, match="limit of 10,000 parts"):
        parsed("Content-Type: multipart/mixed; boundary=c\n\n" + "--c\n\na\n" * 10_001, "eml")
