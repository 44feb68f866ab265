"""What a query's clauses ask of one index: the terms to score by, and the condition that a hit must meet."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tfidf_cli.analysis.languages.chinese.characters import HAN_RUN, simplified
from tfidf_cli.analysis.languages.stemming import without_accents
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.arrays import Array
from tfidf_cli.search.conditions import Condition, all_of, any_of, has_any, has_phrase, negated
from tfidf_cli.search.indexing.store import StoredIndex
from tfidf_cli.search.indexing.terms import IS_HAN, OR, Forms
from tfidf_cli.search.memo import Memo
from tfidf_cli.search.phrases import Phrase, Texts
from tfidf_cli.search.queries import QueryAnalyzer, QueryTerm
from tfidf_cli.search.syntax import Clause, Group, Role, is_prefix

# "What" and "how" are rare in documents, so their idf overrates them. A short query means its every word.
_LONG_QUERY, _STOP_WORD_WEIGHT = 5, 0.5
# A term that only hints at what was typed, as 服 does at 和服 or "aid" at AIDS, must not outweigh the real
# one.
_HINT_WEIGHT = 0.05
_LONGEST_WORD = 6  # More Chinese characters than this are taken for several words.
_MOST_READ_AT_ONCE = 256  # This many documents are unpacked together, to look for a phrase in.
_BYTES_IN_MEMORY = 20_000_000


class Terms(NamedTuple):
    weights: dict[Forms, float]
    shown: dict[Forms, str]


class Matcher:
    def __init__(self, index: StoredIndex, analysis: AnalysisSettings) -> None:
        self._index, self._postings, self._analysis = index, index.postings, analysis
        self.analyzer = QueryAnalyzer(analysis, index.postings.languages, index.postings.has)
        self._prefix_forms = Memo(self._forms_of_prefix, _BYTES_IN_MEMORY, len)
        self._chinese_words = Memo(
            self._chinese_words_in, _BYTES_IN_MEMORY // (2 * index.postings.documents + 1000)
        )

    # The terms

    def terms(self, clauses: Sequence[Clause], plays_down_stop_words: bool) -> Terms:
        weights: dict[Forms, float] = {}
        shown: dict[Forms, str] = {}
        texts = []
        for text, _, boost, _ in _wanted(clauses):
            texts.append(text)
            for forms, spelling, weight in self._terms_in(text):
                if forms in weights:
                    weights[forms] += boost * weight
                else:
                    weights[forms] = boost * weight
                    shown[forms] = spelling
        if plays_down_stop_words and len(weights) >= _LONG_QUERY:
            stop_words = self.analyzer.stop_words
            for forms, spelling in shown.items():
                if spelling in stop_words:
                    weights[forms] *= _STOP_WORD_WEIGHT
        terms = Terms(weights, shown)
        for text in texts:
            self._play_down_hints(text, terms)
        return terms

    def _terms_in(self, text: str) -> Sequence[QueryTerm]:
        if text.endswith("*") and is_prefix(text) and not IS_HAN(text, len(text) - 2):
            return [(forms, text, 1)] if (forms := self._prefix_forms[text[:-1].lower()]) else []
        return self.analyzer.terms(text)

    def _forms_of_prefix(self, prefix: str) -> Forms:
        terms = self._postings.starting_with(without_accents(prefix)) | self.analyzer.completions(prefix)
        return OR.join(sorted(terms))

    def _play_down_hints(self, text: str, terms: Terms) -> None:
        weights, shown = terms
        for acronym in self.analyzer.acronyms(text) if "S" in text else ():
            stem = next((forms for forms, spelling in shown.items() if spelling == acronym), acronym)
            if stem != acronym and acronym not in weights:
                weights[acronym], shown[acronym], shown[stem] = weights[stem], acronym, stem.partition(OR)[0]
                weights[stem] *= _HINT_WEIGHT
        short = [] if text.isascii() else [word for word in text.split() if len(word) <= _LONGEST_WORD]
        if short and not self._analysis.preset:
            words = list(map(simplified, short))
            hints = {
                each
                for word in words
                if len(word) > 1 and word in weights and IS_HAN(word) and self._postings.has(word)
                for each in word
            }
            for character in hints.difference(words).intersection(weights):
                weights[character] *= _HINT_WEIGHT

    # The condition

    def condition(self, clauses: Sequence[Clause], needs_words: bool) -> Condition | None:
        """It is None where any document with a term of the query is a hit."""
        is_plain = len(clauses) == 1 and clauses[0].role is Role.OPTIONAL  # Most queries are.
        parts = [] if is_plain else self._required_by(clauses)
        if needs_words and not any(clause.role is Role.REQUIRED for clause in clauses):
            text = " ".join(clause.text for clause in clauses if clause.role is Role.OPTIONAL)
            parts += filter(None, [None if text.isascii() else self._more_than_a_character(text, clauses)])
        return all_of(parts) if parts else None

    def _required_by(self, clauses: Sequence[Clause]) -> list[Condition]:
        parts = []
        for clause in _distinct(clause for clause in clauses if clause.role is not Role.OPTIONAL):
            if condition := self._holding(clause):
                parts.append(condition if clause.role is Role.REQUIRED else negated(condition))
        return parts

    def _holding(self, clause: Clause) -> Condition | None:
        """The documents that have a word or phrase, or that match a group.

        It is None for mere punctuation.
        """
        if clause.group:
            return self._matching(clause.group)
        if is_prefix(clause.text) and not IS_HAN(clause.text, len(clause.text) - 2):
            return has_any((forms for forms, *_ in self._terms_in(clause.text)), self._postings)
        phrase = Phrase(clause.text, self.analyzer)
        if phrase.is_empty:
            return None
        condition = has_phrase(phrase, self._postings)
        # Wi-Fi is also held by a text that writes wifi.
        compounds = self.analyzer.compounds(clause.text)
        letters = _letters(clause.text).removeprefix("v")
        spellings = [
            forms for forms, spelling, _ in compounds if _letters(spelling).removeprefix("v") == letters
        ]
        return any_of([condition, has_any(spellings, self._postings)]) if spellings else condition

    def _matching(self, group: Group) -> Condition | None:
        alternatives = [
            all_of(operands)
            for alternative in group.alternatives
            if (operands := [each for operand in alternative for each in self._of_operand(operand)])
        ]
        parts = [*([any_of(alternatives)] if alternatives else []), *self._required_by(group.excluded)]
        return all_of(parts) if parts else None

    def _of_operand(self, clauses: Sequence[Clause]) -> list[Condition]:
        """It means what it would as a whole query: all that is required, or else any of its words."""
        if required := self._required_by(clauses):
            return required
        single = _distinct(Clause(word) for clause in clauses for word in clause.text.split())
        words = [condition for clause in single if (condition := self._holding(clause))]
        spaced = (
            each for clause in clauses if " " in clause.text for each in self.analyzer.compounds(clause.text)
        )
        if compounds := [forms for forms, *_ in spaced]:
            words.append(has_any(compounds, self._postings))
        return [any_of(words)] if words else []

    def _more_than_a_character(self, text: str, clauses: Sequence[Clause]) -> Condition | None:
        """A text that shares only a character with a Chinese word is no hit, while any text has that word."""
        if self._analysis.preset or (len(text) > _LONGEST_WORD and self.analyzer.is_sentence(text)):
            return None
        runs = list(map(simplified, HAN_RUN.findall(text)))
        words = {word: holding for run in runs for word, holding in self._chinese_words[run].items()}
        if not words:
            return None
        characters = set("".join(words)).difference(runs)
        others = {
            forms for clause in _wanted(clauses) for forms, *_ in self._terms_in(clause.text)
        } - characters
        return any_of([has_any(others, self._postings), *words.values()])

    def _chinese_words_in(self, run: str) -> dict[str, Condition]:
        """Those of two or more characters that some text has, each with the documents that have it.

        A short run may be one word although the segmenter cuts it, as it does new words such as 云原生.
        """
        tokens = [name for name, _ in self.analyzer.tokens(run, self.analyzer.languages[0])]
        stop_words = self.analyzer.stop_words
        is_one_word = len(run) <= 2 or (len(run) <= _LONGEST_WORD and stop_words.isdisjoint(tokens))
        found = {}
        for word in dict.fromkeys([*[run] * is_one_word, *tokens]):
            if len(word) > 1:
                holding = has_phrase(Phrase(word, self.analyzer), self._postings)
                if self._postings.has(word) or len(self.first_meeting(holding, holding.may.nonzero()[0], 1)):
                    found[word] = holding
        return found

    def first_meeting(self, condition: Condition, documents: Array, k: int) -> Array:
        """The first k of these documents that meet the condition. No more are read than it takes."""
        size = min(k, _MOST_READ_AT_ONCE)
        passed: list[int] = []
        while len(documents) and len(passed) < k:
            some, documents, size = documents[:size], documents[size:], min(2 * size, _MOST_READ_AT_ONCE)
            in_doubt, failed = some[~condition.surely[some]].tolist(), set()
            if in_doubt:
                texts = Texts(self._index.batch(in_doubt), self._analysis)
                failed = {
                    each for place, each in enumerate(in_doubt) if not condition.holds(texts, place, each)
                }
            passed += [document for document in some.tolist() if document not in failed]
        return np.array(passed[:k], int)


def _wanted(clauses: Sequence[Clause]) -> Iterator[Clause]:
    """The words and phrases that add to a score."""
    for clause in clauses:
        if clause.role is not Role.EXCLUDED and clause.boost:
            if not clause.group:
                yield clause
                continue
            for alternative in clause.group.alternatives:
                for operand in alternative:
                    yield from _wanted(operand)


def has_wanted(clauses: Sequence[Clause]) -> bool:
    return next(_wanted([clause._replace(boost=1) for clause in clauses]), None) is not None


def _distinct(clauses: Iterable[Clause]) -> Iterable[Clause]:
    return {(clause.text, clause.role, id(clause.group)): clause for clause in clauses}.values()


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
