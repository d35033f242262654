"""One user's file, choices and result. It follows them from page to page, and is theirs alone."""

from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from selector.data import lines
from selector.data import table as tables
from selector.data.files import Upload
from selector.data.problem import Problem, Wishes, pose
from selector.data.recipe import Reading
from selector.data.table import Table
from selector.errors import InputError
from selector.options import TASK_OF, Options
from selector.result import Recommendation
from selector.samples import Sample
from selector.tasks import Task
from selector.ui.jobs import Watch
from selector.unsupervised import run
from selector.unsupervised.choosing import Suggestion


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
    by_line: bool = False  # the file is no table, but a basket on each line
    _table: Table | None = None
    _suggestion: Suggestion | None = None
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
        self.reading, self._table, self._suggestion = reading, None, None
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
            self.look_for(None)
            self.choose(target=target)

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
            expected = self.options.wishes.task is Task.BASKETS
            listed = lines.find(self.upload, self.reading.layout, expected=expected)
            self._table = (
                lines.as_table(listed) if listed else tables.read(self.upload, self.reading)
            )
            self.by_line = listed is not None
            self._settle_target(self._table)
        return self._table

    def _settle_target(self, table: Table) -> None:
        target, task = self.options.target, self.options.wishes.task
        unaimed = target is None and not self._target_settled and (task is None or task.supervised)
        if unaimed or (target is not None and target not in table.columns):
            self.options = replace(self.options, target=run.target_for(table))
        self._target_settled = True

    def suggestion(self) -> Suggestion:
        """What to do with the table, if there is no target."""
        if self._suggestion is None:
            self._suggestion = run.suggest(self.table(), self.options.wishes.exclude)
        return self._suggestion

    def aim(self) -> Task:
        """The task, while there is no target."""
        return self.options.wishes.task or self.suggestion().task

    def look_for(self, task: Task | None) -> None:
        """Drops the target, and the choices that belonged to another task."""
        self.choose(target=None, metric=None, algorithm=None, **dict.fromkeys(TASK_OF))
        self.wish(task=task, positive=None)

    def problem(self) -> Problem:
        if self._problem is None:
            self._problem = pose(self.table(), self.options.target, self.options.wishes)
        return self._problem


def current() -> Workspace:
    if "workspace" not in st.session_state:
        st.session_state.workspace = Workspace()
    workspace: Workspace = st.session_state.workspace
    return workspace
