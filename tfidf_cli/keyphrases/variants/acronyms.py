"""Finds the long forms of acronyms."""

import numpy as np

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.tables import Mark
from tfidf_cli.arrays import Booleans, CodePoints, Indices, find, where_true
from tfidf_cli.keyphrases.variants.edges import Edges, Pairs
from tfidf_cli.lexicon.word_classes import ClassSet, WordClass

_ACRONYM = ClassSet("acronym latin")
_AFTER_A_DEFINITION = ClassSet("closing comma")
_LEFT_OUT_OF_ACRONYMS = frozenset(("of", "and", "for", "the", "on", "in"))


def acronyms(edges: Edges) -> Pairs:
    """An acronym in brackets after its long form, or else one that spells the initials of a phrase."""
    is_acronym = _ACRONYM.has(edges.first_class) & edges.is_one_word
    if is_acronym.any():
        defined = dict(_defined_in_brackets(edges, is_acronym))
        yield from defined.items()
        yield from (pair for pair in _by_initials(edges, where_true(is_acronym)) if pair[0] not in defined)


def _defined_in_brackets(edges: Edges, is_acronym: Booleans) -> Pairs:
    batch, candidates, classes = edges.batch, edges.batch.candidates, edges.batch.tokens.word_class
    # A long form would end just before a bracket that holds one word, or a word and a comma.
    ends = where_true((classes[1:-2] == WordClass.OPENING) & _AFTER_A_DEFINITION.has(classes[3:]))
    shorts = candidates.of_token[ends + 2]
    is_defined = (shorts >= 0) & is_acronym[shorts]
    if not is_defined.any():
        return
    ends, shorts = ends[is_defined], shorts[is_defined]
    found = zip(ends.tolist(), shorts.tolist(), _letters_of(batch, shorts), strict=True)
    acronym_after = {end: (short, letters) for end, short, letters in found if letters}

    is_end = np.zeros(len(classes), bool)
    is_end[list(acronym_after)] = True
    occurrences = where_true(is_end[candidates.occurrence_lasts])
    rows = candidates.occurrence_rows[occurrences]
    starts_phrase = batch.tokens.marks[candidates.occurrence_firsts[occurrences] - 1] & Mark.JOINS_NEXT == 0
    columns = (
        candidates.occurrence_lasts[occurrences],
        rows,
        candidates.size[rows],
        candidates.count[rows],
        starts_phrase,
    )
    best: dict[int, tuple[tuple[int, ...], int]] = {}
    for phrase, end, row, size, count, is_whole in zip(
        edges.normal_forms(rows), *(column.tolist() for column in columns), strict=True
    ):
        short, letters = acronym_after[end]
        if row != short and (fit := _fit(letters, phrase, size, count, is_whole)):
            best[short] = max(best.get(short, ((), 0)), (fit, row))
    yield from ((short, row) for short, (_, row) in best.items())


def _fit(letters: str, phrase: str, size: int, count: int, is_whole: bool) -> tuple[int, ...]:
    """How well a phrase serves as an acronym's long form.

    A greater tuple is better, and an empty one is no fit.
    """
    if not phrase.isascii():
        # Chinese has no initials to check, so the phrase must recur.
        is_term = len(phrase) > 2 and count > 1 and (is_whole or size > 1)
        return (1, -abs(size - len(letters)), size) if is_term else ()
    words = phrase.split()
    if phrase[0] != letters[0] and words[0] not in _LEFT_OUT_OF_ACRONYMS:
        return ()
    if letters in ("".join(word[0] for word in words), _abbreviated(words)):
        return (2, size)
    # By the rule of Schwartz and Hearst (2003), the letters occur in order and the first starts the phrase.
    unread = iter(phrase)
    fits = (
        phrase[0] == letters[0] and len(words) <= len(letters) and all(letter in unread for letter in letters)
    )
    return (1, size) if fits else ()


def _by_initials(edges: Edges, acronyms: Indices) -> Pairs:
    batch, candidates = edges.batch, edges.batch.candidates
    is_long_term = (candidates.size > 2) & (candidates.count > 1) & (edges.last_class < WordClass.ZH_NOUN)
    if not len(phrases := where_true(edges.is_full_name | is_long_term)):
        return
    # Strings are made only for acronyms and phrases of one document that agree in their first and last
    # letters.
    openings = (candidates.document[phrases] << 32) + _initials(batch, candidates.first_token[phrases])
    acronym_openings = (candidates.document[acronyms] << 32) + _initials(
        batch, candidates.first_token[acronyms]
    )
    if not len(acronyms := acronyms[find(np.sort(openings), acronym_openings) >= 0]):
        return
    spelt = zip(
        candidates.document[acronyms].tolist(), _letters_of(batch, acronyms), acronyms.tolist(), strict=True
    )
    by_letters = {(document, letters): row for document, letters, row in spelt if letters}
    wanted = {((document << 32) + ord(letters[0]), ord(letters[-1])) for document, letters in by_letters}
    ends = zip(openings.tolist(), _initials(batch, candidates.last_token[phrases]).tolist(), strict=True)
    phrases = phrases[np.fromiter(map(wanted.__contains__, ends), bool, len(phrases))]

    for row, document, phrase in zip(
        phrases.tolist(), candidates.document[phrases].tolist(), edges.normal_forms(phrases), strict=True
    ):
        letters = _abbreviated(words := phrase.split())
        if (document, letters) in by_letters and letters not in words:
            yield by_letters[document, letters], row


def _initials(batch: Batch, tokens: Indices) -> CodePoints:
    """The first letter of each token's normal form, which comes after a space."""
    forms = batch.normal_forms
    return forms.points.take(forms.bounds[batch.token_words[tokens]] + 1, mode="clip")


def _letters_of(batch: Batch, rows: Indices) -> list[str]:
    """The initials that each of these candidates stands for, or "" if it is not written as an acronym."""
    return [
        word.removesuffix("s").replace(".", "").lower() if word[:2].isupper() and 1 < len(word) < 9 else ""
        for word in batch.spellings(batch.candidates.first_token[rows], batch.candidates.size[rows])
    ]


def _abbreviated(words: list[str]) -> str:
    return "".join(word[0] for word in words if word not in _LEFT_OUT_OF_ACRONYMS)
