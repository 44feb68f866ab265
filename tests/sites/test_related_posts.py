"""`similar` on a site compares its published posts, and names them as the generator does."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from site_samples import CHESS, as_header, as_toml, make_site, toml_post, yaml_post

from tfidf_cli import Corpus

HUGO, JEKYLL = (
    {"hugo.toml": 'baseURL = "/"\n'},
    {"_config.yml": "title: Notes\n", "Gemfile": 'gem "jekyll"\n'},
)
ZOLA = {"config.toml": 'base_url = "/"\ntaxonomies = [{name = "tags"}]\n'}
PELICAN = {"pelicanconf.py": 'PATH = "content"\n'}
TAUGHT = {"2024-01-01-gambit.md", "2024-01-01-rook.md", "2024-01-01-tea.md"}


def names_in(site):
    found = list(Corpus(site).similar())
    return {Path(each.id).name for post in found for each in (post, *post.similar)}


@pytest.mark.parametrize(
    "entry",
    [
        "draft: true",
        "Draft: 'true'",
        "date: 2999-01-01",
        "publishDate: 2999-01-01T08:00:00+08:00",
        "expiryDate: 2001-01-01",
        "headless: true",
        "build: {render: never}",
        "build: {list: never}",
    ],
)
def test_a_hugo_post_that_is_not_published_is_left_out(tmp_path, entry):
    files = {"content/secret.md": yaml_post(entry), "content/open.md": yaml_post("draft: false")}
    assert names_in(make_site(tmp_path, "content", HUGO | files)) == TAUGHT | {"open.md"}


@pytest.mark.parametrize(
    ("folder", "files", "spell"),
    [
        ("content", HUGO | {"README.md": CHESS, "themes/a/README.md": CHESS, "content/_index.md": CHESS}, ()),
        (
            "content",
            HUGO | {"content/a/_index.md": yaml_post("cascade: {draft: true}"), "content/a/b.md": CHESS},
            (),
        ),
        ("_posts", JEKYLL | {"_drafts/b.md": yaml_post("title: B"), "about.md": yaml_post("title: A")}, ()),
        ("_posts", JEKYLL | {"_posts/2024-02-02-b.md": yaml_post("published: false")}, ()),
        ("_posts", JEKYLL | {"_posts/2999-02-02-b.md": yaml_post("title: B")}, ()),
        ("content", ZOLA | {"content/b.md": toml_post("draft = true")}, (as_toml,)),
        (
            "content",
            ZOLA | {"content/a/_index.md": toml_post("draft = true"), "content/a/b.md": toml_post()},
            (as_toml,),
        ),
        ("content", PELICAN | {"content/b.md": f"Title: B\nStatus: draft\n\n{CHESS}"}, (as_header,)),
    ],
)
def test_only_published_posts_are_read(tmp_path, folder, files, spell):
    assert names_in(make_site(tmp_path, folder, files, *spell)) == TAUGHT


@pytest.mark.parametrize(
    "files",
    [
        {"content/a/b.md": toml_post("draft = false")},
        {"content/a/b/index.md": yaml_post("draft: false")},
        {"content/a/b/_index.md": toml_post("draft = false"), "content/a/b/c.md": toml_post("draft = false")},
    ],
)
def test_a_zola_post_cannot_publish_itself_from_a_draft_section(tmp_path, files):
    section = {"content/a/_index.md": toml_post("draft = true")}
    assert names_in(make_site(tmp_path, "content", ZOLA | section | files, as_toml)) == TAUGHT


def test_a_neighbour_has_its_title_and_path_and_weak_ones_are_cut(cli, tmp_path):
    files = {
        "content/posts/tea-and-chess.md": yaml_post("title: Both", text="A pawn fell into the green tea.\n")
    }
    make_site(tmp_path / "site", "content/posts", HUGO | files)
    gambit, *_ = cli("similar", "site", "-f", "jsonl").records
    assert gambit["path"] == "posts/2024-01-01-gambit.md"
    assert [(other["title"], other["path"]) for other in gambit["similar"]] == [
        ("rook", "posts/2024-01-01-rook.md"),
        ("Both", "posts/tea-and-chess.md"),
    ]
    between = sum(other["score"] for other in gambit["similar"]) / 2
    rows = cli("similar", "site", "--min-score", between, "-f", "csv").stdout.splitlines()
    assert rows[0] == "id,rank,similar,score,terms,similar_title,similar_path"
    assert [row.split(",")[-2] for row in rows if row.startswith(gambit["id"])] == ["rook"]
    assert cli("similar", "site", "--min-score", "2").returncode == 2


def test_a_draft_can_ask_for_its_neighbours(cli, tmp_path):
    make_site(tmp_path / "site", "content", HUGO | {"content/new.md": yaml_post("draft: true")})
    (record,) = cli("similar", "site", "--to", "site/content/new.md", "-f", "jsonl").records
    assert {other["title"] for other in record["similar"]} == {"rook", "gambit"}


def test_the_manuals_hugo_recipe_links_related_posts(cli, tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs/tags.md").read_text("utf-8")
    command = re.search(r"tfidf (similar \. .* data/related\.json)", manual)[1]
    template = re.search(r"```go-html-template\n(.*?)```", manual, re.DOTALL)[1]
    files = {
        "content/posts/象棋/index.md": yaml_post("title: Rook <&> pawn", "slug: bundle"),
        "content/posts/draft.md": yaml_post("title: Secret", "draft: true"),
        "layouts/single.html": template,
        "layouts/list.html": "list",
        "data/.keep": "",
    }
    site = make_site(tmp_path / "site", "content/posts", HUGO | files)
    monkeypatch.chdir(site)
    for _ in range(2):  # The second run finds the data file and the built pages in the site.
        assert cli(*shlex.split(command)).returncode == 0
        subprocess.run([sys.executable, "-m", "hugo", "--panicOnWarning"], check=True, capture_output=True)

    def links(page):
        return dict(
            re.findall(r'href="(.*?)">(.*?)<', (site / "public/posts" / page / "index.html").read_text())
        )

    assert links("2024-01-01-rook") == {
        "/posts/bundle/": "Rook &lt;&amp;&gt; pawn",
        "/posts/2024-01-01-gambit/": "gambit",
    }
    assert "/posts/2024-01-01-rook/" in links("bundle")
    assert links("2024-01-01-tea") == {}
    assert "draft" not in json.dumps(json.loads((site / "data/related.json").read_text("utf-8")))
