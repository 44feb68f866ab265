"""Tells whether a site's readers are meant to find a post.

Generators and their themes share most of these switches, so each is heeded on every site. Leaving out a post
that is in fact public costs a link, while the opposite mistake would give a draft away.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from tfidf_cli.readers.fields import field_key
from tfidf_cli.sites.generator import Generator
from tfidf_cli.sites.post import Post, value_at

_HIDE_IF_ON = ("draft", "unlisted", "hidden", "private", "headless", "eleventyexcludefromcollections")
_HIDE_IF_OFF = ("published", "publish", "render", "permalink")
_OFF = ("false", "no", "off", "0", "never")
_HIDDEN_STATUSES = ("draft", "hidden", "skip", "private")
_STARTS = ("publishdate", "pubdate", "published", "date")  # The first that a post has decides.
_ENDS = ("expirydate", "unpublishdate")
_DAY = re.compile(r"(\d{4})[-/](\d\d?)[-/](\d\d?)")


def is_published(post: Post, generator: Generator, now: datetime) -> bool:
    tables = (table for table in (*generator.inherited(post.path), post.entries) if isinstance(table, dict))
    entries = {field_key(str(key)): value for table in tables for key, value in table.items()}
    if "_drafts" in generator.path_of(post.path).split("/") or _is_switched_off(entries):
        return False
    start = _first_time([*map(entries.get, _STARTS), post.path.name[:10]])
    end = _first_time(list(map(entries.get, _ENDS)))
    return not (start and generator.hides_future_posts and start > now) and not (end and end < now)


def _is_switched_off(entries: Mapping[str, Any]) -> bool:
    """A switch that hides a post does so unless it is plainly off, so a slip in its value is safe."""
    build = [value_at(entries, ("build", key)) for key in ("render", "list")]
    return (
        any(entries.get(key) and _word(entries[key]) not in _OFF for key in _HIDE_IF_ON)
        or any(_word(value) in (*_OFF, "link") for value in (*map(entries.get, _HIDE_IF_OFF), *build))
        or _word(entries.get("status")) in _HIDDEN_STATUSES
    )


def _word(value: Any) -> str:
    return str(value).strip().lower()


def _first_time(values: list[Any]) -> datetime | None:
    """A time with no zone is taken as UTC."""
    for text in map(str, values):
        if day := _DAY.match(text):
            for rest in (text[day.end() :].replace(" +", "+").replace(" -", "-"), ""):
                with suppress(ValueError):
                    time = datetime.fromisoformat("{}-{:0>2}-{:0>2}".format(*day.groups()) + rest)
                    return time if time.tzinfo else time.replace(tzinfo=UTC)
    return None
