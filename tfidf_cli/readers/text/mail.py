"""A saved email: its subject is the title, and its text, quoted replies included, is the body."""

import email
import re
from contextlib import suppress
from dataclasses import replace
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message

from tfidf_cli.documents import Document, TfidfError
from tfidf_cli.readers.decoding import decode
from tfidf_cli.readers.html.tree import blocks_of, parse_tree
from tfidf_cli.readers.options import ReadOptions
from tfidf_cli.readers.text.characters import one_line, unify_line_ends
from tfidf_cli.readers.text.plain import parse_plain_text

# Mail programs name the first charset and write the second (WHATWG Encoding Standard, section 4.2).
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "big5hkscs", "iso-8859-1": "cp1252"}
_SUBJECT_CHARACTERS = 10_000
_REPLY_PREFIX = re.compile(r"^(?:(?:re|fwd?|aw|回复|回覆|答复|转发|轉寄) ?[:：] ?)+", re.I)
_QUOTE_MARKS = re.compile(r"^>[> ]*", re.M)
_SIGNATURE = re.compile(r"^-- \n(?:[^>\n].*\n?){0,10}", re.M)  # RFC 3676, section 4.3
# The lines that mail programs add: above a quoted or forwarded message, and as a default signature.
_ADDED_LINE = re.compile(
    r"^(?:On (?=.{0,40}\d).{1,200}(?:\n.{0,100})?\bwrote:|.{0,200}\d.{0,200}(?:写道|寫道)[:：]"
    r"|-{2,40} ?(?:Original|Forwarded|原始|转发).{1,20}--+"
    r"|\*?(?:From|To|Cc|Sent|Date|Subject|发件人|收件人|抄送|发送时间|日期|主题)[:：].*"
    r"|(?:Sent from (?:my|Mail|Outlook)|Get Outlook for|发自我的|从我的.{1,20}发送).{0,30}) *$",
    re.M,
)


def read_mail(data: bytes, options: ReadOptions) -> Document:
    try:
        message = email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip())
        parts = [part for part in message.walk() if not part.is_multipart()]
    except (RecursionError, ValueError):
        raise TfidfError("corrupt, or not an email") from None
    if message.get_content_subtype() in ("encrypted", "pkcs7-mime", "x-pkcs7-mime"):
        raise TfidfError("encrypted; save a decrypted copy")
    for part in parts:
        if transfer := part["Content-Transfer-Encoding"]:  # a space after "base64" would leave it undecoded
            part.replace_header("Content-Transfer-Encoding", "".join(str(transfer).split()))
    inline = [part for part in parts if not _is_attached(part)]
    text = _text(inline, "text/plain", options)
    if not text.strip():
        blocks = blocks_of(parse_tree(_text(inline, "text/html", options)).body)
        text = "\n\n".join(block.text for block in blocks)
    text = _ADDED_LINE.sub("", _QUOTE_MARKS.sub("", _SIGNATURE.sub("", text)))
    document = parse_plain_text(text, _subject(message, options))
    count = sum(_is_attached(part) and part.get_content_maintype() != "image" for part in parts)
    return replace(document, unread=f"{count} attached file{'s' * (count > 1)}" if count else "")


def _is_attached(part: Message) -> bool:
    return bool(part.get_filename()) or part.get_content_disposition() == "attachment"


def _text(parts: list[Message], content_type: str, options: ReadOptions) -> str:
    texts = [
        _decoded(payload, part.get_content_charset(), options)
        for part in parts
        if part.get_content_type() == content_type
        and isinstance(payload := part.get_payload(decode=True), bytes)
    ]
    return unify_line_ends("\n\n".join(texts))


def _subject(message: Message, options: ReadOptions) -> str:
    written = next((value for name, value in message.raw_items() if name.lower() == "subject"), "")
    subject = decode(written[:_SUBJECT_CHARACTERS].encode("ascii", "surrogateescape"), options.encoding)
    with suppress(HeaderParseError):
        subject = "".join(
            part if isinstance(part, str) else _decoded(part, charset or "raw-unicode-escape", options)
            for part, charset in decode_header(subject)
        )
    return _REPLY_PREFIX.sub("", one_line(subject))


def _decoded(data: bytes, charset: str | None, options: ReadOptions) -> str:
    if charset:
        with suppress(TfidfError, LookupError, ValueError):  # a wrong label is treated as none
            return decode(data, _SUPERSETS.get(charset, charset))
    return decode(data, options.encoding)
