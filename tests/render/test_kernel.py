import asyncio
import json
import signal
import sys
import time
from pathlib import Path

import psutil
import pytest
import zmq.asyncio
from jupyter_client.session import Session
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook, new_output

from sensorykit import DataError, render
from sensorykit.render import kernel

pytestmark = pytest.mark.xdist_group("kernel")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Runs cells in one kernel, started by a user whose every setting is against it."""
    home = tmp_path_factory.mktemp("home")
    spec = {"argv": ["no-such-python"], "display_name": "Old", "language": "python"}
    restyle = "import matplotlib; matplotlib.rc('axes', facecolor='black')"
    files = {
        "kernels/python3/kernel.json": json.dumps(spec),
        "profile_default/startup/dark.py": restyle,
        "startup.py": restyle,
        "matplotlibrc": "axes.facecolor: black",
    }
    for name, text in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text, encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        for name in ("JUPYTER_PATH", "IPYTHONDIR", "MATPLOTLIBRC"):
            patch.setenv(name, str(home))
        patch.setenv("PYTHONSTARTUP", str(home / "startup.py"))
        patch.setenv("MPLBACKEND", "Agg")
        with render.Kernel() as running:
            patch.undo()

            def run(*cells, **variables):
                cells = [new_code_cell(c) if isinstance(c, str) else c for c in cells]
                return running.execute(new_notebook(cells=cells), variables=variables)

            yield run


def test_a_notebook_is_run_for_print(make, run, capfd):
    done = run(
        "import os, sys; print(sys.executable); os.write(2, b'noise');",
        "import pandas as pd; pd.DataFrame({'a': ['long ' * 30 + 'end'] * 100})",
        "import matplotlib.pyplot as plt; plt.plot([1]); plt.xlabel('Inline');",
        "from sensorykit import show; show.figure(plt.figure(), 'Once')",
    )
    page = make.html(*done.cells[1:])
    assert sys.executable in "".join(output.text for output in done.cells[0].outputs)
    assert page.table.text.count("end") == 100
    assert "Inline</text>" in done.cells[2].outputs[0].data["image/svg+xml"]
    assert len(page("img")) == 2 and page.main.text.count("Once") == 1
    assert capfd.readouterr() == ("", "")


def test_no_setting_of_the_users_restyles_a_figure(run):
    (cell,) = run("import matplotlib; print(matplotlib.rcParams['axes.facecolor'])").cells
    assert cell.outputs[0].text == "white\n"


def test_variables_reach_the_cells_and_not_the_notebook(run):
    done = run("print(len(study['names']))", study={"names": ["Xanthe"]})
    assert done.cells[0].outputs[0].text == "1\n" and "Xanthe" not in json.dumps(done)


def test_every_output_arrives_however_slowly_it_is_read(run, monkeypatch):
    read = NotebookClient.process_message

    def late(client, message, *args):
        if message["content"].get("data") == {"text/plain": "0"}:
            assert client.iopub_timeout > 600 and client.raise_on_iopub_timeout
            assert client.kc.iopub_channel.socket.rcvhwm == 0  # no limit to its queue
            while not Path(folder, "sent").exists():
                time.sleep(0.01)
        return read(client, message, *args)

    folder = run("import os; print(os.getcwd())").cells[0].outputs[0].text.strip()
    monkeypatch.setattr(NotebookClient, "process_message", late)
    source = "for n in range(100): display({'text/plain': str(n)}, raw=True)"
    (cell,) = run(f"{source}\nopen('sent', 'w').close()").cells
    assert [output.data["text/plain"] for output in cell.outputs] == list(map(str, range(100)))


def test_a_skipped_cell_keeps_its_saved_results(run):
    saved = [new_output("stream", name="stdout", text="An hour's work")]
    cell = new_code_cell("1 / 0", outputs=saved, metadata={"tags": ["skip-execution"]})
    assert run(cell).cells[0].outputs == saved


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("1 / 0", r"^Cell 2 \(1 / 0\) failed. ZeroDivisionError: division by zero$"),
        ("import sensorykit; raise sensorykit.DataError('No column X.')", "^No column X.$"),
    ],
)
def test_a_failing_cell_gives_one_message(run, source, message):
    with pytest.raises(DataError, match=message):
        run("pass", source)


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize(
    ("ending", "error"),
    [
        ("os.kill(worker.pid, 9); os._exit(1)", DataError),
        ("os.kill(os.getppid(), signal.SIGINT)", KeyboardInterrupt),
        ("os.kill(os.getppid(), signal.SIGHUP)", SystemExit),
    ],
)
def test_however_it_ends_no_process_or_file_is_left(make, monkeypatch, ending, error):
    monkeypatch.setattr(kernel, "_SETUP", "pass")  # saves importing matplotlib and pandas
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts deaf to it
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    source = f"""
import json, os, pathlib, signal, subprocess, time
worker = subprocess.Popen(["sh", "-c", "trap '' INT; exec sleep 60"])
pathlib.Path("left").write_text(json.dumps([os.environ["IPYTHONDIR"], os.getpid(), worker.pid]))
{ending}
time.sleep(60)"""
    with pytest.raises(error):
        render.execute(make.notebook(new_code_cell(source)), folder=make.folder)
    home, *started = json.loads((make.folder / "left").read_text(encoding="utf-8"))
    living = [pid for pid in started if psutil.pid_exists(pid)]
    assert all(psutil.Process(pid).status() == psutil.STATUS_ZOMBIE for pid in living)
    assert not Path(home).exists() and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL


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
    notebook = make.notebook(kernelspec={"name": "ir", "display_name": "R", "language": "R"})
    with pytest.raises(DataError, match="only Python"):
        render.execute(notebook, folder=make.folder)
