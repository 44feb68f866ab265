"""Each document's distinct words, with their counts and commonest spellings."""

import numpy as np

from tfidf_cli.analysis.grouping import Groups
from tfidf_cli.analysis.marking.positions import Positions
from tfidf_cli.analysis.tables import WordTable
from tfidf_cli.analysis.tokenizing.drop_reasons import DropReason
from tfidf_cli.analysis.tokenizing.tokens import Tokens
from tfidf_cli.arrays import (
    Indices,
    Integers,
    bounds_of,
    distinct,
    find_rare,
    highest_by,
    ranges,
    sizes_of,
    where_true,
)
from tfidf_cli.lexicon.strings import code_points

_WHOLE = 255  # The table holds shares in 255ths.


class Words:
    """`table`, `normal_forms` and `examples` have a row for each word, and the others one for each token."""

    def __init__(self, tokens: Tokens, positions: Positions, filters_by_class: bool) -> None:
        occurrences, lexemes = positions.words, tokens.lexemes
        groups = Groups(tokens.document[occurrences], tokens.key[occurrences], len(positions.word_counts))
        self.of_token: Indices = np.full(len(tokens), -1)  # Punctuation keeps the -1.
        self.of_token[occurrences] = groups.of_member

        spellings = lexemes.spelling_key.take(tokens.lexeme[occurrences])
        self.examples = examples = _examples(tokens, positions, groups, spellings)
        lexeme = tokens.lexeme[examples]
        self.normal_forms = lexemes.normal_forms.take(lexeme)
        self.has_usual_spelling = np.zeros(len(tokens), bool)
        self.has_usual_spelling[occurrences] = spellings == lexemes.spelling_key[lexeme][groups.of_member]

        # Verbs and adverbs make no keywords, but they belong in vectors unless the user has chosen otherwise.
        has_content = tokens.drop_reason == DropReason.KEPT
        if not filters_by_class:
            has_content |= tokens.drop_reason == DropReason.PART_OF_SPEECH
        is_content = np.zeros(len(groups) + 1, bool)  # The last place is for punctuation.
        is_content[self.of_token.compress(has_content)] = True

        title_count = np.bincount(groups.of_member[positions.in_title[occurrences]], minlength=len(groups))
        title_share = (title_count > 0) * _WHOLE
        has_title = (positions.title_tokens > 0)[groups.document]
        if len(chinese := where_true(has_title & (title_count == 0) & ~lexemes.is_spaced[lexeme])):
            title_share[chinese] = _share_in_title(tokens, positions, examples[chinese])
        self.table = WordTable(
            groups.bounds,
            key=lexemes.key[lexeme],
            count=np.bincount(groups.of_member),
            example=examples - positions.document_bounds[groups.document],
            normal_form_length=self.normal_forms.lengths,
            rarity=lexemes.rarity.astype(np.float16)[lexeme],
            verb_share=lexemes.verb_share[lexeme] * _WHOLE,
            title_count=np.minimum(title_count, 255),
            title_share=title_share,
            is_vague=lexemes.is_vague[lexeme],
            is_content=is_content[:-1],
        )


def _examples(tokens: Tokens, positions: Positions, words: Groups, spellings: Integers) -> Indices:
    """For each word, a token that has its commonest spelling: if possible, the first whose case is free.

    `spellings` has a key for each of `positions.words`. An occurrence whose capital is forced has a quarter
    of a vote, and one that is not prose, such as a speaker's label, has none.
    """
    occurrences = positions.words
    is_prose = (tokens.drop_reason != DropReason.NOT_PROSE)[occurrences]
    is_free = is_prose & positions.has_free_case[occurrences]
    merit = is_free.astype(np.intp)

    # Most words have only one spelling, and need no vote.
    is_disputed = np.zeros(len(words), bool)
    is_disputed[words.of_member[spellings != spellings[words.earliest][words.of_member]]] = True
    if len(voters := where_true(is_disputed[words.of_member])):
        _, choices = distinct(spellings[voters] + words.of_member[voters].astype(np.uint64))
        votes = np.bincount(choices, is_prose[voters] + 3 * is_free[voters]).astype(np.intp)
        merit[voters] += 2 * votes[choices]

    # One number orders the tokens by merit and then by place, and the place can be had back from it.
    step = 1 << 32
    return -highest_by(words.of_member, merit * step - occurrences, len(words), -step) & (step - 1)


def _share_in_title(tokens: Tokens, positions: Positions, examples: Indices) -> Integers:
    """The share of each word's characters that its title has, because a title shortens 武汉大学 to 武大."""
    points, document_count = code_points(tokens.joined.text), np.int64(len(positions.word_counts))

    def characters_of(wanted: Indices) -> tuple[Integers, Integers]:
        """A number for each character, which differs between documents; and each token's length."""
        starts = tokens.start[wanted]
        lengths = tokens.end[wanted] - starts
        return points[ranges(starts, lengths)] * document_count + tokens.document[wanted].repeat(
            lengths
        ), lengths

    in_titles, _ = characters_of(where_true(positions.in_title))
    in_words, lengths = characters_of(examples)
    found_before = bounds_of(find_rare(np.sort(in_titles), in_words) >= 0)
    return sizes_of(found_before[bounds_of(lengths)]) * _WHOLE // lengths
