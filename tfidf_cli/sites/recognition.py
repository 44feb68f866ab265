"""Finds the site that each file belongs to, and leaves out the files that are not its posts."""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from tfidf_cli.documents import Problem
from tfidf_cli.readers import InputFile, Skipped
from tfidf_cli.readers.formats import MAY_BE_MARKDOWN
from tfidf_cli.readers.text.characters import printable
from tfidf_cli.sites.generator import PROJECT_NOTE, Generator
from tfidf_cli.sites.generators.astro import Astro
from tfidf_cli.sites.generators.docusaurus import Docusaurus
from tfidf_cli.sites.generators.eleventy import Eleventy
from tfidf_cli.sites.generators.hexo import Hexo
from tfidf_cli.sites.generators.hugo import Hugo
from tfidf_cli.sites.generators.jekyll import POST_FOLDERS, Jekyll
from tfidf_cli.sites.generators.mkdocs import MkDocs
from tfidf_cli.sites.generators.obsidian import Obsidian
from tfidf_cli.sites.generators.pelican import Pelican
from tfidf_cli.sites.generators.unknown import UnknownGenerator
from tfidf_cli.sites.generators.zola import Zola

# Where a folder has the signs of several, the first wins: those at the end share their files' names.
GENERATORS: tuple[type[Generator], ...] = (
    Astro,
    Docusaurus,
    Eleventy,
    Pelican,
    Zola,
    Hugo,
    Hexo,
    MkDocs,
    Jekyll,
)
# People often write a site's posts in Obsidian, and the generator's rules then come first.
_WEAKER_SIGNS: tuple[type[Generator], ...] = (Obsidian, UnknownGenerator)

Found = InputFile | Skipped | Problem


def absolute(path: str) -> Path:
    return Path(os.path.abspath(path))


class Sites:
    """For one run: it remembers what it has seen of each folder."""

    def __init__(self) -> None:
        self.unknown = UnknownGenerator(absolute(os.sep))
        self._made: Callable[..., Generator] = cache(lambda kind, root: kind(root))
        self._is_at: Callable[..., bool] = cache(lambda kind, folder: kind.is_at(folder))
        self._candidates = cache(self._sites_around)

    def generator_of(self, file: InputFile) -> Generator:
        """The generator whose rules hold for the file. The user may name a file that none of them reads."""
        path = absolute(str(file.path))
        site = self._site_of(file)
        return site if site and site.place_of(path) is not None else self.unknown

    def _site_of(self, file: InputFile) -> Generator | None:
        path = absolute(str(file.path))
        sites = self._candidates(path.parent, path.parent if file.folder is None else absolute(file.folder))
        if len(sites) > 1:  # a project that has moved to another generator may keep the old one's settings
            sites = [site for site in sites if site.is_post(path)] or sites
        return sites[0] if sites else None

    def _sites_around(self, folder: Path, named: Path) -> list[Generator]:
        """The nearest site at or above the named folder, or else the outermost one inside it.

        A theme's example site lies inside the real one, and so counts only if the user names it.
        """
        inside = [each for each in (*reversed(folder.parents), folder) if named in each.parents]
        for kinds in (GENERATORS, _WEAKER_SIGNS):
            for root in (named, *named.parents, *inside):
                sites = [self._made(kind, root) for kind in kinds if self._is_at(kind, root)]
                reads_here = any(site.place_of(folder) is not None for site in sites)
                if sites and (reads_here or root.is_relative_to(named)):
                    return sites
        # Without its settings, a site is still known by where its posts are.
        posts = next((each for each in (folder, *folder.parents) if each.name in POST_FOLDERS), None)
        if posts and posts.parent.name == "source":
            return [self._made(Hexo, posts.parent.parent)]
        return [self._made(Jekyll, posts.parent)] if posts else []

    def only_posts(self, found: Sequence[Found]) -> list[Found]:
        """In a named folder that holds a site or any of its posts, the other files are skipped."""
        by_folder: dict[str, list[InputFile]] = defaultdict(list)
        for file in found:
            if isinstance(file, InputFile) and file.folder is not None:
                by_folder[file.folder].append(file)
        skipped: set[InputFile] = set()
        problems = []
        for folder, files in by_folder.items():
            sites = list(map(self._site_of, files))
            posts = {file for file, site in zip(files, sites, strict=True) if site and is_post(file, site)}
            if posts or any(site and site.root.is_relative_to(absolute(folder)) for site in sites):
                skipped |= set(files) - posts
                if not posts:
                    problems.append(
                        Problem(printable(folder), "the site has no posts; name the files to tag")
                    )
            else:
                skipped |= {file for file in files if PROJECT_NOTE.fullmatch(Path(file.id).stem)}
        return [*(Skipped(file.id, "not a post") if file in skipped else file for file in found), *problems]


def is_post(file: InputFile, site: Generator) -> bool:
    has_format = file.format in MAY_BE_MARKDOWN or (file.format == "html" and site.reads_html_posts)
    return has_format and site.is_post(absolute(str(file.path)))
