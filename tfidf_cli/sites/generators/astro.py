"""Astro: https://docs.astro.build/en/guides/content-collections/"""

import re
from pathlib import Path

from tfidf_cli.sites import settings
from tfidf_cli.sites.generator import Generator, has_underscore_prefix
from tfidf_cli.sites.post import Post

# Zod's two ways to say "any list of strings", with nothing after them that could reject one.
_ANY_STRINGS = (
    r"z\.(?:array\(z\.string\(\)\)|string\(\)\.array\(\))"
    r"(?:\.(?:optional|nullable|nullish|default)\((?:\[[^\]]*\])?\))*(?:[,})]|\.transform\()"
)


class Astro(Generator):
    name = "Astro"
    paths_start_at_root = True
    opening, closing = r"\s*(?:---|\+\+\+)[ \t]*", r"(?:---|\+\+\+)[ \t]*"

    @classmethod
    def is_at(cls, folder: Path) -> bool:
        return bool(settings.files_in(folder, "astro.config.*"))

    def read_settings(self) -> None:
        code = settings.code_of(settings.files_in(self.root, "astro.config.*"))
        source = self.below_root(settings.strings_set_to("srcDir", code) or ["src"])[0]
        collections = settings.code_of(settings.files_in(source, "content.config.*", "content/config.*"))
        self.folders = [*self.below_root(settings.strings_set_to("base", collections)), source]
        self._schemas = "".join(collections.split())

    def is_named_as_post(self, path: Path, place: Path) -> bool:
        is_code = place.parts[0] in ("assets", "components", "layouts", "styles")
        return not is_code and not has_underscore_prefix(place)

    def objection(self, post: Post, field: str) -> str | None:
        """A schema drops a key that it does not list, and stops the build on a value that it rejects."""
        is_page = post.path.is_relative_to(self.folders[-1] / "pages")
        if "schema" in self._schemas and not is_page:
            rules = re.split(rf"""\b{re.escape(field)}["']?:""", self._schemas)[1:]
            is_strict = ".strict(" in self._schemas and self._schemas.count("defineCollection(") > len(rules)
            if not rules or is_strict or not all(re.match(_ANY_STRINGS, rule) for rule in rules):
                return f"the collections' schema does not plainly allow any list of strings in {field!r}"
        return super().objection(post, field)
