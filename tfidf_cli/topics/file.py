"""The topics file: a name and some words for each topic, as TOML that a person can edit."""

import json
import os
import re
import textwrap
import tomllib
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from tfidf_cli.documents import TfidfError
from tfidf_cli.files import FilePath, write_atomically
from tfidf_cli.option_types import checked
from tfidf_cli.readers import read_text
from tfidf_cli.readers.text.characters import one_line, unify_line_ends

FORMAT, VERSION = "tfidf-topics", 1
MOST_TOPICS = 200
NO_TOPIC_NAME = "(no topic)"
_MOST_WORDS, _LONGEST_WORD = 20_000, 200
_HEADING = f"""\
# Rename, delete or add topics, and change their words. To merge two topics, give them the same name.
# Then sort any documents into them with: tfidf topics PATH --from THIS_FILE
format = "{FORMAT}"
version = {VERSION}
"""
_CHECKSUM = "\n# While this line fits the rest of the file, --save may replace it: {:08x}\n"
_TOPIC_LINE = re.compile(r"^[ \t]*\[\[[ \t]*topic[ \t]*\]\]", re.M)

Words = dict[str, list[str]]  # This has each topic's words, by its name.


def words_from(given: FilePath | Mapping[str, Iterable[str]]) -> Words:
    """From the path of a file, or from a program's own mapping."""
    if not isinstance(given, Mapping):
        path = os.fspath(checked("from_file", given, FilePath))
        return _parsed(unify_line_ends(read_text(path)), path)
    tables = [
        {"name": name, "words": list(checked(f"the words of {name!r}", own, Iterable[str]))}
        for name, own in given.items()
    ]
    return _of_tables(tables, "from_file", lambda number, key: "from_file")


def _parsed(text: str, path: str) -> Words:
    try:
        content = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        place = f"{path}:{line[1] if line else text.rstrip().count(chr(10)) + 1}"
        hint = '; names and words go between straight quotation marks, as in name = "Lost luggage"'
        raise TfidfError(f"{place}: not valid TOML: {str(error).partition(' (at ')[0]}{hint}") from None
    starts = [found.start() for found in _TOPIC_LINE.finditer(text)]

    def place_of(number: int | None, key: str) -> str:
        """The line of a key in the topic of this number, or else that of the topic."""
        first, end = (
            (0, len(text))
            if number is None or number >= len(starts)
            else [*starts, len(text)][number : number + 2]
        )
        found = re.compile(rf"^[ \t\[]*{re.escape(key)}\b", re.M).search(text, first, end)
        return f"{path}:{text.count(chr(10), 0, found.start() if found else first) + 1}"

    if content.get("format", FORMAT) != FORMAT:
        raise TfidfError(f"{place_of(None, 'format')}: not a topics file")
    if content.get("version", VERSION) != VERSION:
        raise TfidfError(
            f"{place_of(None, 'version')}: this tfidf reads topics files of version {VERSION}; upgrade it"
        )
    for key, value in content.items():
        is_list = isinstance(value, list) and all(isinstance(each, dict) for each in value)
        if key not in ("format", "version") and not (key == "topic" and is_list):
            raise TfidfError(
                f"{place_of(None, key)}: unexpected {key!r}; each topic starts with a line [[topic]]"
            )
    return _of_tables(content.get("topic", []), path, place_of)


def _of_tables(
    tables: Sequence[Mapping[str, Any]], source: str, place_of: Callable[[int, str], str]
) -> Words:
    topics: Words = {}
    for number, table in enumerate(tables):
        name, words = table.get("name"), table.get("words")
        for key in table.keys() - {"name", "words"}:
            raise TfidfError(f"{place_of(number, key)}: unknown key {key!r}; a topic has a name and words")
        if not isinstance(name, str) or one_line(name) in ("", NO_TOPIC_NAME):
            raise TfidfError(
                f'{place_of(number, "name")}: a topic needs a name of its own, such as name = "Delays"'
            )
        if not (isinstance(words, list) and words and all(type(word) in (str, int) for word in words)):
            raise TfidfError(
                f'{place_of(number, "words")}: {name!r} needs a list, such as words = ["late", "delay"]'
            )
        for word in map(str, words):
            if not any(map(str.isalnum, word)) or len(word) > _LONGEST_WORD:
                raise TfidfError(f"{place_of(number, 'words')}: {word[:40]!r} is no word or short phrase")
        own = topics.setdefault(one_line(name), [])
        own[:] = dict.fromkeys([*own, *(str(word).strip() for word in words)])
    if not topics:
        raise TfidfError(f"{source}: there is no topic; each has a line [[topic]], a name and words")
    if len(topics) > MOST_TOPICS or sum(map(len, topics.values())) > _MOST_WORDS:
        raise TfidfError(f"{source}: there are more than {MOST_TOPICS} topics or {_MOST_WORDS:,} words")
    return topics


def check_replaceable(path: FilePath) -> None:
    """A person's edits must not be lost to running the same command again."""
    if os.path.isfile(path) and os.path.getsize(path):
        with open(path, "rb") as file:
            text = unify_line_ends(file.read(4_000_000).decode("utf-8", "replace"))
        body = text[: -len(_CHECKSUM.format(0))]
        if text != _with_checksum(body):
            raise TfidfError(
                f"{path} has been edited, or is not a topics file; delete it, or choose another name"
            )


def save(topics: Iterable[tuple[str, Sequence[str]]], path: FilePath) -> None:
    """Each topic is its name and its words."""
    check_replaceable(path)
    tables = (f"\n[[topic]]\nname = {_quoted(name)}\nwords = [{_listed(words)}]\n" for name, words in topics)
    with write_atomically(path) as file:
        file.write(_with_checksum(_HEADING + "".join(tables)).encode())


def _with_checksum(text: str) -> str:
    return text + _CHECKSUM.format(zlib.crc32(text.encode()))


def _listed(words: Sequence[str]) -> str:
    """A line may end only between two words, so the spaces inside them are hidden meanwhile."""
    line = ", ".join(_quoted(word).replace(" ", "\0") for word in words)
    return "\n         ".join(
        textwrap.wrap(line, 90, break_long_words=False, break_on_hyphens=False)
    ).replace("\0", " ")


def _quoted(text: str) -> str:
    """JSON's strings are TOML's too, once they have no control characters."""
    return json.dumps(one_line(text), ensure_ascii=False)
