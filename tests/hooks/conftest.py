import pytest

from hooked import RUNNERS, with_hooks


@pytest.fixture(params=RUNNERS)
def hooked(repo, request):
    """Every stage is installed."""
    return with_hooks(repo, request.param)


@pytest.fixture(params=RUNNERS)
def usual(repo, request):
    """Under a framework, only the README's stages are installed."""
    return with_hooks(repo, request.param, stages=["pre-commit", "post-merge", "post-rewrite"])


@pytest.fixture
def plain(repo):
    return with_hooks(repo, "ascribe-hooks")
