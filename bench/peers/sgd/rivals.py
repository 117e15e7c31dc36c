"""Two outside SGD loops on one thread: scikit-learn, and a Numba loop with prefetching.

Both take float32 logistic steps in random order, and report steps per second.
"""

import time
import warnings
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
import scipy.sparse
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray
from sklearn.linear_model import SGDClassifier

STEP, LAMBDA, AHEAD = 0.01, 1e-4, 8
LINE = 16  # float32 in a cache line

Floats = NDArray[np.float32]
Integers = NDArray[np.integer[Any]]
Rows = Any  # Floats, or a CSR matrix

rng = np.random.default_rng(1)


def lower_prefetch(_: Any, array: Any, offset: Any) -> tuple[Any, Any]:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        byte, int32 = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [byte, int32, int32, int32])
        call = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        address = builder.bitcast(builder.gep(data, [args[1]]), byte)
        builder.call(call, [address, int32(0), int32(3), int32(1)])

    return numba.void(array, offset), emit


prefetch: Any = intrinsic(lower_prefetch)


def dense_loop(rows: Floats, labels: Floats, draws: Integers, w: Floats) -> None:
    scale, d = 1.0, len(w)
    for k in range(len(draws) - AHEAD):
        far = draws[k + AHEAD]
        prefetch(labels, far)
        for j in range(0, min(d, 512), 16):
            prefetch(rows, far * d + j)
        a, y, z = rows[draws[k]], labels[draws[k]], np.float32(0)
        for j in range(d):
            z += a[j] * w[j]
        g = y / (1 + np.exp(y * z * np.float32(scale)))
        scale *= 1 - STEP * LAMBDA
        c = np.float32(STEP * g / scale)
        for j in range(d):
            w[j] += c * a[j]


def sparse_loop(
    starts: Integers,
    columns: Integers,
    values: Floats,
    labels: Floats,
    draws: Integers,
    w: Floats,
) -> None:
    scale = 1.0
    for k in range(len(draws) - 2 * AHEAD):
        prefetch(starts, draws[k + 2 * AHEAD])
        far = draws[k + AHEAD]
        prefetch(labels, far)
        for j in range(starts[far], starts[far + 1], 16):
            prefetch(columns, j)
            prefetch(values, j)
        i = draws[k]
        index, a = columns[starts[i] : starts[i + 1]], values[starts[i] : starts[i + 1]]
        y, z = labels[i], np.float32(0)
        for j in range(len(a)):
            z += a[j] * w[index[j]]
        g = y / (1 + np.exp(y * z * np.float32(scale)))
        scale *= 1 - STEP * LAMBDA
        c = np.float32(STEP * g / scale)
        for j in range(len(a)):
            w[index[j]] += c * a[j]


def dense_rows(n: int, d: int) -> Floats:
    rows = rng.standard_normal((n, d), dtype=np.float32)
    rows /= np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None]
    return rows


def sparse_rows(n: int, d: int, nonzeros: int, spread: float, ones: bool) -> Rows:
    """Rows of log-normal length whose columns follow Zipf's law, renumbered at random."""
    name = rng.permutation(d).astype(np.int32)
    lengths = nonzeros * rng.lognormal(-(spread**2) / 2, spread, n)
    lengths = np.clip(np.rint(lengths), 1, d // 4).astype(np.int32)
    starts = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)
    columns, values = np.zeros(starts[-1], np.int32), np.ones(starts[-1], np.float32)
    for length in np.unique(lengths).tolist():
        same = np.flatnonzero(lengths == length)
        for rows in np.array_split(same, 1 + len(same) // 5000):
            places = starts[rows, None] + np.arange(length)
            columns[places] = np.sort(name[zipf(len(rows), d, length)], axis=1)
            if not ones:
                values[places] = dense_rows(len(rows), length)
    return scipy.sparse.csr_matrix((values, columns, starts), (n, d))


def zipf(n: int, d: int, length: int) -> Integers:
    """n rows of that many ranks below d, distinct but for rare cases."""
    tries = (n, 2 * length + 8 + length**2 // 1000)
    ranks = np.sort(((d + 1.0) ** rng.random(tries)).astype(np.int32) - 1, axis=1)
    order = rng.random(ranks.shape)
    order[:, 1:][ranks[:, 1:] == ranks[:, :-1]] = 2  # repeats are taken last
    chosen = np.argpartition(order, length, axis=1)[:, :length]
    return np.take_along_axis(ranks, chosen, axis=1)


def padded(rows: Floats) -> Floats:
    """A copy whose rows start on cache lines and fill them, as sgdbench's do."""
    n, d = rows.shape
    width = -(-d // LINE) * LINE
    room = np.zeros(n * width + LINE, np.float32)
    skip = -room.ctypes.data % (4 * LINE) // 4
    copy = room[skip:][: n * width].reshape(n, width)
    copy[:, :d] = rows
    return copy


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


class Rivals:
    """Both loops on the same rows, with labels from planted weights."""

    def __init__(self, rows: Rows) -> None:
        self.rows, (self.n, self.d) = rows, rows.shape
        margins = rows @ rng.standard_normal(self.d, dtype=np.float32)
        noisy = margins + rng.standard_normal(self.n)
        self.labels = np.where(noisy > 0, 1, -1).astype(np.float32)
        self.epochs = max(2, 100_000_000 // (rows.size + 100 * self.n))
        self.draws = rng.integers(self.n, size=self.epochs * self.n)
        self.data: tuple[Any, ...]
        if scipy.sparse.issparse(rows):
            self.data = rows.indptr, rows.indices.view(np.uint32), rows.data
            self.loop: Any = numba.njit(fastmath=True)(sparse_loop)
        else:
            self.data = (padded(rows),)
            self.loop = numba.njit(fastmath=True)(dense_loop)
        self.numba()  # compiles it

    def numba(self) -> float:
        """Its rows are drawn before the clock starts."""
        w = padded(np.zeros((1, self.d), np.float32))[0]
        took = seconds(lambda: self.loop(*self.data, self.labels, self.draws, w))
        return len(self.draws) / took

    def sklearn(self) -> float:
        """The difference of two fits leaves out the checking of the input."""
        return float(self.epochs * self.n / (self.fit(self.epochs + 1) - self.fit(1)))

    def fit(self, epochs: int) -> float:
        model = SGDClassifier(
            "log_loss",
            alpha=LAMBDA,
            learning_rate="constant",
            eta0=STEP,
            fit_intercept=False,
            tol=None,
            max_iter=epochs,
        )
        with warnings.catch_warnings(action="ignore"):
            return seconds(lambda: model.fit(self.rows, self.labels))
