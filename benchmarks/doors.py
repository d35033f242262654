"""Times every feature through each door. Run it on a quiet machine.

    python -m benchmarks.doors [python] [command] [big] [pages] [labs]

Python calls have their imports done and workers warm. Commands start cold. A page's time runs
from the action until its script has finished in the browser.
"""

import argparse
import contextlib
import subprocess
import sys
import tempfile
import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import psutil
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

import selector
from benchmarks import inputs
from benchmarks.inputs import TARGET
from selector.lessons.syllabus import TOPICS
from tests.browser import server, tab

SHAPES = ("1k", "40k", "wide", "text")
UNLABELLED = {
    "clustering": ("2k", "100k", "wide", "text"),
    "reduction": ("2k", "100k", "wide", "text"),
    "anomalies": ("2k", "100k", "wide", "text"),
    "baskets": ("few baskets", "100k baskets"),
}
PATIENCE_SECONDS = 60
RERUN = ForwardMsg.FINISHED_EARLY_FOR_RERUN


class Times:
    def __init__(self) -> None:
        self.seconds: dict[str, dict[str, float]] = defaultdict(dict)

    @contextlib.contextmanager
    def of(self, feature: str, case: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.seconds[feature][case] = time.perf_counter() - started


def python(times: Times, folder: Path) -> None:
    warm = selector.recommend(inputs.path("2k"), TARGET)
    selector.save(warm, folder / "model", script=folder / "s.py", report=folder / "r.html")
    for shape in SHAPES:
        file = inputs.path(shape)
        frame = pd.read_csv(file)
        with times.of("inspect a file", shape):
            selector.inspect(file, TARGET).to_dict()
        with times.of("instant", shape):
            selector.recommend(frame, TARGET, effort="instant")
        with times.of("quick, with the final fit", shape):
            found = selector.recommend(frame, TARGET)
            model = found.model
        with times.of("predict every row", shape):
            model.predict(frame)
        with times.of("save and load", shape):
            selector.save(found, folder / "model")
            selector.load(folder / "model")
        with times.of("script, notebook and report", shape):
            selector.save(found, script=folder / "s", notebook=folder / "n", report=folder / "r")
    for task, shapes in UNLABELLED.items():
        for shape in shapes:
            file = inputs.path(shape)
            with times.of(task, shape):
                selector.recommend(file, task=task, exclude=[TARGET] * (task != "baskets"))


def _run(*arguments: object) -> float:
    """Runs the command, and gives the peak memory of all its processes together, in GiB."""
    process = psutil.Popen(
        [sys.executable, "-m", "selector", *map(str, arguments)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    peak = 0
    while process.poll() is None:
        with contextlib.suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(one.memory_info().rss for one in [process, *process.children()]))
        time.sleep(0.04)
    if process.returncode:
        raise RuntimeError(f"whichml {arguments} failed")
    return peak / 2**30


def command(times: Times, folder: Path) -> None:
    with times.of("--help", SHAPES[0]):
        _run("--help")
    for shape in SHAPES:
        file = inputs.path(shape)
        with times.of("inspect", shape):
            _run("inspect", file)
        with times.of("recommend", shape):
            _run("recommend", file, "--target", TARGET)
        with times.of("recommend --save", shape):
            _run("recommend", file, "--target", TARGET, "--save", folder / "model")
        with times.of("predict", shape):
            _run("predict", folder / "model", file, "-o", folder / "out.csv")


def big(times: Times, folder: Path) -> None:
    save = ("--target", TARGET, "--save", folder / "model")
    for shape, options in (("250k", save), ("1m", save), ("100k baskets", ())):
        file = inputs.path(shape)
        with times.of("recommend, seconds", shape):
            times.seconds["peak GiB"][shape] = _run("recommend", file, *options)
    with times.of("predict, seconds", "1m"):
        _run("predict", folder / "model", inputs.path("1m"), "-o", folder / "out.csv")


class Browser:
    """A page, and a count of the script runs that it has seen finish."""

    def __init__(self, page: Any) -> None:
        self.page, self.runs = page, 0
        page.on("websocket", lambda socket: socket.on("framereceived", self._note))

    def _note(self, frame: bytes) -> None:
        message = ForwardMsg.FromString(frame)
        self.runs += message.HasField("script_finished") and message.script_finished != RERUN

    def act(self, action: Callable[[], object]) -> None:
        before, deadline = self.runs, time.monotonic() + PATIENCE_SECONDS
        action()
        while self.runs == before:
            if time.monotonic() > deadline:
                raise TimeoutError(f"no script finished at {self.page.url}")
            self.page.wait_for_timeout(10)
        self.page.locator("[data-test-script-state=notRunning]").wait_for()
        if self.page.get_by_test_id("stException").count():
            raise RuntimeError(self.page.get_by_test_id("stException").inner_text())


def _walk(times: Times, browser: Browser, address: str, shape: str) -> None:
    page = browser.page

    def timed(feature: str, action: Callable[[], object]) -> None:
        with times.of(feature, shape):
            browser.act(action)

    def link(title: str) -> Callable[[], object]:
        return page.get_by_test_id("stTopNavLink").filter(has_text=title).last.click

    upload = partial(page.locator("input[type=file]").last.set_input_files, inputs.path(shape))
    timed("first page", partial(page.goto, address))
    timed("upload, to the instant answer", upload)
    timed("Recommend", page.get_by_role("button", name="Recommend").click)
    timed("Compare two", page.get_by_role("tab", name="Compare two").click)
    timed("Data", link("Data"))
    timed("Understand", link("Understand"))
    for question in page.get_by_role("tab").all()[1:]:
        timed(question.inner_text(), question.click)
    timed("Predict", link("Predict"))
    timed("upload rows to predict", upload)
    timed("Take away", link("Take away"))
    with times.of("download the report", shape), page.expect_download():
        page.get_by_role("button", name="Download report").click()


@contextlib.contextmanager
def _browsing() -> Iterator[tuple[Browser, str]]:
    with server() as (address, _), tab() as page:
        browser = Browser(page)
        browser.act(partial(page.goto, f"{address}/?sample=wine"))  # loads the browser's scripts
        yield browser, address


def pages(times: Times, folder: Path) -> None:
    with _browsing() as (browser, address):
        for shape in (*SHAPES, "1m"):
            _walk(times, browser, address, shape)


def labs(times: Times, folder: Path) -> None:
    with _browsing() as (browser, address):
        page = browser.page
        for lab in ("learn", "guide", "encyclopedia", *TOPICS):
            for visit in ("first visitor", "later visitors"):
                with times.of(lab, visit):
                    browser.act(partial(page.goto, f"{address}/{lab}"))
            if lab in TOPICS:
                attempt = page.get_by_role("button", name="Show me")
                attempt.hover()
                page.wait_for_timeout(700)  # the first chart is still being drawn
                with times.of(lab, "a control"):
                    browser.act(attempt.click)


DOORS = {door.__name__: door for door in (python, command, big, pages, labs)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("doors", nargs="*", help=", ".join(DOORS))
    warnings.simplefilter("ignore", UserWarning)
    for name in parser.parse_args().doors or DOORS:
        times = Times()
        try:
            with tempfile.TemporaryDirectory() as folder:
                DOORS[name](times, Path(folder))
        finally:
            table = pd.DataFrame(times.seconds).T
            print(f"\n{name}", table.round(2).to_string(na_rep=""), sep="\n", flush=True)


if __name__ == "__main__":
    main()
