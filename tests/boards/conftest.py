from tests.support.boards import open_page, threads  # noqa: F401
