"""Converts input files in workers, and writes their outputs under `--output-folder`."""

import os
from argparse import Namespace
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from pdfminer_differences.cli.arguments import get_config_paths, get_timeout
from pdfminer_differences.cli.batch.paths import InputFile, OutputManifest, assign_output_paths
from pdfminer_differences.cli.batch.runner import ProgressReporter
from pdfminer_differences.cli.batch.workers import TaskResult, map_unordered
from pdfminer_differences.cli.errors import UserError, print_message
from pdfminer_differences.cli.files import check_output_path, write_output

Destination = tuple[InputFile, Path]


class OutputDirectory:
    """The directory `args.output_folder`, which is created if it does not exist."""

    def __init__(self, args: Namespace) -> None:
        args.output_folder.mkdir(parents=True, exist_ok=True)
        self._args, self._manifest = args, OutputManifest(args.output_folder)

    def assign_paths(self, inputs: list[InputFile], suffix: str) -> list[Destination]:
        paths = assign_output_paths(inputs, self._args.output_folder, suffix)
        return list(zip(inputs, paths, strict=True))

    def check_destination(self, item: InputFile, path: Path) -> None:
        """Raise UserError if `path` exists and the output for `item` must not replace it."""
        if os.path.lexists(path):
            check_output_path(path, get_config_paths(self._args))
            if not self._args.overwrite:
                self._manifest.check_replaceable(item, path)

    def convert_files[Value](
        self,
        convert: Callable[[InputFile], Value],
        destinations: list[Destination],
        encode_outputs: Callable[[Value, Path], Mapping[Path, bytes]],
        progress: ProgressReporter,
    ) -> Iterator[tuple[InputFile, TaskResult[Value]]]:
        """Yield each input with the result of `convert`, after its outputs are written.

        `encode_outputs` gets the converted value and the input's path from `destinations`, and
        returns the content of each file to write.
        """
        jobs, timeout = self._args.jobs, get_timeout(self._args)
        if (jobs or 1) > 1:  # largest files first, to balance the workers' load
            destinations = sorted(destinations, key=lambda pair: -pair[0].size)
        items = [item for item, _ in destinations]
        for index, result in map_unordered(
            convert, items, jobs, timeout, progress.report_slow_file
        ):
            item, path = destinations[index]
            if result.value:
                try:
                    outputs = encode_outputs(result.value, path)
                    if outputs and path.stem != item.relative_path.stem:
                        message = f"output name already in use; writing to {next(iter(outputs))}"
                        print_message(f"{item.name}: {message}")
                    self._write_outputs(item, outputs)
                except (UserError, OSError) as error:
                    result.failure = f"cannot write: {error}"
            yield item, result

    def _write_outputs(self, item: InputFile, outputs: Mapping[Path, bytes]) -> None:
        """Write `outputs`, or none of them if one would replace a protected file."""
        for path in outputs:
            self.check_destination(item, path)
        for path, data in outputs.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            self._manifest.add_output(item, data)
            write_output(path, data)
