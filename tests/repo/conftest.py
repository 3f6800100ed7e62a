import contextlib

import pytest

from ascribe_hooks.repo.repository import Repository


@pytest.fixture
def opened():
    """Opens a folder as the program would, and closes it after the test."""
    with contextlib.ExitStack() as stack:

        def open_folder(folder):
            with contextlib.chdir(folder.path):
                return stack.enter_context(contextlib.closing(Repository()))

        yield open_folder
