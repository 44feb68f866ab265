"""A document's asides are its code blocks and front matter.

They give no keywords, but can be searched for.
"""

from tfidf_cli.analysis.analyzer import analyzer_for
from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.documents import Document, Layout


def asides_of(layout: Layout) -> list[str]:
    """Each code block, and last the front matter."""
    return [*(code for _, code in layout.omitted_code), *filter(None, [layout.metadata])]


def analysed_asides(batch: Batch, settings: AnalysisSettings) -> tuple[list[int], Batch]:
    """The documents that have asides, and a batch with the asides of each as one text.

    They are analysed only here, so that a run that does not search does not pay for them.
    """
    languages = batch.documents.language.tolist()
    texts = {
        document: (text, languages[document])
        for document, layout in enumerate(batch.layouts)
        if (text := "\n".join(asides_of(layout)))
    }
    if not texts:
        return [], Batch([])
    distinct = list(dict.fromkeys(texts.values()))  # The passages of a section all have the same headings.
    analysed = analyzer_for(settings).analyze(
        [Document("", text) for text, _ in distinct], (language for _, language in distinct)
    )
    records = dict(zip(distinct, analysed.pack(), strict=True))
    return list(texts), Batch([records[text] for text in texts.values()])
