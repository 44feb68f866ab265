"""Markdown: prose only, without front matter, code blocks, link targets or shortcodes."""

import re
import tomllib
from functools import cache

import yaml
from markdown_it import MarkdownIt

from tfidf_cli.documents import Document, TfidfError
from tfidf_cli.readers import limits
from tfidf_cli.readers.blocks import Block, assemble
from tfidf_cli.readers.characters import one_line, unify_line_ends
from tfidf_cli.readers.html_blocks import blocks_of, parse_tree
from tfidf_cli.readers.markup_in_text import escape_stray_brackets

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(?!\n)(.*?)^(?:\1|\.\.\.)[ \t]*$", re.S | re.M)
_KEY = re.compile(r"^[\w\"'-]+[ \t]*[:=]", re.M)
_TITLE_ENTRY = re.compile(r"^title[ \t]*[:=](.{0,1000}(?:\n[ \t]+.{0,1000}){0,5})", re.M | re.I)
_CODE_SHORTCODE = re.compile(r"\{(?:\{[<%]|%-?) *(/|end)?(?:highlight|codeblock)\b[^{}\n]*\}\}?")
_NOT_PROSE = re.compile(
    r"\{\{[^{}]*\}\}|\{%[^{}]*%\}|\{[:#][^{}\n]*\}"  # shortcodes, template tags, attribute lists
    r"|\[\^[^\[\]\s]+\]:?|\[![A-Za-z]+\]|\[(?:TOC|toc)\]"  # footnote marks, call-outs
    r"|^(?::::+|!!!) *\w*|^import .{1,200} from ['\"].*$",
    re.M,
)


@cache
def _markdown() -> MarkdownIt:
    # The parser silently drops what lies deeper than maxNesting, so that case is refused below.
    options = {"maxNesting": limits.MARKDOWN_DEPTH + 2}
    return MarkdownIt("commonmark", options).enable(["table", "strikethrough"])


def parse_markdown(text: str) -> Document:
    title, text = _split_front_matter(unify_line_ends(text))
    text = _CODE_SHORTCODE.sub("\n```\n", text)
    markdown = _markdown()
    tokens = markdown.parse(_NOT_PROSE.sub("", text))
    if any(token.level > limits.MARKDOWN_DEPTH for token in tokens):
        raise TfidfError(f"Markdown is nested deeper than the limit of {limits.MARKDOWN_DEPTH} levels")
    prose = [token for token in tokens if token.type not in ("fence", "code_block")]
    html = escape_stray_brackets(markdown.renderer.render(prose, markdown.options, {}))
    blocks: list[Block] = blocks_of(parse_tree(html).body, skip=("pre",))
    return assemble(title, blocks)


def _split_front_matter(text: str) -> tuple[str, str]:
    match = _FRONT_MATTER.match(text)
    if not match or not _KEY.search(match[2]):
        return "", text
    entry = _TITLE_ENTRY.search(match[2])
    return one_line(_title(entry[1], match[1])) if entry else "", text[match.end() :]


def _title(value: str, fence: str) -> str:
    """Only the title's own entry is parsed, so a slip elsewhere in the front matter costs nothing."""
    try:
        if fence == "+++":
            title = tomllib.loads(f"title = {value}")["title"]
        else:
            title = yaml.load(f"title: {value}", yaml.BaseLoader)["title"]
    except (ValueError, yaml.YAMLError, RecursionError):
        title = None
    return title if isinstance(title, str) else value.strip().strip("\"'")
