"""Reads a site's tags, suggests more, and writes them if asked."""

from collections.abc import Sequence

from tfidf_cli.documents import TfidfError
from tfidf_cli.engine.collection import Collection
from tfidf_cli.keyphrases.ranking import Ranking
from tfidf_cli.tagging import reasons
from tfidf_cli.tagging.results import DocumentTags, Learned, Tag, Tagging
from tfidf_cli.tagging.site import Site
from tfidf_cli.tagging.tag_set import TagNames
from tfidf_cli.tagging.tagger import Tagger
from tfidf_cli.tagging.texts import Texts
from tfidf_cli.tagging.writing import write_tags


def suggest(
    documents: Collection,
    ranking: Ranking,
    top_k: int | None = None,
    to: Collection | None = None,
    field: str | None = None,
    include_tagged: bool = False,
    explain: bool = False,
    write: bool = False,
) -> Tagging:
    if write and to:
        raise TfidfError("--write edits the site's own files; it cannot go with a post from elsewhere")
    if write and documents.settings.passage_size:
        raise TfidfError("--write adds tags to whole posts; it cannot go with --passages")
    site = Site(documents, to, field)
    if not site.ids:
        return Tagging([], site.field, 0, 0, None)
    if write and not site.files:
        raise TfidfError("--write edits Markdown files, and the input has none; save the tags with -o")
    asked = range(site.size, len(site.ids)) if to else range(site.size)
    targets = [document for document in asked if to or include_tagged or not site.tags[document]]
    settles = not to and (write or not top_k)
    learned = _learn(site, ranking, targets, top_k, include_tagged, settles, explain)
    results = {
        document: DocumentTags(site.ids[document], tags, site.tags[document], site.kept[document])
        for document, tags in zip(targets, learned.tags, strict=True)
    }
    if write:
        write_tags(site, results)
    return Tagging(
        list(results.values()),
        site.field,
        learned.tagged,
        len(learned.spellings),
        learned.accuracy,
        learned.spellings,
    )


def _learn(
    site: Site,
    ranking: Ranking,
    targets: Sequence[int],
    top_k: int | None,
    include_tagged: bool,
    settles: bool,
    explain: bool,
) -> Learned:
    texts = Texts(site.collections, ranking)
    names = TagNames(site.collections[0].settings.analysis, texts.language)
    tagger = Tagger(texts, names, [*site.tags[: site.size], *[[]] * (len(site.ids) - site.size)])
    if settles:
        found = _settled(site, texts, names, tagger, targets, top_k, include_tagged)
    else:
        found = site.spelt(tagger.suggest({document: site.tags[document] for document in targets}, top_k))
    if explain:
        reasons.explain(texts, names, tagger.tag_set, site.ids, found)
    tags = [found[document] for document in targets]
    return Learned(tags, len(tagger.tag_set.tagged), tagger.tag_set.spellings, tagger.accuracy())


def _settled(
    site: Site,
    texts: Texts,
    names: TagNames,
    tagger: Tagger,
    targets: Sequence[int],
    top_k: int | None,
    include_tagged: bool,
) -> dict[int, list[Tag]]:
    """Suggestions that leave nothing for a second run, once they have been written.

    That run would learn from the posts that this one tags, so it is made here, until it adds nothing.
    No document is taken past `top_k` tags.
    """
    found: dict[int, list[Tag]] = {document: [] for document in targets}
    tags, known = list(site.tags), set(map(names.identity, tagger.tag_set.spellings))
    while True:
        added = site.spelt(tagger.suggest({document: tags[document] for document in targets}, top_k))
        for document, more in added.items():
            del more[max(top_k - len(tags[document]), 0) if top_k else len(more) :]
            for tag in more:
                tag.new = names.identity(tag.term) not in known
            found[document] = sorted([*found[document], *more], key=lambda tag: -tag.score)
            if document in site.posts:
                tags[document] = [*tags[document], *(tag.term for tag in more)]
        targets = [
            document
            for document in targets
            if document in site.posts
            and (not tags[document] or (include_tagged and (not top_k or len(tags[document]) < top_k)))
        ]
        if not targets or not any(added.get(document) for document in site.posts):
            return found
        tagger = Tagger(texts, names, list(tags), tagger)
