"""A query's text to its terms.

The analysis of documents works on arrays, at a fixed cost of milliseconds. A query goes through the same
Language objects word by word instead, and each distinct word is looked up once.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache, partial
from itertools import chain, pairwise

from tfidf_cli.analysis.analyzer import analyzer_for, normaliser
from tfidf_cli.analysis.languages import CHINESE, ENGLISH, LANGUAGES, spaced_language
from tfidf_cli.analysis.languages.builtin_lists import listed_words
from tfidf_cli.analysis.languages.language import Language
from tfidf_cli.analysis.languages.scripts import runs_by_language
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.analysis.tokenizing.joined_text import JoinedText
from tfidf_cli.analysis.tokenizing.list_formats import synonym_group
from tfidf_cli.documents import Document
from tfidf_cli.lexicon.word_classes import WordClass
from tfidf_cli.search.indexing.compounds import compounds_in, may_have_compounds
from tfidf_cli.search.indexing.terms import (
    IS_HAN,
    OR,
    Forms,
    acronyms_in,
    has_parts,
    is_word,
    languages_for,
    loses_its_ending,
    name_terms,
    spelling_terms,
    term_of,
)
from tfidf_cli.search.memo import Memo
from tfidf_cli.search.variants import completions, other_forms

_REMEMBERED = 50_000  # words
_LONGEST_REMEMBERED = 16  # characters: more is seldom a word, and seldom comes again
_ENDS_LIKE_A_SENTENCE = re.compile(r"[?？]|[.。!！]\s*$").search
_SENTENCE_WORDS = 5
# The terms inside a Chinese word weigh this much together, or a long name would drown the rest of its query.
_WEIGHT_OF_PARTS = 2
_WEIGHT_OF_COMPOUND = 0.5  # Its words are terms too, so this is only what their being together adds.
# A list of keywords may hold articles, prepositions and conjunctions, but hardly these.
_ONLY_IN_SENTENCES = (WordClass.AUXILIARY, WordClass.BE, WordClass.SUBJECT, WordClass.SUBORDINATOR)


# Plain tuples, because named ones are slow to make and the garbage collector would go over all that are kept.
Token = tuple[str, str]  # a name and its spelling
QueryTerm = tuple[Forms, str, float]  # with how it is shown, and its weight


class QueryAnalyzer:
    """For an index whose documents are in `languages`, and that `has` a term or not."""

    def __init__(
        self, settings: AnalysisSettings, languages: Iterable[int], has: Callable[[str], bool]
    ) -> None:
        self.settings, self._has = settings, Memo(has, _REMEMBERED).__getitem__
        # Languages that are read alike, such as Chinese and English, count as one.
        distinct = {
            number if LANGUAGES[number].script and number != CHINESE else spaced_language(number)
            for number in languages
        }
        self.languages = sorted(distinct) or [ENGLISH]
        self._languages_in = {number: languages_for(settings, number) for number in self.languages}
        self._is_plain = not (settings.synonyms or settings.preset)
        self._synonyms = lru_cache(None)(self._synonyms_in)
        self._terms_in_substring = Memo(self._terms_in, _REMEMBERED)
        self._compound_forms = Memo(self._forms_of_compound, _REMEMBERED)
        # This is by the number of a language.
        self.terms_of = {n: Memo(partial(self._terms_of, n), _REMEMBERED) for n in self.languages}

    def terms(self, text: str) -> Sequence[QueryTerm]:
        """With repeats."""
        terms = self._terms_of_words(text)
        if may_have_compounds(text):
            return [*terms, *self.compounds(text)]
        return terms

    def compounds(self, text: str) -> list[QueryTerm]:
        """The other spellings of the text's words that the documents have."""
        spellings = (
            spelling for _, spelling in compounds_in(text, in_query=True) if not self.settings.preset
        )
        return [
            (forms, spelling, _WEIGHT_OF_COMPOUND)
            for spelling in spellings
            if (forms := self._compound_forms[spelling])
        ]

    def _forms_of_compound(self, spelling: str) -> Forms:
        terms = {term_of(spelling, self._language(number).normal_form) for number in self.languages}
        return OR.join(sorted(filter(self._has, terms)))

    def acronyms(self, text: str) -> list[str]:
        """The words in capitals that the documents also write so, and that a stemmer takes for plurals."""
        if self.settings.preset:
            return []
        normal_form = self._language(self.languages[0]).normal_form
        return [
            word for _, word in acronyms_in(text) if self._has(word) and loses_its_ending(word, normal_form)
        ]

    def completions(self, prefix: str) -> set[str]:
        """The terms of the everyday words that start with the prefix."""
        languages = () if self.settings.preset else map(self._language, self.languages)
        return {term for language in languages for term in completions(prefix, language, self._has)}

    def _terms_of_words(self, text: str) -> Sequence[QueryTerm]:
        if not self._is_plain:  # a synonym may hold spaces
            return self._terms_in(text)
        terms: list[QueryTerm] = []
        for substring in text.split():
            terms += (
                self._terms_in_substring[substring]
                if len(substring) <= _LONGEST_REMEMBERED
                else self._terms_in(substring)
            )
        return terms

    def _terms_in(self, text: str) -> Sequence[QueryTerm]:
        """A query is too short to tell its language, so a word has a form in each language of the index."""
        number, *others = self.languages
        if (
            not others and self._is_plain and text.isascii() and text.isalpha()
        ):  # one word, as most substrings are
            return self._terms_of(number, (self._language(number).normal_form(text), text))
        tokens = self.tokens(text, number)
        negated = [] if text.isascii() or self.settings.preset else self._negated(tokens)
        if not others:
            return (*chain.from_iterable(map(self.terms_of[number].__getitem__, tokens)), *negated)
        readings = [(number, tokens), *((other, self.tokens(text, other)) for other in others)]
        merged: dict[tuple[str, int, int], QueryTerm] = {}
        for number, tokens in readings:
            seen: Counter[str] = Counter()
            for name, spelling in tokens:
                seen[spelling] += 1
                for part, (forms, shown, weight) in enumerate(self.terms_of[number][name, spelling]):
                    place = spelling, seen[spelling], part
                    earlier, shown, _ = merged.get(place, (forms, shown, weight))
                    merged[place] = OR.join(sorted({*earlier.split(OR), *forms.split(OR)})), shown, weight
        return [*merged.values(), *negated]

    def tokens(self, text: str, number: int) -> list[Token]:
        """The words and marks of a text whose spaced words are in language `number`."""
        text = " ".join(text.split())
        if self.settings.preset:
            found = analyzer_for(self.settings).tokenizer(number).tokenize(JoinedText([Document("", text)]))
            names = found.lexemes.normal_forms.take(found.lexeme[:-1]).tolist()
            spans = zip(found.start[:-1].tolist(), found.end[:-1].tolist(), strict=True)
            return [(name, text[start:end]) for name, (start, end) in zip(names, spans, strict=True)]
        tokens: list[Token] = []
        for language, run in runs_by_language(text, self._languages_in[number]):
            # A name comes from the normalised token, and a spelling from the run as it was typed.
            start = 0
            for token in language.tokens_of(run):
                tokens.append((language.normal_form(token), run[start : start + len(token)]))
                start += len(token)
        return self._with_synonyms(tokens, number) if self.settings.synonyms else tokens

    def _language(self, number: int) -> Language:
        return self._languages_in[number][-1]

    def _synonyms_in(self, number: int) -> tuple[dict[str, str], int]:
        """The name that each spelling is counted under, and the length of the longest."""
        name_of = normaliser(self.settings, number)
        groups = ([*map(name_of, synonym_group(line))] for line in self.settings.synonyms)
        merged_into = {name: group[0] for group in groups for name in group}
        return merged_into, max(map(len, merged_into), default=0)

    def _with_synonyms(self, tokens: list[Token], number: int) -> list[Token]:
        """The leftmost and longest entry wins, as in documents."""
        merged_into, longest = self._synonyms(number)
        result, first = [], 0
        while first < len(tokens):
            name, end, token = "", first + 1, tokens[first]
            for last in range(first, len(tokens)):
                if len(name := name + tokens[last][0]) > longest:
                    break
                if name in merged_into:
                    words = (
                        " " * own.startswith(" ") + spelling for own, spelling in tokens[first : last + 1]
                    )
                    end, token = last + 1, (merged_into[name], "".join(words).strip())
            result.append(token)
            first = end
        return result

    def _terms_of(self, number: int, token: Token) -> tuple[QueryTerm, ...]:
        name, spelling = token
        if self.settings.preset:
            return ((name, spelling, 1),)
        if not is_word(spelling):
            return ()
        whole, terms = name.lstrip(" "), name_terms(name)
        of_part = min(_WEIGHT_OF_PARTS / max(len(terms) - 1, 1), 1) if IS_HAN(name) else 1
        found = [(term, term, 1 if term == whole else of_part) for term in terms]
        if spelling == name and IS_HAN(name):  # which has no other forms or parts
            return tuple(found)
        if terms[0] == whole:
            others = other_forms(whole, spelling, self._language(number), self._has)
            found[0] = OR.join(dict.fromkeys((whole, *others))) if others else whole, spelling, 1
        if has_parts(spelling):
            # A name that the documents have is looked for whole, so that GitHub and github find the same.
            at_humps, normal_form = not all(map(self._has, terms)), self._language(number).normal_form
            parts = spelling_terms(spelling, normal_form, in_query=True, at_humps=at_humps)
            found += [(part, part, 1) for part in parts if part not in terms]
        return tuple(found)

    @cached_property
    def _negations(self) -> frozenset[str]:
        listed = {} if self.settings.replace_stopwords else listed_words("zh")
        return frozenset(word for word, kind in listed.items() if kind == WordClass.NEGATION)

    def _negated(self, tokens: Sequence[Token]) -> list[QueryTerm]:
        """Documents have a Chinese negation and its word as one term too: 不耐用."""
        negations = self._negations
        return [
            (first + second, first_spelling + second_spelling, 1)
            for (first, first_spelling), (second, second_spelling) in pairwise(tokens)
            if first in negations and IS_HAN(second) and self._has(first + second)
        ]

    def is_sentence(self, text: str) -> bool:
        """Whether text reads as prose, rather than as a list of keywords."""
        if _ENDS_LIKE_A_SENTENCE(text):
            return True
        words = [word.lower() for _, word in self.tokens(text, self.languages[0]) if is_word(word)]
        kinds = [listed[word] for _, listed in self._stop_lists for word in words if word in listed]
        has_stop_word = bool(kinds)
        return any(kind in _ONLY_IN_SENTENCES for kind in kinds) or (
            has_stop_word and len(words) >= _SENTENCE_WORDS
        )

    @cached_property
    def _stop_lists(self) -> list[tuple[Language, dict[str, int]]]:
        """Each language's built-in stop words, whatever --replace-stopwords says."""
        languages = {each.code: each for own in self._languages_in.values() for each in own}
        return [
            (language, {word: kind for word, kind in listed_words(code).items() if kind < WordClass.NOUN})
            for code, language in languages.items()
        ]

    @cached_property
    def stop_words(self) -> frozenset[str]:
        """As they are spelt, inside a sentence and at its start."""
        words = [word for _, listed in self._stop_lists for word in listed]
        return frozenset((*words, *map(str.capitalize, words)))

    def stop_terms(self) -> frozenset[str]:
        return frozenset(
            language.normal_form(word).lstrip(" ") for language, listed in self._stop_lists for word in listed
        )
