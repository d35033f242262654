"""What one user has tried and computed for one race. It goes when their result does."""

from dataclasses import dataclass, field, replace
from itertools import count
from weakref import WeakKeyDictionary

import streamlit as st

from selector.explain import trying
from selector.explain.study import Study
from selector.models.candidate import Candidate
from selector.race.scoring import Entry
from selector.race.supervised import Supervised
from selector.ui.workspace import Workspace
from selector.workers.job import Control

KEY = "bench"
MOST_STUDIES = 3  # each may hold fitted models
_editions = count()


@dataclass(eq=False)
class Bench:
    raced: Supervised  # as the race left it, whatever was adopted since
    in_use: Entry
    looking_at: Candidate
    costs: tuple[float, float] = (1.0, 1.0)  # of a miss, and of a false alarm
    edition: int = field(default_factory=lambda: next(_editions))  # part of widgets' keys
    tried: dict[Candidate, Entry] = field(default_factory=dict)
    _studies: dict[Entry, Study] = field(default_factory=dict)

    def study(self) -> Study:
        """Of the candidate being looked at, which is measured first if it is new."""
        # Reading the session is where Streamlit ends a run that a later click has replaced.
        control = Control(self.raced.scheduler, wanted=lambda: KEY in st.session_state)
        wanted = self.looking_at
        if wanted not in self.tried:
            self.tried[wanted] = trying.measure(self.raced, wanted, control)
        entry = self.in_use if wanted == self.in_use.candidate else self.tried[wanted]
        study = self._studies[entry] = self._studies.pop(entry, Study(self.raced, entry, control))
        if len(self._studies) > MOST_STUDIES:
            del self._studies[next(iter(self._studies))]
        return study

    def adopt(self, workspace: Workspace, threshold: float | None = None) -> None:
        """Makes the candidate being looked at the model of every page."""
        entry = self.tried[self.looking_at]
        adopted = replace(trying.adopt(self.raced, entry, threshold, self.tried.values()))
        workspace.result, self.in_use = adopted, adopted.chosen
        _keep(adopted, self)

    def restore(self, workspace: Workspace) -> None:
        self.looking_at = self.raced.candidate
        self.adopt(workspace)


def _keep(result: Supervised, bench: Bench) -> None:
    # A bench holds only copies of its result, so it is freed as soon as the workspace lets go.
    st.session_state[KEY] = WeakKeyDictionary({result: bench})


def for_result(found: Supervised) -> Bench:
    if found not in st.session_state.get(KEY, ()):
        tried = {found.candidate: found.chosen}
        _keep(found, Bench(replace(found), found.chosen, found.candidate, tried=tried))
    bench: Bench = st.session_state[KEY][found]
    return bench
