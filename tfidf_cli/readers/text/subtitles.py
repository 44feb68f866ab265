"""Subtitles: the spoken words, without times, styling, speakers' names or sound cues."""

import re
from collections import Counter
from collections.abc import Iterator

import pysubs2

from tfidf_cli.documents import Document, TfidfError
from tfidf_cli.readers.html.tags import unescape_entities
from tfidf_cli.readers.options import ReadOptions
from tfidf_cli.readers.text.characters import normalise, one_line
from tfidf_cli.readers.text.wrapping import ends_sentence

# WebVTT's notes, styles and cue names, which pysubs2 would add to the cue above them.
_BETWEEN_CUES = re.compile(r"(?<=\n\n)(?:(?:NOTE|STYLE|REGION)\b.*(?:\n.+)*+|(?!.*-->).++\n(?=.*-->))")
_UNCLOSED = re.compile(r"\{(?![^{}\n]*+\})|<(?![^<>\n]*+>)")  # pysubs2 takes quadratic time on these
_WORD_TIMING = re.compile(r"<[\d:.]+>")  # pysubs2 would take a line that has two for the start of a cue
_RUBY = re.compile(r"<rt>[^<>]*+(?:</rt>)?")
# A sound cue, such as [Music], may be in any brackets and run over two lines.
_NOT_SPEECH = re.compile(
    r"[\[(（【［〔][^\[\]()（）【】［］〔〕]{1,80}[\])）】］〕]|^\*[^*\n]{1,40}\*$|[♪♫]", re.M
)
_LABEL = re.compile(r"((?:[^\W\d_][\w.'’#-]{0,20}+ ?)(?:[\w.'’#-]{1,20}+ ?){0,2})[:：](?!//|\d) *")
_STANDARD_FIELDS = (
    "layer",
    "start",
    "end",
    "style",
    "name",
    "marginl",
    "marginr",
    "marginv",
    "effect",
    "text",
)
_NEW_SPEAKER = re.compile(r"(?:-|>>) *")
_LONGEST_JOIN = 300  # characters; automatic captions have no full stops


def read_subtitles(text: str, options: ReadOptions) -> Document:
    text = _RUBY.sub("", _WORD_TIMING.sub("", _UNCLOSED.sub(" ", normalise(text)))).strip()
    if text.startswith("WEBVTT"):
        text = _BETWEEN_CUES.sub("", text)
    elif "[events]" in text.lower():
        text = "\n".join(_in_standard_order(text.split("\n")))
    try:
        cues = pysubs2.SSAFile.from_string(text).get_text_events() if text else []
    except Exception:
        raise TfidfError("corrupt, or not subtitles") from None
    spoken = (_NOT_SPEECH.sub("", unescape_entities(cue.plaintext)) for cue in cues)
    blocks: list[str] = []
    above = ""
    for line, is_new_speaker in _without_speakers(
        [one_line(line) for cue in spoken for line in cue.split("\n")]
    ):
        if not line or line == above:  # rolling captions show each line twice
            continue
        # Chinese subtitles end a clause with the line, and use no punctuation.
        continues = above and above[-1] < "\u2e80" and not is_new_speaker and not ends_sentence(above)
        if continues and len(blocks[-1]) < _LONGEST_JOIN:
            blocks[-1] += f" {line}"
        else:
            blocks.append(line)
        above = line
    return Document("", "\n".join(blocks))


def _without_speakers(lines: list[str]) -> Iterator[tuple[str, bool]]:
    """Each line, and whether someone else now speaks.

    Speech may have a colon too, as in "Remember: oil it". So a label names a speaker only if it is in
    capitals, or if it starts several different lines, or if most lines have a label.
    """
    bare = [line[dash.end() :] if (dash := _NEW_SPEAKER.match(line)) else line for line in lines]
    labels = {line: found for line in bare if (found := _LABEL.match(line))}
    uses = Counter(found[1] for found in labels.values())
    is_script = len(labels) > 1 and 2 * len(labels) > len(set(bare) - {""})
    for written, line in zip(lines, bare, strict=True):
        found = labels.get(line)
        if found and (found[1].isupper() or uses[found[1]] > 1 or is_script):
            yield line[found.end() :], True
        else:
            yield line, line != written


def _in_standard_order(lines: list[str]) -> Iterator[str]:
    """A script's Format line gives the fields of its events, but pysubs2 assumes the usual ones."""
    names = list(_STANDARD_FIELDS)
    for line in lines:
        kind, _, values = line.partition(":")
        if kind.strip() == "Format" and values.strip().lower().endswith("text"):
            names = values.lower().replace(" ", "").split(",")
        elif kind.strip() in ("Dialogue", "Comment"):
            own = dict(zip(names, values.strip().split(",", len(names) - 1), strict=False))
            line = f"{kind}: {','.join(own.get(name, '0') for name in _STANDARD_FIELDS)}"
        yield line
