"""Which language a document's text is in, where that is neither English nor Chinese."""

import re
from functools import cache

from tfidf_cli.analysis.languages import CODES, ENGLISH
from tfidf_cli.analysis.languages.european import GRAMMARS
from tfidf_cli.analysis.languages.language import word_list

_SAMPLE = 600  # characters
_SCRIPTS = {"ja": "\u3041-\u30fa", "ko": "\uac00-\ud7a3", "th": "\u0e00-\u0e7f", "ru": "\u0400-\u04ff"}
_OTHER_SCRIPTS = re.compile(f"[{''.join(_SCRIPTS.values())}]")
_GLOSS = re.compile(r"[(（《][^()（）《》]*[)）》]")  # Chinese gives a foreign name's own spelling in these
_FEWEST_STOP_WORDS = 2
_KNOWN_SHARE = 0.5  # of a text's words are in its language's dictionary, at least


@cache
def _stop_words() -> tuple[frozenset[str], frozenset[str], dict[str, frozenset[str]]]:
    """Those of English, those of all the other languages, and each one's own."""

    def of(code: str) -> frozenset[str]:
        return frozenset(" ".join(word_list(f"{code}.txt")).partition("[generic")[0].split())

    english = of("en")
    others = {code: of(code) - english for code in GRAMMARS}
    return english, frozenset().union(*others.values()), others


def _suspects(sample: str) -> list[str]:
    """A detector guesses at names and short texts, and is slow to load, so it is asked only with cause."""
    english, foreign, others = _stop_words()
    words = set((sample[:1].lower() + sample[1:]).split())  # a later capital marks a name: Los Angeles
    own = len(words & english)
    if own * 4 >= len(words) > 0:
        return []
    if not sample.isascii() and _OTHER_SCRIPTS.search(sample):
        letters = "".join(_OTHER_SCRIPTS.findall(_GLOSS.sub("", sample)))
        if len(letters) * 5 > len(sample):
            return [max(_SCRIPTS, key=lambda code: len(re.findall(f"[{_SCRIPTS[code]}]", letters)))]
    if len(sample.encode(errors="replace")) > 1.5 * len(sample):
        return []  # too few of its letters are Latin
    if len(shared := words & foreign) <= own:
        return []
    found = {code: shared & other for code, other in others.items()}
    # Lone letters are as often the names of variables.
    hits = {code: len(some) for code, some in found.items() if max(map(len, some), default=0) > 1}
    enough = max(own + 1, _FEWEST_STOP_WORDS, len(words) // 10, max(hits.values(), default=0) // 2 + 1)
    return [code for code, count in hits.items() if count >= enough]


def detect(text: str) -> int:
    """A position in LANGUAGES. English stands for Chinese too: one tokenizer reads both."""
    # An opening is often a title, a byline or an abstract in another language.
    start = max((len(text) - _SAMPLE) // 3, 0)
    sample = text[start : start + _SAMPLE]
    suspects = _suspects(sample)
    if suspects and suspects[0] in GRAMMARS:
        from simplemma import langdetect

        code, share = langdetect(sample, lang=("en", *suspects))[0]
        return CODES.index(code) if code in CODES and share >= _KNOWN_SHARE else ENGLISH
    return CODES.index(suspects[0]) if suspects else ENGLISH
