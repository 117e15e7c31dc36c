"""Write small problems, with scikit-learn's answers, for the harness's tests.

python reference.py ../../../harness/testdata
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import sklearn
from numpy.typing import NDArray
from sklearn.datasets import dump_svmlight_file
from sklearn.linear_model import LogisticRegression, Ridge, SGDClassifier, SGDRegressor
from sklearn.svm import LinearSVC

Array = NDArray[np.float64]

LAMBDA, STEP, EPOCHS, DELTA = 0.05, 0.03, 3, 0.5


def problem(seed: int, rows: int, columns: int, density: float) -> tuple[Array, Array]:
    """Return rows and noisy targets, in multiples of 1/64, which float32 holds exactly."""
    random = np.random.default_rng(seed)
    a = np.round(32 * random.normal(size=(rows, columns))) / 64 * (random.random((rows, columns)) < density)
    y = np.round(64 * (a @ random.normal(size=columns) + 0.5 * random.normal(size=rows))) / 64
    return a, y


def solver(loss: str, rows: int) -> Any:
    """Return the estimator that minimises the harness's objective. None does for the Huber loss."""
    common = {"fit_intercept": False, "tol": 1e-11, "max_iter": 10**6, "random_state": 0}
    c = 1 / (LAMBDA * rows)
    return {
        "logistic": LogisticRegression(C=c, solver="newton-cholesky", **common),
        "hinge": LinearSVC(C=c, loss="hinge", dual=True, **common),
        "squared-hinge": LinearSVC(C=c, loss="squared_hinge", dual=True, **common),
        "squared": Ridge(alpha=1 / c, solver="cholesky", **common),
    }.get(loss)


def sgd(loss: str) -> Any:
    """Return the estimator that takes the harness's steps in file order."""
    common: dict[str, Any] = {"alpha": LAMBDA, "learning_rate": "constant", "eta0": STEP, "fit_intercept": False}
    common |= {"shuffle": False, "tol": None, "max_iter": EPOCHS}
    return {
        "logistic": SGDClassifier("log_loss", **common),
        "hinge": SGDClassifier("hinge", **common),
        "squared-hinge": SGDClassifier("squared_hinge", **common),
        "squared": SGDRegressor("squared_error", **common),
        "huber": SGDRegressor("huber", epsilon=DELTA, **common),
    }[loss]


def main() -> None:
    directory = Path(sys.argv[1])
    answers = []
    for name, (a, y), losses in [
        ("dense-classes.txt", problem(1, 60, 6, 1), ["logistic", "hinge", "squared-hinge"]),
        ("sparse-classes.txt", problem(2, 80, 24, 0.15), ["logistic", "hinge", "squared-hinge"]),
        ("regression.txt", problem(3, 50, 5, 0.8), ["squared", "huber"]),
    ]:
        labels = y if "squared" in losses else np.where(y > 0, 1.0, -1.0)
        dump_svmlight_file(a, labels, str(directory / name), zero_based=False)
        for loss in losses:
            answer = {"file": name, "loss": loss, "weights": sgd(loss).fit(a, labels).coef_.ravel().tolist()}
            estimator = solver(loss, len(a))
            if estimator is not None:
                answer["optimum"] = estimator.fit(a, labels).coef_.ravel().tolist()
            answers.append(answer)
    settings = {"lambda": LAMBDA, "step": STEP, "epochs": EPOCHS, "delta": DELTA}
    document = {"scikit-learn": sklearn.__version__, **settings, "answers": answers}
    (directory / "scikit-learn.json").write_text(json.dumps(document, indent=1) + "\n")


if __name__ == "__main__":
    main()
