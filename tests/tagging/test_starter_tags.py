"""The first set of tags for a site that has none."""

import random
from collections import Counter

import pytest
from samples import write_files

from tfidf_cli import Corpus

ENGLISH = {
    "sourdough": "flour dough oven crust yeast loaf",
    "telescope": "lens mirror planet orbit galaxy comet",
    "marathon": "runner pace shoe mile race knee",
    "guitar": "chord string melody fret tuning song",
}
CHINESE = {
    "绿茶": "茶叶 茶杯 水温 香气 茶园 龙井",
    "围棋": "棋盘 棋手 布局 定式 官子 比赛",
    "摄影": "镜头 光圈 快门 相机 构图 胶片",
    "游泳": "泳池 换气 蛙泳 教练 泳镜 水花",
}


def posts_on(subjects, count=8, seed=1, footer=""):
    """Each post has its subject in its title and in each sentence, beside words that go with it."""
    chooser, posts = random.Random(seed), []
    for subject, words in subjects.items():
        shape = "The {} needs the {} and the {} of a {}. " if words.isascii() else "{}的{}和{}都在{}里。"
        for _ in range(count):
            sentences = [shape.format(subject, *chooser.sample(words.split(), 3)) for _ in range(4)]
            posts.append({"title": subject, "text": "".join(sentences) + "\n\n" + footer})
    return posts


def uses_in(posts):
    return Counter(tag.term for each in Corpus(texts=posts).tags() for tag in each.tags)


@pytest.mark.parametrize("subjects", [ENGLISH, CHINESE])
def test_each_subject_tags_its_posts(subjects):
    uses = uses_in(posts_on(subjects))
    assert {subject: uses[subject] for subject in subjects} == dict.fromkeys(subjects, 8)
    assert min(uses.values()) > 1


@pytest.mark.parametrize(
    ("others", "twins", "words"),
    [
        (CHINESE, ["Vue", "Vue 3.0", "Vue3响应式"], "组件 模板 前端 框架 渲染 路由"),
        (CHINESE, ["自动驾驶", "无人驾驶"], "汽车 雷达 道路 司机 传感器 地图"),
        (ENGLISH, ["Python", "Python 3"], "module script syntax package import loop"),
    ],
)
def test_near_twins_are_one_tag(others, twins, words):
    """A twin's posts use the other name too. Without that, nothing tells a synonym from a sibling."""
    posts = posts_on(others) + posts_on({twins[0]: words}, 5)
    for seed, twin in enumerate(twins[1:], 2):
        posts += [
            post | {"text": f"{twins[0]}: {post['text']} {twins[0]}."}
            for post in posts_on({twin: words}, 3, seed)
        ]
    uses = uses_in(posts)
    assert [tag for tag in uses if tag in twins] == twins[:1]
    assert uses[twins[0]] > 5


@pytest.mark.parametrize(
    ("subjects", "advertisement", "name"),
    [
        (ENGLISH, "Buy the Zorkmid Handbook today. The Zorkmid Handbook makes experts.", "Zorkmid"),
        (CHINESE, "欢迎购买《区块链实战》。《区块链实战》讲透区块链。", "区块链"),
    ],
)
def test_an_advertisement_that_recurs_gives_no_tag(subjects, advertisement, name):
    posts = posts_on(subjects, 6) + posts_on(subjects, 3, seed=2, footer=advertisement)
    assert not [tag for tag in uses_in(posts) if name in tag]


def test_a_name_that_one_post_is_about_gives_no_tag():
    posts = posts_on(ENGLISH) + posts_on({"Tetris": "block row puzzle score level game"}, 1)
    assert "Tetris" not in uses_in(posts)


def test_the_set_is_saved_edited_and_given_back(cli, tmp_path):
    posts = enumerate(posts_on(ENGLISH))
    write_files(tmp_path / "site", {f"{n}.md": f"# {post['title']}\n\n{post['text']}" for n, post in posts})
    printed = cli("tag", "site", "--save", "tags.txt", "-f", "jsonl").records
    saved = (tmp_path / "tags.txt").read_text().splitlines()
    assert sorted(saved) == sorted({tag["term"] for record in printed for tag in record["tags"]})

    (tmp_path / "tags.txt").write_text("guitar\nmarathon\n")
    again = cli("tag", "site", "--vocabulary", "tags.txt", "-f", "jsonl").records
    assert Counter(tag["term"] for record in again for tag in record["tags"]) == {"guitar": 8, "marathon": 8}

    refused = cli("tag", "site", "--save", "tags.txt")
    assert (refused.returncode, (tmp_path / "tags.txt").read_text()) == (2, "guitar\nmarathon\n")
