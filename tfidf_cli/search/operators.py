"""Reads AND, OR and NOT, and the brackets that group them.

AND binds more tightly than OR. NOT takes the next word, phrase or bracket, and excludes it from the whole
query or bracket that it stands in, as a dash does.
"""

import re
from collections import deque
from collections.abc import Callable

from tfidf_cli.documents import HAN, TfidfError
from tfidf_cli.search.syntax import BOOST, QUOTED, WIDE_QUOTES, Clause, Group, Role, is_prefix, parse

_OPERATORS = ("AND", "OR", "NOT")
may_have_operators = re.compile("AND|OR|NOT").search
_BESIDE_CHINESE = re.compile(rf"{QUOTED}|(?<=[{HAN} ])(?P<operator>AND|OR|NOT)(?=[{HAN} ])")
# The brackets of 401(k) or print() belong to their word.
_ITEM = re.compile(rf"-?(?:{QUOTED})(?:{BOOST})?|-?\(|\)|[^\s()](?:[^\s()]|\([^\s()]*\))*+")
_WIDE_BRACKETS = str.maketrans("（）", "()")
_MOST_OPERATORS, _DEEPEST = 1000, 50


def parse_operators(query: str, is_sentence: Callable[[str], bool]) -> tuple[list[Clause] | None, list[str]]:
    """The clauses, or None if the query has no operator; and notes on words that only look like one."""
    query = query.translate(WIDE_QUOTES).translate(_WIDE_BRACKETS)
    query = _BESIDE_CHINESE.sub(lambda found: f" {found[0]} " if found["operator"] else found[0], query)
    items = [item[0] for item in _ITEM.finditer(query)]
    # One that lacks an operand is a word, as in "AND gate" or "Portland OR".
    places = [
        place
        for place, item in enumerate(items[:-1])
        if item in _OPERATORS
        and items[place + 1] not in ("AND", "OR", ")")
        and (item == "NOT" or (place and items[place - 1] not in ("(", "-(")))
    ]
    if not places:
        return None, []
    if len(places) > _MOST_OPERATORS:
        raise TfidfError(f"the query has more than {_MOST_OPERATORS:,} operators")
    runs = (items[start + 1 : end] for start, end in zip([-1, *places], [*places, len(items)], strict=True))
    plain = ([item for item in run if item[0].isalnum()] for run in runs)
    if query.rstrip().endswith(("?", "？")) or any(
        len(run) > 2 and is_sentence(" ".join(run)) for run in plain
    ):
        return None, [f"the query is a sentence, so {items[places[0]]} was read as a word"]
    operators = set(places)
    waiting = deque((item, place in operators) for place, item in enumerate(items))
    return [Clause("", Role.REQUIRED, group=_group(waiting, 0))], []


def _group(waiting: deque[tuple[str, bool]], depth: int) -> Group:
    """Takes items, each with whether it is an operator, up to the bracket that closes the group."""
    if depth > _DEEPEST:
        raise TfidfError(f"the query's brackets are nested more than {_DEEPEST} deep")
    alternatives: list[list[list[Clause]]] = [[[]]]
    excluded: list[Clause] = []
    is_negated = False
    while waiting:
        item, is_operator = waiting.popleft()
        if item == ")":
            if depth:
                break
        elif is_operator and item == "OR":
            alternatives.append([[]])
        elif is_operator and item == "AND":
            alternatives[-1].append([])
        elif is_operator:
            is_negated = not is_negated
        else:
            if item in ("(", "-("):
                role = Role.REQUIRED if item == "(" else Role.EXCLUDED
                clauses = [Clause("", role, group=_group(waiting, depth + 1))]
            else:
                clauses = parse(item, lambda text: False)[0]
            for clause in clauses:
                if is_negated or clause.role is Role.EXCLUDED:
                    excluded.append(clause._replace(role=Role.EXCLUDED))
                elif (operand := alternatives[-1][-1]) and _is_plain(clause) and _is_plain(operand[-1]):
                    operand[-1] = Clause(f"{operand[-1].text} {clause.text}")  # iPhone 15 is one spelling.
                else:
                    operand.append(clause)
            is_negated = False
    kept = ([operand for operand in alternative if operand] for alternative in alternatives)
    return Group([alternative for alternative in kept if alternative], excluded)


def _is_plain(clause: Clause) -> bool:
    return clause == Clause(clause.text) and not is_prefix(clause.text)
