"""Running a notebook for print."""

import ast
import asyncio
import base64
import copy
import logging
import os
import pickle
import subprocess
import sys
import warnings
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import zmq
from jupyter_client.asynchronous import AsyncKernelClient
from jupyter_client.channels import AsyncZMQSocketChannel
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import ensure_event_loop, run_sync
from traitlets import Type

from ..common.temporary import temporary_folder
from ..errors import DataError

if TYPE_CHECKING:
    from nbformat import NotebookNode

# nbclient would wait four seconds for a finished cell's outputs, and then go on without them.
EVERY_OUTPUT: dict[str, Any] = {"iopub_timeout": 3600, "raise_on_iopub_timeout": True}
# If cells were added to a notebook after it was read, this metadata says which cell an error names.
PLACE_IN_FILE = "place_in_file"
_QUIET = logging.Logger("kernel", logging.CRITICAL)
# Imports and figures make many objects that last, so collecting garbage less often is faster.
# Nobody debugs or completes code in this kernel, and it starts sooner without those libraries.
_LAUNCH = """
import gc, sys
gc.set_threshold(50_000)
sys.modules.update(debugpy=None, jedi=None)
from ipykernel.kernelapp import IPKernelApp
app = IPKernelApp.instance()
app.initialize()
del sys.modules["debugpy"], sys.modules["jedi"]
app.start()
app.control_thread.join(2)  # it would wait for ever on a socket that was closed before it
"""
_SETUP = """
import gc, matplotlib.figure, pandas
from IPython import get_ipython
from sensorykit.show import as_svg
shell = get_ipython()
shell.run_line_magic("matplotlib", "inline")
shell.run_line_magic("config", "InlineBackend.figure_formats = ['svg']")
svg = shell.display_formatter.formatters["image/svg+xml"]
svg.for_type(matplotlib.figure.Figure, lambda figure: as_svg(figure) if figure.axes else None)
options = pandas.options.display
options.max_rows, options.max_columns, options.max_colwidth, options.width = 2000, 200, None, 96
sender = shell.kernel.iopub_thread
sender.schedule(lambda: sender.socket.set_hwm(0))  # queue outputs without limit, and drop none
gc.freeze()
"""


def execute(
    notebook: "NotebookNode", *, folder: Path, variables: Mapping[str, Any] | None = None
) -> "NotebookNode":
    """Run a notebook in a new kernel, ready to be printed.

    Parameters
    ----------
    notebook : NotebookNode
        Any Python notebook. It is not changed.
    folder : pathlib.Path
        The folder in which its cells work.
    variables : mapping, optional
        Values that the cells find already defined. They are not saved in the notebook.

    Returns
    -------
    NotebookNode
        A copy of the notebook with fresh outputs. A cell that fails raises `DataError`.

    See Also
    --------
    Kernel : Run several notebooks in one kernel.

    Examples
    --------
    >>> import sensorykit as sk
    >>> import nbformat
    >>> from sensorykit import render
    >>> notebook = nbformat.read("notes.ipynb", as_version=4)  # doctest: +SKIP
    >>> done = render.execute(notebook, folder=".")  # doctest: +SKIP
    """
    _require_python(notebook)
    with Kernel(folder) as kernel:
        return kernel.execute(notebook, variables=variables)


