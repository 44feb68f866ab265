"""Adds tags to a site's posts, in the style that its other posts show."""

from functools import cache

from tfidf_cli.documents import TfidfError
from tfidf_cli.sites.generator import Generator
from tfidf_cli.tagging.editing import posts
from tfidf_cli.tagging.editing.front_matter import Editor
from tfidf_cli.tagging.results import DocumentTags
from tfidf_cli.tagging.site import Site

_EXAMPLES = 100  # This many files show the site's style.


def write_tags(site: Site, results: dict[int, DocumentTags]) -> None:
    """Each result is told whether its file was written, or why it was not."""
    collection = site.collections[0]
    encoding = collection.settings.reading.encoding

    @cache
    def editor_for(generator: Generator) -> Editor:
        own = [document for document in sorted(site.posts) if site.generators[document] is generator]
        shown = [document for document in own if site.tags[document]] or own
        examples = map(site.post, shown[:: 1 + len(shown) // _EXAMPLES])
        return Editor(generator, site.field, filter(None, examples))

    for document, result in results.items():
        if not result.tags:
            continue
        try:
            if document not in site.posts:
                raise TfidfError(posts.NOT_MARKDOWN)
            terms = [tag.term for tag in result.tags]
            editor = editor_for(site.generators[document])
            posts.add_tags(
                site.files[document], site.digests[document], terms, editor, encoding, collection.paths
            )
            result.written = True
        except TfidfError as error:
            result.not_written = str(error)
