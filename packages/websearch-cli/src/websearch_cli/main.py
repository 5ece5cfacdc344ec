"""The `websearch` process: its streams, and how it ends."""

import gc
import io
import os
import sys
import threading

INTERRUPTED = 130


def main() -> None:
    gc.set_threshold(50_000)  # Most of a short run is importing, which makes no garbage.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        from websearch_cli.commands import websearch

        # On Windows click would expand the ? and * of a query into file names.
        websearch.main(prog_name="websearch", windows_expand_args=False)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except SystemExit as end:
        # A name look-up that hangs cannot be cancelled, and Python would wait for its thread.
        if threading.active_count() > 1 and isinstance(end.code, int):
            os._exit(end.code)
        gc.freeze()  # Spares a last search for garbage.
        raise
