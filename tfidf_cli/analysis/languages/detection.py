"""Finds the language of a document that is neither English nor Chinese."""

import re
from functools import cache, lru_cache
from types import SimpleNamespace
from typing import Any

from tfidf_cli.analysis.languages import CODES, ENGLISH, LANGUAGES
from tfidf_cli.analysis.languages.builtin_lists import listed_words
from tfidf_cli.analysis.languages.european import GRAMMARS
from tfidf_cli.lexicon.word_classes import WordClass

_SAMPLE_CHARACTERS = 600
_TELLTALE_LETTERS = {each.code: each.telltale_letters for each in LANGUAGES if each.telltale_letters}
# Chinese gives a foreign name's own spelling in brackets.
_IN_BRACKETS = re.compile(r"[(（《][^()（）《》]*[)）》]")
_FEWEST_STOP_WORDS = 2
_WORDS_REMEMBERED = 50_000
_LEAST_KNOWN_SHARE = 0.5  # At least this share of a text's words are in the dictionary of its language.


def detect(text: str) -> int:
    """The number of the text's language. English stands for Chinese too, since they are read together."""
    # An opening is often a title, a byline or an abstract in another language, so the sample starts later.
    start = max((len(text) - _SAMPLE_CHARACTERS) // 3, 0)
    sample = text[start : start + _SAMPLE_CHARACTERS]
    suspects = _suspects(sample)
    if suspects and suspects[0] in GRAMMARS:
        return CODES.index(_by_dictionaries(sample, ("en", *suspects)))
    return CODES.index(suspects[0]) if suspects else ENGLISH


def _by_dictionaries(sample: str, codes: tuple[str, ...]) -> str:
    """The language whose dictionary knows the most words, or English if none knows enough of them."""
    from simplemma import LanguageDetector

    detector = LanguageDetector(codes, lemmatization_strategy=_lemmatizer())
    code = detector.main_language(sample)
    is_known = (
        code in codes and detector.proportion_in_each_language(sample).get(code, 0) >= _LEAST_KNOWN_SHARE
    )
    return code if is_known else "en"


@cache
def _lemmatizer() -> Any:
    """One stray document should not cost every worker 100 MB, so this uses simplemma's compact dictionaries.

    They are slow to search, so recent answers are remembered.
    """
    from simplemma.strategies import DefaultStrategy

    return SimpleNamespace(get_lemma=lru_cache(_WORDS_REMEMBERED)(DefaultStrategy(low_memory=True).get_lemma))


def _suspects(sample: str) -> list[str]:
    """The codes of the languages that the sample's letters or stop words point to.

    A detector is slow to load, and guesses at names and short texts, so it is asked only about these.
    """
    english, foreign, by_code = _stop_words()
    # Only the first letter is lowered, because a later capital marks a name, as in Los Angeles.
    words = set((sample[:1].lower() + sample[1:]).split())
    english_count = len(words & english)
    if english_count * 4 >= len(words) > 0:
        return []
    if not sample.isascii() and (code := _by_letters(sample)):
        return [code]
    is_mostly_latin = len(sample.encode(errors="replace")) <= 1.5 * len(sample)
    if not is_mostly_latin or len(words & foreign) <= english_count:
        return []
    found = {code: words & own for code, own in by_code.items()}
    # Lone letters prove nothing, since they are as often the names of variables.
    counts = {code: len(some) for code, some in found.items() if max(map(len, some), default=0) > 1}
    best = max(counts.values(), default=0)
    enough = max(english_count + 1, _FEWEST_STOP_WORDS, len(words) // 10, best // 2 + 1)
    return [code for code, count in counts.items() if count >= enough]


def _by_letters(sample: str) -> str | None:
    """The language whose own letters make up over a fifth of the sample."""
    telltale = f"[{''.join(_TELLTALE_LETTERS.values())}]"
    if not re.search(telltale, sample):
        return None
    letters = "".join(re.findall(telltale, _IN_BRACKETS.sub("", sample)))
    if len(letters) * 5 <= len(sample):
        return None
    return max(_TELLTALE_LETTERS, key=lambda code: len(re.findall(f"[{_TELLTALE_LETTERS[code]}]", letters)))


@cache
def _stop_words() -> tuple[set[str], set[str], dict[str, set[str]]]:
    """Those of English; those that only other languages have; and those again, by language."""

    def stop_words_of(code: str) -> set[str]:
        return {word for word, word_class in listed_words(code).items() if word_class < WordClass.NOUN}

    english = stop_words_of("en")
    by_code = {code: stop_words_of(code) - english for code in GRAMMARS}
    return english, set().union(*by_code.values()), by_code
