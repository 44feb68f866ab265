"""Markup that is glued to a word, such as a mention, a LaTeX command or an emoticon's code."""

import re
from collections.abc import Iterator
from itertools import chain

import numpy as np

from tfidf_cli.analysis.apparatus.runs import Runs
from tfidf_cli.analysis.tokenizing.tokens import Tokens
from tfidf_cli.arrays import is_one_of, where_true
from tfidf_cli.documents import HAN
from tfidf_cli.lexicon.keys import keys_of

_OPENS_MARKUP = "@\\$[{/<"  # Each choice below starts with one of these.
_MARKUP = re.compile(
    rf"""@(?:(?<![A-Za-z0-9._]@)|(?<=\bRT@))[\w-]{{1,30}}(?![\w-])              # a mention
    | \\(?:(?:cite|ref|eqref|label|begin|end)\w*\{{[^{{}}\n]{{0,200}}\}}|[A-Za-z]+)  # a LaTeX command
    | \$(?=[^$\n]{{0,200}}[\\^_{{])[^$\s][^$\n]{{0,400}}(?<!\s)\$(?!\d)       # maths, but not two prices
    | \[(?<![A-Za-z0-9]\[)(?:[{HAN}]{{1,4}}|[a-z]{{2,12}}(?:\ [a-z]{{2,12}})?)\]  # [doge], [citation needed]
    | \{{(?<!\S\{{)[a-z]{{2,15}}\}}                                          # a transcriber's note
    | /(?<![\w/:)]/)[A-Za-z.][\w.-]{{0,60}}(?:/[A-Za-z0-9_.-]{{1,60}})+          # the path of a file
    | <(?<![^\s:]<)[A-Za-z]+(?:\ [a-z]+){{1,3}}>                            # <Media omitted>
    | <(?<![^\n\]\ ]<)[@+]?[\w|-]{{2,20}}>(?=\ )(?<![A-Z]>)                  # a speaker in IRC
    """,
    re.VERBOSE,
)
# These say that a post was passed on. RT does so anywhere in a text with mentions, and the others before one.
_RETWEET, _PASSES_ON = keys_of(["rt"]), keys_of(["mt", "qt", "cc", "ht"])


def find(tokens: Tokens) -> Iterator[Runs]:
    text, spans, done = tokens.joined.text, [], 0
    # `str.find` reaches the opening characters far sooner than a search for the pattern would.
    for start in sorted(chain.from_iterable(_offsets_of(opener, text) for opener in _OPENS_MARKUP)):
        if start >= done and (match := _MARKUP.match(text, start)):
            spans.append(match.span())
            done = match.end()
    if spans:
        yield Runs.of_spans(tokens, spans)
    if mentions := [start for start, _ in spans if text[start] == "@"]:
        firsts, retweets = tokens.start.searchsorted(mentions), where_true(tokens.key == _RETWEET)
        yield Runs(firsts - 1, firsts).where(is_one_of(tokens.key[firsts - 1], _PASSES_ON))
        yield Runs(retweets, retweets + 1).where(np.isin(tokens.document[retweets], tokens.document[firsts]))


def _offsets_of(character: str, text: str) -> Iterator[int]:
    offset = -1
    while (offset := text.find(character, offset + 1)) >= 0:
        yield offset
