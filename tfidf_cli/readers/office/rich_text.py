"""Takes hidden text, tracked deletions and ruby out of an RTF file (RTF 1.9.1)."""

import re
from dataclasses import dataclass, replace

from tfidf_cli.readers import hidden as kinds
from tfidf_cli.readers.hidden import Hidden

_TOKEN = re.compile(
    rb"(?P<text>(?:[^\\{}]++|\\'[0-9a-fA-F]{2}|\\u-?\d++ ?|\\[\\{}~_-])++)"
    rb"|\\(?P<word>[a-zA-Z]++)(?P<number>-?\d{1,10})? ?|\\?.",
    re.S,
)
_MAY_HIDE = re.compile(rb"\\(?:v|deleted)(?![a-zA-Z])|EQ")
_MOST_DEPTH, _LONGEST_RUBY = 10_000, 2000
# Groups whose text is a definition or a picture's data. Word marks index entries as hidden, too.
_NOT_TEXT = (
    b"stylesheet",
    b"listtable",
    b"fonttbl",
    b"pict",
    b"objdata",
    b"xe",
    b"tc",
    b"bkmkstart",
    b"bkmkend",
)
# Word writes ruby as a field of this form: EQ \o\ad(\s\up 9(reading),base).
_RUBY = re.compile(rb"\s*EQ\b[^(]*\\\\o[^(]*\([^()]*\([^()]*\)[,;](.*)\)\s*", re.S)


@dataclass
class _Group:
    is_hidden: bool = False
    is_deleted: bool = False
    is_in_unseen_note: bool = False  # a footnote resets the formatting, but is not shown if its mark is not
    is_text: bool = True
    instruction: list[bytes] | None = None  # the text of the field instruction that the group is in
    field: list[bytes] | None = None  # in a field's own group, its instruction


def shown(data: bytes, hidden: Hidden) -> bytes:
    if not _MAY_HIDE.search(data):  # most files do not, and walking one costs far more than converting it
        return data
    groups, kept, position = [_Group()], list[bytes](), 0
    while token := _TOKEN.match(data, position):
        group, piece, position = groups[-1], token[0], token.end()
        if token["text"] and group.instruction is not None:
            group.instruction.append(piece.replace(b"\r", b"").replace(b"\n", b""))
        elif token["text"] and _is_left_out(group, piece, hidden):
            piece = b" " * (kept[-1][-1:].isalnum() and kept[-1].startswith(b"\\"))  # ends a control word
        elif piece == b"{":
            if len(groups) > _MOST_DEPTH:
                raise ValueError("groups are nested too deeply")
            groups.append(replace(group, field=None))
        elif piece == b"}" and len(groups) > 1:
            ruby = _RUBY.fullmatch(b"".join(groups.pop().field or ())[:_LONGEST_RUBY])
            if ruby and not _is_left_out(group, ruby[1], hidden):
                piece += b"{" + ruby[1] + b"}"
        elif token["word"] == b"bin":
            position += max(int(token["number"] or 0), 0)
            piece = data[token.start() : position]
        elif token["word"]:
            _apply(token["word"], token["number"] != b"0", groups)
        if piece:
            kept.append(piece)
    return b"".join(kept)


def _apply(word: bytes, is_on: bool, groups: list[_Group]) -> None:
    group = groups[-1]
    if word == b"v":
        group.is_hidden = is_on
    elif word == b"deleted":
        group.is_deleted = is_on
    elif word == b"plain":
        group.is_hidden = group.is_deleted = False
    elif word == b"footnote":
        group.is_in_unseen_note = group.is_hidden or group.is_deleted
    elif word == b"fldinst" and len(groups) > 1:
        group.instruction = groups[-2].field = []
    elif word in _NOT_TEXT:
        group.is_text = False


def _is_left_out(group: _Group, text: bytes, hidden: Hidden) -> bool:
    is_unseen = group.is_text and (group.is_hidden or group.is_deleted or group.is_in_unseen_note)
    return is_unseen and hidden.leaves_out(
        kinds.DELETIONS if group.is_deleted else kinds.TEXT, text.decode("latin-1")
    )
