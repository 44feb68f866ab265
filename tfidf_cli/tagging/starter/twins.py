"""Finds tags that are near twins, as Vue and Vue 3.0 are: their names are akin, and their posts are alike."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from tfidf_cli.arrays import Array
from tfidf_cli.documents import HAN
from tfidf_cli.tagging.starter.neighbourhood import Neighbourhood
from tfidf_cli.tagging.starter.subjects import Subjects

# A tag with n posts is a twin if its cosine with the other one reaches 1 - this / n. So a thin tag page needs
# little likeness to be folded into another, and a full one needs much.
_THIN = 4
_MOST = 0.5  # This is a share of a tag's posts.
_NUMBER = "0"  # This stands for any number in a name.
_PART = re.compile(rf"[{HAN}]|[^\W\d_{HAN}]+[+#]*|\d+(?:\.\d+)*")
_HAN = re.compile(f"[{HAN}]")


class _Tag(NamedTuple):
    number: int
    parts: list[str]  # These are the words, numbers and Chinese characters of its name.
    posts: set[int]
    main_posts: int
    standing: float
    centre: Array


def heads_of(subjects: Subjects, numbers: Sequence[int], neighbourhood: Neighbourhood) -> dict[int, int]:
    """For each of these subjects that is another's twin, the one that stands for both."""
    tags = [
        _Tag(
            number,
            [
                _NUMBER if part[0].isdigit() else part
                for part in _PART.findall(subjects.terms[number].casefold())
            ],
            set(subjects.weights[:, number].indices.tolist()),
            subjects.main_posts[number],
            subjects.standing[number],
            centre,
        )
        for number, centre in zip(numbers, neighbourhood.centres(subjects.weights[:, numbers]), strict=True)
    ]
    # Only names that share a part or their initials can be akin, which spares comparing every pair.
    having = defaultdict(list)
    for tag in tags:
        for key in _keys_of(tag):
            having[key].append(tag)
    heads: dict[int, int] = {}
    for tag in sorted(tags, key=lambda tag: len(tag.posts)):
        if subjects.is_given[tag.number]:
            continue
        others = (other for key in _keys_of(tag) for other in having[key] if other is not tag)
        if twins := [other for other in others if other.number not in heads and _is_twin(tag, other)]:
            heads[tag.number] = max(twins, key=lambda other: tag.centre @ other.centre).number
    for number in heads:
        while heads[number] in heads:
            heads[number] = heads[heads[number]]
    return heads


def _is_twin(tag: _Tag, head: _Tag) -> bool:
    """Whether `head` may stand for `tag`."""
    go_together = len(tag.posts & head.posts) >= _MOST * len(tag.posts)
    if _contains(tag.parts, [*head.parts, _NUMBER]):
        return True  # It is a version or an edition.
    if _contains(head.parts, tag.parts):
        # A word that matters less than a longer name, and comes with it, is a fragment and no broader
        # subject.
        is_version = _contains(head.parts, [*tag.parts, _NUMBER])
        return go_together and tag.standing < head.standing and not is_version
    if _contains(tag.parts, head.parts):
        is_akin = go_together and head.standing >= tag.standing
    else:
        is_acronym = tag.parts == [_initials(head)] or head.parts == [_initials(tag)]
        is_same_kind = go_together and _last_word(tag) == _last_word(head) != [_NUMBER]
        is_akin = (is_acronym or is_same_kind) and len(tag.posts) <= len(head.posts)
    return is_akin and bool(tag.centre @ head.centre >= 1 - _THIN / max(tag.main_posts, 1))


def _keys_of(tag: _Tag) -> list[str]:
    return [key for key in dict.fromkeys([*tag.parts, _initials(tag)]) if key]


def _contains(long: list[str], short: list[str]) -> bool:
    return any(long[start : start + len(short)] == short for start in range(len(long)))


def _initials(tag: _Tag) -> str:
    """Short words such as "of" are left out of an acronym."""
    return "".join(part[0] for part in tag.parts if len(part) > 3) if len(tag.parts) > 1 else ""


def _last_word(tag: _Tag) -> list[str]:
    """In both languages it says what kind of thing a phrase names. Most Chinese words have two characters."""
    return tag.parts[-2:] if _HAN.match(tag.parts[-1]) else tag.parts[-1:]