class Kernel:
    """A kernel of this very interpreter, which draws figures as SVG and prints tables whole.

    It starts in the background as the ``with`` block is entered. It works in `folder`, or else in
    an empty one, and reads none of the user's IPython or matplotlib settings. Neither it nor its
    workers outlive the block, even if the program is told to stop.

    Parameters
    ----------
    folder : pathlib.Path
        The folder in which cells work.

    Examples
    --------
    >>> import sensorykit as sk
    >>> from sensorykit import render
    >>> with render.Kernel() as kernel:  # doctest: +SKIP
    ...     kernel.evaluate("1 + 1")
    2
    """

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self._manager = Manager(kernel_spec_manager=_ThisInterpreter(), log=_QUIET)
        self._client: Any = None
        self._is_heard = self._is_dismissed = False

    def __enter__(self) -> Self:
        ensure_event_loop(prefer_selector_loop=True)  # on Windows, ZeroMQ warns of any other
        with ExitStack() as stack:
            # Inside a notebook the loop is not ours to choose, and ZeroMQ copes with it.
            stack.enter_context(warnings.catch_warnings())
            warnings.filterwarnings("ignore", "Proactor event loop", RuntimeWarning)
            home = stack.enter_context(temporary_folder())
            stack.callback(run_sync(self._stop))
            self._start(str(home))
            self._exit = stack.pop_all()
        return self

    def _start(self, home: str) -> None:
        Path(home, "matplotlibrc").touch()
        private = dict.fromkeys(["IPYTHONDIR", "MATPLOTLIBRC", "JOBLIB_TEMP_FOLDER"], home)
        private["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"
        self._manager.connection_file = str(Path(home, "connection.json"))
        run_sync(self._manager.start_kernel)(
            cwd=str(self._folder or home),
            env=os.environ | private | {"PYTHONSTARTUP": ""},
            extra_arguments=[f"--IPKernelApp.code_to_run=exec({_SETUP!r}, dict())"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )

    def __exit__(self, *_: object) -> None:
        self._exit.close()

    def execute(
        self,
        notebook: "NotebookNode",
        *,
        variables: Mapping[str, Any] | None = None,
        is_wanted: Callable[["NotebookNode"], bool] = lambda cell: True,
    ) -> "NotebookNode":
        """A copy of the notebook with fresh outputs. Its cells find `variables` already defined.

        `is_wanted` is asked about each cell when its turn comes, and the copy lacks the others.
        A cell that fails raises `DataError`, unless it is tagged ``raises-exception``.
        """
        from nbclient import NotebookClient
        from nbclient.exceptions import CellExecutionError, DeadKernelError

        from ..common.parallel import progress
        from . import document
        from .parsing import widgets

        _require_python(notebook)
        self._define(variables or {})
        notebook = copy.deepcopy(notebook)
        notebook.metadata.pop("widgets", None)
        runner = NotebookClient(notebook, log=_QUIET, record_timing=False, **EVERY_OUTPUT)
        runner.kc = self._client
        kept, count = [], 0
        for index, cell in enumerate(progress(notebook.cells, "Running the notebook")):
            if not is_wanted(cell):
                continue
            kept.append(cell)
            place = cell.metadata.pop(PLACE_IN_FILE, index)
            if cell.cell_type != "code":
                continue
            count += 1
            if not cell.source.strip():
                cell.outputs, cell.execution_count = [], count
            try:
                runner.execute_cell(cell, index, execution_count=count)
            except CellExecutionError as error:
                raise document.failure(place, cell, error.ename, error.evalue) from None
            except DeadKernelError:
                raise DataError(
                    f"Python stopped while running cell {place + 1}. It may have run out of memory."
                ) from None
        notebook.cells = kept
        runner.set_widgets_metadata()
        widgets.mark_as_current(notebook)
        return notebook

    def preload(self, module: str) -> None:
        """Have the kernel import a module, while the caller goes on with other work."""
        run_sync(self._send)(f"__import__({module!r})")

    def dismiss(self) -> None:
        """Let the kernel shut down, while the caller goes on with other work."""
        if self._client is not None and not self._is_dismissed:
            self._is_dismissed = True
            run_sync(self._manager.request_shutdown)()

    def evaluate(self, expression: str) -> Any:
        """The value of an expression among the notebook's variables. It must be a literal."""
        result = run_sync(self._ask)(f"repr({expression})")
        if result["status"] != "ok":
            is_ours = result["ename"] == "DataError"
            raise DataError(("" if is_ours else f"{result['ename']}: ") + result["evalue"])
        return ast.literal_eval(ast.literal_eval(result["data"]["text/plain"]))

    def _define(self, variables: Mapping[str, Any]) -> None:
        """Send variables over the kernel's socket, so that no file ever holds them."""
        packed = base64.b64encode(pickle.dumps(dict(variables)))
        unpacked = f"__import__('pickle').loads(__import__('base64').b64decode({packed!r}))"
        if problem := run_sync(self._ask)(f"globals().update({unpacked})").get("evalue"):
            raise DataError(f"The notebook could not be given its variables: {problem}")

    def _connect(self) -> Any:
        if self._client is None:
            self._client = self._manager.client()
            self._client.allow_stdin = False
            self._client.start_channels(stdin=False, hb=False)
        return self._client

    async def _send(self, code: str) -> None:
        self._connect().execute(code, silent=True, stop_on_error=False)

    async def _ask(self, expression: str) -> dict[str, Any]:
        client = self._connect()
        # Outputs are broadcast, and any that come before we are heard to listen are lost.
        while not (self._is_heard or await client.iopub_channel.msg_ready()):
            if not await self._manager.is_alive():
                raise DataError("Python could not be started to run the notebook.")
            client.kernel_info()
            await asyncio.sleep(0.03)
        self._is_heard = True
        reply = await client.execute(
            "", silent=True, user_expressions={"asked": expression}, reply=True, timeout=300
        )
        return dict(reply["content"]["user_expressions"]["asked"])

    async def _stop(self) -> None:
        interrupted = asyncio.all_tasks() - {asyncio.current_task()}
        for task in filter(None, interrupted):
            task.cancel()
        await asyncio.gather(*filter(None, interrupted), return_exceptions=True)
        if self._client is not None:
            self._client.stop_channels()
        if self._is_dismissed:
            await self._manager.finish_shutdown(pollinterval=0.01)
            await self._manager.cleanup_resources()
        elif self._manager.has_kernel:
            await self._manager.shutdown_kernel(now=not self._is_heard)


def _require_python(notebook: "NotebookNode") -> None:
    language = notebook.metadata.get("kernelspec", {}).get("language", "python")
    if language.lower() != "python":
        raise DataError(
            f"This notebook is in {language}, and only Python can be run here. Run it in Jupyter, "
            "save it, and use: jupyter nbconvert --to panel_pdf NOTEBOOK"
        )


class _ThisInterpreter(KernelSpecManager):
    """Whichever kernel the notebook names, so that a stale ``python3`` of the user's cannot win."""

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        command = [sys.executable, "-P", "-c", f"exec({_LAUNCH!r})", "-f", "{connection_file}"]
        return KernelSpec(argv=[*command, "--HistoryManager.enabled=False"], language="python")


class _Shell(AsyncZMQSocketChannel):
    """An Output widget sends here while a cell's reply is awaited.

    Sending can swallow the one signal that the reply has come, and the wait would never end.
    Reading the socket's events raises it again.
    """

    def send(self, msg: dict[str, Any]) -> None:
        super().send(msg)
        self.socket.get(zmq.EVENTS)


class _Client(AsyncKernelClient):
    shell_channel_class = Type(_Shell)

    def start_channels(self, *args: Any, **options: Any) -> None:
        self.context.setsockopt(zmq.RCVHWM, 0)  # a full queue would drop outputs
        super().start_channels(*args, **options)


class Manager(AsyncKernelManager):
    """A manager whose clients lose neither a reply nor an output."""

    def client(self, **options: Any) -> Any:
        self.client_factory = _Client
        return super().client(**options)
