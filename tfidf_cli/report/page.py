"""Put the template, style, scripts and data into one file."""

import re
import tomllib
from base64 import b64encode
from collections.abc import Iterable, Sequence
from hashlib import sha256
from importlib.resources import files
from itertools import islice

from tfidf_cli.report.content import Bar, Entry
from tfidf_cli.report.limits import MAX_DOCUMENTS, shorten_name
from tfidf_cli.report.payload import build_payload

# Joined into one module, so each may use what the earlier ones define.
_SCRIPTS = ("corpus.js", "elements.js", "cloud.js", "highlight.js", "list.js", "views.js", "router.js")
# Undecodable file names and JSON escapes both produce these, and UTF-8 cannot store them.
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


def render(themes: Iterable[Bar], entries: Iterable[Entry], total: int, name: str) -> str:
    """Return the page for a corpus called `name`, of whose `total` documents `entries` are the first."""
    from jinja2 import Environment, StrictUndefined

    listed = list(islice(entries, MAX_DOCUMENTS))
    language = _main_language(listed)
    labels = tomllib.loads(_asset("labels.toml"))[language]
    style = _asset("page.css")
    script = "\n".join(map(_asset, _SCRIPTS))

    environment = Environment(autoescape=True, undefined=StrictUndefined, keep_trailing_newline=True)
    environment.policies["json.dumps_kwargs"] = {
        "ensure_ascii": False,
        "allow_nan": False,
        "separators": (",", ":"),
    }
    page = environment.from_string(_asset("page.html.jinja")).render(
        name=shorten_name(name),
        language=language,
        labels=labels,
        payload=build_payload(list(themes), listed, total),
        style=style,
        style_hash=_policy_hash(style),
        script=script,
        script_hash=_policy_hash(script),
    )
    return _LONE_SURROGATE.sub("\ufffd", page)


def _main_language(entries: Sequence[Entry]) -> str:
    languages = [entry.language for entry in entries if entry.text]
    return "zh" if 2 * languages.count("zh") > len(languages) else "en"


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text(encoding="utf-8")


def _policy_hash(source: str) -> str:
    return "sha256-" + b64encode(sha256(source.encode()).digest()).decode()
