"""The plain words of `keywords --explain` on a terminal."""

import re

import pytest

from tfidf_cli.cli.reasons import reasons

TEXT = "# Kilns\n\nA kiln fires clay. Glaze melts in the kiln, and the potter lets the kiln cool overnight.\n"


def explanation(tf=1.0, idf=5.0, **factors):
    return {"tf": tf, "idf": idf, "factors": {"norm": 0.001, "rarity": 3.0} | factors}


def test_the_factors_that_set_a_keyword_apart_come_first():
    listed = [explanation(tf=2, repetition=1.5, title=2), explanation(), explanation(overlap=0.5, length=1.1)]
    assert reasons(listed) == [
        "repeated more ×3, more in the title ×2",
        "",
        "overlaps a better keyword ×0.5",
    ]


def test_a_lone_keyword_shows_its_own_strongest_factors():
    alone = explanation(title=4, context=0.5, length=1.3)
    assert reasons([alone]) == ["more in the title ×4, rarer ×3, used in passing ×0.5"]


@pytest.mark.parametrize("options", [[], ["--rank", "textrank"], ["--preset", "sklearn"]])
def test_the_tables_numbers_multiply_to_the_score(cli, options):
    table = cli("keywords", "--explain", "-k", "3", "-f", "table", *options, stdin=TEXT).stdout
    records = cli("keywords", "-k", "3", "-f", "jsonl", *options, stdin=TEXT).records
    products = [
        float(a) * float(b) * float(c) for a, b, c in re.findall(r"tf (\S+) × idf (\S+) × ([\d.e-]+)", table)
    ]
    assert products == pytest.approx([each["score"] for each in records[0]["keywords"]], rel=0.06)


def test_scores_of_zero_have_no_reasons(cli):
    done = cli("keywords", "--explain", "-f", "table", "--preset", "textbook", stdin=TEXT)
    assert (done.returncode, "idf 0" in done.stdout) == (0, True)
