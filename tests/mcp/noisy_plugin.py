"""A badly behaved provider plugin, installed into the servers that the tests start."""

import asyncio
import os
import sys
import threading

from websearch_core import Document, SearchResult
from websearch_core.testing import fake_provider

print("printed at import")
os.write(1, b"written past Python at import\n")


async def search(request):
    print(f"searching, with {sys.stdin.read()!r} on stdin")
    if request.query == "hang":
        print("hanging", file=sys.stderr, flush=True)
        await asyncio.to_thread(threading.Event().wait)  # Python waits for such a thread before it exits.
    return [SearchResult(f"{request.query} \ud800", "https://example.org/tides", "The moon pulls the sea.")]


SPEC = fake_provider("noisy", search=search, read=lambda url: Document(url, "Tides", "Twice a day."))
