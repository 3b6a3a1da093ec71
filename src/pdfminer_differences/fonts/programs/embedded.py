"""An embedded program, decoded and parsed once for all the fonts that use it."""

from collections.abc import Callable
from typing import Any

from pdfminer_differences.pdf.filters import EncodedStream

MAX_PROGRAM_BYTES = 64 << 20
# Real programs compress to about half. A much higher ratio indicates a decompression bomb.
_FREE_EXPANSION_RATIO = 8


class ProgramBudget:
    """The decoded bytes that one document's programs may use beyond `_FREE_EXPANSION_RATIO`."""

    def __init__(self) -> None:
        self.remaining_bytes = 2 * MAX_PROGRAM_BYTES


class EmbeddedProgram:
    def __init__(self, stream: EncodedStream | None, budget: ProgramBudget) -> None:
        self._stream, self._budget = stream, budget
        self._results: dict[object, Any] = {}
        self.decode_errors: list[str] = []

    def get_data(self) -> bytes:
        return self._compute_once("data", self._decode)

    def read[T](self, reader: Callable[[bytes], T]) -> T:
        """Return `reader(data)`. The result, or the exception that it raises, is cached."""
        return self._compute_once(reader, lambda: reader(self.get_data()))

    def _compute_once[T](self, key: object, compute: Callable[[], T]) -> T:
        if key not in self._results:
            try:
                self._results[key] = compute()
            except Exception as error:  # fontTools raises arbitrary exception types
                self._results[key] = error
        result: T = self._results[key]
        if isinstance(result, Exception):
            raise result.with_traceback(None)  # the old traceback retains the decoded data
        return result

    def _decode(self) -> bytes:
        if self._stream is None:
            raise ValueError("not a stream")
        free_bytes = _FREE_EXPANSION_RATIO * len(self._stream.data)
        limit = min(MAX_PROGRAM_BYTES, free_bytes + self._budget.remaining_bytes)
        try:
            data = self._stream.decode(limit, self.decode_errors.append)
        except OverflowError:
            self._budget.remaining_bytes -= max(
                limit - free_bytes, 0
            )  # failed decoding also counts
            if limit < MAX_PROGRAM_BYTES:
                raise OverflowError("the total size of font programs exceeds the limit") from None
            raise
        self._budget.remaining_bytes -= max(len(data) - free_bytes, 0)
        return data

    def __reduce__(self) -> tuple[Any, ...]:
        return EmbeddedProgram, (self._stream, self._budget)
