"""Recognise this tool's own output, so that it is not read back as a document."""

import re

_STRING = r'"(?:[^"\\]|\\.)*"'
_KEYWORDS = rf'"keywords": \[\{{"term": {_STRING}, "score": '
_RECORD = (
    rf'"id": {_STRING}, "title": {_STRING}, (?:"keywords": \[\]\}}|{_KEYWORDS})',
    rf'"id": {_STRING}, "title": {_STRING}, "keywords": \[\], (?s:.*?){_KEYWORDS}',
    rf'"id": {_STRING}, "(?:similar": \[(?:\{{"id": |\])|tokens": \[(?:\{{"text": {_STRING}, "term"|\]\}}))',
    rf'"id": {_STRING}, "(?:sentences": \[(?:{_STRING}(?:, )?)*(?:\]\}}|"[^"]*\Z)|vector": \{{)',
    rf'"id": {_STRING}, "tags": \[(?:\{{"term": {_STRING}, "score": |\], "existing": \[)',
    rf'"query_id": {_STRING}, "hits": \[',
    r'"group": [^\n]{1,500}?, "documents": (?:\d+, "documents_outside"|\[\{"id")',
    r'"k": \d+, "precision": [\d.]+, "recall": [\d.]+, "f1": [\d.]+, "documents": \d+\}',
    r'"documents": \d+, "vocabulary": \d+, "phrases": \d+, "phrases_pruned_below": ',
    r'"format": "tfidf-',
)
_HEADERS = (
    "id,rank,term,score,count",
    "group,rank,term,score,count",
    "query_id,rank,id,score",
    "id,rank,similar,score",
    "group,id,score",
    "id,rank,sentence",
    "id,rank,tag,score,new",
    "id,text,term,tag",
    "k,precision,recall,f1",
    "path,documents,before,after",
    "name,term,value",
)
_SIGNATURES = re.compile(
    "|".join(
        (
            rf"(?:\[\n)?\{{\s*(?:{'|'.join(_RECORD)})",
            "\ufeff?(?:" + "|".join(_HEADERS).replace(",", "[,\t]") + ")[,\t\r\n]",
            r'(?s:.{0,300})<meta name="generator" content="tfidf-cli">',
            r" *(?:Document|Group|Query|K +Precision|Name +Term) {2,}[^\n]*\n─{20}",  # a table saved as text
            r"(?:\S+ -?\d+\.\d{9}\n)+[^\n]*\Z",  # an exported IDF file
            r"%%MatrixMarket matrix coordinate real general\n% ?tfidf-cli",
            r"PK(?s:.{28})tfidf-cli\.npy",
            r"PK\x03\x04(?s:.{26})\[Content_Types\]\.xml(?s:.{4})tfidf-cli",
        )
    )
)


def written_by_tfidf(head: bytes) -> bool:
    """`head` is a file's first 4096 bytes."""
    return bool(_SIGNATURES.match(head.decode("latin-1" if head.startswith(b"PK") else "utf-8", "ignore")))
