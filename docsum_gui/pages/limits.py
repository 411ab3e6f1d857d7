"""What is refused from a file's header, before anything is decoded. docs/files.md states these."""

from docsum_gui.core.errors import TooLarge

MAX_BYTES = 8 << 30  # a file; a 2,000-page book in colour is about 2 GiB
MAX_PAGES = 10_000  # a document
MAX_PIXELS = 400_000_000  # an image; a broadsheet at 600 dpi has 250 million
MAX_MEMBERS = 50_000  # an archive; a library may add a few files to each page
MAX_MEMBER_BYTES = 1 << 30  # a file in an archive, which is unpacked in memory
MAX_DEPTH = 3  # archives or portfolios, one inside another


def check_bytes(name: str, count: int) -> None:
    if count > MAX_BYTES:
        raise TooLarge(f"{name} is too large: it has {count / 2**30:.1f} GiB, and the limit is {MAX_BYTES >> 30} GiB")


def check_pages(name: str, count: int) -> None:
    if count > MAX_PAGES:
        raise TooLarge(f"{name} has too many pages: the limit is {MAX_PAGES:,}. Split it into parts")


def check_members(name: str, count: int) -> None:
    if count > MAX_MEMBERS:
        raise TooLarge(f"{name} holds too many files: it has {count:,}, and the limit is {MAX_MEMBERS:,}")


def check_depth(name: str, depth: int) -> None:
    if depth >= MAX_DEPTH:
        raise TooLarge(f"{name} lies too deep: the limit is {MAX_DEPTH} archives, one inside another. Unpack it first")


def check_unpacked(name: str, sizes: list[int]) -> None:
    for what, count, limit in (("its files", sum(sizes), MAX_BYTES), ("one file", max([0, *sizes]), MAX_MEMBER_BYTES)):
        if count > limit:
            raise TooLarge(
                f"{name} is too large: {what} would unpack to {count / 2**30:.1f} GiB, "
                f"and the limit is {limit >> 30} GiB"
            )


def check_pixels(name: str, width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise TooLarge(
            f"{name} is too large: it holds an image of {width:,} by {height:,} pixels, "
            f"and the limit is {MAX_PIXELS // 10**6} million pixels"
        )
