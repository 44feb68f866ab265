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


@pytest.mark.parametrize(
    ("text", "prose"),
    [
        ("The rate $\\eta_t$ of $k$-means.", "The rate … of k-means."),
        ("设 `$x^2$` 为面积。", "设 … 为面积。"),
        ("A step.\n\n$$\nw = w\n- \\eta\n\n+ b\n$$\n\nAnother.", "A step.\nAnother."),
        ("A step $$\\frac{a}{b}$$ down \\(\\eta\\) here.", "A step down here."),
        ("From US$5 to US$10, or 5$，另一个6$。", "From US$5 to US$10, or 5$，另一个6$。"),
        ("See \\[1\\] and a note[^a].\n\n[^a]: The note.", "See [1] and a note.\nThe note."),
        ("![[Pasted image.png|400]]\n\nIn [[log-2024|my diary]] and [[Roses]].", "In my diary and Roses."),
        ("> [!faq]- Prune early. %%ask Ann%% ^b1c2", "Prune early."),
        ("import A from './a'\nexport const meta = {\n  x: 1,\n\n  y: 2\n}\n\nProse.", "Prose."),
        ("import {\n  A,\n} from 'a'\n\nProse. {/* todo */}", "Prose."),
        ('<Chart\n  data={rows.map(r => r.n)}\n  kind="bar"\n/>\n\n<Box n={1}>Prose.</Box>', "Prose."),
        ("export prices rose, and\nimport duties fell.", "export prices rose, and import duties fell."),
        ("Use `{% highlight c %}` here.\n\nProse.", "Use {% highlight c %} here.\nProse."),
        ("```\n{% highlight c %}\n```\n\nProse.\n\n{% highlight c %}\nint a\n{% endhighlight %}", "Prose."),
        ("{% highlight c %}\n\nNever closed.", "Never closed."),
        ("光 伏 电 站 要 清 洗 。", "光伏电站要清洗。"),
    ],
)
def test_the_syntax_of_site_generators_is_not_prose(text, prose):
    assert parsed(text, "markdown").text == prose
