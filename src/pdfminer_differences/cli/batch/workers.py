"""A pool of worker processes, in which a crash or a timeout fails only its own task."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from typing import Any

from pdfminer_differences.cli.errors import UserError, capture_warnings, start_logging

_MAX_WINDOWS_JOBS = 61  # the most pipes that Windows can wait for at once
_SHUTDOWN_GRACE_SECONDS = 1  # for a worker to stop its subprocesses, such as pdftotext
_SLOW_TASK_SECONDS, _REMINDER_INTERVAL_SECONDS = (
    5.0,
    30.0,
)  # Seconds until a task is first reported as slow, and between later reports.
# Without --jobs, each slow task adds a worker up to this limit, which bounds memory use.
_MAX_DEFAULT_JOBS = max(2, min(4, os.cpu_count() or 1))


class TaskResult[Value]:
    """The value that a task returned or the cause of its failure, and its warnings."""

    def __init__(self, value: Value | None, failure: str = "", warnings: Sequence[str] = ()):
        self.value, self.failure, self.warnings = value, failure, warnings


@dataclass
class _Task:
    item_index: int
    start_time: float
    deadline: float
    next_report_time: float  # when the task is next reported as slow
    is_slow: bool = False


def run_task[Item, Value](function: Callable[[Item], Value], item: Item) -> TaskResult[Value]:
    """Call `function` on `item`, and capture its warnings and any `UserError` in the result."""
    with capture_warnings() as warnings:
        try:
            return TaskResult(function(item), warnings=warnings)
        except UserError as error:
            return TaskResult(None, error.cause, warnings)


@contextmanager
def report_when_slow(on_slow: Callable[[float], None]) -> Iterator[None]:
    """Call `on_slow` with the elapsed seconds, from a thread, while the `with` block is slow."""
    start_time, done = time.monotonic(), threading.Event()

    def report_periodically() -> None:
        delay = _SLOW_TASK_SECONDS
        while not done.wait(delay):
            on_slow(time.monotonic() - start_time)
            delay = _REMINDER_INTERVAL_SECONDS

    thread = threading.Thread(target=report_periodically, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def map_unordered[Item, Value](
    function: Callable[[Item], Value],
    items: Sequence[Item],
    jobs: int | None,
    timeout: float,
    on_slow: Callable[[Item, float], None] = lambda *_: None,
) -> Generator[tuple[int, TaskResult[Value]]]:
    """Yield the index and result of `function` for each of `items`, in completion order.

    `jobs` is the number of workers; None starts one, and another for each slow task. `timeout` is
    in seconds per item; 0 means no timeout.
    """
    if jobs and sys.platform == "win32":
        jobs = min(jobs, _MAX_WINDOWS_JOBS)
    pending = deque(range(len(items)))
    idle: list[_Worker] = []
    busy: dict[_Worker, _Task] = {}

    def start_pending_tasks() -> None:
        while pending and len(busy) < (jobs or _get_default_job_count(busy.values())):
            worker, index = idle.pop() if idle else _Worker(function), pending.popleft()
            now = time.monotonic()
            busy[worker] = _Task(
                index, now, now + (timeout or float("inf")), now + _SLOW_TASK_SECONDS
            )
            with suppress(OSError):  # a dead worker is detected on the next receive
                worker.connection.send(items[index])

    try:
        while pending or busy:
            start_pending_tasks()
            wake_time = min(min(task.deadline, task.next_report_time) for task in busy.values())
            wait([w.connection for w in busy], wake_time - time.monotonic())
            for worker, task in list(busy.items()):
                # Poll again: the caller may have blocked at the last yield, as on a slow pipe.
                if wait([worker.connection], 0):
                    result = worker.receive_result()
                elif (now := time.monotonic()) >= task.deadline:
                    worker.stop()
                    result = TaskResult(None, f"stopped after {timeout:g} s; see --timeout")
                else:
                    if now >= task.next_report_time:
                        task.is_slow, task.next_report_time = True, now + _REMINDER_INTERVAL_SECONDS
                        on_slow(items[task.item_index], now - task.start_time)
                    continue
                del busy[worker]
                idle += [] if worker.connection.closed else [worker]
                start_pending_tasks()  # so that no worker is idle while the caller runs
                yield task.item_index, result
    finally:
        for worker in (*idle, *busy):
            worker.stop()


def _get_default_job_count(tasks: Iterable[_Task]) -> int:
    return min(1 + sum(task.is_slow for task in tasks), _MAX_DEFAULT_JOBS)


def iterate_in_index_order[Value](
    results: Iterator[tuple[int, Value]],
) -> Iterator[tuple[int, Value]]:
    """Yield the (index, value) pairs of `results` sorted by index, each as early as possible."""
    buffered: dict[int, Value] = {}
    next_index = 0
    for index, value in results:
        buffered[index] = value
        while next_index in buffered:
            yield next_index, buffered.pop(next_index)
            next_index += 1


class _Worker:
    def __init__(self, function: Callable[[Any], Any]) -> None:
        self.connection, child_connection = multiprocessing.Pipe()
        debug = logging.getLogger().isEnabledFor(logging.DEBUG)
        self._process = multiprocessing.Process(
            target=_run_worker_loop,
            args=(function, child_connection, self.connection, debug),
            daemon=True,
        )
        with _block_interrupts():
            self._process.start()
        child_connection.close()

    def receive_result(self) -> TaskResult[Any]:
        try:
            result: TaskResult[Any] = self.connection.recv()
        except EOFError, OSError:
            self.stop()
            return TaskResult(None, f"worker process died (exit status {self._process.exitcode})")
        return result

    def stop(self) -> None:
        self._process.terminate()
        self._process.join(_SHUTDOWN_GRACE_SECONDS)
        self._process.kill()
        self._process.join()
        self.connection.close()


@contextmanager
def _block_interrupts() -> Iterator[None]:
    """Block SIGINT. A child inherits the signal mask, so Ctrl-C cannot interrupt its imports."""
    if sys.platform == "win32":
        yield
        return
    if multiprocessing.get_start_method() != "fork":
        resource_tracker.ensure_running()  # starting it unblocks SIGINT
    previous_mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous_mask)


def _run_worker_loop(
    function: Callable[[Any], Any],
    connection: Connection,
    parent_connection: Connection,
    debug: bool,
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    signal.signal(signal.SIGTERM, lambda signal_number, _: sys.exit(128 + signal_number))
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    # A daemon may not start page workers, lest they be orphaned; ours exit with their parent.
    multiprocessing.current_process().daemon = False
    start_logging(debug)  # a spawned process does not inherit the logging setup
    parent_connection.close()
    with suppress(EOFError, OSError):
        while True:
            connection.send(run_task(function, connection.recv()))


def _exit_with_parent() -> None:
    """Terminate this worker when the parent exits, since only the parent enforces timeouts."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(_SHUTDOWN_GRACE_SECONDS)
    os._exit(1)
