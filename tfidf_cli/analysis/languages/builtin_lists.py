"""Reads the word lists that ship in the folder `word_lists`. A language need not have any."""

from pathlib import Path

from tfidf_cli.lexicon.word_classes import CLASS_NAMES, WordClass


def listed_words(code: str) -> dict[str, int]:
    """The class of each stop word and generic word. A line such as [preposition] starts a class."""
    classes: dict[str, int] = {}
    word_class = WordClass.FUNCTION
    for line in _lines(f"{code}.txt"):
        if line.startswith("["):
            word_class = CLASS_NAMES.index(line.strip("[]"))
        else:
            classes.update(dict.fromkeys(line.split(), word_class))
    return classes


def words_of_kind(code: str, kind: str) -> list[str]:
    """The words of a list such as en_vague.txt, whose first lines say what it is for."""
    return " ".join(_lines(f"{code}_{kind}.txt")).split()


def _lines(name: str) -> list[str]:
    path = Path(__file__).with_name("word_lists") / name
    lines = path.read_text("utf-8").splitlines() if path.exists() else []
    return [line for line in lines if not line.startswith("#")]
