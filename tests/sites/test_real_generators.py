"""Real Hugo and real Pelican build a site before and after `tag --write`."""

import json
import os
import subprocess
import sys

from site_samples import CHESS, as_header, make_site, toml_post, yaml_post

LONG_AGO = 1_500_000_000


def build(root, output, *command):
    """Each post's address, with the date and the tags that its page shows."""
    subprocess.run([sys.executable, "-m", *command], cwd=root, check=True, capture_output=True, timeout=120)
    pages = {
        path.relative_to(root / output).as_posix(): path.read_text("utf-8")
        for path in (root / output).rglob("*.html")
    }
    return {address: json.loads(page) for address, page in pages.items() if page.startswith("{")}


def assert_only_the_printed_tags_are_new(before, after, records, expected_posts):
    printed = {
        record["id"]: [tag["term"] for tag in record["tags"]] for record in records if record["written"]
    }
    assert {name.rpartition("content/")[2] for name in printed} >= expected_posts
    assert after.keys() == before.keys()
    for address, page in after.items():
        added = next((tags for name, tags in printed.items() if name.endswith(f"/{page['file']}")), [])
        assert page["date"] == before[address]["date"]
        assert {*map(str.lower, page["tags"])} == {*map(str.lower, [*before[address]["tags"], *added])}, (
            address
        )


def test_hugo_builds_the_same_pages_under_the_printed_tags(tfidf, tmp_path):
    layout = (
        '{{ $tags := slice }}{{ range .GetTerms "tags" }}{{ $tags = $tags | append .Data.Term }}{{ end }}'
        '{{ dict "file" .File.Path "date" .Date "tags" $tags | jsonify | safeHTML }}'
    )
    posts = {
        "plain.md": yaml_post("title: Plain", "date: 2024-02-01"),
        "undated.md": yaml_post("title: Undated"),
        "bare.md": CHESS,
        "toml.md": toml_post('title = "TOML"', "[seo]", "tags = []"),
        "string.md": yaml_post("title: String", "tags: salt, time"),
        "singular.md": yaml_post("title: Singular", "tag: ignored"),
        "params.md": yaml_post("title: Params", "tags: [overridden]", "params:", "  Tags: [kept]"),
        "bundle/index.md": yaml_post("title: Bundle"),
    }
    others = {
        "bundle/resource.md": CHESS,
        "series/_index.md": yaml_post("cascade:", "  tags: [inherited]"),
        "series/part.md": yaml_post("title: Part"),
    }
    settings = """baseURL = "/"
[frontmatter]
date = ["date", ":fileModTime"]
[permalinks]
posts = "/:year/:month/:contentbasename/"
"""
    files = {f"content/posts/{name}": text for name, text in (posts | others).items()}
    files |= {"hugo.toml": settings, "layouts/single.html": layout, "layouts/list.html": "list"}
    site = make_site(tmp_path / "site", "content/posts", files)
    for path in site.rglob("*.md"):
        os.utime(path, (LONG_AGO, LONG_AGO))

    before = build(site, "before", "hugo", "-d", "before")
    done = tfidf("tag", "site", "--write", "--all", "-k", "3", "-f", "jsonl")
    after = build(site, "after", "hugo", "-d", "after")

    assert_only_the_printed_tags_are_new(before, after, done.records, {f"posts/{name}" for name in posts})
    assert "series/part.md: not written: it may inherit 'tags'" in done.stderr
    assert (site / "after/tags/board-games/index.html").exists()


def test_pelican_builds_the_same_pages_under_the_printed_tags(tfidf, tmp_path):
    template = (
        '{{ {"file": article.relative_source_path, "date": article.date.isoformat(),'
        ' "tags": article.tags | default([]) | map(attribute="name") | list} | tojson }}'
    )
    posts = {
        "late-title.md": f"Category: Games\nTitle: Late\nDate: 2024-02-01\n\n{CHESS}",
        "fenced.md": yaml_post("title: Fenced", "date: 2024-02-02"),
        "undated.md": f"Title: Undated\nSummary: Two\n    lines\n\n{CHESS}",
        "empty.md": f"Title: Empty\nTags:\nDate: 2024-02-03\n\n{CHESS}",
        "semicolons.md": f"Title: Semicolons\nTAGS: salt, time;\n\n{CHESS}",
        "windows.md": f"\ufeffTitle: Windows\nTags: old\n\n{CHESS}".replace("\n", "\r\n"),
    }
    settings = """PATH = "content"
TIMEZONE = "UTC"
DEFAULT_DATE = "fs"
THEME = "simple"
THEME_TEMPLATES_OVERRIDES = ["templates"]
FEED_ALL_ATOM = CATEGORY_FEED_ATOM = AUTHOR_FEED_ATOM = AUTHOR_FEED_RSS = TRANSLATION_FEED_ATOM = None
ARTICLE_SAVE_AS = "{date:%Y}/{slug}.html"
"""
    files = {f"content/{name}": text for name, text in posts.items()}
    files |= {"pelicanconf.py": settings, "templates/article.html": template}
    site = make_site(tmp_path / "site", "content", files, as_header)
    for path in site.rglob("*.md"):
        os.utime(path, (LONG_AGO, LONG_AGO))

    before = build(site, "before", "pelican", "-o", "before")
    done = tfidf("tag", "site", "--write", "--all", "-k", "3", "-f", "jsonl")
    after = build(site, "after", "pelican", "-o", "after")

    assert done.returncode == 0 and len(before) == 9
    assert_only_the_printed_tags_are_new(before, after, done.records, set(posts))
    assert (site / "after/tag/board-games.html").exists()
