"""Applies the user's dictionary, synonyms, stop words and vocabulary to tokens."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from tfidf_cli.analysis.languages import by_language
from tfidf_cli.analysis.languages.language import Language
from tfidf_cli.analysis.languages.scripts import normal_form_of, runs_by_language
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.analysis.tokenizing.drop_reasons import DropReason
from tfidf_cli.analysis.tokenizing.list_formats import dictionary_terms, synonym_group
from tfidf_cli.analysis.tokenizing.matcher import Matcher
from tfidf_cli.analysis.tokenizing.tokens import Tokens
from tfidf_cli.arrays import Indices, find_rare, ranges
from tfidf_cli.lexicon.dictionary import UNLISTED_RARITY
from tfidf_cli.lexicon.keys import keys_of
from tfidf_cli.lexicon.lexemes import Lexemes
from tfidf_cli.lexicon.strings import Strings
from tfidf_cli.lexicon.word_classes import is_content, is_word

_NOUN_CLASS = by_language("noun_class")


def user_terms(settings: AnalysisSettings) -> list[tuple[str, int | None]]:
    """Every term that must stay whole, as the user wrote it, with its frequency if it has one."""
    terms = [term for line in settings.user_dict for term in dictionary_terms(line)]
    groups = [*map(synonym_group, settings.synonyms), settings.vocabulary]
    return terms + [(term, None) for group in groups for term in group]


class UserLists:
    def __init__(self, settings: AnalysisSettings, languages: Sequence[Language]) -> None:
        self._languages = languages
        normal_form = cache(partial(normal_form_of, languages=languages))
        groups = list(filter(None, map(synonym_group, settings.synonyms)))
        self._first_synonyms = {
            normal_form(each): normal_form(group[0]) for group in groups for each in group
        }
        self._terms = Matcher(normal_form(term) for term, _ in languages[0].options.user_terms)
        self._allowed = Matcher(normal_form(line[1:]) for line in settings.stopwords if line.startswith("!"))
        self._stopped = Matcher(self._counted_as(normal_form(line)) for line in settings.stopwords)
        self._vocabulary = np.sort(
            keys_of([self._counted_as(normal_form(tag)) for tag in settings.vocabulary])
        )
        shown = [*settings.vocabulary, *(group[0] for group in groups)]
        # This has the spelling that the user asked for, by the term's key.
        self.preferred_spellings: dict[int, str] = dict(
            zip(keys_of(list(map(normal_form, shown))).tolist(), shown, strict=True)
        )

    def _counted_as(self, normal_form: str) -> str:
        return self._first_synonyms.get(normal_form, normal_form)

    def join_terms(self, tokens: Tokens) -> None:
        """Makes one name of each dictionary entry, synonym and tag."""
        if not self._terms.entries:
            return
        firsts, sizes, entries = self._terms.matches(tokens)
        if len(firsts):
            found, numbers = np.unique(entries, return_inverse=True)
            lexemes = self._lexemes_of([self._counted_as(self._terms.entries[entry]) for entry in found])
            joined = tokens.merge(firsts, sizes, lexemes.take(numbers))
            tokens.is_listed[joined] = True

    def _lexemes_of(self, normal_forms: list[str]) -> Lexemes:
        languages = list(map(self._language_of, normal_forms))
        return Lexemes.of(
            Strings.of(normal_forms),
            word_class=[language.name_class for language in languages],
            language=[language.number for language in languages],
            is_spaced=[language.is_spaced for language in languages],
            rarity=UNLISTED_RARITY,
            tag="nz",
        )

    def _language_of(self, term: str) -> Language:
        """A term that mixes scripts, such as 华为 Mate, belongs to the language that has a segmenter."""
        return min(
            (language for language, _ in runs_by_language(term, self._languages)), key=self._languages.index
        )

    def apply_stop_lists(self, tokens: Tokens) -> None:
        if self._stopped.entries:
            tokens.drop_reason[_words_matching(self._stopped, tokens)] = DropReason.STOP_WORD
        if self._allowed.entries:
            allowed = _words_matching(self._allowed, tokens)
            tokens.drop_reason[allowed] = DropReason.KEPT
            nouns = allowed[~is_content(tokens.word_class[allowed])]
            tokens.word_class[nouns] = _NOUN_CLASS[tokens.lexemes.language[tokens.lexeme[nouns]]]
        if len(self._vocabulary):
            is_outside = find_rare(self._vocabulary, tokens.key) < 0
            tokens.drop_reason[is_outside & (tokens.drop_reason == DropReason.KEPT)] = (
                DropReason.NOT_IN_VOCABULARY
            )


def _words_matching(matcher: Matcher, tokens: Tokens) -> Indices:
    firsts, sizes, _ = matcher.matches(tokens)
    matched = ranges(firsts, sizes)
    return matched[is_word(tokens.word_class[matched])]
