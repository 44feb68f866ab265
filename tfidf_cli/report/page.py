"""Put the template, style, scripts and data into one file."""

import json
import re
import tomllib
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from html import escape
from importlib.resources import files

from tfidf_cli.report.content import Entry, Report
from tfidf_cli.report.limits import shorten_name
from tfidf_cli.report.payload import build_payload

# Joined into one module, so each may use what the earlier ones define.
_SCRIPTS = "corpus matching addresses elements cloud highlight list groups topics views reading place router"
# Undecodable file names and JSON escapes both produce these, and UTF-8 cannot store them.
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


def render(report: Report) -> str:
    language = _main_language(report.entries)
    labels = tomllib.loads(_asset("labels.toml"))[language]
    style = _asset("page.css")
    script = "\n".join(_asset(f"{name}.js") for name in _SCRIPTS.split())
    page = _asset("page.html").format(
        name=escape(shorten_name(report.name) or labels["documents"]),
        language=language,
        label={name: escape(str(text)) for name, text in labels.items()},
        labels=_script_data(labels),
        payload=_script_data(build_payload(report)),
        style=style,
        style_hash=_policy_hash(style),
        script=script,
        script_hash=_policy_hash(script),
    )
    return _LONE_SURROGATE.sub("\ufffd", page)


def _script_data(value: object) -> str:
    """JSON for a script element, which only a "<" could end or turn into a comment."""
    return json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":")).replace(
        "<", r"\u003c"
    )


def _main_language(entries: Sequence[Entry]) -> str:
    languages = [entry.language for entry in entries if entry.text]
    return "zh" if 2 * languages.count("zh") > len(languages) else "en"


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text(encoding="utf-8")


def _policy_hash(source: str) -> str:
    return "sha256-" + b64encode(sha256(source.encode()).digest()).decode()
