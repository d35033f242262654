"""whichml beside its peers, one after another, on the same splits.

    python -m benchmarks.peers [--tools a,b] [--again whichml] [--seeds 0 1]

Each peer gets its own environment. Finished runs are kept, so the command can be resumed.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split

from benchmarks.corpus import WORK, Dataset, datasets

REQUIREMENTS = {
    "pycaret": ["pycaret==3.3.2", "setuptools<80", "six"],
    "autogluon": ["autogluon.tabular[lightgbm,catboost]==1.6.3", "xgboost-cpu"],
    "lazypredict": ["lazypredict==0.3.0", "lightgbm", "xgboost-cpu"],
    "flaml": ["flaml==2.8.0", "lightgbm", "xgboost-cpu<3", "scikit-learn", "pandas<3"],
}
OURS = ["whichml", "whichml-thorough"]
PER_TASK = {"binary": 8, "multiclass": 4, "regression": 8}


def chosen_datasets() -> list[Dataset]:
    """Evenly spaced by size within each task, so that nobody picks them."""
    chosen = []
    for task, count in PER_TASK.items():
        usable = [
            dataset
            for dataset in datasets(task)
            if dataset.rows <= 48_000 and 2 < dataset.columns <= 200
        ]
        usable.sort(key=lambda dataset: (dataset.rows, dataset.name))
        chosen += [usable[int((step + 0.5) * len(usable) / count)] for step in range(count)]
    return sorted(chosen, key=lambda dataset: dataset.rows)


def held_out_split(dataset: Dataset, seed: int = 0) -> tuple[pd.DataFrame, pd.DataFrame]:
    """75% and 25%, with plain names and class codes, which every tool accepts."""
    frame = dataset.frame()
    target = frame.pop(dataset.target)
    frame = frame.set_axis([f"x{position}" for position in range(frame.shape[1])], axis=1).copy()
    if dataset.task == "regression":
        frame["target"] = target
    else:
        frame = frame[target.map(target.value_counts()) >= 10].copy()
        frame["target"] = pd.factorize(target[frame.index], sort=True)[0]
    strata = None if dataset.task == "regression" else frame["target"]
    train, test = train_test_split(frame, test_size=0.25, random_state=seed, stratify=strata)
    return train, test


def skill(task: str, truth: np.ndarray, predictions: np.ndarray) -> float:
    if task == "binary":
        return float(2 * roc_auc_score(truth, predictions) - 1)
    if task == "multiclass":
        return float(
            1 - np.mean(truth != predictions) / (1 - np.bincount(truth).max() / len(truth))
        )
    return float(1 - np.sqrt(np.mean((truth - predictions) ** 2)) / truth.std())


def prepare(dataset: Dataset, seed: int, families: list[str]) -> Path:
    folder = WORK / "splits" / f"{dataset.name}-{seed}"
    if not (folder / "split.json").exists():
        folder.mkdir(parents=True, exist_ok=True)
        for name, part in zip(("train", "test"), held_out_split(dataset, seed), strict=True):
            part.to_csv(folder / f"{name}.csv", index=False)
        split = {"task": dataset.task, "metric": dataset.metric, "families": families}
        (folder / "split.json").write_text(json.dumps(split))
    return folder


def interpreter(tool: str) -> Path:
    if tool in OURS:
        return Path(sys.executable)
    home = WORK / "environments" / tool
    python, installed = home / "bin" / "python", home / "installed"
    if not installed.exists():
        subprocess.run(["uv", "venv", "-q", "--clear", "--python", "3.11", home], check=True)
        subprocess.run(
            ["uv", "pip", "install", "-q", "-p", python, *REQUIREMENTS[tool]], check=True
        )
        installed.touch()
    return python


def results(folders: dict[Path, Dataset]) -> pd.DataFrame:
    rows = []
    for folder, dataset in folders.items():
        truth = pd.read_csv(folder / "test.csv", usecols=["target"])["target"].to_numpy()
        for tool in [*OURS, *REQUIREMENTS]:
            if (path := folder / f"{tool}.json").exists():
                run = json.loads(path.read_text())
                row = {"dataset": dataset.name, "tool": tool, "seconds": run.get("seconds")}
                if "predictions" in run:
                    row["skill"] = skill(dataset.task, truth, np.array(run["predictions"]))
                rows.append(row)
    return pd.DataFrame(rows)


def report(runs: pd.DataFrame) -> None:
    """A dataset's time and skill are the means over its splits."""
    seconds, skills = (
        runs.pivot_table(index="dataset", columns="tool", values=value, sort=False)
        for value in ("seconds", "skill")
    )
    regret = skills.rsub(skills.max(axis=1), axis=0)
    summary = {
        "median seconds": seconds.median(),
        "mean skill": skills.mean(),
        "mean regret": regret.mean(),
        "median regret": regret.median(),
        "failures": runs["skill"].isna().groupby(runs["tool"]).sum(),
    }
    print(seconds.round(2).to_string(), skills.round(3).to_string(), sep="\n\n", end="\n\n")
    print(pd.DataFrame(summary).round(4).to_string())
    for ours in skills.columns.intersection(OURS):
        lead = skills.rsub(skills[ours], axis=0).drop(columns=ours)
        against = {
            "times sooner": seconds.div(seconds[ours], axis=0).apply("log").mean().apply("exp"),
            "mean lead": lead.mean(),
            "median lead": lead.median(),
            "wins": (lead > 0).sum(),
            "losses": (lead < 0).sum(),
        }
        print(f"\n{ours} against", pd.DataFrame(against).drop(ours).round(4).to_string(), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tools", default=",".join([*REQUIREMENTS, *OURS]))
    parser.add_argument("--again", default="", help="tools whose kept runs are thrown away")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1], help="one for each split")
    arguments = parser.parse_args()
    chosen = chosen_datasets()
    families = sorted({dataset.family for dataset in chosen})
    folders = {
        prepare(dataset, seed, families): dataset for seed in arguments.seeds for dataset in chosen
    }
    pythons = {tool: interpreter(tool) for tool in filter(None, arguments.tools.split(","))}
    for tool, python in pythons.items():
        again = tool in arguments.again.split(",")
        todo = [path for path in folders if again or not (path / f"{tool}.json").exists()]
        if todo:
            runner = Path(__file__).with_name("contestants.py")
            subprocess.run(
                [python, "-P", runner, tool, *todo], stdout=subprocess.DEVNULL, check=True
            )
    report(results(folders))


if __name__ == "__main__":
    main()
