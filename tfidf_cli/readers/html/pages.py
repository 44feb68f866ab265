"""HTML pages and fragments: the title and the main text."""

import re
import warnings
from itertools import pairwise

from selectolax.lexbor import LexborHTMLParser, LexborNode

from tfidf_cli.documents import HAN, Document
from tfidf_cli.readers.front_matter.entries import read_below
from tfidf_cli.readers.front_matter.finding import find_fenced
from tfidf_cli.readers.hidden import Hidden
from tfidf_cli.readers.html.clutter import without_clutter
from tfidf_cli.readers.html.tags import escape_stray_brackets
from tfidf_cli.readers.html.tree import blocks_of, raw_blocks
from tfidf_cli.readers.html.visibility import visible_tree
from tfidf_cli.readers.options import ReadOptions
from tfidf_cli.readers.text.blocks import Block, assemble, flowed
from tfidf_cli.readers.text.plain import parse_plain_text
from tfidf_cli.readers.text.wrapping import ends_sentence, width

_PAGE_TAG = re.compile(r"<(?:html|head|body|title|!doctype)\b", re.I)
_LAYOUT_TAG = re.compile(r"<(?:p|div|br|li|td|h[1-6]|section|article|blockquote)\b", re.I)
_AROUND_ARTICLE = re.compile(
    r"(?:^| )(?:site-?|page-?)?(?:comment(?!ary)|cmt|sidebar|footer|nav(?:bar|\b)|breadcrumb|cookie-"
    r"|share(?:[-_]?(?:bar|box|buttons?|tools))?(?: |$))",
    re.I,
)
_SHARE_OF_PAGE = 0.4
_SHARE_OF_SPAN = 0.8
# Outside these bounds trafilatura guesses, drops deep text, or takes more than linear time.
_SMALL_PAGE_BLOCKS = 40
_ARTICLE_COLUMNS = 400
_ARTICLE_DEPTH = 200
_ARTICLE_TAGS = 40_000
_HAN = f"[{HAN}，。！？：”）》]"
# A bare "-" or "_" separates only beside Chinese: COVID-19 and snake_case are words.
_SEPARATOR = re.compile(
    rf" ?(?:[|｜丨»]|::(?= |$)|--+) ?| [-–—_·•/@] |(?<={_HAN}) ?[-_] ?|(?<!\d)-(?={_HAN})| ?_(?={_HAN})"
)
_HEADINGS_TRIED = 20
_TITLE_CHARACTERS = 500


def read_html(html: str, options: ReadOptions, title: str = "") -> Document:
    return read_below(
        html, find_fenced(html), lambda body, stated: _read_page(body, options, title or stated)
    )


def _read_page(html: str, options: ReadOptions, title: str) -> Document:
    if not _PAGE_TAG.search(html):
        return read_fragment(html, options, title)
    hidden = Hidden(options)
    tree = visible_tree(html, hidden)
    title = title or page_title(tree)
    blocks = _main_blocks(tree, title, html.count("<")) if options.html == "main" else []
    return hidden.noted_in(assemble(title, blocks or blocks_of(tree.body)))


def read_fragment(text: str, options: ReadOptions, title: str = "") -> Document:
    hidden = Hidden(options)
    body = visible_tree(escape_stray_brackets(text), hidden).body
    if text.lstrip().startswith("<") and _LAYOUT_TAG.search(text):
        return hidden.noted_in(assemble(title, blocks_of(body)))
    # Plain text with some tags in it: its own line ends still count.
    return hidden.noted_in(parse_plain_text("\n\n".join(block.text for block in raw_blocks(body)), title))


def _main_blocks(tree: LexborHTMLParser, title: str, tags: int) -> list[Block]:
    is_extractable = tags <= _ARTICLE_TAGS and not _is_too_deep(tree.root)
    # Trafilatura would take text from ruby, templates and the data in scripts, none of which is drawn.
    tree.strip_tags(["script", "template", "noscript", "rp", "rt"])
    html = (tree.html or "") if is_extractable else ""
    links = {_letters(block) for block in blocks_of(tree.body) if _is_link(block)} if html else set()
    blocks = blocks_of(tree.body, skip=_is_around_article)
    unlinked = [block for block in blocks if not _is_link(block)]
    whole = without_clutter(_from_headline(unlinked, title) if _prose_size(unlinked) else blocks)
    if html and (_prose_size(whole) >= _ARTICLE_COLUMNS or len(blocks) > _SMALL_PAGE_BLOCKS or not whole):
        links -= set(map(_letters, unlinked))
        article = without_clutter([block for block in _article(html) if _letters(block) not in links])
        if article and not _has_lost_text(article, whole):
            return _with_headings(article, whole)
    return whole


