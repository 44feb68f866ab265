"""What a program that imports tfidf_cli may rely on."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from samples import TEXTS, many_texts, scored, scores

import tfidf_cli
from tfidf_cli import Corpus, TfidfError, keywords


def run_python(script):
    done = subprocess.run([sys.executable, "-c", script], capture_output=True)
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def test_it_prints_nothing_and_imports_neither_click_nor_rich(posts):
    script = """
import sys, tfidf_cli
open("posts/broken.pdf", "w").write("%PDF-1.4")
open("posts/page.html", "w").write("<html><body><p>A kiln.</p></body></html>")
corpus = tfidf_cli.Corpus("posts", on_problem=lambda problem: None)
for method in (corpus.keywords, corpus.themes, corpus.summaries, corpus.similar, corpus.duplicates):
    list(method())
corpus.search("kiln"), corpus.vectors(), corpus.report(), corpus.statistics().overview()
assert not {"click", "rich"} & sys.modules.keys()
"""
    assert run_python(script) == (0, "", "")


def test_it_leaves_jieba_alone():
    script = """
import warnings
with warnings.catch_warnings(action="ignore"):
    import jieba, jieba.finalseg
import tfidf_cli
def state():
    return (jieba.dt.initialized, len(jieba.dt.FREQ), jieba.dt.tmp_dir, dict(jieba.dt.user_word_tag_tab),
            jieba.default_logger.level, set(jieba.finalseg.Force_Split_Words))
before = state()
for options in ({"segmenter": "jieba"}, {"preset": "jieba"}):
    found = tfidf_cli.keywords("窑变釉色很美", user_dict=["窑变釉色 9 n", "很美 0"], **options)
    assert found[0].term == "窑变釉色", found
assert state() == before
"""
    assert run_python(script) == (0, "", "")


def test_every_public_name_exists():
    assert all(hasattr(tfidf_cli, name) for name in tfidf_cli.__all__)
    assert not hasattr(tfidf_cli, "nonsense")


def test_strings_rows_a_mapping_and_files_give_the_same(posts):
    paths = sorted(posts.glob("*.txt"))
    texts = [path.read_text("utf-8") for path in paths]
    expected = scored(Corpus(paths))
    assert scores(iter(texts)) == scores([{"text": text} for text in texts]) == expected
    by_name = Corpus(texts=dict(zip("abcd", texts, strict=True)))
    assert scored(by_name) == expected and [found.id for found in by_name.keywords()] == list("abcd")


def test_one_corpus_does_not_affect_the_next():
    before = keywords(TEXTS[3])
    assert keywords(TEXTS[3], user_dict=["沸水冲泡"], stopwords=["绿茶"]) != before
    assert keywords(TEXTS[3]) == before


def test_threads_do_not_disturb_each_other():
    texts = many_texts(60, seed=77)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(keywords, texts)) == list(map(keywords, texts))


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ({"texts": ["a"], "topk": 3}, "topk"),
        ({"texts": ["a"], "tf": "cubic"}, "cubic"),
        ({"texts": ["a"], "paths": "a.txt"}, "not from both"),
        ({"texts": "one string"}, "list of strings"),
        ({"texts": [None]}, "NoneType"),
        ({"texts": [{"colour": "red"}]}, "colour"),
        ({"paths": "missing.txt"}, "missing.txt"),
    ],
)
def test_a_fault_raises_an_error_that_names_it(arguments, named):
    with pytest.raises(TfidfError, match=named):
        list(Corpus(**arguments).keywords())


def test_on_problem_hears_of_bad_input_and_the_rest_goes_on():
    problems = []
    corpus = Corpus(texts=["kiln", None, "clay"], on_problem=problems.append)
    assert [found.id for found in corpus.keywords()] == ["0", "2"]
    assert [problem.id for problem in problems] == ["1"]


def test_a_speaker_s_label_does_not_choose_how_a_word_is_spelt():
    lines = ["Designer: yes, it is so.", "Manager: it is as you say."] * 8
    text = "\n".join([*lines, "Manager: it is a design."])
    assert Corpus(texts=[text]).vectors().terms == ["design"]
