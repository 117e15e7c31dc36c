"""Time sgdbench beside scikit-learn and Numba, in turns, and print a Markdown table.

Rates are in millions of steps per second, each the median of its rounds.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path
from statistics import geometric_mean, median

import numpy as np
from rivals import LAMBDA, STEP, Rivals, Rows, dense_rows, sparse_rows
from sklearn.datasets import load_svmlight_file

STANDARD = [
    "dense:n=581012,d=54",
    "dense:n=2000,d=128",
    "dense:n=60000,d=784",
    "dense:n=100000,d=2000",
    "sparse:n=677399,d=47236,nnz=73",
    "sparse:n=1000000,d=1000000,nnz=39",
    "sparse:n=677399,d=47236,nnz=73,spread=0.8",
    "sparse:n=1000000,d=1000000,nnz=39,values=ones",
]
COLUMNS = ["sgdbench", "read floor", "pure Go", "scikit-learn", "Numba"]


def load(data: str) -> Rows:
    """The rows of a LIBSVM file, or rows of the same shape as a generator's."""
    kind, _, keys = data.partition(":")
    if kind not in ("dense", "sparse"):
        rows = load_svmlight_file(data, dtype=np.float32)[0]
        rows.indices = rows.indices.astype(np.int32)
        rows.indptr = rows.indptr.astype(np.int32)
        return rows
    given = dict(pair.split("=") for pair in keys.split(","))
    n, d = int(given["n"]), int(given["d"])
    if kind == "dense":
        return dense_rows(n, d)
    spread, ones = float(given.get("spread", 0)), given.get("values") == "ones"
    return sparse_rows(n, d, int(given["nnz"]), spread, ones)


def ours(command: list[str]) -> list[float]:
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    run = json.loads(output)["runs"][0]
    parts = run, run["read_floor"], run["pure_go"]
    return [part["steps_per_second"]["median"] for part in parts]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="*", default=STANDARD, help="as for sgdbench run")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--kernel", default="auto")
    parser.add_argument("--precision", default="f32", help="of sgdbench alone")
    args = parser.parse_args()
    flags = f"--rate-only --step {STEP} --lambda {LAMBDA} --replicas 3 --json -".split()
    flags += ["--kernel", args.kernel, "--precision", args.precision]

    with tempfile.TemporaryDirectory() as directory:
        binary = f"{directory}/sgdbench"
        root = Path(__file__).resolve().parents[3]
        subprocess.run(["go", "build", "-o", binary, "./cmd/sgdbench"], cwd=root, check=True)
        print("| data |", " | ".join(COLUMNS), "| ÷ scikit-learn | ÷ Numba |")
        print("|---" + "|--:" * (len(COLUMNS) + 2) + "|")
        ratios = []
        for data in args.data:
            rivals = Rivals(load(data))
            command = [binary, "run", data, *flags]
            rounds = [[*ours(command), rivals.sklearn(), rivals.numba()] for _ in range(args.rounds)]
            rates = [median(column) / 1e6 for column in zip(*rounds)]
            ratios.append([rates[0] / rates[3], rates[0] / rates[4]])
            cells = " | ".join(f"{x:.3g}" for x in rates + ratios[-1])
            print(f"| {Path(data).name} | {cells} |", flush=True)
        means = " | ".join(f"{geometric_mean(r):.3g}" for r in zip(*ratios))
        print("| geometric mean " + "| " * len(COLUMNS) + f"| {means} |")


if __name__ == "__main__":
    main()
