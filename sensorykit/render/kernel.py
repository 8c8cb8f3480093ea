"""Running a notebook for print."""

import asyncio
import copy
import logging
import os
import pickle
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import zmq
from jupyter_client.asynchronous import AsyncKernelClient
from jupyter_client.channels import AsyncZMQSocketChannel
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import run_sync
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell
from traitlets import Type

from ..errors import DataError
from ..parallel import progress
from . import terminal
from .nodes import plain

# Past these sizes pandas prints a table's two ends and says how large it is.
MAX_ROWS, MAX_COLUMNS = 2000, 200

_SETUP = f"""
def _():
    import matplotlib.figure, pandas
    from sensorykit.legibility import as_legible_svg
    shell = get_ipython()
    shell.run_line_magic("matplotlib", "inline")
    shell.run_line_magic("config", "InlineBackend.figure_formats = ['svg']")
    svg = shell.display_formatter.formatters["image/svg+xml"]
    svg.for_type(matplotlib.figure.Figure, as_legible_svg)
    options = pandas.options.display
    options.max_rows, options.max_columns = {MAX_ROWS}, {MAX_COLUMNS}
    options.max_colwidth, options.width = None, 96
_()
del _
"""


def execute(
    notebook: NotebookNode, *, folder: Path, variables: Mapping[str, Any] | None = None
) -> NotebookNode:
    """A copy of the notebook with fresh outputs, from a new kernel of this very interpreter.

    The kernel works in `folder`, draws figures as SVG and prints tables whole. A cell that fails
    raises `DataError`, unless it is tagged ``raises-exception``.
    """
    language = notebook.metadata.get("kernelspec", {}).get("language", "python")
    if language.lower() != "python":
        raise DataError(
            f"This notebook is in {language}, and only Python can be run here. Run it in Jupyter, "
            "save it, and use: jupyter nbconvert --to panel_pdf NOTEBOOK"
        )
    notebook = copy.deepcopy(notebook)
    notebook.metadata.pop("widgets", None)
    with _running(notebook, folder) as client:
        notebook.cells.append(
            new_code_cell(
                f"{_SETUP}\nglobals().update(__import__('pickle').loads({pickle.dumps(dict(variables or {}))!r}))"
            )
        )
        client.execute_cell(notebook.cells[-1], len(notebook.cells) - 1, store_history=False)
        notebook.cells.pop()
        code = [index for index, cell in enumerate(notebook.cells) if cell.cell_type == "code"]
        for count, index in enumerate(progress(code, "Running the notebook"), start=1):
            _run(client, index, count)
        client.set_widgets_metadata()
    return notebook


class _ThisInterpreter(KernelSpecManager):
    """Whichever kernel the notebook names, so that a stale ``python3`` of the user's cannot win."""

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        command = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        return KernelSpec(argv=command, language="python")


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


@contextmanager
def _running(notebook: NotebookNode, folder: Path) -> Iterator[NotebookClient]:
    quiet = logging.Logger("kernel", logging.CRITICAL)
    manager = AsyncKernelManager(
        kernel_spec_manager=_ThisInterpreter(), client_factory=_Client, log=quiet
    )
    client = NotebookClient(
        notebook,
        km=manager,
        log=quiet,
        record_timing=False,
        startup_timeout=180,
        extra_arguments=["--HistoryManager.hist_file=:memory:"],
    )
    try:
        with client.setup_kernel(
            cleanup_kc=True,
            cwd=str(folder),
            env=os.environ | {"MPLBACKEND": "module://matplotlib_inline.backend_inline"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ):
            yield client
    finally:
        if manager.has_kernel:  # Ctrl-C came while it was starting
            run_sync(_abandon)(manager)


async def _abandon(manager: AsyncKernelManager) -> None:
    for waiting in asyncio.all_tasks() - {asyncio.current_task()}:
        waiting.cancel()
    await manager.shutdown_kernel(now=True)


def _run(client: NotebookClient, index: int, count: int) -> None:
    cell = client.nb.cells[index]
    cell.outputs = []
    try:
        client.execute_cell(cell, index, execution_count=count)
    except CellExecutionError as error:
        message = plain(terminal.screen(error.evalue))
        if error.ename != "DataError":
            start = cell.source.strip().splitlines()[0][:60]
            message = f"Cell {index + 1} ({start}) failed. {error.ename}: {message}"
        raise DataError(message) from None
    except DeadKernelError:
        raise DataError(
            f"Python stopped while running cell {index + 1}. It may have run out of memory."
        ) from None
    except BaseException:
        client.shutdown_kernel = "immediate"  # it is still busy, and would not hear a request
        raise
