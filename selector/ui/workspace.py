"""One user's file, choices and result. It follows them from page to page, and is theirs alone."""

from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from selector.data import table as tables
from selector.data.files import Upload
from selector.data.problem import Problem, Wishes, pose
from selector.data.recipe import Reading
from selector.data.table import Table
from selector.data.target import guess_target
from selector.errors import InputError
from selector.options import Options
from selector.result import Recommendation
from selector.samples import Sample
from selector.tasks import Task
from selector.ui.jobs import Watch


@dataclass(eq=False)
class Workspace:
    upload: Upload | None = None
    sample: Sample | None = None  # set where the upload is a sample, which is public
    reading: Reading = field(default_factory=Reading)
    options: Options = field(default_factory=Options)
    watch: Watch | None = None
    result: Recommendation | None = None
    forecast: Recommendation | None = None  # the instant answer
    notice: Exception | None = None  # why the last job gave no result
    edition: int = 0  # part of widgets' keys, so that a new file gets fresh widgets
    _table: Table | None = None
    _problem: Problem | None = None
    _target_settled: bool = False

    def open(self, upload: Upload, sample: Sample | None = None) -> None:
        self.upload, self.sample, self.edition = upload, sample, self.edition + 1
        self._target_settled = False
        self.reread(Reading())
        task = Task(sample.task) if sample and sample.task else None
        self.options = Options(target=sample.target if sample else None, wishes=Wishes(task=task))

    def open_sample(self, sample: Sample) -> None:
        self.open(Upload(sample.path.name, sample.path.read_bytes()), sample)

    def reread(self, reading: Reading) -> None:
        self.reading, self._table = reading, None
        self._forget_answers()

    def choose(self, **changes: Any) -> None:
        """Changes options. A result stands only for the choices that it was made under."""
        if (options := replace(self.options, **changes)) != self.options:
            self.options = options
            self._forget_answers()

    def wish(self, **changes: Any) -> None:
        self.choose(wishes=replace(self.options.wishes, **changes))

    def aim_at(self, target: str | None) -> None:
        if target != self.options.target:
            self.choose(target=target, metric=None, algorithm=None)
            self.wish(task=None, positive=None)

    def stop(self) -> None:
        if self.watch:
            self.watch.leave()
        self.watch = None

    def _forget_answers(self) -> None:
        self.stop()
        self._problem = self.result = self.forecast = self.notice = None

    def table(self) -> Table:
        if self.upload is None:
            raise InputError("There is no data yet; upload a file or pick a sample.")
        if self._table is None:
            self._table = tables.read(self.upload, self.reading)
            self._settle_target(self._table)
        return self._table

    def _settle_target(self, table: Table) -> None:
        target, task = self.options.target, self.options.wishes.task
        unaimed = target is None and not self._target_settled and (task is None or task.supervised)
        if unaimed or (target is not None and target not in table.columns):
            self.options = replace(self.options, target=guess_target(table))
        self._target_settled = True

    def problem(self) -> Problem:
        if self._problem is None:
            self._problem = pose(self.table(), self.options.target, self.options.wishes)
        return self._problem


def current() -> Workspace:
    if "workspace" not in st.session_state:
        st.session_state.workspace = Workspace()
    workspace: Workspace = st.session_state.workspace
    return workspace
