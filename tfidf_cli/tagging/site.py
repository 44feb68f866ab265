"""The documents of a tagging run, each with its generator and the tags that it has."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from tfidf_cli.documents import TfidfError
from tfidf_cli.engine.collection import Collection
from tfidf_cli.fields.labels import kept_fields
from tfidf_cli.readers import InputFile, discover
from tfidf_cli.readers.decoding import decode
from tfidf_cli.readers.formats import MAY_BE_MARKDOWN
from tfidf_cli.sites.generator import Generator
from tfidf_cli.sites.generators.unknown import UnknownGenerator
from tfidf_cli.sites.post import Post
from tfidf_cli.sites.recognition import Found, Sites, absolute
from tfidf_cli.sites.tag_values import separates_at_spaces, split
from tfidf_cli.tagging import fields
from tfidf_cli.tagging.results import Tag


class Site:
    """Each list has an item for each document of the site, and then for each document of `to`."""

    def __init__(
        self, documents: Collection, to: Collection | None, field: str | None, without: str | None = None
    ) -> None:
        """`without` is a file that may lie in the site, and is none of its documents."""
        candidates = [field] if field else fields.USUAL_FIELDS
        names = [name for each in candidates for name in fields.names_of(each)]
        sites = Sites()
        found = sites.only_posts(list(discover(documents.paths, documents.settings.reading)))
        found = [file for file in found if not (without and _is_the_file(file, without))]
        files = {file.id: file for file in found if isinstance(file, InputFile) and file.path}
        # A post's tags are read below, by its generator's rules. Only other documents need to carry theirs.
        is_all_posts = files and all(file.format == "markdown" for file in files.values())
        site = documents.carrying(
            () if is_all_posts and not documents.settings.passage_size else names, found
        )
        self.collections = [site, to.carrying(names).analysed_like(site)] if to else [site]
        self.size = sum(len(batch.ids) for batch in site.batches())
        self.ids: list[str] = []
        self.digests: list[bytes] = []
        self.kept: list[dict[str, Any]] = []
        carried: list[Mapping[str, Any]] = []
        for collection in self.collections:
            for batch in collection.batches():
                self.ids += batch.ids
                self.digests += batch.digests
                self.kept += kept_fields(batch, collection.settings.reading.keep_fields)
                carried += batch.fields
        self.files = {
            document: files[name] for document, name in enumerate(self.ids[: self.size]) if name in files
        }
        self.posts = {document for document, file in self.files.items() if file.format in MAY_BE_MARKDOWN}

        known = {document: sites.generator_of(file) for document, file in self.files.items()}
        # A post on stdin is meant for the site, so it follows the rules of most of the site's posts.
        usual = Counter(known.values()).most_common(1)[0][0] if known else sites.unknown
        self.generators: list[Generator] = [known.get(each, sites.unknown) for each in range(self.size)]
        self.generators += [usual] * (len(self.ids) - self.size)

        values = [self._values(document, own, candidates) for document, own in enumerate(carried)]
        self.field = field or fields.choose_field(values[: self.size])
        if field and not any(values) and self.size and not self.posts:
            raise TfidfError(f"no document has a field {field!r}")
        written = [own.get(self.field) for own in values]
        at_spaces = separates_at_spaces(written)
        for generator in {sites.unknown, *self.generators}:
            if isinstance(generator, UnknownGenerator):
                generator.splits_at_spaces = at_spaces
        self.tags = [
            split(value, generator.splits_at_spaces)
            for value, generator in zip(written, self.generators, strict=True)
        ]

    def post(self, document: int) -> Post | None:
        """None for a document that has no file with front matter, or one that cannot be read twice."""
        file = self.files.get(document)
        if file and file.format in (*MAY_BE_MARKDOWN, "html") and os.path.isfile(str(file.path)):
            with suppress(OSError, TfidfError):
                data = Path(str(file.path)).read_bytes()
                return Post(
                    absolute(str(file.path)), decode(data, self.collections[0].settings.reading.encoding)
                )
        return None

    def _values(self, document: int, carried: Mapping[str, Any], candidates: Sequence[str]) -> dict[str, Any]:
        """The value of each field that the document has: a list, or what is written if no rule splits it."""
        post, generator = self.post(document), self.generators[document]
        if not post:
            return fields.values_in(carried, candidates)
        if isinstance(generator, UnknownGenerator):
            locations = {field: generator.location_in(post, field) for field in candidates}
            return {field: post.value_at(location) for field, location in locations.items() if location}
        return {field: tags for field in candidates if (tags := generator.tags_of(post, field)) is not None}

    def spelt(self, suggestions: Mapping[int, Sequence[Tag]]) -> dict[int, list[Tag]]:
        """Each document's tags as its generator takes them, so that what is printed is what is written."""
        return {
            document: [
                replace(tag, term=term)
                for tag in tags
                if (term := self.generators[document].spelling(tag.term))
            ]
            for document, tags in suggestions.items()
        }


def _is_the_file(file: Found, path: str) -> bool:
    return isinstance(file, InputFile) and os.path.realpath(file.path or "") == os.path.realpath(path)
