"""Which files each generator takes for posts, how it reads their tags, and what must not be written."""

import errno
import os

import pytest
from samples import write_files
from site_samples import (
    CHESS,
    as_header,
    as_toml,
    as_yaml,
    changed_since,
    make_site,
    snapshot,
    toml_post,
    yaml_post,
)

from tfidf_cli import Corpus
from tfidf_cli.tagging.editing import saving

NEW = "2024-02-01-new.md"
POST = yaml_post("title: New", "date: 2024-02-01")
HEADER = f"Title: New\nDate: 2024-02-01\n\n{CHESS}"
ZOLA = 'base_url = "/"\ntaxonomies = [{name = "tags"}]\nignored_content = ["*.old.md"]\n[languages.fr]\n'
# The settings, the folder of the posts, and files that the generator does not take for posts.
SITES = {
    "hugo": (
        {"config.yaml": "baseURL: /\ncontentDir: words\nignoreFiles: ['\\.old\\.md$']"},
        "words/posts",
        "words/_index.md words/posts/a.old.md archetypes/default.md content/a.md",
    ),
    "zola": ({"config.toml": ZOLA}, "content/blog", "content/blog/_index.fr.md content/a.old.md static/a.md"),
    "jekyll": (
        {"_config.yml": "exclude: [old/]"},
        "blog/_posts",
        f"about.md blog/_posts/undated.md old/_posts/{NEW} _site/_posts/{NEW}",
    ),
    "jekyll with a source folder": ({"_config.yml": "source: source"}, "source/_posts", "source/_posts/a.md"),
    "hexo": (
        {"_config.yml": "skip_render: ['_posts/raw/**']"},
        "source/_posts",
        "source/about/index.md source/_posts/_hidden.md source/_posts/raw/a.md scaffolds/post.md",
    ),
    "pelican": ({"pelicanconf.py": "PATH = 'words'"}, "words", "words/pages/about.md output/a.md"),
    "astro": (
        {"astro.config.mjs": "// srcDir: 'old'\nexport default {srcDir: './app'}"},
        "app/content/blog",
        "app/content/blog/_draft.md src/a.md public/a.md",
    ),
    "docusaurus": ({"docusaurus.config.ts": ""}, "blog", "blog/_partial.md src/pages/a.md static/a.md"),
    "eleventy": (
        {".eleventy.js": "return {dir: {input: 'src'}}", ".eleventyignore": "src/old/\n"},
        "src/posts",
        "src/_includes/a.md src/old/a.md notes/a.md",
    ),
    "mkdocs": (
        {"mkdocs.yml": "docs_dir: manual\nexclude_docs: |\n  old/"},
        "manual",
        "manual/old/a.md docs/a.md",
    ),
    "obsidian": (
        {".obsidian/templates.json": '{"folder": "Forms"}'},
        "Notes",
        "Forms/daily.md Notes/a.excalidraw.md",
    ),
    "unknown": ({"gatsby-config.js": ""}, "content", "docs/a.md"),
    "no settings": ({}, "notes", "notes/CHANGELOG.md"),
}


def site_of(root, name, files=()):
    settings, folder, _ = SITES[name]
    spell = {"zola": as_toml, "pelican": as_header}.get(name, as_yaml)
    return make_site(root, folder, settings | dict(files), spell)


def tagged(root, top_k=2, **options):
    return {os.path.basename(post.id): post for post in Corpus(root).tags(top_k, **options)}


@pytest.mark.parametrize("name", SITES)
@pytest.mark.parametrize("named", ["site", ".", "site/{}"], ids=["root", "above", "posts"])
def test_only_posts_are_written_and_the_generator_reads_their_tags(cli, tmp_path, name, named):
    _, folder, others = SITES[name]
    text = {"zola": toml_post('title = "New"'), "pelican": HEADER}.get(name, POST)
    installed = ["node_modules/a/guide.md", f"{folder}/env/guide.md", "README.md"]
    files = dict.fromkeys([f"{folder}/{NEW}", f"{folder}/private/{NEW}", *others.split(), *installed], text)
    root = site_of(tmp_path / "site", name, files | {f"{folder}/env/pyvenv.cfg": ""})
    before, path = snapshot(root), named.format(folder)
    done = cli("tag", path, "--write", "-k", "2", "--exclude", "private", "-f", "jsonl")
    assert done.returncode == 0, done.stderr
    assert changed_since(root, before) == [f"{folder}/{NEW}"]
    printed = [tag["term"] for tag in done.records[0]["tags"]]
    assert set(printed) == {"board-games" if name == "obsidian" else "board games", "chess"}
    again = cli("tag", path, "--all", "--exclude", "private", "-f", "jsonl").records
    assert [record["existing"] for record in again if record["id"].endswith(NEW)] == [printed]


