from pathlib import Path

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from reader_samples import (
    CHINESE,
    document_in,
    lines,
    open_document,
    parsed,
    read_file,
    rezipped,
    saved,
    word_file,
    zipped,
)

from tfidf_cli.documents import Document, TfidfError
from tfidf_cli.readers import limits
from tfidf_cli.readers.formats import OLE


def test_word_gives_title_tables_and_no_page_header():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Acme Confidential"
    document.add_heading("年度报告", 0)
    document.add_heading("Summary", 1)
    document.add_paragraph("Sales of ware").add_run("houses grew fast.").bold = True
    table = document.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "苹果"
    table.cell(1, 0).text = "香蕉"
    assert parsed(saved(document), "docx") == Document(
        "年度报告", "Summary\nSales of warehouses grew fast.\n苹果\n香蕉", lead=1
    )


def test_word_shows_insertions_and_text_boxes_once():
    box = "<w:txbxContent><w:p><w:r><w:t>Boxed.</w:t></w:r></w:p></w:txbxContent>"
    body = (
        "<w:sdt><w:p><w:ins><w:r><w:t>New.</w:t></w:r></w:ins><w:del><w:r><w:delText>Old</w:delText></w:r></w:del>"
        f"<w:r><w:instrText>PAGE</w:instrText><mc:AlternateContent><mc:Choice>{box}</mc:Choice>"
        f"<mc:Fallback>{box}</mc:Fallback></mc:AlternateContent></w:r></w:p></w:sdt>"
    )
    assert lines(word_file(body), "docx") == ["New.", "Boxed."]


def test_hidden_text_is_left_out_whether_a_run_or_its_style_hides_it():
    document = docx.Document()
    document.styles.add_style("Secret", WD_STYLE_TYPE.CHARACTER).font.hidden = True
    document.styles.add_style("Answer", WD_STYLE_TYPE.CHARACTER).base_style = document.styles["Secret"]
    document.styles.add_style("Aside", WD_STYLE_TYPE.PARAGRAPH).font.hidden = True
    paragraph = document.add_paragraph("A kiln")
    paragraph.add_run(" anvil").font.hidden = True
    paragraph.add_run(" forge", "Answer")
    paragraph.add_run(" fires.", "Secret").font.hidden = False
    document.add_paragraph("Bellows.", "Aside")
    assert lines(saved(document), "docx") == ["A kiln fires."]


@pytest.mark.parametrize(("stated", "title"), [("Kiln firing", "Kiln firing"), ("Company letterhead", "")])
def test_a_title_in_the_properties_counts_only_if_the_text_shows_it(stated, title):
    document = docx.Document()
    document.core_properties.title = stated
    document.add_paragraph("Firing a kiln takes a day.")
    assert parsed(saved(document), "docx").title == title


def swap(old, new):
    return lambda xml: xml.replace(old, new)


STRICT = swap(b"schemas.openxmlformats.org/wordprocessingml/2006", b"purl.oclc.org/ooxml/wordprocessingml")
STRICT_LINKS = swap(b"schemas.openxmlformats.org/officeDocument/2006", b"purl.oclc.org/ooxml/officeDocument")
MACROS = swap(b"openxmlformats-officedocument.wordprocessingml.document", b"ms-word.document.macroEnabled")
LINKS = "word/_rels/document.xml.rels"


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("a.docx", {LINKS: swap(b'Target="settings.xml"', b'Target="../NULL"')}),
        ("a.docx", {"word/document.xml": STRICT, "word/styles.xml": STRICT, "_rels/.rels": STRICT_LINKS}),
        ("a.docm", {"[Content_Types].xml": MACROS}),
        ("a.doc", {}),
    ],
)
def test_sound_variants_of_a_word_file_read_the_same(name, changes):
    document = docx.Document()
    document.add_paragraph("A kiln fires.")
    document.add_heading("Kilns", 0)
    assert document_in(name, rezipped(saved(document), changes)) == Document("Kilns", "A kiln fires.")


OOXML = "http://schemas.openxmlformats.org"
RELATIONSHIPS = f"{OOXML}/officeDocument/2006/relationships"


def links(kind, target):
    link = f'<Relationship Id="r1" Type="{RELATIONSHIPS}/{kind}" Target="{target}"/>'
    return f'<Relationships xmlns="{OOXML}/package/2006/relationships">{link}</Relationships>'


