import docx
import pytest
from reader_samples import lines, parsed, saved, word_file

from tfidf_cli.documents import Document, TfidfError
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


@pytest.mark.parametrize(
    ("file_format", "data", "reason"),
    [
        ("docx", OLE + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        ("docx", OLE, r"an old \.doc"),
        ("docx", word_file("")[:5000], "corrupt"),
        ("docx", word_file("<w:altChunk/>"), "its text is an embedded"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_files_are_named_as_such(file_format, data, reason):
    with pytest.raises(TfidfError, match=f"^{reason}"):
        parsed(data, file_format)
