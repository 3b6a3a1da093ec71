import pytest


@pytest.fixture(autouse=True)
def disable_telemetry(monkeypatch):
    """Otherwise unstructured and markitdown's onnxruntime report their use over the network."""
    monkeypatch.setenv("DO_NOT_TRACK", "1")
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "1")
