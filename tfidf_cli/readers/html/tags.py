"""Tell HTML from prose that merely has angle brackets, such as vector<int> or a < b."""

import re
from functools import cache

from tfidf_cli.readers import limits


def tag_names(names: str) -> frozenset[str]:
    return frozenset(names.split())


BLOCK_TAGS = tag_names(
    "address article aside blockquote body br button caption center dd details dialog div dl dt "
    "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr html legend li main menu nav ol "
    "option p pre section summary table tbody td tfoot th thead tr ul"
)
# Whatever follows these is not text until they are closed.
HIDING_TAGS = tag_names(
    "audio canvas head iframe noembed noframes noscript object rp rt rtc script select style svg template "
    "textarea title video"
)
_OTHER_TAGS = tag_names(
    "a abbr b big cite code col colgroup del em embed font i img input ins kbd label link mark meta "
    "o:p picture q ruby s samp small source span strike strong sub sup time tt u var wbr"
)
_TAGS = BLOCK_TAGS | HIDING_TAGS | _OTHER_TAGS

_LONG_TEXT, _CHARACTERS_PER_TAG = 100_000, 2_000

_PAGE_START = re.compile(
    r"\s*+(?:<\?xml[^<>]*>\s*+|<!--.*?-->\s*+)*+<(?:!doctype html|html|head|body)\b", re.I | re.S
)
_SURE_TAG = re.compile(r"<(?:/([a-z][a-z1-6]*) ?>|(br|hr|p) ?/?>|([a-z][a-z1-6]*) +[a-z-]+=[^<>]*>)", re.I)
_BRACKET = re.compile(r"<(?!\?xml|!\[(?:end)?if)(?:!--|/?([a-zA-Z][\w:-]*+)(\s[^<>]*|/)?>)?")
_CLOSING_TAG = re.compile(r"</([a-zA-Z][\w:-]*)")
_COMMENT_MARK = re.compile("<!--(?!>)|-->")  # "<!-->" ends a conditional comment
_ENTITY = re.compile(r"&(?:[A-Za-z][A-Za-z0-9]{1,30}|#\d{1,7}|#[xX][0-9A-Fa-f]{1,6});")


def is_page(text: str) -> bool:
    return _PAGE_START.match(text) is not None


def has_tags(text: str) -> bool:
    return "<" in text and any(map(_is_known, _SURE_TAG.finditer(text)))


def only_quotes_tags(text: str) -> bool:
    """Whether a text is long, and has too few tags to be HTML. One of them could then hide many pages."""
    return len(text) > _LONG_TEXT and len(_SURE_TAG.findall(text)) * _CHARACTERS_PER_TAG < len(text)


def without_tags(text: str) -> str:
    return _SURE_TAG.sub(lambda match: " " if _is_known(match) else match[0], text)


def _is_known(tag: re.Match[str]) -> bool:
    return tag[tag.lastindex or 0].lower() in _TAGS


def escape_stray_brackets(text: str) -> str:
    """Escape each "<" that starts no real tag, so that an HTML parser keeps the words after it."""
    limits.check_tag_count(text.count("<"))
    last_closed = {match[1].lower(): match.start() for match in _CLOSING_TAG.finditer(text)}

    def escape(match: re.Match[str]) -> str:
        name = (match[1] or "").lower()
        is_closed = last_closed.get(name, -1) >= match.start()
        if match[0] == "<!--":
            next_mark = _COMMENT_MARK.search(text, match.end())
            is_markup = next_mark is not None and next_mark[0] == "-->"
        elif (name in HIDING_TAGS or name == "dialog") and not match[0].startswith("</"):
            # Prose may mention <script> long before an example that closes one.
            next_tag = _same_tag(name).search(text, match.end())
            is_markup = next_tag is not None and next_tag[1] == "/"
        elif is_closed:
            is_markup = True
        else:
            attributes = (match[2] or "").strip(" /")
            is_known = name in _TAGS and match[1] in (name, name.upper())  # <Table> is a type's name
            is_markup = "=" in attributes or (not attributes and is_known)
        return match[0] if is_markup else f"&lt;{match[0][1:]}"

    return _BRACKET.sub(escape, text)


@cache
def _same_tag(name: str) -> re.Pattern[str]:
    names = f"{name}|ruby" if name in ("rp", "rt") else name  # </ruby> closes these too
    return re.compile(rf"<(/?)(?:{names})\b", re.I)


def unescape_entities(text: str) -> str:
    """Unlike html.unescape alone, this needs the semicolon, so "?a=1&copy=2" stays."""
    if "&" not in text or not _ENTITY.search(text):
        return text
    import html
    from html.entities import html5

    return _ENTITY.sub(
        lambda match: html.unescape(match[0]) if match[0][1] == "#" else html5.get(match[0][1:], match[0]),
        text,
    )
