"""Reads a value as tags where no generator's rule applies, as in a table's cell."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from tfidf_cli.readers import as_text

SEPARATOR = re.compile(r"[,;|\n，；、]")
_QUOTED = re.compile(r"""\s*(?:"([^"]*)"|'([^']*)'|([^,]+))""")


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
    if isinstance(value, dict):  # as WordPress and Ghost export a tag, and as Docusaurus allows
        value = value.get("name") or value.get("label")
    return str(value).lower() if isinstance(value, bool) else as_text(value).strip()


def separates_at_spaces(values: Sequence[Any]) -> bool:
    """Whether `tags: red wine` is two tags or one, where no generator says."""
    strings = {value.strip() for value in values if isinstance(value, str)}
    if any(map(SEPARATOR.search, strings)):
        return False
    # They are lists if the site combines their words freely, and never lists one as an item.
    several = [words for words in map(str.split, strings) if len(words) > 1]
    listed = {tag for value in values if isinstance(value, list) for tag in split(value)}
    uses = Counter(word for string in strings | listed for word in set(string.split()))
    recurring = sum(uses[word] > 1 for words in several for word in words)
    return 2 * recurring > sum(map(len, several)) and not any(" ".join(words) in listed for words in several)
