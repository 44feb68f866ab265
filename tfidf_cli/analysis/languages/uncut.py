"""Languages that have no segmenter here. They are known by name so that the user can be warned.

Their documents are read as English ones are. English's rules find the Latin words and the katakana in them,
and the Chinese segmenter cuts the kanji.
"""

from tfidf_cli.analysis.languages.language import Language


class Japanese(Language):
    code, english_name = "ja", "Japanese"
    telltale_letters = "\u3041-\u30fa"
    uncut_scripts = ("\u3041-\u309f", "\u30a1-\u30fa\u30fc-\u30ff")  # These are hiragana and katakana.
    is_cut = False
    ranked_as = "zh"
    snippet_width = 70


class Korean(Language):
    code, english_name = "ko", "Korean"
    telltale_letters = "\uac00-\ud7a3"
    uncut_scripts = (telltale_letters,)
    is_cut = False
    has_phrases = False  # It has spaces, but particles cling to its words, so a run of words is a clause.
    snippet_width = 90


class Thai(Language):
    code, english_name = "th", "Thai"
    telltale_letters = "\u0e00-\u0e7f"
    uncut_scripts = ("\u0e01-\u0e4e",)
    is_cut = False


UNCUT = (Japanese, Korean, Thai)
