"""Narrows a corpus to a site's published posts, so that similar documents can be shown as related posts."""

import os
from datetime import UTC, datetime

from tfidf_cli.documents import Problem
from tfidf_cli.engine.collection import Collection
from tfidf_cli.readers import InputFile, Skipped
from tfidf_cli.readers.formats import MAY_BE_MARKDOWN
from tfidf_cli.sites import settings
from tfidf_cli.sites.post import Post
from tfidf_cli.sites.publication import is_published
from tfidf_cli.sites.recognition import Found, Sites, absolute, is_post


def published_posts(documents: Collection) -> tuple[Collection, dict[str, str]]:
    """The documents to compare, and by its id, each post's path as its generator knows it.

    A named folder that holds no post of a known site is read as it is.
    """
    sites, now = Sites(), datetime.now(UTC)
    posts = {
        file: generator
        for file in documents.inputs.found
        if isinstance(file, InputFile)
        and file.format in (*MAY_BE_MARKDOWN, "html")
        and os.path.isfile(file.path or "")
        if (generator := sites.generator_of(file)) is not sites.unknown and is_post(file, generator)
    }
    if not posts:
        return documents, {}
    folders, paths = {file.folder for file in posts} - {None}, {}
    found: list[Found] = []
    for file in documents.inputs.found:
        if not isinstance(file, InputFile):
            found.append(file)
        elif file in posts:
            path, generator = absolute(str(file.path)), posts[file]
            if is_published(Post(path, settings.text_of([path])), generator, now):
                paths[file.id] = generator.path_of(path)
            found.append(file if file.id in paths else Skipped(file.id, "not published"))
        else:
            found.append(Skipped(file.id, "not a post") if file.folder in folders else file)
    if not any(isinstance(file, InputFile) for file in found):
        found.append(Problem(documents.paths[0], "none of these posts is published; use --to for a draft"))
    return documents.carrying((), found), paths
