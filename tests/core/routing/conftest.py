from tests.support.clients import anyio_backend, client_of

__all__ = ["anyio_backend", "client_of"]