def _from_headline(blocks: list[Block], title: str) -> list[Block]:
    """What stands above the headline is the site's masthead, unless much of the prose is there."""
    start = next((index for index, block in enumerate(blocks) if block.heading and block.text == title), 0)
    return blocks[start:] if _prose_size(blocks[:start]) * 5 < _prose_size(blocks) else blocks


def _has_lost_text(article: list[Block], whole: list[Block]) -> bool:
    """On a manual with many sections and tables, trafilatura keeps a small part, or leaves holes."""
    extracted = set(map(_letters, article))
    found = [i for i, block in enumerate(whole) if ends_sentence(block.text) and _letters(block) in extracted]
    spanned = whole[found[0] : found[-1] + 1] if found else []
    size = _prose_size(article)
    return size < _prose_size(whole) * _SHARE_OF_PAGE or size < _prose_size(spanned) * _SHARE_OF_SPAN


def _with_headings(article: list[Block], whole: list[Block]) -> list[Block]:
    """Trafilatura drops the subheadings of a page that has no element around its article."""
    extracted = set(map(_letters, article))
    dropped = {
        _letters(below): block
        for block, below in pairwise(whole)
        if block.heading > 1 and _letters(block) not in extracted
    }
    restored = []
    for block in article:
        if heading := dropped.pop(_letters(block), None):
            restored.append(heading)
        restored.append(block)
    return restored


def _prose_size(blocks: list[Block]) -> int:
    return sum(width(block.text) for block in blocks if ends_sentence(block.text))


def _is_around_article(node: LexborNode) -> bool:
    if node.tag in ("nav", "aside", "footer", "button"):
        return True
    if node.tag not in ("div", "section", "ul", "ol", "table", "p"):
        return False
    attributes = node.attributes
    names = f"{attributes.get('id') or ''} {attributes.get('class') or ''}"
    # A wrapper of the whole page may be called "sidebar-left", but it holds the headline.
    return _AROUND_ARTICLE.search(names) is not None and node.css_first("h1, main") is None


def _article(page: str) -> list[Block]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # its network libraries warn on import
        import trafilatura

        try:
            html = trafilatura.extract(page, output_format="html", include_comments=False)
        except Exception:  # the page is already parsed, so its text can be had without this
            return []
    return blocks_of(LexborHTMLParser(html).body) if html else []


def _is_link(block: Block) -> bool:
    return block.linked > (0.9 if ends_sentence(block.text) else 0.5) and block.heading != 1


def _letters(block: Block) -> str:
    return "".join(filter(str.isalnum, block.text[:200]))


def _is_too_deep(root: LexborNode | None) -> bool:
    level = [root] if root else []
    for _ in range(_ARTICLE_DEPTH):
        level = [child for node in level for child in node.iter()]
    return bool(level)


def page_title(tree: LexborHTMLParser) -> str:
    """Without the name of the site."""
    element = tree.css_first("title:not(svg title)")
    shared = tree.css_first('meta[property="og:title"]')
    shared_title = flowed(shared.attributes.get("content") or "") if shared else ""
    title = (flowed(element.text()) if element else "") or shared_title
    if len(title) > _TITLE_CHARACTERS:
        return title
    segments = [segment for segment in _SEPARATOR.split(title) if segment.strip()] or [title]
    longest = max(segments, key=width)
    headings = [flowed(node.text()) for node in tree.css("h1, h2")[:_HEADINGS_TRIED]]
    # A heading that is part of the title shows where the site's name begins, unless it is that name.
    headlines = [
        heading
        for heading in headings
        if (longest in heading and heading in title)
        or heading == segments[0]
        or (len(heading) * 2 > len(title) and title.startswith((f"{heading}-", f"{heading}_")))
    ]
    if headlines:
        return max(headlines, key=len)
    return (longest if width(longest) > 2 * width(segments[0]) else segments[0]).strip()
