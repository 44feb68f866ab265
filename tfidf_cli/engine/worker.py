"""What a worker process runs. It imports nothing of ranking or the cache, so that it starts quickly."""

from tfidf_cli.analysis.analyzer import analyse
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.documents import Document, Source, TfidfError
from tfidf_cli.readers import ReadOptions, parse


def analyse_sources(
    reading: ReadOptions, analysis: AnalysisSettings, sources: list[Source]
) -> list[bytes | str]:
    """Each source's record, or the reason why it has none."""
    parsed: list[Document | str] = []
    for source in sources:
        try:
            parsed.append(parse(source, reading))
        except TfidfError as error:
            parsed.append(str(error))
    records = iter(analyse([document for document in parsed if not isinstance(document, str)], analysis))
    return [outcome if isinstance(outcome, str) else next(records) for outcome in parsed]
