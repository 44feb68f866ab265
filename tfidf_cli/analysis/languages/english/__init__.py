"""English. Its rules also read any text in a script that no other language has claimed."""

import string
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import chain

from tfidf_cli.analysis.languages.english import capitals, classes, context, spellings, splitting
from tfidf_cli.analysis.languages.language import Language
from tfidf_cli.analysis.languages.stemming import stemmer_for, without_accents
from tfidf_cli.analysis.tokenizing.tokens import Tokens
from tfidf_cli.lexicon import sources
from tfidf_cli.lexicon.dictionary import Dictionary

# Every text has marks, small numbers and years, so the lexicon holds them although no dictionary does.
MARKS_AND_NUMBERS = (*string.punctuation, *"\n，。、；：！？（）【】《》「」“”‘’…—–·", *map(str, range(2100)))


class English(Language):
    code, english_name = "en", "English"

    def split(self, substring: str) -> list[str]:
        return splitting.split(substring)

    def read_dictionary(self) -> Dictionary:
        dictionary = Dictionary(sources.penn_tags(), sources.word_rarities(self.code))
        dictionary.verb_shares = {word: classes.verb_share(word, dictionary) for word in dictionary.rarities}
        return dictionary

    def common_spellings(self, dictionary: Dictionary) -> Iterable[str]:
        return chain(super().common_spellings(dictionary), MARKS_AND_NUMBERS)

    def consulted_for(self, headword: str) -> Iterable[str]:
        return classes.consulted_by_open_class(headword)

    def classify(self, spelling: str, headword: str, tag: str, dictionary: Dictionary) -> int:
        closed = classes.closed_class(spelling, headword, self.listed)
        return classes.open_class(spelling, headword, dictionary.tags) if closed is None else closed

    def normal_form(self, spelling: str) -> str:
        """The word folded and stemmed. A hyphen counts as a space, so that real-time is real time."""
        word, stemmer = spelling[: classes.LONGEST_WORD], self.options.stemmer
        if "-" in word and all(words := word.split("-")):
            return "".join(map(self.normal_form, words))
        if "." in word:
            word = spellings.without_full_stops(word)
        if word in classes.ACRONYMS_SPELT_AS_STOP_WORDS:
            return " " + word
        is_plural_acronym = word[-1] == "s" and len(word) > 2 and word[:-1].isupper() and word[-2].isalpha()
        if is_plural_acronym and stemmer != "none":
            word = word[:-1]
        word = without_accents(word.casefold())
        if not word.isalpha():
            return " " + word.replace("’", "'")
        # A stemmer would turn AWS and iOS into "aw" and "io", but a lemmatizer must see "ran".
        if len(word) < (3 if stemmer == "lemma" else 4):
            return " " + word
        if stemmer != "none":
            word = spellings.american(word)
        return " " + (self._stem(word) or word)

    def standard_spelling(self, word: str) -> str:
        return spellings.american(word)

    def sense(self, headword: str, normal_form: str, dictionary: Dictionary) -> int:
        # The normal form starts with a space, so the stemmer has taken at most one letter off most words.
        if len(headword) <= len(normal_form) or not headword.isalpha() or self.options.stemmer == "lemma":
            return 0
        is_noun = dictionary.tags.get(headword.removesuffix("s")) == "NN"
        return spellings.sense_of(without_accents(self.standard_spelling(headword)), normal_form[1:], is_noun)

    @cached_property
    def _stem(self) -> Callable[[str], str]:
        return stemmer_for(self.options.stemmer, self.code, self.english_name)

    def classify_in_context(self, tokens: Tokens) -> None:
        usual = tokens.word_class
        context.classify(tokens)
        capitals.classify(tokens, usual)
