"""Small documents, and helpers that several test files share."""

import json
import random
import sys

from tfidf_cli import Corpus
from tfidf_cli.analysis.analyzer import analyzer_for
from tfidf_cli.analysis.settings import AnalysisSettings

COMMAND = [sys.executable, "-m", "tfidf_cli"]
FRUIT = ["apple apple pear plum", "pear fig", "fig kiwi lime"]
POSTS = {
    "bees.txt": "Keeping bees\n\nA beehive needs a queen. The beekeeper opens the beehive in spring.\n\n"
    "Honey is taken in summer, and the garden smells of wax.\n",
    "glaze.md": "# Mixing a glaze\n\nA glaze is powdered glass. The potter dips each bowl in the glaze.\n\n"
    "The kiln melts it, and the garden shed grows warm.\n",
    "kiln.txt": "Firing a kiln\n\nThe potter stacks the kiln with bowls. A wood kiln burns for two days.\n\n"
    "Ash settles on the clay and forms a natural glaze.\n",
    "tea.txt": "绿茶的冲泡\n\n绿茶不宜用沸水冲泡。水温太高，茶叶会发苦。\n\n玻璃杯适合观察绿茶的茶叶。\n",
    "vectors.txt": "向量数据库入门\n\n向量数据库保存文本的向量。检索时，向量数据库比较向量的距离。\n\n"
    "Python 客户端可以批量写入索引。\n",
}
TEXTS = list(POSTS.values())
NOUNS = (  # noqa: SIM905
    "kiln glaze clay potter bowl anvil hammer furnace harbor anchor rudder compass lantern orchard barrel "
    "cellar saddle bridle meadow falcon timber chisel mortar quarry"
).split()
CHINESE_NOUNS = ["茶叶", "水温", "数据库", "索引", "电池", "屏幕", "铁路", "车站", "森林", "河流"]


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8", newline="")
    return folder


def jsonl(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def write_rows(path, rows):
    path.write_text(jsonl(rows), "utf-8")
    return path


def prose(chance, sentences=4, chinese=0.3):
    if chance.random() < chinese:
        return "".join("{}{}的{}和{}。".format(*chance.choices(CHINESE_NOUNS, k=4)) for _ in range(sentences))
    return " ".join("The {} {} is near a {}.".format(*chance.choices(NOUNS, k=3)) for _ in range(sentences))


def many_texts(count, seed=0, **shape):
    chance = random.Random(seed)
    return [prose(chance, **shape) for _ in range(count)]


def many_rows(count, seed=0, **shape):
    return [{"id": f"r{n}", "text": text} for n, text in enumerate(many_texts(count, seed, **shape))]


def scored(corpus, top_k=1000):
    """For each document, its keywords' scores by term."""
    return [{k.term: k.score for k in found.keywords} for found in corpus.keywords(top_k)]


def scores(texts, **options):
    return scored(Corpus(texts=texts, **options))


def assert_refused(done, *words):
    """Exit 2, with one line that names the cause."""
    assert done.returncode == 2, done
    assert len(done.stderr.splitlines()) == 1, done.stderr
    for word in words:
        assert word in done.stderr


def batch_of(documents, settings=None):
    return analyzer_for(settings or AnalysisSettings()).analyze(documents)


def records_of(documents, settings=None):
    return batch_of(documents, settings).pack()
