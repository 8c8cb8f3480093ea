import asyncio
import json
import signal
import sys

import psutil
import pytest
import zmq.asyncio
from jupyter_client.session import Session
from nbformat.v4 import new_code_cell

from sensorykit import DataError, render
from sensorykit.render import kernel

PID = "import os, pathlib; pathlib.Path('pid').write_text(str(os.getpid()))"


def run(make, *sources, **metadata):
    return render.execute(
        make.notebook(*map(new_code_cell, sources), **metadata), folder=make.folder
    )


def kernel_is_gone(make):
    return not psutil.pid_exists(int((make.folder / "pid").read_text(encoding="utf-8")))


def test_a_notebook_is_run_for_print(make, monkeypatch, capfd):
    stale = make.folder / "kernels" / "python3"
    stale.mkdir(parents=True)
    spec = {"argv": ["no-such-python"], "display_name": "Old", "language": "python"}
    (stale / "kernel.json").write_text(json.dumps(spec), encoding="utf-8")
    monkeypatch.setenv("JUPYTER_PATH", str(make.folder))
    monkeypatch.setenv("MPLBACKEND", "Agg")
    done = run(
        make,
        f"{PID}; import sys; print(sys.executable); os.write(2, b'noise');",
        "import pandas as pd; pd.DataFrame({'a': ['long ' * 30 + 'end'] * 100})",
        "import matplotlib.pyplot as plt; plt.plot([1]); plt.xlabel('Inline');",
        "from sensorykit import show; show.figure(plt.subplots()[1], 'Once')",
        "import ipywidgets; ipywidgets.interact(lambda n: print('twice', 2 * n), n=(0, 8));",
        kernelspec={"name": "python3", "display_name": "Old", "language": "python"},
    )
    page = make.html(*done.cells[1:], metadata=done.metadata)
    assert sys.executable in "".join(output.text for output in done.cells[0].outputs)
    assert page.table.text.count("end") == 100
    assert "Inline</text>" in done.cells[2].outputs[0].data["image/svg+xml"]
    assert len(page("img")) == 2 and page.main.text.count("Once") == 1
    assert "n = 4" in page.main.text and "twice 8" in page.main.text
    assert kernel_is_gone(make) and capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("1 / 0", r"^Cell 2 \(1 / 0\) failed. ZeroDivisionError: division by zero$"),
        ("import sensorykit; raise sensorykit.DataError('No column X.')", "^No column X.$"),
        ("os._exit(1)", "stopped while running cell 2"),
    ],
)
def test_a_failing_cell_gives_one_message(make, monkeypatch, source, message):
    monkeypatch.setattr(kernel, "_SETUP", "pass")  # saves importing matplotlib and pandas
    with pytest.raises(DataError, match=message):
        run(make, PID, source)
    assert kernel_is_gone(make)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_stops_a_busy_kernel(make, monkeypatch):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts deaf to it
    monkeypatch.setattr(kernel, "_SETUP", "pass")
    with pytest.raises(KeyboardInterrupt):
        run(make, PID, f"import time; os.kill({psutil.Process().pid}, 2); time.sleep(60)")
    assert kernel_is_gone(make)


def test_a_reply_that_comes_just_as_a_widget_sends_is_not_lost():
    async def exchange(context):
        session = Session()
        with context.socket(zmq.PAIR) as near, context.socket(zmq.PAIR) as far:
            near.bind("inproc://shell")
            far.connect("inproc://shell")
            shell = kernel._Shell(near, session)
            reply = asyncio.ensure_future(shell.get_msg())
            await asyncio.sleep(0.05)
            session.send(far, "execute_reply")
            shell.send(session.msg("comm_msg"))
            return await asyncio.wait_for(reply, 10)

    with zmq.asyncio.Context() as context:
        assert asyncio.run(exchange(context))["msg_type"] == "execute_reply"


def test_another_language_is_refused(make):
    with pytest.raises(DataError, match="only Python"):
        run(make, "x <- 1", kernelspec={"name": "ir", "display_name": "R", "language": "R"})
