import pytest
from hypothesis import HealthCheck, settings

from pdfminer_differences import unpatch
from tests.support import captured_warnings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def unpatch_after_test():
    yield
    unpatch()


@pytest.fixture(autouse=True, scope="session")
def capture_warnings():
    with pytest.MonkeyPatch.context() as monkeypatch:
        captured_warnings.install_capture(monkeypatch)
        yield


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup():
    captured_warnings.captured_messages.clear()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """Fail a test if it or its fixtures logged a warning that `may_warn` does not declare."""
    result = yield
    allowed_patterns = [pattern for mark in item.iter_markers("may_warn") for pattern in mark.args]
    if messages := captured_warnings.find_undeclared_messages(allowed_patterns):
        lines = ["not declared with @pytest.mark.may_warn:", *messages[:20]]
        pytest.fail("\n".join(lines), pytrace=False)
    return result
