import pytest
from reader_samples import CHINESE, lines, parsed

from tfidf_cli.documents import Document


@pytest.mark.parametrize(
    "front_matter",
    [
        "---\ntitle: '手冲: 入门'\ndraft: false\n---",
        "---\r\ntitle: 手冲: 入门\r\ntags: [unclosed\r\n---",
        "---\ntitle: >\n  手冲: 入门\n---",
        '+++\ndraft = false\ntitle = "手冲: 入门"\n+++',
        "# 手冲: 入门",
    ],
)
def test_markdown_title(front_matter):
    assert parsed(f"{front_matter}\n\n{CHINESE}\n", "markdown") == Document("手冲: 入门", CHINESE)


def test_markdown_gives_only_prose():
    text = (
        "# Coffee\n\n![photo](a.png)\n\n## Water\n\nSee [the *guide*](https://example.com)[^1] and\n"
        "List<Gadget> in `brew`. {{< figure src=a >}}\n\n```js\nconst grind = 18\n```\n\n    x = 1\n\n"
        "{{< highlight go >}}\nfunc main\n{{< /highlight >}}\n\n| bean | roast |\n|--|--|\n\n苹果\n香蕉\n\n"
        f"    {CHINESE}\n"
    )
    body = f"Water\nSee the guide and List<Gadget> in brew.\nbean\nroast\n苹果\n香蕉\n{CHINESE}"
    assert parsed(text, "markdown") == Document("Coffee", body, lead=1)


def test_a_rule_at_the_top_is_not_front_matter():
    assert lines("---\n\nNote: keep this.\n\n---\n\nAnd this.", "markdown") == [
        "Note: keep this.",
        "And this.",
    ]
