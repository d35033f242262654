"""Starts the web app."""

import os
from contextlib import suppress
from pathlib import Path

from selector.errors import InputError
from selector.paths import DATASETS_VARIABLE, app_root
from selector.samples import in_folder
from selector.workers import cluster, pool
from selector.workers.job import SCHEDULER_VARIABLE


def serve(
    host: str,
    port: int | None,
    *,
    browser: bool,
    datasets: Path | None,
    scheduler: str | None = None,
) -> None:
    import click
    from streamlit.web import cli

    if scheduler := scheduler or os.environ.get(SCHEDULER_VARIABLE):
        cluster.client_for(scheduler)  # a wrong address is refused now, not at the first click
        os.environ[SCHEDULER_VARIABLE] = scheduler
    else:
        pool.usual_size()  # likewise
    if datasets is not None:
        if not datasets.is_dir():
            raise InputError(
                f"'{datasets}' is not a folder; give --datasets a folder of data files."
            )
        in_folder(datasets)  # and so is a mistake in its index
        os.environ[DATASETS_VARIABLE] = str(datasets.resolve())
    flags = {
        "server.address": host,
        "server.port": port,
        "server.headless": None if browser else "true",
        "browser.serverAddress": "localhost" if host in ("0.0.0.0", "::") else host,
    }
    given = [f"--{name}={value}" for name, value in flags.items() if value is not None]
    with suppress(click.Abort):  # Ctrl-C is the usual way to end, and no failure
        cli.main(["run", str(app_root() / "app.py"), *given], "whichml", standalone_mode=False)
