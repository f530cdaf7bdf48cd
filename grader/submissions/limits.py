"""How much one submission may make the grader unpack, search and keep."""

from dataclasses import dataclass

KB = 1024
MB = 1024 * KB

UNPACKED_BYTES = 250 * MB  # of archives, while looking for the file to grade
SEARCHED_CODE_BYTES = 50 * MB
SEARCHED_ENTRIES = 20_000  # files and folders, not counting what lies in skipped folders
ARCHIVE_ENTRIES = 100_000  # in one archive, counting everything
INDEX_BYTES = 32 * MB  # of the names in one archive
ARCHIVES = 100  # each holds a file open
NESTED_ARCHIVES = 4
NESTED_FOLDERS = 32
CODE_BYTES = 5 * MB  # the graded file and the modules that it imports
KEPT_FILES = 1000
NAMED_DATA_BYTES = 8 * MB  # other files that this code names, and those in folders that it names
SPARE_BYTES = 64 * KB  # whatever else lies beside it; small, since a whole cohort is held in memory
SPARE_FILES = 100

DOWNLOAD_BYTES = 8 * 1024 * MB  # a whole cohort's tar archive, which has to be unpacked to be listed
DOWNLOAD_ENTRIES = 500_000


class UnreadableError(Exception):
    """One file, folder or archive cannot be read. The message completes "<its name> ..."."""


class LimitError(Exception):
    """A submission is past a limit. The message completes "The submission ..."."""


@dataclass
class Budget:
    """What is left of one submission's limits."""

    size: int = UNPACKED_BYTES
    code: int = SEARCHED_CODE_BYTES
    entries: int = SEARCHED_ENTRIES

    def spend(self, size: int = 0, code: int = 0, entries: int = 0) -> None:
        self.size -= size
        self.code -= code
        self.entries -= entries
        if self.size < 0:
            raise LimitError(f"unpacks to more than {UNPACKED_BYTES // MB} MB")
        if self.code < 0:
            raise LimitError(f"holds more than {SEARCHED_CODE_BYTES // MB} MB of Python files")
        if self.entries < 0:
            raise LimitError(f"holds more than {SEARCHED_ENTRIES:,} files and folders")

    def wind_down(self) -> None:
        """Leave enough for a glance around, so that a large, untidy folder costs no time."""
        self.size = min(self.size, 8 * MB)
        self.code = min(self.code, 2 * MB)
        self.entries = min(self.entries, 500)
