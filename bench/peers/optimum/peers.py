"""Time LIBLINEAR and scikit-learn on the problems that main.go has solved.

Each peer's tolerance is tightened until its objective is within the accuracy of
the certified optimum, and only the loosest tolerance that does so is timed.
"""

import ctypes
import ctypes.util
import json
import math
import multiprocessing
import signal
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression, Ridge

Vector = NDArray[np.float64]
Fit = Callable[[float], tuple[Vector, float]]

LOSSES: dict[str, Callable[[Vector, Vector], Vector]] = {
    "logistic": lambda z, y: np.logaddexp(0, -y * z),
    "hinge": lambda z, y: np.maximum(0, 1 - y * z),
    "squared-hinge": lambda z, y: np.maximum(0, 1 - y * z) ** 2,
    "squared": lambda z, y: (z - y) ** 2 / 2,
}
# LIBLINEAR's solvers of each loss, primal then dual, and the factor on its C.
SOLVERS = {"logistic": ([0, 7], 1), "hinge": ([3], 1), "squared-hinge": ([2, 1], 1), "squared": ([11, 12], 0.5)}
# A fit is given up after this many times the solver's own time, or half a second.
PATIENCE = 12


class Problem(ctypes.Structure):
    _fields_ = (
        ("l", ctypes.c_int),
        ("n", ctypes.c_int),
        ("y", ctypes.c_void_p),
        ("x", ctypes.c_void_p),
        ("bias", ctypes.c_double),
    )


class Parameter(ctypes.Structure):
    """The fields that every version starts with, and zeros for the rest."""

    _fields_ = (
        ("solver_type", ctypes.c_int),
        ("eps", ctypes.c_double),
        ("C", ctypes.c_double),
        ("rest", ctypes.c_char * 128),
    )


class Liblinear:
    """The shared library, with the rows already in its format: only training is timed."""

    def __init__(self, rows: csr_matrix, labels: Vector) -> None:
        self.library = ctypes.CDLL(ctypes.util.find_library("linear"))
        self.library.train.restype = ctypes.c_void_p
        self.library.get_decfun_coef.restype = ctypes.c_double
        self.silence = ctypes.CFUNCTYPE(None, ctypes.c_char_p)(lambda _: None)
        self.library.set_print_string_function(self.silence)
        n, self.columns = rows.shape
        node = np.dtype([("index", np.int32), ("value", np.float64)], align=True)
        self.nodes = np.zeros(rows.nnz + n, node)
        self.nodes["index"] = np.insert(rows.indices + 1, rows.indptr[1:], -1)
        self.nodes["value"] = np.insert(rows.data, rows.indptr[1:], 0)
        self.starts = self.nodes.ctypes.data + (rows.indptr[:-1] + np.arange(n)) * node.itemsize
        self.problem = Problem(n, self.columns, labels.ctypes.data, self.starts.ctypes.data, -1)

    def fit(self, solver: int, c: float, tolerance: float) -> tuple[Vector, float]:
        start = time.perf_counter()
        model = ctypes.c_void_p(
            self.library.train(ctypes.byref(self.problem), ctypes.byref(Parameter(solver, tolerance, c)))
        )
        seconds = time.perf_counter() - start
        # With labels ±1 LIBLINEAR puts +1 first, and these are its weights.
        x = np.array([self.library.get_decfun_coef(model, j + 1, 0) for j in range(self.columns)])
        self.library.free_and_destroy_model(ctypes.byref(model))
        return x, seconds


def fit_sklearn(rows: Any, labels: Vector, loss: str, c: float, tolerance: float) -> tuple[Vector, float]:
    if loss == "logistic":
        model = LogisticRegression(C=c, tol=tolerance / 100, fit_intercept=False, max_iter=10000)
    else:
        model = Ridge(alpha=1 / c, tol=tolerance, fit_intercept=False)
    start = time.perf_counter()
    model.fit(rows, labels)
    return model.coef_.ravel(), time.perf_counter() - start


def race(fit: Fit, error: Callable[[Vector], float], accuracy: float) -> tuple[float, float]:
    """Return the least seconds to reach the accuracy, or infinity, and the least error seen."""
    # The tolerance is 10^(-power/2).
    power, passed, failed = 6, math.inf, 0
    best = least = math.inf
    while passed > failed + 1 and power < 24:
        x, seconds = fit(10 ** (-power / 2))
        missed = abs(error(x))
        least = min(least, missed)
        if missed <= accuracy:
            best, passed, power = seconds, power, power - 1
        else:
            failed, power = power, power + 1
    if best < 1:
        best = min(best, *(fit(10 ** (-passed / 2))[1] for _ in range(min(4, int(1 / best)))))
    return best, least


def within(seconds: float, fit: Fit, error: Callable[[Vector], float], accuracy: float) -> tuple[float, float]:
    """Run a race in a child process, which ends if any one fit takes longer than that."""

    def limited(tolerance: float) -> tuple[Vector, float]:
        signal.setitimer(signal.ITIMER_REAL, seconds)
        result = fit(tolerance)
        signal.setitimer(signal.ITIMER_REAL, 0)
        return result

    reader, writer = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(target=lambda: writer.send(race(limited, error, accuracy)))
    child.start()
    child.join()
    if child.exitcode == -signal.SIGALRM:
        return math.inf, math.inf
    writer.close()
    best, least = reader.recv()
    return best, least


def compare(rows: Any, labels: Vector, liblinear: Liblinear, result: dict[str, Any], accuracy: float) -> list[str]:
    loss, weight, value = result["loss"], result["lambda"], result["value"]
    c = 1 / (weight * len(labels))

    def error(x: Vector) -> float:
        return float((LOSSES[loss](rows @ x, labels).mean() + weight / 2 * x @ x) / value - 1)

    solvers, factor = SOLVERS[loss]
    ours = result["seconds"]
    limit = max(0.5, PATIENCE * ours)
    races = [min(within(limit, partial(liblinear.fit, s, factor * c), error, accuracy) for s in solvers)]
    if loss in ("logistic", "squared"):
        races.append(within(limit, partial(fit_sklearn, rows, labels, loss, c), error, accuracy))
    times = [result["default"], ours, *(seconds for seconds, _ in races)]
    cells = [f"{1e3 * t:.{1 if t < 0.1 else 0}f}" if math.isfinite(t) else "not reached" for t in times]
    best, least = min(times[2:]), min(error for _, error in races)
    verdict = [f"{best / ours:.1f}", f"{least:.0e}"] if math.isfinite(best) else ["", ""]
    return [loss, f"{weight:g}", *[*cells, ""][:4], *verdict]


def load(directory: Path) -> tuple[csr_matrix, Vector]:
    """Read the rows and labels that package csr has saved."""
    values, labels = (np.fromfile(directory / f, np.float32).astype(np.float64) for f in ("values", "labels"))
    index, starts = (np.fromfile(directory / f, np.int32) for f in ("index", "starts"))
    rows = csr_matrix((values, index, starts))
    rows.sort_indices()
    return rows, labels


def main(name: str, directory: Path, accuracy: float) -> None:
    warnings.simplefilter("ignore")
    rows, labels = load(directory)
    liblinear = Liblinear(rows, labels)
    if rows.nnz > math.prod(rows.shape) / 2:
        rows = rows.toarray()
    for result in json.load(sys.stdin):
        print("|", " | ".join([name, *compare(rows, labels, liblinear, result, accuracy)]), "|", flush=True)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), float(sys.argv[3]))
