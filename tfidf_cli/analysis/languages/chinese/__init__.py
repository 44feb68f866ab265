"""Chinese, in simplified or traditional script."""

from collections.abc import Iterable
from functools import cached_property
from itertools import chain, repeat

from tfidf_cli.analysis.languages.chinese import classes, context, new_words
from tfidf_cli.analysis.languages.chinese.characters import (
    DEMONSTRATIVES,
    HAN_RUN,
    SURNAMES,
    simplified,
)
from tfidf_cli.analysis.languages.chinese.loose_characters import LooseCharacters
from tfidf_cli.analysis.languages.chinese.morphology import cuts_in, morphology_of
from tfidf_cli.analysis.languages.chinese.segmenters import Segmenter, segmenter_for
from tfidf_cli.analysis.languages.language import Language
from tfidf_cli.analysis.tokenizing.tokens import Tokens
from tfidf_cli.documents import HAN
from tfidf_cli.lexicon import sources
from tfidf_cli.lexicon.dictionary import Dictionary
from tfidf_cli.lexicon.lexicon import Lexicon
from tfidf_cli.lexicon.word_classes import WordClass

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
        """Takes a word of one character off a word that the segmenter guessed, as 去 off 去读."""
        if len(substring) == 1:
            return [substring]
        first, rest = substring[0], substring[1:]
        if self._segmenter.has_word(substring):
            # The dictionary has a few hundred phrases such as 那长老.
            is_phrase = first in DEMONSTRATIVES and len(rest) > 1 and self._segmenter.has_word(rest)
            return [first, rest] if is_phrase and substring not in self.listed else [substring]
        if len(substring) > _LONGEST_NEW_WORD:
            return list(substring)
        if first in self._loose.at_start and not (first in SURNAMES and len(rest) == 2):
            return [first, *self.split(rest)]
        if substring[-1] in self._loose.at_end:
            return [*self.split(substring[:-1]), substring[-1]]
        return [substring]

    @cached_property
    def _loose(self) -> LooseCharacters:
        return LooseCharacters.in_lexicon(self.lexicon)

    def read_dictionary(self) -> Dictionary:
        frequencies, tags = sources.jieba_dictionary()
        cuts = cuts_in(frequencies)
        morphology = morphology_of(frequencies, tags, cuts)
        tags = classes.reliable_tags(frequencies, tags, cuts)
        dictionary = Dictionary(
            tags,
            sources.word_rarities(self.code),
            name_evidence=classes.name_evidence_in(tags),
            morphology=morphology,
        )
        # Building the lexicon needs `split`, so a lexicon of the single characters stands in for it.
        characters = [word for word in {**tags, **self.listed} if len(word) == 1]
        self._loose = LooseCharacters.in_lexicon(
            Lexicon.of(self._describe(characters, characters, dictionary))
        )
        return dictionary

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
        return self.listed.get(spelling) or classes.class_of(spelling, tag, self.listed)

    def normal_form(self, spelling: str) -> str:
        return spelling  # `normalise` has simplified it already.

    def is_credit(self, headword: str) -> bool:
        return headword in self.credits or headword[-2:] in self.credits

    def correct_boundaries(self, tokens: Tokens) -> None:
        new_words.join_serial_numbers(tokens)
        new_words.join_foreign_names(tokens)
        new_words.split_measure_words(tokens, self.lexemes_of)
        new_words.split_names(tokens, self.lexemes_of)
        context.classify(tokens)  # It comes this late because the splits above bare more words.
        new_words.join_new_words(tokens, self.number)
