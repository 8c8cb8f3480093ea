"""One kernel for all the lessons, since starting it takes longer than most of them."""

import os
import re

import pytest
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

SET_UP = """
%matplotlib inline
%config InlineBackend.print_figure_kwargs = {"bbox_inches": None, "dpi": 20}
import pooch
def refuse(*arguments, **options):
    raise OSError("offline")
pooch.HTTPDownloader.__call__ = refuse

from unittest.mock import create_autospec
import sensorykit as sk
sk.report.real_write = sk.report.write
sk.plan.write = create_autospec(sk.plan.write)
"""
# A report or a plan takes as long as several lessons, and has its tests. A mock checks the call.
FRESH = """
%reset -f
__import__("os").chdir({folder!r})
def _():
    from unittest.mock import create_autospec
    from sensorykit import report
    report.write = report.real_write if {reports} else create_autospec(report.real_write)
_()
"""


@pytest.fixture(scope="session")
def kernel(tmp_path_factory):
    home = tmp_path_factory.mktemp("kernel")
    settings = {"SENSORYKIT_DATA": str(home), "IPYTHONDIR": str(home), "LOKY_MAX_CPU_COUNT": "1"}
    manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    notebook = new_notebook(cells=[new_code_cell(SET_UP)])
    client = NotebookClient(notebook, km=manager, startup_timeout=600)
    manager.client_class = "jupyter_client.asynchronous.AsyncKernelClient"
    with client.setup_kernel(cleanup_kc=True, env=os.environ | settings):
        client.execute_cell(client.nb.cells[0], 0)
        yield client


@pytest.fixture
def run(kernel, tmp_path):
    """Run cells in `tmp_path`, with no names left from before, and return what a reader sees."""

    def run(cells, *, reports=False):
        fresh = new_code_cell(FRESH.format(folder=str(tmp_path), reports=reports))
        kernel.nb = new_notebook(cells=[fresh, *cells])
        kernel.reset_execution_trackers()
        for place, cell in enumerate(kernel.nb.cells):
            kernel.execute_cell(cell, place)
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        assert [output.text for output in outputs if output.get("name") == "stderr"] == []
        shown = re.sub(r'src="data:[^"]*"', "", "\n".join(map(text_of, outputs)))
        assert not re.search(r"np\.(float|int|True|False)|<Axes|&lt;Axes|Warning:", shown)
        assert not re.search(r"\d\.0*[1-9]\d{5}", shown)  # six digits or more
        return shown

    return run


def text_of(output):
    data = output.get("data", {"text/plain": output.get("text", "")})
    is_picture = "image/svg+xml" in data or "image/png" in data
    return "" if is_picture else data.get("text/html", data["text/plain"])
