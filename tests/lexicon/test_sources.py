"""What we read from other packages' own files is what those packages say through their public interfaces."""

import math
import warnings

import pytest
from pytest import approx

from tfidf_cli.analysis.languages import LANGUAGES
from tfidf_cli.analysis.languages.chinese.segmenters import private_jieba
from tfidf_cli.lexicon import sources

with warnings.catch_warnings():
    warnings.simplefilter("ignore")
    import jieba
    import opencc
    import rjieba
    import wordfreq
    from jieba.analyse.tfidf import DEFAULT_IDF
    from textblob.en import lexicon as brill_lexicon


@pytest.mark.parametrize("code", [language.code for language in LANGUAGES if language.is_cut])
def test_rarities_follow_from_wordfreq(code):
    frequencies = wordfreq.get_frequency_dict(code, "small")
    expected = {word: 1 - math.log(1 - math.exp(-300 * share)) for word, share in frequencies.items()}
    assert len(expected) > 10_000 and sources.word_rarities(code) == approx(expected)


def test_a_language_that_wordfreq_lacks_has_no_rarities():
    assert sources.word_rarities("xx") == {}


def test_english_tags_are_those_of_textblob():
    tags = sources.penn_tags()
    assert len(tags) > 90_000 and (tags["kiln"], tags["walked"], tags["Paris"]) == ("NN", "VBD", "NNP")
    assert [word for word, tag in tags.items() if brill_lexicon.get(word).partition("|")[0] != tag] == []


def test_chinese_tags_are_those_of_jieba_and_both_segmenters_have_the_words():
    frequencies, tags = sources.jieba_dictionary()
    assert frequencies.items() <= private_jieba().FREQ.items()
    with jieba.get_dict_file() as dictionary:
        assert tags == {word: tag for word, _, tag in map(str.split, map(bytes.decode, dictionary))}
    assert (tags["数据库"], tags["北京"], tags["道"]) == ("n", "ns", "q")
    assert all(map(rjieba.has_word, tags))


def test_the_other_files_are_those_that_their_packages_use():
    assert sources.jieba_idf_file().samefile(DEFAULT_IDF)
    assert opencc.OpenCC(str(sources.opencc_settings_file())).convert("數據庫") == "数据库"