def slides(title, text):
    spaces = (
        f'xmlns:p="{OOXML}/presentationml/2006/main" xmlns:a="{OOXML}/drawingml/2006/main" '
        f'xmlns:r="{RELATIONSHIPS}"'
    )
    shapes = "".join(
        f'<p:sp><p:nvSpPr><p:nvPr><p:ph type="{kind}"/></p:nvPr></p:nvSpPr>'
        f"<p:txBody><a:p><a:r><a:t>{words}</a:t></a:r></a:p></p:txBody></p:sp>"
        for kind, words in (("title", title), ("body", text))
    )
    tree = f"<p:cSld><p:spTree>{shapes}</p:spTree></p:cSld>"
    order = '<p:sldIdLst><p:sldId id="256" r:id="r1"/></p:sldIdLst>'
    return zipped(
        {
            "_rels/.rels": links("officeDocument", "ppt/presentation.xml"),
            "ppt/presentation.xml": f"<p:presentation {spaces}>{order}</p:presentation>",
            "ppt/_rels/presentation.xml.rels": links("slide", "slides/slide1.xml"),
            "ppt/slides/slide1.xml": f"<p:sld {spaces}>{tree}</p:sld>",
        }
    )


def book(title, text):
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="a.opf"/></container>',
            "a.opf": '<package><manifest><item id="c" href="c.xhtml" media-type="application/xhtml+xml"/>'
            '</manifest><spine><itemref idref="c"/></spine></package>',
            "c.xhtml": f"<html><body><h1>{title}</h1><p>{text}</p></body></html>",
        }
    )


COMMENT = "<office:annotation><text:p>Check this</text:p></office:annotation>"
IN_GBK = "".join(f"\\'{byte:02x}" for byte in CHINESE.encode("gbk"))
SAMPLES = {
    "a.pptx": slides("Cold chain", CHINESE),
    "a.epub": book("Cold chain", CHINESE),
    "a.odt": open_document(f"<text:h>Cold chain</text:h><text:p>冷{COMMENT}{CHINESE[1:]}</text:p>"),
    "a.rtf": rf"{{\rtf1\ansi\ansicpg936 {{\b Cold chain}}\par {IN_GBK}\par}}".encode(),
    "a.doc": f"<html><title>Cold chain</title><p>{CHINESE}</p></html>".encode(),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_each_format_gives_its_title_and_text_with_or_without_its_extension(name):
    assert document_in(name, SAMPLES[name]) == Document("Cold chain", CHINESE)
    assert document_in("download", SAMPLES[name]) == Document("Cold chain", CHINESE)


def test_the_command_finds_them_in_a_folder(cli):
    for name, content in SAMPLES.items():
        Path(name).write_bytes(content)
    done = cli("keywords", ".", "-f", "jsonl")
    assert {record["id"]: record["title"] for record in done.records} == dict.fromkeys(SAMPLES, "Cold chain")


def test_pictures_do_not_count_towards_the_limit_on_text(monkeypatch):
    monkeypatch.setattr(limits, "XML_BYTES", limits.MB)
    deck = rezipped(SAMPLES["a.pptx"], {"ppt/media/image1.png": lambda _: bytes(2 * limits.MB)})
    assert document_in("a.pptx", deck).body == CHINESE


def test_a_table_of_text_named_xls_is_read_as_rows():
    assert [row.content for row in read_file("a.xls", "id\ttext\n1\tA kiln.\n")] == ["A kiln."]


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("a.docx", OLE + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        ("a.doc", OLE, "corrupt"),
        ("a.docx", word_file("")[:5000], "corrupt"),
        ("a.pptx", SAMPLES["a.pptx"][:200], "corrupt"),
        ("a.docx", word_file("<w:altChunk/>"), "its text is an embedded"),
        ("a.msg", OLE + bytes(600), "an Office container"),
        ("a.pages", zipped({"Index/Document.iwa": "x"}), "a zip archive"),
        ("a.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "a file of type image/png"),
        ("a.ps", b"%!PS-Adobe-3.0\n/box { newpath } def\n", "PostScript"),
        ("a.svg", b'<?xml version="1.0"?>\n<svg><path d="M0"/></svg>\n', "an SVG"),
        ("a.ics", b"BEGIN:VCALENDAR\r\nVERSION:2.0\r\n", "a calendar"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_files_are_named_as_such(name, data, reason):
    with pytest.raises(TfidfError, match=f"^{reason}"):
        document_in(name, data)
