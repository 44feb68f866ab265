"""Any adds, edits and deletes equal a rebuild, and only what changed is analysed."""

import os
import random

import pytest
from samples import NOUNS, prose, write_rows

from tfidf_cli import Corpus


def change(documents, chance, serial):
    """Every new text is unique, so that the number to analyse is known."""
    name = chance.choice(sorted(documents))
    action = chance.choice(["add", "edit", "same size", "delete", "rename"])
    if action in ("add", "edit"):
        documents[f"d{serial}" if action == "add" else name] = f"{prose(chance)} item{serial:04}"
    elif action == "same size":
        documents[name] = f"{documents[name][:-4]}{serial:04}"
    elif action == "rename":
        documents[f"d{serial}"] = documents.pop(name)
    elif len(documents) > 1:
        del documents[name]


def write_keeping_times(folder, documents, as_rows):
    if as_rows:
        write_rows(folder / "rows.jsonl", [{"id": name, "text": text} for name, text in documents.items()])
    else:
        for path in folder.iterdir():
            if path.stem not in documents:
                path.unlink()
        for name, text in documents.items():
            (folder / f"{name}.txt").write_text(text, "utf-8")
    for path in folder.iterdir():
        os.utime(path, (1e9, 1e9))


@pytest.mark.parametrize("as_rows", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_any_changes_equal_a_rebuild(tmp_path, as_rows, seed):
    chance = random.Random(seed)
    documents = {f"first{n}": f"{prose(chance)} item{9000 + n}" for n in range(5)}
    known = set()
    for step in range(10):
        write_keeping_times(tmp_path, documents, as_rows)
        cached, rebuilt = Corpus(tmp_path), Corpus(tmp_path, no_cache=True)
        assert cached.statistics() == rebuilt.statistics()
        assert list(cached.keywords()) == list(rebuilt.keywords())
        assert cached.ledger.analysed == len(set(documents.values()) - known)
        query = " ".join([*NOUNS[:5], "茶叶", *(text[-8:] for text in documents.values())])
        assert Corpus(tmp_path).search(query) == rebuilt.search(query)
        known = set(documents.values())
        for number in range(chance.randrange(4)):
            change(documents, chance, 10 * step + number)
