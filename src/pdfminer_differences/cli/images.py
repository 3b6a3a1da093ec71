"""Saves the images for `-O`, always inside the output directory and never partially."""

from contextlib import suppress
from pathlib import Path

from pdfminer.image import ImageWriter
from pdfminer.layout import LTImage

from pdfminer_differences.adapters.pdfminer.image_names import make_safe_image_namer
from pdfminer_differences.cli.errors import UserError
from pdfminer_differences.diagnostics import describe_error, logger

_choose_image_name = make_safe_image_namer(ImageWriter._create_unique_image_name)


class SafeImageWriter(ImageWriter):
    def __init__(self, directory: str) -> None:
        Path(directory).mkdir(parents=True, exist_ok=True)  # another worker may create it too
        super().__init__(directory)
        self._partial_path: Path | None = None

    def export_image(self, image: LTImage) -> str:
        """Save `image` and return its file name. If decoding fails, warn and return ""."""
        try:
            name = super().export_image(image)
            _require_disk_space(Path(self.outdir, name))
            self._partial_path = None
        except ImportError as error:
            raise UserError("saving its images needs Pillow: pip install pillow") from error
        except Exception as error:  # pdfminer and Pillow raise arbitrary types on a damaged image
            if isinstance(error, OSError) and error.errno:
                failed_path = self._partial_path or self.outdir
                raise UserError(f"cannot write: {failed_path}: {error.strerror}") from error
            logger.warning("the image %s is not saved: %s", image.name, describe_error(error))
            return ""
        finally:
            if self._partial_path:
                self._partial_path.unlink(missing_ok=True)
                self._partial_path = None
        return name

    def _create_unique_image_name(self, image: LTImage, ext: str) -> tuple[str, str]:
        """Return an unused name and path. The file is created now: workers share the directory."""
        while True:
            name, path = _choose_image_name(self, image, ext)
            with suppress(FileExistsError):
                Path(path).resolve().touch(exist_ok=False)
                self._partial_path = Path(path)
                return name, path


def _require_disk_space(path: Path) -> None:
    """Raise OSError if one more byte cannot be appended to `path`.

    Pillow does not report a short final write on a full disk, so this detects a truncated image.
    """
    with path.open("ab", buffering=0) as file:
        size = file.tell()
        file.write(b"\0")
        file.truncate(size)
