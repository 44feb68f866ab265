"""Brings the spellings of one word together: stemmers, and the removal of accents."""

import re
import unicodedata
from collections.abc import Callable

_LATIN_ACCENTS = re.compile("(?<=[A-Za-z])[\u0300-\u036f]+")


def stemmer_for(choice: str, code: str, english_name: str) -> Callable[[str], str]:
    """`choice` is the value of --stemmer. Porter's stemmer is for English alone."""
    if choice == "snowball" or (choice == "porter" and code != "en"):
        import Stemmer

        return Stemmer.Stemmer(english_name.lower(), maxCacheSize=0).stemWord
    if choice == "porter":
        from nltk.stem.porter import PorterStemmer

        return PorterStemmer().stem
    if choice == "lemma":
        import simplemma

        return lambda word: simplemma.lemmatize(word, lang=code).casefold()
    return str


def without_accents(word: str) -> str:
    """Only Latin letters lose their marks, because in other scripts a mark makes another letter."""
    if word.isascii():
        return word
    return unicodedata.normalize("NFC", _LATIN_ACCENTS.sub("", unicodedata.normalize("NFD", word)))
