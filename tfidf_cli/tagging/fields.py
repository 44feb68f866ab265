"""Which field holds the tags, and how its values become lists."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from tfidf_cli.readers import as_text
from tfidf_cli.tagging.generators import JEKYLL, generator_of

USUAL_FIELDS = ("tags", "keywords", "标签", "標籤", "关键词", "關鍵詞")  # in order of preference
SEPARATOR = re.compile(r"[,;|\n，；、]")
_QUOTED = re.compile(r"""\s*(?:"([^"]*)"|'([^']*)'|([^,]+))""")


def names_of(field: str) -> tuple[str, ...]:
    """Jekyll and Hexo read `tag` as `tags`."""
    return ("tags", "tag") if field == "tags" else (field,)


def value_of(fields: Mapping[str, Any], field: str) -> Any:
    return next((fields[name] for name in names_of(field) if fields.get(name) not in (None, "", [])), None)


def choose_field(documents: Sequence[Mapping[str, Any]]) -> str:
    used = (name for name in USUAL_FIELDS if any(split(value_of(fields, name)) for fields in documents))
    present = (name for name in USUAL_FIELDS if any(name in fields for fields in documents))
    return next(used, None) or next(present, USUAL_FIELDS[0])


def split(value: Any, at_spaces: bool = False) -> list[str]:
    """The tags in a list, or in a string such as "a, b" or "['a', 'b']"."""
    if isinstance(value, list):
        items = [tag for item in value for tag in (split(item) if isinstance(item, list) else [_text(item)])]
    elif (text := _text(value)).startswith("[") and text.endswith("]"):
        items = ["".join(groups) for groups in _QUOTED.findall(text[1:-1])]
    else:
        items = text.split() if at_spaces and not SEPARATOR.search(text) else SEPARATOR.split(text)
    return [tag for tag in map(str.strip, items) if tag]


def _text(value: Any) -> str:
    if isinstance(value, dict):  # as WordPress and Ghost export a tag
        value = value.get("name")
    return str(value).lower() if isinstance(value, bool) else as_text(value).strip()


def separates_at_spaces(values: Sequence[Any], paths: Sequence[str]) -> bool:
    """Whether `tags: red wine` is two tags, as Jekyll reads it, or one, as Hexo does."""
    if generator := next(filter(None, map(generator_of, paths)), None):
        return generator == JEKYLL
    strings = {value.strip() for value in values if isinstance(value, str)}
    if any(map(SEPARATOR.search, strings)):
        return False
    # Elsewhere they are lists if the site combines their words freely, and never lists one as an item.
    several = [words for words in map(str.split, strings) if len(words) > 1]
    listed = {tag for value in values if isinstance(value, list) for tag in split(value)}
    uses = Counter(word for string in strings | listed for word in set(string.split()))
    recurring = sum(uses[word] > 1 for words in several for word in words)
    return 2 * recurring > sum(map(len, several)) and not any(" ".join(words) in listed for words in several)
