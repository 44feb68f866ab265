"""A saved email: its subject is the title, and what its writer said is the body."""

import email
import email.policy
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from email.message import MIMEPart
from typing import Any

from selectolax.lexbor import LexborNode

from tfidf_cli.documents import Document, TfidfError
from tfidf_cli.readers import limits
from tfidf_cli.readers.decoding import decode
from tfidf_cli.readers.hidden import Hidden
from tfidf_cli.readers.html.tree import blocks_of
from tfidf_cli.readers.html.visibility import visible_tree
from tfidf_cli.readers.mail.boilerplate import without_boilerplate
from tfidf_cli.readers.mail.replies import own_words, without_attributions
from tfidf_cli.readers.options import ReadOptions
from tfidf_cli.readers.text.characters import one_line, unify_line_ends
from tfidf_cli.readers.text.plain import parse_plain_text

# Mail programs name the first charset and write the second (WHATWG Encoding Standard, section 4.2).
_SUPERSETS = {
    **dict.fromkeys(("gb2312", "gbk", "gb_2312-80", "x-gbk"), "gb18030"),
    **dict.fromkeys(("ks_c_5601-1987", "ks_c_5601-1989", "euc-kr", "windows-949"), "cp949"),
    **dict.fromkeys(("shift_jis", "shift-jis", "x-sjis", "windows-31j"), "cp932"),
    **dict.fromkeys(("tis-620", "windows-874"), "cp874"),
    "big5": "big5hkscs",
    "iso-8859-1": "cp1252",
    "iso-8859-9": "cp1254",
    "iso-2022-jp": "iso2022_jp_ext",
}
_CHARSET_OF_WORD = re.compile(r"(?<==\?)[\w-]+(?=\?[bq]\?)", re.I)
_PREFIXES = re.compile(r"(?:(?:re|fwd?|aw|wg|回复|回覆|答复|转发|轉寄) ?[:：] ?)*", re.I)
_FORWARD_PREFIX = re.compile(r"fw|wg|转发|轉寄", re.I)
# How Apple Mail, Thunderbird, Gmail, Yahoo, Proton and NetEase mark up the message that is answered.
_QUOTED_HTML = (
    "blockquote[type=cite], blockquote.gmail_quote, .gmail_quote blockquote, .yahoo_quoted, "
    ".protonmail_quote, #isReplyContent"
)
_SIGNATURE_HTML = ".gmail_signature, .moz-signature, div#Signature"
_FLOWED_BREAK = re.compile(r"^(?!>|-- $) ?(.*) \n(?!>|\n|-- \n)", re.M)


class _Policy(email.policy.EmailPolicy):
    """The standard policy, with the slips of real mail programs mended before it parses a header."""

    encoding: str | None = None

    def header_fetch_parse(self, name: str, value: str) -> Any:
        # A space after "base64" would stop its decoding.
        value = value[: limits.MAIL_HEADER_CHARACTERS].strip()
        if not value.isascii():
            with suppress(TfidfError):
                value = decode(value.encode("utf-8", "surrogateescape"), self.encoding)
        value = _CHARSET_OF_WORD.sub(lambda found: _SUPERSETS.get(found[0].lower(), found[0]), value)
        return super().header_fetch_parse(name, value)


