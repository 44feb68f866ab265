"""Eleventy: https://www.11ty.dev/docs/collections/"""

import re
from pathlib import Path

from tfidf_cli.readers import InputFile, ReadOptions, discover
from tfidf_cli.sites import settings
from tfidf_cli.sites.generator import DATE_IN_NAME, FileTime, Generator, changes_address
from tfidf_cli.sites.post import Post

_SETTINGS_FILES = ("eleventy.config.*", ".eleventy.*js")
_TEMPLATES = ("*.njk", "*.liquid", "*.webc", "*.html", "*.11ty.js", "index.md")
_COLLECTION = re.compile(r"""(?:\bcollections(?:\.|\[["'])|getFilteredByTags?\(["'])([\w-]+)""")


class Eleventy(Generator):
    name = "Eleventy"
    paths_start_at_root = True
    opening = r"---(?:yaml|json)?[ \t]*"

    @classmethod
    def is_at(cls, folder: Path) -> bool:
        is_in_package = '"@11ty/eleventy"' in settings.text_of([folder / "package.json"])
        return is_in_package or bool(settings.files_in(folder, *_SETTINGS_FILES))

    def read_settings(self) -> None:
        code = settings.code_of(settings.files_in(self.root, *_SETTINGS_FILES))

        def folders(name: str, default: str) -> list[str]:
            return settings.strings_set_to(f"(?:{name}|set{name.title()}Directory)", code)[-1:] or [default]

        self.folders = self.below_root(folders("input", "."))
        self._output = self.below_root(folders("output", "_site"))[0]
        listed = settings.text_of(settings.files_in(self.root, ".eleventyignore", ".gitignore")).split("\n")
        prefix = f"{self.folders[0].name}/"
        self.ignored = [
            *(
                line.strip().lstrip("./").removeprefix(prefix)
                for line in listed
                if re.match(r"[\w*/]|\./", line)
            ),
            *(name for kind in ("includes", "layouts", "data") for name in folders(kind, f"_{kind}")),
        ]
        # A tag is also a collection. Giving `post` to a page would put it in the site's list of posts.
        found = discover([str(self.root)], ReadOptions(include=_TEMPLATES, exclude=(self._output.name,)))
        templates = (Path(file.path) for file in found if isinstance(file, InputFile) and file.path)
        self._collections = sorted({"all", *_COLLECTION.findall(code + settings.text_of(templates))})

    def is_named_as_post(self, path: Path, place: Path) -> bool:
        return not path.is_relative_to(self._output)

    def spelling(self, tag: str) -> str | None:
        return None if tag in self._collections else super().spelling(tag)

    def objection(self, post: Post, field: str) -> str | None:
        if isinstance(value := post.entries.get(field), str) and "," in value:
            return f"versions of Eleventy differ on whether {value!r} is one tag; make it a list"
        if re.search(rf"\{{.*\b{re.escape(field)}\b", str(post.entries.get("permalink"))):
            return changes_address(field)
        if str(post.entries.get("date")).lower() in ("last modified", "git last modified"):
            return "its date is the time of its last change"
        return super().objection(post, field)

    def dated_by(self, post: Post) -> FileTime:
        date = post.entries.get("date") or DATE_IN_NAME.search(str(self.place_of(post.path))) or "created"
        return FileTime.CREATED if str(date).lower() == "created" else FileTime.NONE
