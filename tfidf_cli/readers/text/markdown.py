"""Markdown: the prose, without maths, link targets or shortcodes. Front matter and code are set aside."""

import re
from collections.abc import Iterator

import pyromark
from selectolax.lexbor import LexborNode

from tfidf_cli.documents import HAN, Document
from tfidf_cli.readers.front_matter.entries import read_below
from tfidf_cli.readers.front_matter.finding import find_in_markdown
from tfidf_cli.readers.hidden import Hidden
from tfidf_cli.readers.html.tags import escape_stray_brackets
from tfidf_cli.readers.html.tree import raw_blocks
from tfidf_cli.readers.html.visibility import visible_tree
from tfidf_cli.readers.options import ReadOptions
from tfidf_cli.readers.text.blocks import Block, assemble, flowed
from tfidf_cli.readers.text.characters import normalise, one_line
from tfidf_cli.readers.text.wrapping import resolve_hyphens, unwrap, width

_EXTENSIONS = (
    pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_MATH
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_WIKILINKS
)
_CODE_SIGN = re.compile(r"[{}=<>$#]|\(\)|//")
_FOOTNOTE_MARK = re.compile(r'<sup class="footnote-[\w-]+">(?:<a href="[^"<>]*">)?\d+(?:</a>)?</sup>')
# The second form is blogdown's, which wraps maths in a code span.
_MATHS = re.compile(r'<span class="math math-(\w+)">([^<]*)</span>(?=(\d?))|<code>\$[^<$]++\$</code>')
_HAN = re.compile(f"[{HAN}]")

_BRACES = r"\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\}"  # nested up to three deep
_SHORTCODE = r"\{(?:\{[<%]|%-?) *"
_CODE_NAME = r"(?:highlight|codeblock|mermaid|katex|math|comment)\b[^{}\n]*+\}\}?"
_LISTING = re.compile(
    rf"{_SHORTCODE}(?:highlight|codeblock)\b[^{{}}\n]*+\}}\}}?(.*?){_SHORTCODE}(?:/|end){_CODE_NAME}", re.S
)
_NOT_ALPHANUMERIC = re.compile(r"[\W_]")
# What site generators add to Markdown and the parser has no option for. Code is matched first and
# kept as it is, so that syntax which a post only quotes has no effect.
_GENERATOR_SYNTAX = re.compile(
    "|".join(
        (
            r"(?P<code>^[ >]*+(?P<fence>```++(?=[^`\n]*$)|~~~++)(?s:.*?)(?:^[ >]*+(?P=fence)|\Z)"
            r"|(?<!`)(?P<ticks>`{1,3}+)(?!`)[^\n]{1,500}?(?P=ticks))",
            rf"{_SHORTCODE}{_CODE_NAME}(?s:(?!{_SHORTCODE}{_CODE_NAME}).)*?{_SHORTCODE}(?:/|end){_CODE_NAME}",
            r"\{\{[^{}]*+\}\}|\{%[^{}]*%\}|\{[:#][^{}\n]*+\}",  # shortcodes, template tags, attribute lists
            r"\[\^[^\[\]\s]++\](?!:)",  # footnote marks, with or without their note
            r"\[![A-Za-z]++\][+-]?|\[(?:TOC|toc)\]|^(?::::+|!!!) *\w*",  # call-outs
            r"(?<!\S)%%(?:[^%]|%(?!%))*+%%(?!\S)|(?<= )\^[\w-]++$",  # Obsidian's comments and block ids
            r"^ *+\$\$[^$]*+\$\$ *$",  # the parser ends maths at a blank line, or at one that starts with "-"
            r"\\{1,2}[(\[](?=[^\n]{0,200}?\\[a-z]{2}|\n)(?:[^\\]|\\++[^()\[\]\\])*+\\{1,2}[)\]]",  # MathJax
            r"""^(?:import (?:[\w*, ]{1,200}+|[\w, ]*+\{[^{}]*+\} from )['"]"""  # MDX: modules
            r"|export (?:(?:const|let|var) \w++ *=|(?:async )?function\b|default\b|[{*]))"
            r".*+(?:\n.++|\n++[ \t})\]].*+)*+",
            rf"""<[A-Z][\w.]*+(?:(?:\s++[\w-]++(?:=(?:"[^"]*+"|'[^']*+'|{_BRACES}))?)*+\s*+/>"""  # components
            rf"""|(?:\s++[\w-]++="[^"]*+")*+\s++[\w-]++={_BRACES}(?:[^<>{{}}]++|{_BRACES})*+>)""",
            r"\{/\*[^{}]*\*/\}",  # and comments
        )
    ),
    re.M,
)


def read_markdown(text: str, options: ReadOptions) -> Document:
    return read_below(text, find_in_markdown(text), lambda body, title: _read_body(body, options, title))


def _read_body(text: str, options: ReadOptions, title: str) -> Document:
    text = _GENERATOR_SYNTAX.sub(_in_place_of_generator_syntax, normalise(text))
    html = _MATHS.sub(_in_place_of_maths, _FOOTNOTE_MARK.sub("", pyromark.html(text, options=_EXTENSIONS)))
    hidden = Hidden(options)
    blocks = raw_blocks(visible_tree(escape_stray_brackets(html), hidden).body, is_code=_is_code)
    lines = [line for block in blocks if not block.text.isspace() for line in _lines(block)]
    return hidden.noted_in(assemble(title, lines))


def _in_place_of_generator_syntax(match: re.Match[str]) -> str:
    """A generator's own code block becomes HTML on one line, in which the parser can find no Markdown."""
    if listing := _LISTING.fullmatch(match[0]):
        escaped = _NOT_ALPHANUMERIC.sub(lambda mark: f"&#{ord(mark[0])};", listing[1])
        return f'<pre><code class="listing">{escaped}</code></pre>'
    return match["code"] or ""


def _in_place_of_maths(match: re.Match[str]) -> str:
    """A formula in a sentence becomes an ellipsis, so that the words around it do not form a phrase."""
    style, formula, digit_after = match.groups("")
    if style == "display":
        return " "
    if digit_after or (_HAN.search(formula) and "\\" not in formula):
        return f"${formula}$"  # two prices, as in US$5 to US$10 (Pandoc's rule)
    return formula if formula.isalnum() else "…"  # $k$-means keeps its k


def _is_code(node: LexborNode) -> bool:
    """The parser takes any indented paragraph for code, so keep those that read as prose."""
    text = node.text().rstrip()
    return (
        node.css_first("code[class]") is not None
        or not text.endswith((".", "。", "！", "？"))
        or bool(_CODE_SIGN.search(text))
    )


def _lines(block: Block) -> Iterator[Block]:
    """Chinese editors show a single line end as a break, and joining there would fuse two words."""
    if block.is_code:
        yield block._replace(text="\n".join(map(str.rstrip, normalise(block.text).split("\n"))).strip("\n"))
    elif block.heading or width(block.text) < len(block.text) * 1.5:
        yield block._replace(text=flowed(block.text))
    elif run := "\n".join(filter(None, map(one_line, block.text.split("\n")))):
        yield from (Block(resolve_hyphens(line), within=block.within) for line in unwrap(run))
