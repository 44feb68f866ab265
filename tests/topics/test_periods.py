"""--group-by FIELD:PERIOD, with topics and with keywords."""

import random
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from samples import assert_refused, write_rows
from scipy.stats import fisher_exact
from topic_samples import complaints

from tfidf_cli import Corpus
from tfidf_cli.fields.groups import GroupField
from tfidf_cli.topics.trends import shares_of


def names(period, *dates):
    rows = [{"text": "A kiln.", "date": date} for date in dates]
    return [(group.name, group.documents) for group in Corpus(texts=rows, group_by=f"date:{period}").groups()]


@pytest.mark.parametrize(
    ("period", "expected"),
    [
        ("day", ["2023-12-31", "2024-03-05", "2024-12-30"]),
        ("week", ["2023-W52", "2024-W10", "2025-W01"]),
        ("month", ["2023-12", "2024-03", "2024-12"]),
        ("quarter", ["2023-Q4", "2024-Q1", "2024-Q4"]),
        ("year", ["2023", "2024"]),
    ],
)
def test_periods_are_named_and_come_in_order_of_time(period, expected):
    found = names(period, "Dec 30, 2024", "2024年3月5日", "2023-12-31T23:30:00+08:00")
    assert [name for name, _ in found] == expected


def test_one_date_shows_whether_days_come_first_and_the_undated_come_last():
    assert names("month", "soon", "3/1/2024", None, "25/2/2024", "2024") == [
        ("2024-01", 1),
        ("2024-02", 1),
        ("", 3),
    ]
    assert names("month", "3/1/2024", "2/25/2024") == [("2024-02", 1), ("2024-03", 1)]
    assert names("year", "3/1/2024") == [("2024", 1)]


@pytest.mark.parametrize(
    ("dates", "cause"),
    [(["3/1/2024"], "cannot tell"), (["25/1/2024", "1/25/2024"], "some dates"), (["soon"], "gives no month")],
)
def test_dates_that_cannot_be_read_are_refused(cli, dates, cause):
    write_rows(Path("a.jsonl"), [{"text": "A kiln.", "date": date} for date in dates])
    assert_refused(cli("keywords", "a.jsonl", "--group-by", "date:month"), cause)


def test_keywords_are_what_is_new_in_each_period_even_if_it_lasts():
    months = {"2024-01": "The kiln.", **{f"2024-0{n}": "The kiln and the glaze." for n in range(2, 8)}}
    rows = [{"text": text, "date": month} for month, text in months.items() for _ in range(5)]
    january, february, march, *_ = Corpus(texts=rows[::-1], group_by="date:month").groups()
    assert [[theme.term for theme in group.keywords] for group in (january, february)] == [
        ["kiln"],
        ["glaze"],
    ]
    assert [(each.documents_outside, each.keywords[0].share_outside) for each in (february, march)] == [
        (5, 0),
        (10, 0.5),
    ]


def test_a_real_rise_is_marked_in_every_output(cli):
    rows = [
        row | {"date": "2024-03-09" if "power" in row["id"] else f"2024-0{1 + n % 3}-09"}
        for n, row in enumerate(complaints())
    ]
    write_rows(Path("a.jsonl"), rows)
    asked = ["topics", "a.jsonl", "--group-by", "date:month"]
    power = cli(*asked, "-f", "jsonl").records[1]
    assert [(each["group"], each["change"]) for each in power["groups"]] == [
        ("2024-01", ""),
        ("2024-02", ""),
        ("2024-03", "rise"),
    ]
    assert power["trend"] == "rise" and "▲" in cli(*asked, "-f", "table").stdout
    cli(*asked, "-o", "a.xlsx")
    (chart,) = openpyxl.load_workbook("a.xlsx")["Grid"]._charts
    assert (chart.tagname, chart.series[1].val.numRef.f) == ("lineChart", "Grid!$B$3:$D$3")


def test_chance_alone_is_seldom_marked():
    chance, marked = random.Random(0), 0
    for _ in range(100):
        groups = [[(f"2024-{chance.randint(1, 12):02}",)] for _ in range(600)]
        topic_of = np.array([chance.randrange(8) for _ in groups])
        shares, trends = shares_of(groups, [GroupField.of("date:month")], topic_of, 8)
        marked += any(trends) or any(each.change for own in shares for each in own)
    assert marked <= 8


@pytest.mark.parametrize("later", range(10, 40, 3))
def test_a_step_agrees_with_scipys_exact_test(later):
    groups, topic_of = (
        [[("2023",)]] * 50 + [[("2024",)]] * 60,
        np.repeat([0, 1, 0, 1], [10, 40, later, 60 - later]),
    )
    shares, _ = shares_of(groups, [GroupField.of("date:year")], topic_of, 2)
    chance = fisher_exact([[later, 60 - later], [10, 40]], alternative="greater").pvalue
    assert (shares[0][1].change == "rise") == (chance < 0.05 / 4 / 2)