def test_a_themes_example_site_is_tagged_only_if_it_is_named(tmp_path):
    site_of(tmp_path, "hugo")
    example = site_of(tmp_path / "themes/plain/exampleSite", "hugo", {"words/a.md": POST})
    assert not tagged(tmp_path) and list(tagged(example)) == ["a.md"]


def test_a_folder_outside_the_sites_content_is_tagged_if_it_is_named(tmp_path):
    site_of(tmp_path, "zola")
    make_site(tmp_path, "notes", {"notes/a.md": POST})
    assert tagged(tmp_path / "notes", write=True)["a.md"].written
    assert "\ntags: [" in (tmp_path / "notes/a.md").read_text()


def test_a_site_without_posts_is_reported(cli, tmp_path):
    write_files(tmp_path, {"hugo.toml": "", "README.md": CHESS})
    done = cli("tag", ".", "--write")
    assert done.returncode == 2 and "the site has no posts" in done.stderr
    assert (tmp_path / "README.md").read_text() == CHESS


@pytest.mark.parametrize(
    ("name", "text", "existing"),
    [
        ("jekyll", yaml_post("tags: red wine"), ["red", "wine"]),
        ("jekyll", yaml_post("tag: red wine", "tags: [ignored]"), ["red wine"]),
        ("hexo", yaml_post("tags: red, wine"), ["red, wine"]),
        ("hexo", yaml_post("tags:", "tag: red wine"), ["red wine"]),
        ("hexo", f"title: New\ntags: [red]\n---\n{CHESS}", ["red"]),
        ("hugo", yaml_post("Tags: [red]", "tag: ignored"), ["red"]),
        ("hugo", yaml_post("seo:", "  tags: [ignored]"), []),
        ("zola", toml_post("[extra]", 'tags = ["ignored"]'), []),
        ("docusaurus", yaml_post("tags: [{label: Red, permalink: /red}]"), ["Red"]),
        ("eleventy", yaml_post("tags: red wine"), ["red wine"]),
        ("pelican", f"Title: New\nTags: red wine, tea\n\n{CHESS}", ["red wine", "tea"]),
        (
            "obsidian",
            yaml_post('tags: ["#red"]', text=f"{CHESS}#wine/port and #茶."),
            ["red", "wine/port", "茶"],
        ),
        ("obsidian", f"# Title\n{CHESS}#1984 a#b `#c` [[d #e]] %% #f %%\n```\n#g\n```\n#3d", ["3d"]),
    ],
)
def test_existing_tags_are_read_by_the_generators_rule_and_kept(tmp_path, name, text, existing):
    site_of(tmp_path, name, {f"{SITES[name][1]}/{NEW}": text})
    post = tagged(tmp_path, 5, include_tagged=True, write=True)[NEW]
    assert post.existing == existing and post.written
    now = tagged(tmp_path, include_tagged=True)[NEW].existing
    assert sorted(now) == sorted([*existing, *(tag.term for tag in post.tags)])


def test_hexo_reads_a_list_that_is_indented_with_tabs(tmp_path):
    site_of(tmp_path, "hexo", {f"source/_posts/{NEW}": yaml_post("tags:", "\t- red", "\t- wine")})
    assert tagged(tmp_path, include_tagged=True)[NEW].existing == ["red", "wine"]


def schema(rule):
    return {"app/content.config.ts": f"defineCollection({{schema: z.object({{title: z.string(), {rule}}})}})"}


@pytest.mark.parametrize(
    ("name", "settings", "text", "reason"),
    [
        ("hugo", {"config.yaml": "baseURL: /\ncontentDir: words\ntaxonomies: {a: b}"}, POST, "taxonomies"),
        ("zola", {"config.toml": 'base_url = "/"'}, toml_post('title = "a"'), "declare no taxonomy"),
        ("zola", {"config.toml": 'base_url = "/"\n['}, toml_post('title = "a"'), "syntax error"),
        ("zola", {}, CHESS, "no front matter"),
        ("jekyll", {}, toml_post('title = "a"'), "front matter of this form"),
        ("jekyll", {}, f"\n{POST}", "front matter of this form"),
        ("jekyll", {"_config.yml": "defaults: [{values: {tags: [a]}}]"}, POST, "inherit"),
        ("pelican", {}, CHESS, "no title"),
        ("pelican", {}, yaml_post("title: a", "tags: []"), "YAML"),
        ("astro", schema(""), POST, "schema"),
        ("astro", schema("tags: z.array(z.enum(['a']))"), POST, "schema"),
        ("astro", schema("tags: z.array(z.string()).max(1)"), POST, "schema"),
        ("eleventy", {}, yaml_post("date: Last Modified"), "last change"),
        ("eleventy", {}, yaml_post('permalink: "/{{ tags[0] }}/"'), "address"),
        ("mkdocs", {}, HEADER, "front matter of this form"),
    ],
)
def test_where_it_is_not_sure_it_says_why_and_leaves_the_file(tmp_path, name, settings, text, reason):
    site_of(tmp_path, name, settings | {f"{SITES[name][1]}/{NEW}": text})
    before = snapshot(tmp_path)
    assert reason in tagged(tmp_path, write=True)[NEW].not_written
    assert snapshot(tmp_path) == before