def read_mail(data: bytes, options: ReadOptions) -> Document:
    if b"\0" in data[:100]:  # saved as UTF-16, so its parts are no longer in the charsets that they name
        data = re.sub(
            r"""(?i)(?<=charset=)["']?[\w-]+["']?""", "unknown", decode(data, options.encoding)
        ).encode()
        options = replace(options, encoding=None)
    if data.count(b"\n--") > limits.MAIL_PARTS and b"boundary" in data.lower():
        raise TfidfError(f"it has more than the limit of {limits.MAIL_PARTS:,} parts")
    hidden = Hidden(options)
    try:
        policy: Any = _Policy().clone(encoding=options.encoding)  # type: ignore[call-arg]
        message = email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=policy)
        if message.get_content_subtype() in ("encrypted", "pkcs7-mime", "x-pkcs7-mime"):
            raise TfidfError("encrypted; save a decrypted copy")
        subject = one_line(str(message.get("Subject", "")))
        texts, attached = list(_texts(message, hidden, options)), _attached_files(message)
    except (RecursionError, ValueError, IndexError, AttributeError):  # the header parser raises the last two
        raise TfidfError("corrupt, or not an email") from None
    prefixes = _PREFIXES.match(subject)
    assert prefixes
    is_forward = bool(_FORWARD_PREFIX.match(subject) and prefixes[0])
    text = without_boilerplate("\n\n".join(own_words(each, is_forward, hidden) for each in texts))
    document = parse_plain_text(text, subject[prefixes.end() :])
    unread = f"{attached} attached file{'s' * (attached > 1)}" if attached else ""
    return hidden.noted_in(replace(document, unread=unread))


def _is_attached(part: MIMEPart) -> bool:
    return part.is_attachment() or bool(part.get_filename())


def _attached_files(part: Any) -> int:
    if _is_attached(part):
        return part.get_content_maintype() != "image"
    return sum(map(_attached_files, part.get_payload())) if part.is_multipart() else 0


def _texts(part: Any, hidden: Hidden, options: ReadOptions) -> Iterator[str]:
    """A mail program shows every inline part of mixed mail, and the richest of alternatives (RFC 2046)."""
    if _is_attached(part) or (
        part.get_content_maintype() == "message" and part.get_content_subtype() != "rfc822"
    ):
        return
    if part.is_multipart() and part.get_content_subtype() not in ("alternative", "related"):
        for inner in part.get_payload():  # or the one message that is forwarded inline
            yield from _texts(inner, hidden, options)
        return
    for subtype in ("html", "plain"):
        if (body := part.get_body((subtype,))) is not None and (
            text := _text_of(body, hidden, options)
        ).strip():
            yield text
            return


def _text_of(part: MIMEPart, hidden: Hidden, options: ReadOptions) -> str:
    payload = part.get_payload(decode=True)
    text = unify_line_ends(
        _decoded(payload if isinstance(payload, bytes) else b"", part.get_content_charset(), options)
    )
    if part.get_content_subtype() == "html":
        return _from_html(text, hidden)
    if str(part.get_param("format")).lower() == "flowed":  # RFC 3676: a line that ends in a space goes on
        return _FLOWED_BREAK.sub(r"\1" if str(part.get_param("delsp")).lower() == "yes" else r"\1 ", text)
    return text


def _from_html(html: str, hidden: Hidden) -> str:
    """Quoted blocks get the mark that they have in plain mail, so that one set of rules serves both."""
    tree = visible_tree(html, hidden)
    signatures, quotes = (
        {node.mem_id for node in tree.css(each)} for each in (_SIGNATURE_HTML, _QUOTED_HTML)
    )
    outermost = []

    def is_set_aside(node: LexborNode) -> bool:
        if node.mem_id in quotes:
            outermost.append(node)
        return node.mem_id in signatures or node.mem_id in quotes

    blocks = blocks_of(tree.body, skip=is_set_aside)
    # A signature's mark has lost the space after it, and its lines must follow it directly.
    above, mark, signature = "\n\n".join(block.text for block in blocks).partition("\n\n--\n\n")
    own = above + ("\n\n-- \n" + signature.replace("\n\n", "\n") if mark else "")
    quoted = [f"> {block.text}" for node in outermost for block in blocks_of(node)]
    # The quotations move to the end, so the lines that introduced them would now lead into other words.
    return "\n\n".join([without_attributions(own), *quoted]) if quoted else own


def _decoded(data: bytes, charset: str | None, options: ReadOptions) -> str:
    if charset:
        with suppress(TfidfError, LookupError, ValueError):  # a wrong label is treated as none
            return decode(data, _SUPERSETS.get(charset, charset))
    return decode(data, options.encoding)
