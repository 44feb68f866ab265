"""The `tfidf` command, and `python -m tfidf_cli`."""

import gc
import os

from tfidf_cli.engine import command


def main() -> None:
    # Parallel work is ours to share out; BLAS threads would only slow each process's start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        from tfidf_cli.cli.main import run

        command.is_running = True
        run()
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    # Python would otherwise look through every object for garbage as it exits, which a short run notices.
    gc.freeze()


if __name__ == "__main__":
    main()
