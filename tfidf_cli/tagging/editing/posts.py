"""Adds tags to a Markdown file, in the same encoding."""

import codecs
import os
import stat
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from tfidf_cli.documents import Source, TfidfError
from tfidf_cli.engine.digests import digest_of
from tfidf_cli.readers import InputFile
from tfidf_cli.readers.decoding import decode, detect_encoding, reason_of
from tfidf_cli.readers.front_matter.finding import find_front_matter
from tfidf_cli.sites.post import Post
from tfidf_cli.sites.recognition import absolute
from tfidf_cli.tagging.editing.front_matter import Editor
from tfidf_cli.tagging.editing.saving import CHANGED, save

MARKDOWN = "markdown"
NOT_MARKDOWN = "only Markdown files can be edited"
# These codecs keep a byte-order mark as a character, and add none.
_BY_MARK = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


def add_tags(
    file: InputFile,
    digest: bytes,
    tags: Sequence[str],
    editor: Editor,
    encoding: str | None,
    roots: Sequence[str],
) -> None:
    """`digest` is that of the file as it was read. Raises TfidfError if the file is left alone."""
    path = Path(os.path.realpath(str(file.path)))
    try:
        status, data = path.stat(), path.read_bytes()
        is_as_read = digest_of(Source("", MARKDOWN, data)) == digest
        # Under another name, such as .Rmd, only front matter shows that a file is a post.
        if file.format != MARKDOWN and not (is_as_read and find_front_matter(decode(data, encoding))):
            raise TfidfError(NOT_MARKDOWN)
        if not is_as_read:
            raise TfidfError(CHANGED)
        if not any(path.is_relative_to(os.path.realpath(root)) for root in roots):
            raise TfidfError("it is a link to a file outside the given folders")
        if not status.st_mode & stat.S_IWUSR or not os.access(path, os.W_OK):
            raise TfidfError("it is read-only")
        if status.st_nlink > 1:
            raise TfidfError("it has hard links, which replacing it would break")
        post, generator = Post(absolute(str(file.path)), decode(data, encoding)), editor.generator
        edited = _edited(post.path, data, tags, editor, encoding)
        save(path, data, edited, generator.dated_by(post), generator.notices_edits_by_time)
    except OSError as error:
        raise TfidfError(reason_of(error)) from None
    except TfidfError as error:
        raise TfidfError(str(error).removeprefix(f"{path}: ")) from None


def _edited(path: Path, data: bytes, tags: Sequence[str], editor: Editor, encoding: str | None) -> bytes:
    marked = next((codec for mark, codec in _BY_MARK.items() if data.startswith(mark)), None)
    codec = codecs.lookup(marked or encoding or detect_encoding(data)).name.removesuffix("-sig")
    with suppress(UnicodeError):
        text = data.decode(codec, "surrogateescape")
        for ascii_only in (False, True) if text.encode(codec, "surrogateescape") == data else ():
            edited = editor.add(Post(path, text), tags, ascii_only)
            with suppress(UnicodeError, TfidfError):
                result = edited.encode(codec, "surrogateescape")
                # The new bytes must not make the file look as if it were in another encoding.
                if ascii_only or decode(result, encoding) == decode(result, codec):
                    return result
    raise TfidfError(f"its bytes would not all stay the same in {codec}")
