"""Seeded properties: any bytes give a clean Document or a one-line error."""

import random
import unicodedata

import pytest
from reader_samples import CHINESE, open_document, parsed, pdf_file, pdf_page, read_file, word_file, workbook

from tfidf_cli.documents import Source, TfidfError
from tfidf_cli.readers import INPUT_FORMATS, Note, ReadOptions, normalise, parse

WORDS = [
    "kiln",
    "Glaze",
    "the clay was fired in the old",
    "冷链",
    CHINESE,
    "ware-",
    "1.",
    "。",
    ".",
    "，",
    "-",
]
SPACING = [" ", "  ", "\n", "\n", "\n\n", "\r\n", "\t", "\u3000", "\x0c", "\u2028"]
ODD = ["\x1b[31m", "\x1b", "\0", "\x08", "\xad", "\u202e", "\ufeff", "\u0301", "ﬁ", "😀", "ͺ", "\ue000"]
SYNTAX = [
    *"<p> </p> <br> <html> <title> <h1> <pre> <script> <!-- --> < &amp; &#0; &#27; &#xD800; &#173;".split(),  # noqa: SIM905
    *["---\n", "title: ", "+++\n", "```", "# ", "|", "===", "[", "]", "{", "}", '"', ",", ";", ":", "\\"],
    *["WEBVTT\n\n", "00:00:01.000 --> 00:00:02.000\n", "Subject: ", "=?gbk?B?", "?=", "$", "[[", "]]"],
    *["id,text\n", '{"text": "', '"}\n', "\\ud83d", "null"],
]
PACKED = {
    "pdf": pdf_file(pdf_page((700, 20, "Title"), (660, 11, "A ware-"), (647, 11, "house."))),
    "docx": word_file("<w:p><w:r><w:t>Text.</w:t></w:r></w:p>"),
    "odt": open_document("<text:p>Text.</text:p>"),
    "rtf": rb"{\rtf1\ansi {\b Text}.\par}",
    "xlsx": workbook(Data=[["text"], ["one"]]),
}


def soup(chance, pieces):
    return "".join(chance.choices(pieces, k=chance.randrange(40)))


def random_bytes(chance, file_format):
    if file_format in PACKED:
        data = bytearray(PACKED[file_format])
        for _ in range(chance.randrange(4)):
            data[chance.randrange(len(data))] = chance.randrange(256)
        return bytes(data)
    if chance.random() < 0.1:
        return chance.randbytes(chance.randrange(100))
    text = soup(chance, WORDS + SPACING + ODD + SYNTAX)
    return text.encode(chance.choice(["utf-8"] * 4 + ["utf-16", "gb18030"]))


def assert_clean(document):
    body = document.body.split("\n") if document.body else []
    assert all(body)
    assert 0 <= document.lead < max(len(body), 1)
    for line in [document.title, *body]:
        assert line == " ".join(line.split())
        assert not {"Cc", "Cf", "Cs"} & set(map(unicodedata.category, line))


def assert_one_line(reason):
    assert reason and reason.isprintable()


@pytest.mark.parametrize("file_format", [*INPUT_FORMATS, None])
def test_any_bytes_give_a_clean_document_or_a_clear_error(file_format, capfd):
    chance = random.Random(str(file_format))
    options = ReadOptions(input_format=file_format)
    for _ in range(40 if file_format in PACKED else 400):
        for item in read_file("input", random_bytes(chance, file_format), input_format=file_format):
            if not isinstance(item, Source):
                assert_one_line(item.text if isinstance(item, Note) else item.reason)
                continue
            try:
                assert_clean(parse(item, options))
            except TfidfError as error:
                assert_one_line(str(error))
    assert capfd.readouterr() == ("", "")


def test_plain_text_keeps_every_letter_in_order():
    chance = random.Random(1)
    for _ in range(2000):
        text = soup(chance, WORDS + SPACING)
        kept = parsed(text, "row").text
        assert list(filter(str.isalnum, kept)) == list(filter(str.isalnum, text))


def test_normalising_twice_changes_nothing():
    chance = random.Random(2)
    for _ in range(2000):
        once = normalise(soup(chance, WORDS + SPACING + ODD))
        assert normalise(once) == once
