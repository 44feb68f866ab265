"""Markdown: prose only, without front matter, code blocks, link targets or shortcodes."""

import re
import tomllib
from collections.abc import Iterator

import pyromark
from selectolax.lexbor import LexborNode

from tfidf_cli.documents import Document
from tfidf_cli.readers.html.tags import escape_stray_brackets
from tfidf_cli.readers.html.tree import parse_tree, raw_blocks
from tfidf_cli.readers.options import ReadOptions
from tfidf_cli.readers.text.blocks import Block, assemble, flowed
from tfidf_cli.readers.text.characters import normalise, one_line
from tfidf_cli.readers.text.wrapping import resolve_hyphens, unwrap, width

_EXTENSIONS = (
    pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH | pyromark.Options.ENABLE_TASKLISTS
)
_CODE_SIGN = re.compile(r"[{}=<>$#]|\(\)|//")
_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(?!\n)(.*?)^(?:\1|\.\.\.)[ \t]*$", re.S | re.M)
_KEY = re.compile(r"^[\w\"'-]+[ \t]*[:=]", re.M)
_TITLE_ENTRY = re.compile(r"^title[ \t]*[:=](.{0,1000}(?:\n[ \t]+.{0,1000}){0,5})", re.M | re.I)
_CODE_SHORTCODE = re.compile(r"\{(?:\{[<%]|%-?) *(/|end)?(?:highlight|codeblock)\b[^{}\n]*\}\}?")
_NOT_PROSE = re.compile(
    r"\{\{[^{}]*\}\}|\{%[^{}]*%\}|\{[:#][^{}\n]*\}"  # shortcodes, template tags, attribute lists
    r"|\[\^[^\[\]\s]+\]:?|\[![A-Za-z]+\]|\[(?:TOC|toc)\]"  # footnote marks, call-outs
    r"|^\$\$[^$]*\$\$$"
    r"|^(?::::+|!!!) *\w*|^import .{1,200} from ['\"].*$",
    re.M,
)


def read_markdown(text: str, options: ReadOptions) -> Document:
    title, text = _split_front_matter(normalise(text))
    text = _CODE_SHORTCODE.sub(lambda shortcode: "\n```\n" if shortcode[1] else "\n```code\n", text)
    html = escape_stray_brackets(pyromark.html(_NOT_PROSE.sub("", text), options=_EXTENSIONS))
    blocks = raw_blocks(parse_tree(html).body, skip=_is_code)
    return assemble(title, [line for block in blocks if not block.text.isspace() for line in _lines(block)])


def _is_code(node: LexborNode) -> bool:
    """The parser takes any indented paragraph for code, so keep those that read as prose."""
    if node.tag != "pre":
        return False
    text = node.text().rstrip()
    return (
        node.css_first("code[class]") is not None
        or not text.endswith((".", "。", "！", "？"))
        or bool(_CODE_SIGN.search(text))
    )


def _lines(block: Block) -> Iterator[Block]:
    """Chinese editors show a single line end as a break, and joining there would fuse two words."""
    if block.heading or width(block.text) < len(block.text) * 1.5:
        yield block._replace(text=flowed(block.text))
    elif run := "\n".join(filter(None, map(one_line, block.text.split("\n")))):
        yield from (Block(resolve_hyphens(line)) for line in unwrap(run))


def _split_front_matter(text: str) -> tuple[str, str]:
    match = _FRONT_MATTER.match(text)
    if not match or not _KEY.search(match[2]):
        return "", text
    entry = _TITLE_ENTRY.search(match[2])
    return one_line(_title(entry[1], match[1])) if entry else "", text[match.end() :]


def _title(value: str, fence: str) -> str:
    """Only the title's own entry is parsed, so a slip elsewhere in the front matter costs nothing."""
    import yaml

    try:
        if fence == "+++":
            title = tomllib.loads(f"title = {value}")["title"]
        else:
            title = yaml.load(f"title: {value}", yaml.BaseLoader)["title"]
    except (ValueError, yaml.YAMLError, RecursionError):
        title = None
    return title if isinstance(title, str) else value.strip().strip("\"'")
