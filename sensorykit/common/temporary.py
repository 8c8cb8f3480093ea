"""A temporary folder that is removed even if the program is told to stop."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import DataError

_STOP_SIGNALS = [stop for stop in signal.Signals if stop.name in ("SIGTERM", "SIGHUP")]


@contextmanager
def temporary_folder() -> Iterator[Path]:
    """A new, empty folder. An `OSError` inside the block is put down to that folder."""
    with ExitStack() as stack:
        for stop in _STOP_SIGNALS:
            is_fatal = signal.getsignal(stop) == signal.SIG_DFL
            if is_fatal and threading.current_thread() is threading.main_thread():
                signal.signal(stop, lambda number, _: sys.exit(128 + number))
                stack.callback(signal.signal, stop, signal.SIG_DFL)
        try:
            name = stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
            yield Path(name).resolve()
        except OSError as error:
            raise DataError(
                f"Cannot write in the temporary folder: {error.strerror}. Free some space on its "
                "disk, or set the environment variable TMPDIR to another folder."
            ) from None
