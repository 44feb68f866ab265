"""Splits clean text into sentences."""

import re

from tfidf_cli.documents import HAN

_CLOSERS = "\"'”’」』）)\\]》"
# This finds a line end, or a run of one kind of stop with its closing marks. It starts with a single class of
# characters, because Python scans for such a pattern far more quickly.
_END = re.compile(
    rf"[\n。！？.!?…](?:(?<=\n)|(?:(?<=[。！？])[。！？]*|(?<=[.!?])[.!?]*|(?<=…)…*)[{_CLOSERS}]*)"
)
_WORD_BEFORE = re.compile(r"[A-Za-z.]+$")
_WORD_AFTER = re.compile(r" [\"“‘(]?(\w+)")
_HAN = re.compile(f"[{HAN}]")
# These come before a name or a number.
_IS_TITLE = re.compile(
    "mr|mrs|ms|dr|prof|st|mt|sen|rep|gov|gen|lt|col|sgt|capt|rev|no|vol|fig|eq|sec|pp|vs|v|cf|e[.]g|i[.]e|approx"
    "|jan|feb|aug|sept|oct|nov|dec"
).fullmatch
# These may also end a sentence.
_IS_ABBREVIATION = re.compile(r"inc|ltd|co|corp|jr|sr|etc|al|dept|ph\.d|[a-z](?:\.[a-z])*").fullmatch
_OPENS_SENTENCE = re.compile(
    "The|A|An|It|He|She|They|We|I|You|This|That|These|Those|There|But|And|However|In|On|At|If|When|Its"
    "|Their|His|Her|Our|Then|So|Now|After|As|For|Yet"
).fullmatch
_LONGEST_QUOTATION = 80  # A quotation of more characters is split like other text.


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence, without the spaces around it."""
    spans = []
    start = 0
    for mark in _END.finditer(text + "\n"):
        if mark[0] == "\n" or _ends_sentence(text, start, mark):
            sentence = text[start : mark.end()]
            if sentence.strip():
                spans.append((start + len(sentence) - len(sentence.lstrip()), start + len(sentence.rstrip())))
            start = mark.end()
    return spans


def _ends_sentence(text: str, start: int, mark: re.Match[str]) -> bool:
    preceding = text[max(start, mark.start() - _LONGEST_QUOTATION) : mark.end()]
    following = text[mark.end() : mark.end() + _LONGEST_QUOTATION]
    for opening, closing in ("“”", "「」", "（）", "《》"):
        is_open = opening in preceding and preceding.count(opening) > preceding.count(closing)
        if is_open and closing in following.partition("\n")[0]:
            return False
    if mark[0].endswith("》"):
        return False
    if mark[0][0] in "。！？":
        return not following.startswith(("，", "、", "的"))  # The sentence goes on in “好！”，他说.
    if _HAN.match(following.lstrip(" ")):
        return mark[0][0] != "…" and not preceding[: -len(mark[0])][-1:].isdigit()
    next_word = _WORD_AFTER.match(following)
    if not next_word:
        return following[:1] == " "  # There is no space in 3.14 or Node.js.
    if text[mark.start() - 1 : mark.start()] == " ":
        return True
    if next_word[1].islower():
        return False
    word = _WORD_BEFORE.search(preceding[: -len(mark[0])][-12:])
    if mark[0] != "." or not word:
        return True
    if _IS_TITLE(word[0].lower()):
        return word[0].lower() == "no" and not next_word[1].isdigit()
    return not _IS_ABBREVIATION(word[0].lower()) or bool(_OPENS_SENTENCE(next_word[1]))
