"""How well `tfidf tag` finds the tags that authors gave, and what it costs.

python benchmarks/tags.py EVAL_FOLDER [quality] [unseen] [untagged] [speed] [scale] [fit]

quality   F1@3 on the held-out fifth of each site, with all other tags and with 30 tagged documents
unseen    the same, with a prior that was fitted to the other sites only
untagged  the shared set that each site gets once its tags are removed
speed     2,000 Markdown posts, against `tfidf keywords`
scale     100,000 rows with 5,000 tags
fit       rewrites tfidf_cli/tagging/prior.json from the tagged documents; the held-out ones play no part
"""

import json
import random
import sys
from collections import Counter
from functools import cache
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
from measure import TFIDF, measure

from tfidf_cli import Corpus
from tfidf_cli.engine.collection import Collection
from tfidf_cli.engine.ledger import Ledger
from tfidf_cli.resolving import resolve
from tfidf_cli.tagging import model
from tfidf_cli.tagging.features import NAMES, Features
from tfidf_cli.tagging.mentions import Mentions
from tfidf_cli.tagging.ridge import Ridge
from tfidf_cli.tagging.tag_set import TagNames, TagSet
from tfidf_cli.tagging.texts import Texts
from tfidf_cli.training.gold import accuracy, answers_of, comparable

SITES = ("zh_blog", "zh_cosx", "zh_hknews", "en_chen", "en_se_cooking", "en_18f")
DRAWS = 3  # of 30 tagged documents


@cache
def rows_of(site: str) -> list[dict]:
    with (Path(sys.argv[1]) / "tags" / f"{site}.jsonl").open(encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def with_only(rows: list[dict], tagged: int, seed: int) -> list[dict]:
    kept = set(random.Random(seed).sample([row["id"] for row in rows if row["tags"]], tagged))
    return [row if row["id"] in kept else row | {"tags": []} for row in rows]


def judged(site: str, rows: list[dict], top_k: int | None) -> tuple[list, list[list[str]]]:
    found = {each.id: [comparable(tag.term) for tag in each.tags] for each in Corpus(texts=rows).tags(top_k)}
    gold = rows_of(f"{site}.gold")
    return [answers_of("keywords", row) for row in gold], [found[row["id"]] for row in gold]


def figures(site: str) -> list[float]:
    rows = rows_of(site)
    few = [accuracy(*judged(site, with_only(rows, 30, seed), 3), 3).f1 for seed in range(DRAWS)]
    answers, found = judged(site, rows, None)
    right = sum(own.grade(tag) >= 0 for own, tags in zip(answers, found, strict=True) for tag in tags)
    offered = sum(map(len, found))
    unasked = (
        offered / len(found),
        100 * right / offered,
        100 * right / sum(len(own.keywords) for own in answers),
    )
    return [accuracy(*judged(site, rows, 3), 3).f1, float(np.mean(few)), *unasked]


def table(heading: str, of_site) -> None:
    print(f"| site | {heading} |")
    rows = []
    for site in (*SITES, "mean"):
        rows.append(of_site(site) if site in SITES else np.mean(rows, axis=0))
        print(f"| {site} |", *(f"{value:.1f} |" for value in rows[-1]), flush=True)


def quality(of_site=figures) -> None:
    table("F1@3 | with 30 tagged | without -k: tags | precision | recall", of_site)


@cache
def examples(site: str) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Features, labels and importance, for the site at several sizes. Each size counts alike."""
    tagged, (settings, ranking) = [row for row in rows_of(site) if row["tags"]], resolve({})
    parts = []
    for size, draws in ((8, 12), (30, 6), (100, 2), (len(tagged), 1)):
        for seed in range(draws):
            rows = random.Random(seed).sample(tagged, size)
            texts = Texts([Collection([], rows, settings, Ledger())], ranking)
            tags = TagSet([row["tags"] for row in rows], TagNames(settings.analysis))
            features = Features(texts, tags, Mentions(texts, tags.names), Ridge(texts.vectors, tags.tagged))
            for pairs in features.blocks(tags.tagged):
                parts.append((pairs.features, pairs.is_right, np.full(len(pairs.tag), 100 / size / draws)))
    return parts


def fitted(sites: list[str]) -> np.ndarray:
    features, is_right, importance = map(np.concatenate, zip(*chain(*map(examples, sites)), strict=True))
    return model.fit(features, is_right, np.zeros(len(NAMES)), 1, importance, np.zeros(len(NAMES)))


def fit() -> None:
    weights = dict(zip(NAMES, fitted(list(SITES)).round(2).tolist(), strict=True))
    model.PRIOR_FILE.write_text(json.dumps(weights, indent=1) + "\n")


def unseen() -> None:
    def without_own_prior(site: str) -> list[float]:
        with patch.object(model, "prior", return_value=fitted([other for other in SITES if other != site])):
            return figures(site)

    quality(without_own_prior)


def untagged() -> None:
    def of_site(site: str) -> list[float]:
        rows, row = with_only(rows_of(site), 0, 0), []
        for top_k in (None, 3):
            found = [[tag.term for tag in each.tags] for each in Corpus(texts=rows).tags(top_k)]
            uses = list(Counter(chain(*found)).values())
            row += [len(uses), 100 * uses.count(1) / len(uses), 100 * sum(map(bool, found)) / len(rows)]
        return [*row, accuracy(*judged(site, rows, 3), 3).f1]

    table("tags | % used once | % of documents tagged | -k 3: tags | % once | % tagged | F1@3", of_site)


def compare(label: str, path: Path, *variants: list[str]) -> None:
    for command in (["keywords"], *variants):
        with TemporaryDirectory() as cache_folder:
            first, again = (measure([*TFIDF, *command, path], Path(cache_folder)) for _ in range(2))
        costs = f"{first.seconds:.1f} s | {first.megabytes:.0f} MB | cached: {again.seconds:.1f} s"
        print(f"| {label} | {' '.join(command)} | {costs} |", flush=True)


def speed() -> None:
    for sites in (("zh_hknews", "zh_blog"), ("en_chen", "en_18f", "en_se_cooking")):
        with TemporaryDirectory() as folder:
            for number, row in enumerate([*chain(*map(rows_of, sites))][:2000]):
                title, tags = (json.dumps(row[name], ensure_ascii=False) for name in ("title", "tags"))
                body = row["text"].replace("\n", "\n\n")
                Path(folder, f"{number}.md").write_text(
                    f"---\ntitle: {title}\ntags: {tags}\n---\n{body}", "utf-8"
                )
            compare(f"2,000 posts, {sites[0][:2]}", Path(folder), ["tag"], ["tag", "-k", "3"])


def scale() -> None:
    """Each row joins two real questions. Each real tag is dealt at random into ten."""
    chance, rows = random.Random(0), [row for row in rows_of("en_se_cooking") if row["tags"]]
    with TemporaryDirectory() as folder:
        path = Path(folder, "rows.jsonl")
        with path.open("w") as file:
            for number in range(100_000):
                one, other = chance.sample(rows, 2)
                tags = [tag + chance.choice(["", *(f" {n}" for n in range(9))]) for tag in one["tags"]]
                text = f"{one['text']}\n{other['text'][:200]}"
                print(
                    json.dumps({"title": one["title"], "text": text, "tags": tags * bool(number % 5)}),
                    file=file,
                )
        compare("100,000 rows", path, ["tag"], ["tag", "--all"])


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    jobs = {job.__name__: job for job in (quality, unseen, untagged, speed, scale, fit)}
    for name in sys.argv[2:] or ["quality", "untagged", "speed"]:
        jobs[name]()
