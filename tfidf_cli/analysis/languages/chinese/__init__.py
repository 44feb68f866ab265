"""Chinese, in simplified or traditional script."""

from collections.abc import Iterable
from functools import cached_property
from itertools import chain, repeat

from tfidf_cli.analysis.languages.chinese import classes, new_words
from tfidf_cli.analysis.languages.chinese.characters import (
    HAN_RUN,
    NEVER_ENDS_A_WORD,
    NEVER_STARTS_A_WORD,
    simplified,
)
from tfidf_cli.analysis.languages.chinese.segmenters import Segmenter, segmenter_for
from tfidf_cli.analysis.languages.language import Language
from tfidf_cli.analysis.tokenizing.tokens import Tokens
from tfidf_cli.arrays import where_true
from tfidf_cli.documents import HAN
from tfidf_cli.lexicon import sources
from tfidf_cli.lexicon.dictionary import Dictionary
from tfidf_cli.lexicon.word_classes import ClassSet, WordClass

_BEFORE_A_MEASURE_WORD = ClassSet("number function")
_LONGEST_NEW_WORD = 12
_HIGHEST_FREQUENCY = 10**9


class Chinese(Language):
    code, english_name = "zh", "Chinese"
    script = HAN
    is_spaced = False
    ranked_as = "zh"
    snippet_width = 70
    noun_class = WordClass.ZH_NOUN
    name_class = WordClass.ZH_NAME
    adjective_class = WordClass.ZH_ADJECTIVE
    generic_class = WordClass.ZH_GENERIC_VERB

    def normalise(self, text: str) -> str:
        return simplified(text)

    def segment(self, text: str) -> list[str]:
        return self._segmenter.cut(text)

    @cached_property
    def _segmenter(self) -> Segmenter:
        """It is told the Chinese runs of the user's terms, so that it cuts at their ends."""
        runs = [
            (run, frequency and min(frequency, _HIGHEST_FREQUENCY))
            for term, frequency in self.options.user_terms
            for run in HAN_RUN.findall(term)
            if len(run) > 1
        ]
        # A user's dictionary can be large, so all of it is converted in one call.
        words = simplified(" ".join(run for run, _ in runs)).split()
        frequencies = (frequency for _, frequency in runs)
        return segmenter_for(self.options.segmenter, list(zip(words, frequencies, strict=True)))

    def split(self, substring: str) -> list[str]:
        """Takes off a function word that the segmenter guessed to be part of a new word, as 和 in 和题."""
        if len(substring) == 1 or self._segmenter.has_word(substring):
            return [substring]
        if len(substring) > _LONGEST_NEW_WORD:
            return list(substring)
        if substring[0] in NEVER_STARTS_A_WORD:
            return [substring[0], *self.split(substring[1:])]
        if substring[-1] in NEVER_ENDS_A_WORD:
            return [*self.split(substring[:-1]), substring[-1]]
        return [substring]

    def read_dictionary(self) -> Dictionary:
        tags = classes.reliable_tags(*sources.jieba_dictionary())
        return Dictionary(
            tags, sources.word_rarities(self.code), name_evidence=classes.name_evidence_in(tags)
        )

    def common_spellings(self, dictionary: Dictionary) -> Iterable[str]:
        return chain(dictionary.tags, dictionary.rarities, self.listed)

    def headword(self, spelling: str) -> str:
        return spelling

    def consulted_for(self, headword: str) -> Iterable[str]:
        return headword  # `tag` reads the entry of each character.

    def tag(self, spelling: str, dictionary: Dictionary) -> str:
        """A word that the dictionary lacks is a person's name (nr) if its characters say so, or else x."""
        if spelling in dictionary.tags:
            return dictionary.tags[spelling]
        evidence = sum(map(dictionary.name_evidence.get, spelling, repeat(0.0)))
        return "nr" if evidence > 0 else "x"

    def classify(self, spelling: str, headword: str, tag: str, dictionary: Dictionary) -> int:
        return self.listed.get(spelling) or classes.class_of(spelling, tag)

    def normal_form(self, spelling: str) -> str:
        return spelling  # `normalise` has simplified it already.

    def classify_in_context(self, tokens: Tokens) -> None:
        """Makes function words of measure words, such as 道 in 这道工序 and 种 in 3 种药剂."""
        characters = where_true(tokens.word_class == WordClass.ZH_OTHER_CHARACTER)
        is_counted = _BEFORE_A_MEASURE_WORD.has(tokens.word_class[characters - 1])
        is_measure = tokens.lexemes.tag[tokens.lexeme[characters]] == b"q"
        tokens.word_class[characters[is_counted & is_measure]] = WordClass.FUNCTION

    def correct_boundaries(self, tokens: Tokens) -> None:
        new_words.join_foreign_names(tokens)
        new_words.split_names(tokens, self.lexemes_of)
        new_words.join_new_words(tokens, self.number)
