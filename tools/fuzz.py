"""Fuzz one parser with atheris: tox -e fuzz -- TARGET [libFuzzer's flags].

Turn each crash into a test that passes its bytes to the target in tests/support/fuzz_targets.py.
"""

import logging
import sys
import tempfile
from pathlib import Path

import atheris

sys.path.append(str(Path(__file__).parents[1]))
with atheris.instrument_imports(include=["pdfminer_differences"]):
    import pdfminer_differences.content.type3
    import pdfminer_differences.fonts.reference.matcher
    import pdfminer_differences.recovery.shape_verifier  # noqa: F401 (instruments lazy imports)
    from tests.support.fuzz_seeds import build_seeds
    from tests.support.fuzz_targets import PARSERS


def main() -> None:
    target, *flags = sys.argv[1:] or [""]
    if target not in PARSERS:
        sys.exit(f"choose a target: {', '.join(PARSERS)}")
    logging.disable()
    corpus_directory = tempfile.mkdtemp(prefix=f"fuzz-{target}-")
    for index, seed in enumerate(build_seeds()[target]):
        Path(corpus_directory, str(index)).write_bytes(seed)
    defaults = ["-max_total_time=300", "-timeout=10", f"-artifact_prefix={corpus_directory}/"]
    atheris.Setup([sys.argv[0], *defaults, *flags, corpus_directory], PARSERS[target])
    atheris.Fuzz()


if __name__ == "__main__":
    main()
