"""Small files made on the spot, and short ways to read them."""

import io
import zipfile

import docx
import openpyxl

from tfidf_cli.documents import Source, TfidfError
from tfidf_cli.readers import InputFile, ReadOptions, discover, parse, read_sources

CHINESE = "冷链物流降低了生鲜损耗，也提高了配送效率。"


def parsed(content, file_format="text", title="", **options):
    if isinstance(content, str) and file_format != "row":
        content = content.encode()
    return parse(Source("x", file_format, content, title), ReadOptions(**options))


def lines(content, file_format="text", **options):
    return parsed(content, file_format, **options).body.split("\n")


def read(*paths, **options):
    settings = ReadOptions(**options)
    items = []
    for found in discover(paths, settings):
        items += read_sources(found, settings) if isinstance(found, InputFile) else [found]
    return items


def read_file(name, content, **options):
    """Writes into the current folder, which is a temporary one."""
    with open(name, "wb") as file:
        file.write(content.encode() if isinstance(content, str) else content)
    return read(name, **options)


def document_in(name, content):
    (source,) = read_file(name, content)
    if not isinstance(source, Source):
        raise TfidfError(source.reason)
    return parse(source, ReadOptions())


def rows(items):
    return [(item.id, item.title, item.content) if isinstance(item, Source) else str(item) for item in items]


def saved(document):
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, table in sheets.items():
        sheet = book.create_sheet(name)
        for row in table:
            sheet.append(row)
    return saved(book)


def word_file(body_xml):
    def with_body(xml):
        return xml.replace(b"<w:body>", b"<w:body>" + body_xml.encode())

    return rezipped(saved(docx.Document()), {"word/document.xml": with_body})


def rezipped(data, changes):
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as new:
        for name in dict.fromkeys([*old.namelist(), *changes]):
            content = old.read(name) if name in old.namelist() else b""
            new.writestr(name, changes[name](content) if name in changes else content)
    return buffer.getvalue()


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def open_document(body_xml):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "text")
    )
    body = f"<office:body><office:text>{body_xml}</office:text></office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "content.xml": f"<office:document-content {spaces}>{body}</office:document-content>",
        }
    )


def pdf_page(*placed):
    """Lines as (height, type size, text)."""
    return "\n".join(f"BT /F {size} Tf 72 {y} Td ({text}) Tj ET" for y, size, text in placed)


def pdf_file(*pages, title="", trailer=""):
    kids = " ".join(f"{5 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        f"<</Title({title})>>",
    ]
    for page in pages:
        objects.append(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>"
        )
        objects.append(f"<</Length {len(page)}>>\nstream\n{page}\nendstream")
    body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    end = f"trailer\n<</Size {size}/Root 1 0 R/Info 4 0 R{trailer}>>\nstartxref\n{len(body)}\n%%EOF\n"
    return f"{body}xref\n0 {size}\n{table}{end}".encode()
