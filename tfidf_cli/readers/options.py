"""The settings that decide how input is found and read."""

from dataclasses import dataclass

from tfidf_cli.documents import TfidfError
from tfidf_cli.readers.formats import INPUT_FORMATS

HTML_MODES = ("main", "whole")


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """Released pickles hold these fields by position, so new ones go at the end."""

    input_format: str | None = None
    encoding: str | None = None
    html: str = "main"
    text_fields: tuple[str, ...] = ()
    title_field: str | None = None
    id_field: str | None = None
    keep_fields: tuple[str, ...] = ()
    optional_fields: tuple[str, ...] = ()  # carried like keep_fields, by the rows that have them
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    clean: bool = True  # False leaves plain text and rows exactly as decoded
    read_hidden: bool = False

    def __post_init__(self) -> None:
        if self.input_format is not None and self.input_format not in INPUT_FORMATS:
            choices = ", ".join(INPUT_FORMATS)
            raise TfidfError(f"unknown input format {self.input_format!r}; choose from {choices}")
        if self.html not in HTML_MODES:
            raise TfidfError(f"unknown HTML mode {self.html!r}; choose from {', '.join(HTML_MODES)}")
        if self.encoding is not None:
            check_encoding(self.encoding)
        for name in ("text_fields", "keep_fields", "include", "exclude"):
            if isinstance(getattr(self, name), str):
                raise TfidfError(f"{name} takes a tuple of strings, not one string")


def check_encoding(encoding: str) -> None:
    try:
        b"\n".decode(encoding, "ignore")
    except (LookupError, ValueError):
        raise TfidfError(
            f"unknown encoding {encoding!r}; usual ones are utf-8, utf-16, gb18030, big5 and cp1252"
        ) from None
