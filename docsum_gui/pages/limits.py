"""What is refused from a file's header, before anything is decoded. docs/files.md states these."""

from docsum_gui.model.errors import TooLarge

MAX_BYTES = 8 << 30  # a file; a 2,000-page book in colour is about 2 GiB
MAX_PAGES = 10_000  # a document
MAX_PIXELS = 400_000_000  # an image; a broadsheet at 600 dpi has 250 million


def check_bytes(name: str, count: int) -> None:
    if count > MAX_BYTES:
        raise TooLarge(f"{name} is too large: it has {count / 2**30:.1f} GiB, and the limit is {MAX_BYTES >> 30} GiB")


def check_pages(name: str, count: int) -> None:
    if count > MAX_PAGES:
        raise TooLarge(f"{name} has too many pages: the limit is {MAX_PAGES:,}. Split it into parts")


def check_pixels(name: str, width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise TooLarge(
            f"{name} is too large: it holds an image of {width:,} by {height:,} pixels, "
            f"and the limit is {MAX_PIXELS // 10**6} million pixels"
        )