def test_a_schema_that_takes_any_strings_is_no_obstacle(tmp_path):
    site_of(tmp_path, "astro", schema("tags: z.array(z.string()).default([]),") | {"app/content/a.md": POST})
    assert tagged(tmp_path, write=True)["a.md"].written


def test_a_named_file_that_is_no_post_is_read_and_not_written(tmp_path):
    site_of(tmp_path, "zola", {"content/_index.md": toml_post('title = "a"')})
    (post,) = Corpus([tmp_path / "content/blog", tmp_path / "content/_index.md"]).tags(1, write=True)
    assert post.tags and post.not_written == "Zola does not take it for a post"


def test_categories_are_not_written_where_they_make_the_address(tmp_path):
    files = {
        f"_posts/{NEW}": POST,
        "_posts/2024-01-01-a.md": yaml_post("categories: [games]"),
        "_config.yml": "",
    }
    write_files(tmp_path, files)
    assert "address" in tagged(tmp_path, 1, tag_field="categories", write=True)[NEW].not_written
    write_files(tmp_path, {"_config.yml": "permalink: /:title/"})
    assert tagged(tmp_path, 1, tag_field="categories", write=True)[NEW].written


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("docusaurus", {"docusaurus.config.ts": "onInlineTags: 'throw'", "blog/tags.yml": "chess:\n"}),
        ("mkdocs", {"mkdocs.yml": "docs_dir: manual\nplugins: [search, tags: {tags_allowed: [chess]}]"}),
    ],
)
def test_a_tag_that_would_stop_the_build_is_not_suggested(tmp_path, name, settings):
    site_of(tmp_path, name, settings | {f"{SITES[name][1]}/{NEW}": POST})
    assert [tag.term for tag in tagged(tmp_path)[NEW].tags] == ["chess"]


def test_the_name_of_an_eleventy_collection_is_not_suggested(tmp_path):
    site_of(tmp_path, "eleventy", {"src/index.njk": "{% for a in collections.chess %}", f"src/{NEW}": POST})
    assert [tag.term for tag in tagged(tmp_path)[NEW].tags] == ["board games"]


@pytest.mark.parametrize("name", ["hexo", "eleventy", "docusaurus", "obsidian"])
def test_a_post_that_is_dated_by_its_file_stays_the_same_file(tmp_path, name):
    """A file's creation time lasts as long as its inode."""
    site_of(tmp_path, name, {f"{SITES[name][1]}/a.md": yaml_post("title: New")})
    path = tmp_path / SITES[name][1] / "a.md"
    before, inode = snapshot(tmp_path), path.stat().st_ino
    assert tagged(tmp_path, write=True)["a.md"].written
    assert path.stat().st_ino == inode and snapshot(tmp_path).keys() == before.keys()


@pytest.mark.parametrize(
    ("name", "folder", "later"), [("jekyll", "_drafts", 0), ("hexo", "source/_posts", 1)]
)
def test_a_modification_time_that_is_a_date_stays(tmp_path, name, folder, later):
    path = site_of(tmp_path, name, {f"{folder}/a.md": yaml_post("title: New")}) / folder / "a.md"
    os.utime(path, (1_500_000_000, 1_500_000_000))
    assert tagged(tmp_path, write=True)["a.md"].written
    assert path.stat().st_mtime_ns // 10**6 == 1_500_000_000_000 + later


def test_a_full_disk_leaves_a_post_that_is_written_in_place_whole(tmp_path, monkeypatch):
    site_of(tmp_path, "obsidian", {"a.md": CHESS})
    before, overwrite = snapshot(tmp_path), saving._overwrite

    def without_room(file, data):
        overwrite(file, data[: len(CHESS)])
        if len(data) > len(CHESS):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(saving, "_overwrite", without_room)
    assert tagged(tmp_path, write=True)["a.md"].not_written == "no space left on device"
    assert snapshot(tmp_path) == before
