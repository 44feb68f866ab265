"""Finds the short forms of the names of people, places and companies."""

import re

import numpy as np

from tfidf_cli.analysis.languages.chinese.characters import SURNAMES
from tfidf_cli.analysis.tables import Mark
from tfidf_cli.arrays import is_one_of, where_true
from tfidf_cli.keyphrases.variants.edges import Edges, Pairs
from tfidf_cli.lexicon.keys import keys_of, keys_of_strings
from tfidf_cli.lexicon.strings import CharacterSet, Strings
from tfidf_cli.lexicon.word_classes import ClassSet, WordClass

# Words of a lower rarity than this, such as "South" and "New", make another name and do not lengthen one.
_EVERYDAY_RARITY = 3.5
# Words of a lower rarity than this, such as "Senator", are seldom names.
_TITLE_RARITY = 5.5
_INTRODUCTION_TOKENS = 60  # The full name may come this soon after the short one.
_MAY_HAVE_A_DESIGNATION = ClassSet("name zh_person zh_place zh_name zh_new_word")
_DIVISIONS = CharacterSet("省市县区队")
_COMPANIES = keys_of(["公司", "集团", "inc", "corp", "ltd", "llc", "plc", "gmbh"])


def surnames(edges: Edges) -> Pairs:
    """A name's last word, where the text gives the full name first: Obama for Barack Obama."""
    batch, candidates, tokens = edges.batch, edges.batch.candidates, edges.batch.tokens
    if not len(full := edges.full_names):
        return
    lasts, second_class = candidates.last_token[full], tokens.word_class[candidates.first_token[full] + 1]
    short = candidates.of_token[lasts]
    is_pair = (short >= 0) & (edges.first_class[short] == WordClass.NAME)
    is_pair &= tokens.marks[lasts] & (Mark.JOINS_NEXT | Mark.LISTED) == 0
    is_pair &= (second_class == WordClass.LETTER) | (
        (second_class == WordClass.NAME) & (candidates.size[full] <= 3)
    )
    full, short, lasts = full[is_pair], short[is_pair], lasts[is_pair]
    if not len(full):
        return

    firsts = candidates.first_token[full]
    rarity_before, first_rarity, last_rarity = batch.words.rarity[
        batch.token_words[np.array((firsts - 1, firsts, lasts))]
    ]
    # "President" may stand before a whole name, but "Angeles" may not start one.
    is_pair = (tokens.word_class[firsts - 1] != WordClass.NAME) | (
        rarity_before < np.minimum(first_rarity, _TITLE_RARITY)
    )
    has_rare_surname = (
        (last_rarity > _TITLE_RARITY) & (first_rarity > _EVERYDAY_RARITY) & (candidates.size[full] != 3)
    )
    is_pair &= (first_rarity > _TITLE_RARITY) | has_rare_surname
    # The first word of a person's name seldom stands alone, while that of "Pittsburgh Ruby" does.
    is_pair &= batch.words.count[batch.token_words[firsts]] <= 2 * candidates.count[full] + 1
    in_title = np.zeros(len(candidates), bool)
    in_title[candidates.occurrence_rows.compress(tokens.has(Mark.IN_TITLE)[candidates.occurrence_firsts])] = (
        True
    )
    is_pair &= in_title[full] | (
        candidates.earliest[full] <= candidates.earliest[short] + _INTRODUCTION_TOKENS
    )
    yield from zip(short[is_pair].tolist(), full[is_pair].tolist(), strict=True)


def chinese_names(edges: Edges) -> Pairs:
    """A given name, or one word of a foreign name: 黛玉 for 林黛玉, and 斯密 for 亚当·斯密."""
    batch, forms = edges.batch, edges.batch.normal_forms
    if not len(people := where_true((edges.first_class == WordClass.ZH_PERSON) & edges.is_one_word)):
        return
    words = batch.token_words[batch.candidates.first_token[people]]
    lengths = batch.words.normal_form_length[words]
    if len(full := where_true((lengths == 3) & SURNAMES.has(forms.initials(words)))):
        given_names = Strings.of_spans(forms.points, forms.bounds[words[full]] + 1, lengths[full] - 1)
        yield from edges.with_short_forms(people[full], keys_of_strings(given_names))
    if len(long := people[lengths > 3]):
        names = zip(long.tolist(), edges.normal_forms(long), strict=True)
        if pairs := [(row, word) for row, name in names if " " in name for word in re.split(" .", name)]:
            rows, short_forms = zip(*pairs, strict=True)
            yield from edges.with_short_forms(np.array(rows), keys_of(short_forms))


def designated_names(edges: Edges) -> Pairs:
    """A name without the word for its kind: 成都 for 成都市, 海尔 for 海尔集团, and Acer for Acer Inc."""
    batch, candidates, forms = edges.batch, edges.batch.candidates, edges.batch.normal_forms
    if not len(names := where_true(_MAY_HAVE_A_DESIGNATION.has(edges.first_class) & (candidates.size <= 2))):
        return
    first_words, last_words = (
        batch.token_words[candidates.first_token[names]],
        batch.token_words[candidates.last_token[names]],
    )
    last_lengths = batch.words.normal_form_length[last_words]
    is_place = _DIVISIONS.has(forms.points[forms.bounds[last_words + 1] - 1])
    is_company = is_one_of(batch.words.key[last_words], _COMPANIES)
    # The designation is either the last character of a single word, or a word of its own.
    if len(single := where_true((first_words == last_words) & is_place & (last_lengths > 2))):
        short_forms = Strings.of_spans(
            forms.points, forms.bounds[last_words[single]], last_lengths[single] - 1
        )
        yield from edges.with_short_forms(names[single], keys_of_strings(short_forms))
    if len(
        double := where_true((first_words != last_words) & ((is_place & (last_lengths == 1)) | is_company))
    ):
        yield from edges.with_short_forms(names[double], batch.words.key[first_words[double]])
