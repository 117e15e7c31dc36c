"""Time scikit-learn and LIBLINEAR to the gaps that main.go has timed SGD to.

A peer has several settings, and each setting an effort: its rows, iterations or
tolerance. The least effort that reaches the gap is found to 10%, and only that fit is timed.
"""

import json
import math
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import sklearn
from numpy.typing import NDArray
from peers import LOSSES, Liblinear, load
from sklearn.linear_model import LogisticRegression, SGDClassifier

Vector = NDArray[np.float64]
Fit = Callable[[int], tuple[Vector, float]]

# A setting is given up once a fit takes this many seconds, or this much effort.
PATIENCE = 3
MOST_EFFORT = 1 << 16
# The effort of scikit-learn's SGD is counted in this many rows.
ROWS = 512


def timed(model: Any, rows: Any, labels: Vector) -> tuple[Vector, float]:
    start = time.perf_counter()
    model.fit(rows, labels)
    return model.coef_.ravel().astype(np.float64), time.perf_counter() - start


def fit_sgd(rows: Any, labels: Vector, options: dict[str, Any], effort: int) -> tuple[Vector, float]:
    """Less than an epoch is the first rows, which are in random order. More is rounded up to whole epochs."""
    epochs = math.ceil(effort * ROWS / len(labels))
    model = SGDClassifier(
        loss="log_loss", fit_intercept=False, tol=None, max_iter=epochs, shuffle=epochs > 1, random_state=1, **options
    )
    return timed(model, rows[: effort * ROWS], labels[: effort * ROWS])


def fit_logistic(rows: Any, labels: Vector, solver: str, c: float, effort: int) -> tuple[Vector, float]:
    model = LogisticRegression(solver=solver, C=c, tol=0, max_iter=effort, fit_intercept=False, random_state=1)
    return timed(model, rows, labels)


def fit_liblinear(liblinear: Any, solver: int, c: float, effort: int) -> tuple[Vector, float]:
    x, seconds = liblinear.fit(solver, c, 16 / effort**2)
    return x, seconds


def fastest(settings: list[Fit], reaches: Callable[[Vector], bool]) -> float:
    """Return the least seconds in which any setting reaches the gap, or infinity."""
    best = math.inf
    for fit in settings:
        low, high = 0, 1
        x, seconds = fit(high)
        reached = reaches(x)
        while not reached and seconds < min(best, PATIENCE) and high < MOST_EFFORT:
            low, high = high, 2 * high
            x, seconds = fit(high)
            reached = reaches(x)
        if not reached:
            continue
        while high > max(low + 1, 1.1 * low):
            middle = (low + high) // 2
            x, took = fit(middle)
            if reaches(x):
                high, seconds = middle, took
            else:
                low = middle
        repeats = min(4, int(0.5 / seconds))
        best = min([best, seconds, *(fit(high)[1] for _ in range(repeats))])
    return best


def peers(layouts: list[Any], labels: Vector, liblinear: Any, weight: float) -> list[list[Fit]]:
    """Return the settings of scikit-learn's SGD, SAGA and L-BFGS, and of LIBLINEAR."""
    c = 1 / (weight * len(labels))
    rates: list[dict[str, Any]] = [{"learning_rate": "optimal"}]
    rates += [{"learning_rate": "constant", "eta0": step} for step in (1, 0.3, 0.1, 0.03, 0.01, 0.003, 0.001)]
    options = [{"alpha": weight, "average": average, **rate} for rate in rates for average in (False, True)]
    return [
        [partial(fit_sgd, rows, labels, option) for rows in layouts for option in options],
        [partial(fit_logistic, rows, labels, "saga", c) for rows in layouts],
        [partial(fit_logistic, rows, labels, "lbfgs", c) for rows in layouts],
        [partial(fit_liblinear, liblinear, solver, c) for solver in (0, 7)],
    ]


def compare(rows: Any, labels: Vector, contenders: list[list[Fit]], result: dict[str, Any]) -> list[str]:
    def reaches(x: Vector) -> bool:
        objective = LOSSES["logistic"](rows @ x, labels).mean() + result["lambda"] / 2 * x @ x
        return bool(objective - result["optimum"] <= result["gap"])

    ours = result["seconds"] or math.inf
    times = [fastest(settings, reaches) for settings in contenders]
    cells = [f"{1e3 * t:.{2 if t < 0.01 else 0}f}" if math.isfinite(t) else "not reached" for t in (ours, *times)]
    problem = [f"{result['lambda']:g}", f"{result['gap']:g}"]
    return [*problem, cells[0], result["setting"], *cells[1:], f"{min(times) / ours:.1f}"]


def main(name: str, directory: Path) -> None:
    warnings.simplefilter("ignore")
    sklearn.set_config(assume_finite=True, skip_parameter_validation=True)
    rows, labels = load(directory)
    order = np.random.default_rng(1).permutation(len(labels))
    rows, labels = rows[order], labels[order]
    liblinear = Liblinear(rows, labels)
    density, narrow = rows.nnz / math.prod(rows.shape), rows.astype(np.float32)
    layouts = [narrow] if density < 0.5 else []
    if density > 0.1:
        layouts.append(narrow.toarray())
    for result in json.load(sys.stdin):
        contenders = peers(layouts, labels, liblinear, result["lambda"])
        print("|", " | ".join([name, *compare(rows, labels, contenders, result)]), "|", flush=True)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
