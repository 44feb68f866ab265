"""tfidf mcp"""

from collections.abc import Sequence
from typing import Any

from tfidf_cli.cli import options
from tfidf_cli.cli.help import command
from tfidf_cli.cli.run import started
from tfidf_cli.documents import TfidfError
from tfidf_cli.engine.streams import is_stream


@command(
    """
tfidf mcp manuals/
tfidf mcp notes/ handbook.pdf --exclude 'private/*' --where 'draft!=true'
""",
    common="--include --exclude --where --passage-size --user-dict",
)
@options.options(options.paths, options.keep_fields, options.reading, options.analysis, options.running)
def mcp(paths: Sequence[str], **given: Any) -> None:
    """Serve documents to an assistant, over MCP on stdio.

    Its tools are search, read, keywords and similar, and they follow the files as these change.
    Here --passages and --no-cache are the defaults.
    """
    if not paths or any(map(is_stream, paths)):
        raise TfidfError("give the files or folders to serve; stdin carries the protocol")
    try:
        from tfidf_cli.serving.server import server_for
    except ImportError:
        raise TfidfError(
            "this needs the mcp package; install it with: pip install 'tfidf-cli[mcp]'"
        ) from None
    defaults = {name: True for name in ("passages", "no_cache") if given[name] is None}
    with started(paths, given | defaults) as run:
        corpus = run.corpus()
        corpus.search(
            "index"
        )  # Building the index now finds a wrong path or option before a client connects.
        run.stop_if_nothing_was_read()
        run.progress.stop()
        run.report_skipped()
        corpus.ledger.reset()  # What was skipped is said now, and need not be said again at the end.
        server_for(corpus).run()
