"""An event loop on which waiting takes no time, so that tests of delays are exact and quick."""

import asyncio
import selectors

EPOCH = 1_800_000_000


class VirtualLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        self.now = 0.0
        super().__init__(_Skipper(self))

    def time(self):
        return self.now


class _Skipper(selectors.DefaultSelector):
    def __init__(self, loop):
        super().__init__()
        self.loop = loop

    def select(self, timeout=None):
        if timeout is None:
            return super().select()
        ready = super().select(0)
        if timeout > 0 and not ready:
            self.loop.now += timeout + 1e-6
        return ready


def now():
    return asyncio.get_running_loop().time()


def wall_clock():
    return EPOCH + now()
