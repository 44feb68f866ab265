"""Subtitles: the spoken words, without times, styling or sound cues."""

import re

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
_NOT_SPEECH = re.compile(r"\[[^\[\]]{1,40}\]|[♪♫]")  # [Music]
_NEW_SPEAKER = re.compile(r"(?:-|>>) *")
_LONGEST_JOIN = 300  # characters; automatic captions have no full stops


def read_subtitles(text: str, options: ReadOptions) -> Document:
    text = _WORD_TIMING.sub("", _UNCLOSED.sub(" ", normalise(text))).strip()
    if text.startswith("WEBVTT"):
        text = _BETWEEN_CUES.sub("", text)
    try:
        cues = pysubs2.SSAFile.from_string(text).get_text_events() if text else []
    except Exception:
        raise TfidfError("corrupt, or not subtitles") from None
    blocks: list[str] = []
    above = ""
    for cue in cues:
        for written in cue.plaintext.split("\n"):
            line = one_line(_NOT_SPEECH.sub("", unescape_entities(written)))
            turn = _NEW_SPEAKER.match(line)
            line = line[turn.end() :] if turn else line
            if not line or line == above:  # rolling captions show each line twice
                continue
            # Chinese subtitles end a clause with the line, and use no punctuation.
            continues = above and above[-1] < "\u2e80" and not turn and not ends_sentence(above)
            if continues and len(blocks[-1]) < _LONGEST_JOIN:
                blocks[-1] += f" {line}"
            else:
                blocks.append(line)
            above = line
    return Document("", "\n".join(blocks))
