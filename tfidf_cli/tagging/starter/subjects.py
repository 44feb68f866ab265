"""The keywords that recur in a site, and how much each post is about each of them."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tfidf_cli.arrays import Array, Booleans, Floats, Integers
from tfidf_cli.lexicon.keys import keys_of
from tfidf_cli.tagging.mentions import Mentions, earliness
from tfidf_cli.tagging.starter.boilerplate import own_words
from tfidf_cli.tagging.tag_set import TagNames
from tfidf_cli.tagging.texts import Texts
from tfidf_cli.vectors.matrix import Matrix

_CANDIDATES = 5000
_IN_TITLE, _OFTEN, _EARLY = 0.8, 1.3, 0.6  # These are beside the weight 1 of a sure keyword.
_LEAST_PROMINENCE = 0.4  # This is more than one late mention.
_MAINLY = 1.1  # A post is mainly about a term of this prominence.
_LEAST_CONFIDENCE = 1 / 3  # This is a subject's mean confidence, in the posts whose keyword it is.


class Subjects(NamedTuple):
    """Each list and array has a value for each subject."""

    terms: list[str]
    weights: Matrix  # This is posts x subjects, and says how well each would serve the post as a tag.
    main_posts: Integers  # This many posts are mainly about it.
    standing: Floats  # This is the sum of its confidences, in the posts where it is itself a keyword.
    is_given: Booleans  # The site has it as a tag, or the user has listed it.


def subjects_of(texts: Texts, names: TagNames, given: Mapping[str, str]) -> Subjects:
    """`given` has tags by their names. With a vocabulary, there are no other subjects."""
    candidates = dict(given) if names.vocabulary else _recurring(texts, names) | dict(given)
    keys, shape = keys_of(list(candidates)), (len(texts), len(candidates))
    mentions = Mentions(texts, list(candidates), own_words(texts))
    cells = mentions.places(np.arange(len(texts))).tocoo()
    found, posts, subjects = mentions.rows[cells.data], cells.row, cells.col

    def of_keyword(column: str) -> Array:
        return texts.keyword_values(keys, column)[posts, subjects].A1 if cells.nnz else np.zeros(0)

    # A keyword's confidence rests on all of its mentions, of which some may have been boilerplate.
    confidence = of_keyword("confidence") * np.minimum(found["count"] / of_keyword("count").clip(1), 1)
    prominence = confidence**2 + _IN_TITLE * found["in_title"] + _EARLY * earliness(found)
    prominence += _OFTEN * found["count"] / (found["count"] + 4)

    def totals(values: Array) -> Array:
        return np.bincount(subjects, values, len(candidates))

    # A word that seldom matters where it occurs is generic, as "way" and "problem" are.
    keyness = (totals(confidence + found["in_title"]) + 0.2) / (mentions.df + 3)
    is_given = np.array([name in given for name in candidates], bool)
    is_sound = is_given | (totals(confidence) >= _LEAST_CONFIDENCE * totals(confidence > 0).clip(1))
    kept = is_sound[subjects] & (prominence >= _LEAST_PROMINENCE)
    values = prominence * np.sqrt(keyness[subjects])
    weights = sparse.csc_matrix((values[kept], (posts[kept], subjects[kept])), shape)
    main_posts = np.bincount(subjects[kept & (prominence >= _MAINLY)], minlength=len(candidates))
    return Subjects(list(candidates.values()), weights, main_posts, totals(confidence), is_given)


def _recurring(texts: Texts, names: TagNames) -> dict[str, str]:
    """The commonest spelling of each keyword of several documents, by name."""
    commonest = np.argsort(-texts.keyword_df, kind="stable")[:_CANDIDATES]
    spellings: dict[int, Counter[str]] = defaultdict(Counter)
    for row in np.flatnonzero(
        np.isin(texts.keyword_ids, commonest[texts.keyword_df[commonest] > 1])
    ).tolist():
        spellings[int(texts.keyword_ids[row])][texts.terms[row]] += 1
    terms = sorted(counts.most_common(1)[0][0] for counts in spellings.values())
    return {names.name(term): term for term in terms}
