"""How a term is spelt in results."""

import re
from collections.abc import Mapping, Sequence

from tfidf_cli.analysis.analyzer import analyzer_for
from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.languages.chinese.characters import simplified
from tfidf_cli.analysis.languages.stemming import without_accents
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.analysis.tokenizing.tokenizer import Tokenizer
from tfidf_cli.arrays import Indices, Integers, Keys, where_true


def is_same_word(one: str, other: str) -> bool:
    """Whether they differ only in case, accents, script, hyphens or number. Sharing a stem is not enough."""
    folded = (without_accents(simplified(re.sub("[- ]", "", word)).casefold()) for word in (one, other))
    short, long = sorted(folded, key=len)
    # The first letters must agree in case, because "Windows" is not the plural of "window".
    return short == long or (one[0] == other[0] and long in (f"{short}s", f"{short}es", f"{short[:-1]}ies"))


class SurfaceForms:
    """Shows terms as their documents write them, unless the user has chosen another spelling."""

    def __init__(
        self, settings: AnalysisSettings, corpus_spellings: Mapping[int, tuple[str, ...]] | None = None
    ) -> None:
        """`corpus_spellings` is for --one-spelling. It has each term's spellings by key, commonest first."""
        self._settings, self._corpus_spellings = settings, corpus_spellings
        self._preferred_by_language: dict[int, Mapping[int, str]] = {}

    def of_candidates(self, batch: Batch, rows: Indices) -> list[str]:
        candidates = batch.candidates
        return self.of_runs(batch, candidates.first_token[rows], candidates.size[rows], candidates.key[rows])

    def of_runs(self, batch: Batch, firsts: Indices, sizes: Integers, keys: Keys) -> list[str]:
        """Each term is given by its first token, its number of tokens and its key."""
        if self._settings.preset:  # The tools that the presets reproduce show a term as they count it.
            return batch.normal_forms_of_runs(firsts, sizes)
        terms = batch.spellings(firsts, sizes)
        if not (self._settings.synonyms or self._settings.vocabulary):
            return self._as_in_the_corpus(terms, keys)
        languages = batch.documents.language[batch.tokens.document[firsts]]
        preferred = list(map(self.preferred_in, languages.tolist()))
        _respell_words(batch, firsts, sizes, terms, preferred)
        terms = self._as_in_the_corpus(terms, keys)
        return [own.get(key, term) for own, key, term in zip(preferred, keys.tolist(), terms, strict=True)]

    def preferred_in(self, language: int) -> Mapping[int, str]:
        """The user's spellings by key. A term's key depends on the stemmer of its document's language."""
        if not (self._settings.synonyms or self._settings.vocabulary):
            return {}
        if language not in self._preferred_by_language:
            tokenizer = analyzer_for(self._settings).tokenizer(language)
            assert isinstance(tokenizer, Tokenizer)
            self._preferred_by_language[language] = tokenizer.user_lists.preferred_spellings
        return self._preferred_by_language[language]

    def _as_in_the_corpus(self, terms: list[str], keys: Keys) -> list[str]:
        if not (spellings := self._corpus_spellings):
            return terms
        return [
            next((other for other in spellings.get(key, ()) if is_same_word(term, other)), term)
            for term, key in zip(terms, keys.tolist(), strict=True)
        ]


def _respell_words(
    batch: Batch, firsts: Indices, sizes: Integers, terms: list[str], preferred: Sequence[Mapping[int, str]]
) -> None:
    """Changes `terms` so that "k8s cluster" shows as "Kubernetes cluster"."""
    starts = batch.tokens.start
    # Working from the last word to the first keeps the offsets of the earlier words right.
    for place in reversed(range(int(sizes.max(initial=0)))):
        longer = where_true(sizes > place)
        tokens = firsts[longer] + place
        keys = batch.words.key[batch.token_words[tokens]].tolist()
        for number, token, key in zip(longer.tolist(), tokens.tolist(), keys, strict=True):
            if key in preferred[number]:
                start = int(starts[token] - starts[firsts[number]])
                end = start + int(batch.tokens.length[token])
                terms[number] = terms[number][:start] + preferred[number][key] + terms[number][end:]
