"""A Source becomes a Document. Each format's library is imported on first use."""

from tfidf_cli.documents import Document, Source, TfidfError
from tfidf_cli.readers import limits
from tfidf_cli.readers.characters import one_line
from tfidf_cli.readers.decoding import decode
from tfidf_cli.readers.markup_in_text import has_tags, is_page, unescape_entities
from tfidf_cli.readers.options import ReadOptions
from tfidf_cli.readers.plain_text import parse_plain_text


def parse(source: Source, options: ReadOptions) -> Document:
    """Raises TfidfError, with a reason that does not name the source, for bad input."""
    content = source.content
    kind = "text" if source.format == "row" else source.format
    if kind not in limits.FILE_BYTES or kind == "xlsx":
        raise TfidfError(f"{source.format!r} is not the format of a single document")
    if len(content) > limits.FILE_BYTES[kind]:
        raise limits.too_large("the document", limits.FILE_BYTES[kind])
    if kind == "pdf" and isinstance(content, bytes):
        from tfidf_cli.readers.pdf import parse_pdf

        return parse_pdf(content)
    if kind == "docx" and isinstance(content, bytes):
        from tfidf_cli.readers.word import parse_docx

        return parse_docx(content)
    text = content if isinstance(content, str) else decode(content, options.encoding)
    if kind == "text" and not options.clean:
        return Document(source.title, text)
    if kind == "markdown":
        from tfidf_cli.readers.markdown import parse_markdown

        return parse_markdown(text)
    title = _clean_title(source.title)
    if kind == "html" or ("<" in text and is_page(text)):
        from tfidf_cli.readers.web_pages import parse_html

        return parse_html(text, options.html, title)
    if has_tags(text):
        from tfidf_cli.readers.web_pages import parse_fragment

        return parse_fragment(text, title)
    return parse_plain_text(unescape_entities(text), title)


def _clean_title(title: str) -> str:
    if has_tags(title):
        from tfidf_cli.readers.web_pages import parse_fragment

        return one_line(parse_fragment(title).text)
    return one_line(unescape_entities(title)) if title else ""
