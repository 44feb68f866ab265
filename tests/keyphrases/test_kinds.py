"""Kinds of fault in a list of keywords, each in several wordings.

A case in `kinds/` has a `text`, and says of its `top` keywords (10 unless given): the terms that it `has`, a
pattern that is `never` found, a pattern that is found `once`, and the `count` of some terms. One that
`fails` today says why.
"""

import re
import tomllib
from pathlib import Path

import pytest

import tfidf_cli

CASES = {
    f"{kind}-{number}": case
    for path in sorted(Path(__file__).with_name("kinds").glob("*.toml"))
    for kind, cases in tomllib.loads(path.read_text("utf-8")).items()
    for number, case in enumerate(cases, 1)
}


def as_expected(term):
    """A capital that only opens a sentence makes no difference, but an acronym's capitals do."""
    return term if term.isupper() else term.lower()


def marked(name, case):
    marks = [pytest.mark.xfail(reason=case["fails"], strict=True)] if "fails" in case else []
    return pytest.param(case, id=name, marks=marks)


@pytest.mark.parametrize("case", list(map(marked, CASES, CASES.values())))
def test_the_list_is_free_of_the_fault(case):
    keywords = tfidf_cli.keywords(case["text"], case.get("top", 10))
    terms, counts = [each.term for each in keywords], {as_expected(k.term): k.count for k in keywords}
    assert terms
    assert [term for term in case.get("has", ()) if as_expected(term) not in counts] == [], terms
    assert [term for term in terms if re.search(case.get("never", "^$"), term)] == [], terms
    assert {term: counts.get(term) for term in case.get("count", {})} == case.get("count", {}), counts
    if "once" in case:
        assert sum(bool(re.search(case["once"], term)) for term in terms) == 1, terms
