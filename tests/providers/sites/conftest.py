from tests.support.reading import connect, dns, web  # noqa: F401
