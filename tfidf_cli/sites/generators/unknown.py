"""A folder of posts whose generator is not known. Its own posts show how tags are written."""

from pathlib import Path

from tfidf_cli.sites import settings
from tfidf_cli.sites.generator import Generator, first_with_tags
from tfidf_cli.sites.post import Location, Post
from tfidf_cli.sites.tag_values import split

# Tables in which generators keep a post's own fields. Under another, such as `seo`, `tags` is something else.
_TABLES = ("taxonomies", "taxonomy", "params", "extra")


class UnknownGenerator(Generator):
    name = "the site"
    new_front_matter = ""
    reads_html_posts = writes_strings = True

    @classmethod
    def is_at(cls, folder: Path) -> bool:
        """Many generators keep posts in `content`, beside their settings."""
        return (folder / "content").is_dir() and bool(
            settings.files_in(folder, "config.*", "*-config.*", "*.config.*")
        )

    def read_settings(self) -> None:
        if self.is_at(self.root):
            self.folders = [self.root / "content"]

    def locations(self, field: str) -> list[Location]:
        names = [field, "tag"] if field == "tags" else [field]
        tables: list[Location] = [(), *((table,) for table in _TABLES)]
        return [(*table, *name.split(".", 1)) for name in names for table in tables]

    def location_in(self, post: Post, field: str) -> Location | None:
        return first_with_tags(
            post, (own for each in self.locations(field) for own in post.spellings_of(each))
        )

    def tags_at(self, post: Post, location: Location) -> list[str]:
        return split(post.value_at(location), self.splits_at_spaces)

    def spelling(self, tag: str) -> str | None:
        return tag

    def objection(self, post: Post, field: str) -> str | None:
        """The editor refuses what it cannot read, and nothing more is known."""
        return None
