"""Find the files to read, without opening any."""

import os
import re
import stat
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from tfidf_cli.documents import Problem
from tfidf_cli.readers.decoding import reason_of
from tfidf_cli.readers.formats import BY_CONTENT, BY_EXTENSION
from tfidf_cli.readers.items import Skipped
from tfidf_cli.readers.options import ReadOptions
from tfidf_cli.readers.text.characters import printable

_SEEN = "already read under another name"
# Folders that a package manager or a compiler fills are known by their names, or by a file that marks them.
_INSTALLED_NAME = re.compile(
    r"node_modules|bower_components|jspm_packages|(?:site|dist)-packages|.+\.(?:egg|dist)-info"
    r"|__(?:pycache|pypackages)__|__MACOSX"
)
_INSTALLED_MARKS = {"pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"}
# "vendor" may also hold a firm's papers on its suppliers, so it needs the mark of Go, Composer or Bundler.
_VENDOR_MARKS = {"modules.txt", "autoload.php", "bundle"}


@dataclass(frozen=True, slots=True)
class InputFile:
    id: str
    path: str | None  # None is stdin
    format: str  # one of INPUT_FORMATS, or "auto" where only the content can tell
    folder: str | None = None  # the named folder in which it was found; None if the user named the file


_Found = Iterator[InputFile | Skipped | Problem]
_Pending = tuple[str, str, os.DirEntry[str] | None]  # path below the root, real path, a file's entry


def discover(paths: Sequence[str], options: ReadOptions) -> _Found:
    seen: set[str] = set()  # real paths of files and folders
    for path in map(os.fspath, paths):
        name = printable(path)
        try:
            is_folder = path != "-" and stat.S_ISDIR(os.stat(path).st_mode)
        except (OSError, ValueError) as error:
            yield Problem(name, reason_of(error))
            continue
        real_path = path if path == "-" else os.path.realpath(path)
        if real_path in seen:
            yield Skipped(name, _SEEN)
        elif is_folder:
            yield from _search(path, real_path, options, seen)
        else:
            seen.add(real_path)
            usual = BY_EXTENSION.get(_extension(path))
            file_format = options.input_format or (usual.name if usual else BY_CONTENT)
            yield InputFile(name, None if path == "-" else path, file_format)


def _search(folder: str, real_path: str, options: ReadOptions, seen: set[str]) -> _Found:
    passed_over = 0
    is_accounted_for = False
    for found in _walk(folder, real_path, options, seen):
        if isinstance(found, Skipped) and found.reason != _SEEN:
            passed_over += 1
        else:
            is_accounted_for = True
        yield found
    if not is_accounted_for:
        detail = f" ({passed_over:,} skipped; --include reads other types)" if passed_over else ""
        yield Problem(printable(folder), f"no documents to read in this folder{detail}")


def _walk(root: str, real_root: str, options: ReadOptions, seen: set[str]) -> _Found:
    prefix = "" if root in (".", "./") else os.path.join(root, "")
    pending: list[_Pending] = [("", real_root, None)]
    while pending:
        relative, real_path, entry = pending.pop()
        path = prefix + relative or root
        if entry is not None:
            yield _select(entry, root, path, relative, real_path, options, seen)
        elif real_path not in seen:
            try:
                children = _children(path, relative, real_path)
            except OSError as error:
                yield Problem(printable(path), reason_of(error))
                continue
            if relative and _is_installed(relative, children):
                yield Skipped(printable(path), "folder of installed packages")
            else:
                seen.add(real_path)
                pending += children


def _is_installed(relative: str, children: list[_Pending]) -> bool:
    name = os.path.basename(relative.rstrip(os.sep))
    marks = _INSTALLED_MARKS | _VENDOR_MARKS if name in ("vendor", "_vendor") else _INSTALLED_MARKS
    names = (child.removeprefix(relative).rstrip(os.sep) for child, _, _ in children)
    return bool(_INSTALLED_NAME.fullmatch(name)) or not marks.isdisjoint(names)


def _children(path: str, relative: str, real_path: str) -> list[_Pending]:
    """In reverse order of path, ready for the stack."""
    children: list[_Pending] = []
    real_prefix = os.path.join(real_path, "")
    with os.scandir(path) as entries:
        for entry in entries:
            is_link = entry.is_symlink()
            real_child = os.path.realpath(entry.path) if is_link else real_prefix + entry.name
            if not (os.path.isdir(entry.path) if is_link else entry.is_dir()):
                children.append((relative + entry.name, real_child, entry))
            elif not entry.name.startswith(".") and not _contains(real_child, real_path):
                children.append((relative + entry.name + os.sep, real_child, None))
    return sorted(children, key=lambda child: child[0], reverse=True)


def _contains(folder: str, inner: str) -> bool:
    """Links to a parent folder are not followed: they would loop, and add files outside the input."""
    return os.path.join(inner, "").startswith(os.path.join(folder, ""))


def _select(
    entry: os.DirEntry[str],
    root: str,
    path: str,
    relative: str,
    real_path: str,
    options: ReadOptions,
    seen: set[str],
) -> InputFile | Skipped:
    name = printable("./-" if path == "-" else path)
    if entry.name.startswith(("~$", ".~lock.")):
        return Skipped(name, "lock file")
    if entry.name.startswith("."):
        return Skipped(name, "hidden file")
    if options.exclude and matches(options.exclude, relative, path):
        return Skipped(name, "excluded")
    if options.include and not matches(options.include, relative, path):
        return Skipped(name, "not included")
    file_format = _format_in_folder(entry.name, relative, options)
    if file_format is None:
        return Skipped(name, "unsupported type")
    if not (os.path.isfile(path) if entry.is_symlink() else entry.is_file()):
        return Skipped(name, "pipe or device" if os.path.exists(path) else "broken link")
    if real_path in seen:
        return Skipped(name, _SEEN)
    seen.add(real_path)
    return InputFile(name, path, file_format, root)


def _format_in_folder(name: str, relative: str, options: ReadOptions) -> str | None:
    extension = _extension(name)
    if usual := BY_EXTENSION.get(extension):
        return usual.name if usual.signature else options.input_format or usual.name
    # Only a pattern that names a type ("*.log", not "notes/*") brings in files of unknown types.
    asked_for = [pattern for pattern in options.include if not pattern.endswith(("*", "/"))]
    if any(_fits(pattern, relative) for pattern in asked_for) or (options.input_format and not extension):
        return options.input_format or BY_CONTENT
    return None


def _extension(path: str) -> str:
    return os.path.splitext(path)[1].lower()


def matches(patterns: Sequence[str], relative: str, path: str = "") -> bool:
    """A glob may name the file or a folder above it, from any depth, or be the path as typed."""
    return any(
        _fits(pattern, relative)
        or _fits(f"{pattern.rstrip('/')}/*", relative)
        or ("/" in pattern and fnmatchcase(path, pattern))
        for pattern in patterns
    )


def _fits(pattern: str, relative: str) -> bool:
    pattern = pattern.lower().removeprefix("./")
    relative = "/" + relative.lower().replace(os.sep, "/")
    return fnmatchcase(relative, f"*/{pattern}") or fnmatchcase(relative, f"*/{pattern.replace('**/', '')}")
