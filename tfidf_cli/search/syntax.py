"""The query language: "a phrase", -word, -"a phrase", word^2 and prefix*.

operators.py adds AND, OR and NOT.
"""

import re
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

QUOTED = "|".join(
    (
        r'(?<![0-9A-Za-z])"[^"“”]*["”]',  # the mark in 27" opens nothing
        r'[“”„][^"“”]*["“”]',
        "「[^「」]*」",
        "『[^『』]*』",
        "«[^«»]*»",
    )
)
BOOST = r"\^(\d{1,6}(?:\.\d+)?)(?![\d.])"
_IN_WORD = r'[^\s^"“”„「」『』«»]'
_PREFIX = r"[^\W_][\w.-]*[^\W_]\*"  # One letter is not enough, so A* and C* are names.
is_prefix = re.compile(_PREFIX).fullmatch
_OPERATOR = re.compile(
    rf"""(?: (?<!\S)(?P<minus>-) )? (?P<quoted>{QUOTED}) (?:{BOOST})?
    | (?<!\S) - (?P<excluded> [.@\#]?[^\W\d_]\S* )  # not real-time, -5 or --force
    | (?<!{_IN_WORD}) (?P<boosted>{_IN_WORD}+) {BOOST}
    | (?<!\S) (?P<prefix> {_PREFIX} ) (?!\S)""",
    re.VERBOSE,
)
_MAY_HAVE_OPERATOR = re.compile(r'["“”„「『«＂｢〝^*]|-(?<!\S-)').search
WIDE_QUOTES = str.maketrans("＂｢｣〝〞", '"「」“”')


class Role(Enum):
    OPTIONAL = auto()
    REQUIRED = auto()
    EXCLUDED = auto()


class Clause(NamedTuple):
    text: str
    role: Role = Role.OPTIONAL
    boost: float = 1.0
    group: "Group | None" = None  # Words with operators have this in place of a text.


class Group(NamedTuple):
    """A hit must match one of the alternatives, and so all of that alternative's operands."""

    alternatives: list[list[list[Clause]]]
    excluded: list[Clause]


def parse(query: str, is_sentence: Callable[[str], bool]) -> tuple[list[Clause], bool]:
    """The clauses, and whether they are prose, in which quotation marks and dashes may be mere punctuation.

    `is_sentence` judges the words that no operator takes.
    """
    if not _MAY_HAVE_OPERATOR(query):
        return [Clause(query)], False
    query = query.translate(WIDE_QUOTES)
    clauses: list[Clause] = []
    dashed, plain, start = [], [], 0
    for match in _OPERATOR.finditer(query):
        plain.append(query[start : match.start()])
        clauses.append(Clause(plain[-1]))
        start, boost = match.end(), float(match[3] or match[6] or 1)
        if match["quoted"]:
            clauses.append(
                Clause(match["quoted"][1:-1], Role.EXCLUDED if match["minus"] else Role.REQUIRED, boost)
            )
        elif match["excluded"]:
            dashed.append(len(clauses))
            clauses.append(Clause(match["excluded"], Role.EXCLUDED))
        else:
            clauses.append(Clause(match["boosted"] or match["prefix"], boost=boost))
    clauses.append(Clause(query[start:]))
    prose = any(_asks(clauses[place].text) for place in dashed) or is_sentence(
        " ".join([*plain, query[start:]])
    )
    if prose:
        # Inside a sentence a star is no wildcard: what does char* mean?
        clauses = [each._replace(text=each.text[:-1]) if is_prefix(each.text) else each for each in clauses]
        # Inside a sentence a dash is part of it: what does rm -rf do?
        end = max(
            place
            for place, clause in enumerate(clauses)
            if not place or (clause.text.strip() if clause.role is not Role.EXCLUDED else _asks(clause.text))
        )
        for place in dashed:
            if place <= end:
                clauses[place] = Clause(clauses[place].text)
    return [clause for clause in clauses if clause.text.strip()], prose


def _asks(text: str) -> bool:
    return text.endswith(("?", "？"))
