"""Time the readers beside LIBLINEAR's and pandas', and print a Markdown table.

Needs go, liblinear-train and pandas, on Linux. Each file is written to a temporary
directory, read from the page cache by each side in turn, and deleted.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

Row = Callable[[random.Random], str]

TILE_BYTES = 16_000_000  # a file repeats this much text, far more than a branch predictor holds
PANDAS = (
    "import sys, time, pandas; start = time.perf_counter(); "
    "pandas.read_csv(sys.argv[1]); print(time.perf_counter() - start)"
)
# A virtual machine may hand idle memory back to its host, and then take far longer to
# touch it than to fill it. Touching some just before a timing keeps that out of it.
WARM = (
    "import mmap; m = mmap.mmap(-1, 2**31, mmap.MAP_PRIVATE); m.madvise(mmap.MADV_HUGEPAGE); m[::4096] = bytes(2**19)"
)


def libsvm(columns: int, nonzeros: range, value: Row) -> Row:
    def row(r: random.Random) -> str:
        indices = sorted(r.sample(range(1, columns + 1), r.choice(nonzeros)))
        return " ".join([r.choice(["+1", "-1"]), *(f"{j}:{value(r)}" for j in indices)])

    return row


def table(columns: int, value: Row) -> Row:
    return lambda r: ",".join([*(value(r) for _ in range(columns)), r.choice("01")])


FILES: dict[str, Row] = {
    "text.svm": libsvm(47_236, range(36, 110), lambda r: f"{r.random() / 4:.7g}"),
    "dense.svm": libsvm(200, range(200, 201), lambda r: f"{r.gauss():.6g}"),
    "ones.svm": libsvm(300, range(5, 20), lambda _: "1"),
    "hashed.svm": libsvm(2**30, range(39, 40), lambda _: "1"),
    "decimals.csv": table(50, lambda r: f"{r.gauss():.6f}"),
    "digits17.csv": table(50, lambda r: repr(r.gauss())),
    "pixels.csv": table(784, lambda r: str(r.randrange(256) * (r.random() < 0.2))),
}


def write(path: Path, size: float) -> None:
    r = random.Random(1)
    tile = bytearray()
    while len(tile) < min(size, TILE_BYTES):
        tile += FILES[path.name](r).encode() + b"\n"
    with path.open("wb") as file:
        while file.tell() < size:
            file.write(tile)
        file.flush()
        os.fsync(file.fileno())  # or the writing would go on behind the timings


@dataclass
class Run:
    seconds: float
    peak_bytes: int
    output: str


def run(*command: str | Path) -> Run:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, _, usage = os.wait4(process.pid, 0)
    return Run(time.perf_counter() - start, usage.ru_maxrss * 1024, output)


def liblinear_seconds(path: Path) -> float:
    # It checks its parameters after reading, so a bad C stops it just there.
    result = run("liblinear-train", "-c", "-1", path, os.devnull)
    if "C <= 0" not in result.output:
        sys.exit(f"liblinear-train did not read {path.name}: {result.output}")
    return result.seconds


def pandas_seconds(path: Path) -> float:
    return float(run(sys.executable, "-c", PANDAS, path).output)


def compare(reader: Path, path: Path, rounds: int, cold: bool) -> str:
    peer, peer_seconds = ("pandas", pandas_seconds) if path.suffix == ".csv" else ("LIBLINEAR", liblinear_seconds)
    ours, theirs = [], []
    for _ in range(rounds):
        if not cold:
            run(sys.executable, "-c", WARM)
        ours.append(run(reader, path))
        if not cold:
            run(sys.executable, "-c", WARM)
        theirs.append(peer_seconds(path))
    megabytes = path.stat().st_size / 1e6
    rate = megabytes / statistics.median(r.seconds for r in ours)
    peer_rate = megabytes / statistics.median(theirs)
    peak = max(r.peak_bytes / int(r.output) for r in ours)
    return f"| {path.name} | {megabytes:.0f} | {rate:.0f} | {peer} | {peer_rate:.0f} | {rate / peer_rate:.1f} | {peak:.2f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help=f"any of {', '.join(FILES)} (default: all)",
    )
    parser.add_argument("--megabytes", type=float, default=500)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--cold", action="store_true", help="do not touch memory before each timing")
    args = parser.parse_args()
    if unknown := set(args.files) - set(FILES):
        parser.error(f"no such file: {', '.join(sorted(unknown))}")
    with tempfile.TemporaryDirectory() as directory:
        reader = Path(directory, "read")
        subprocess.run(
            ["go", "build", "-o", reader, "."],
            cwd=Path(__file__).parent,
            check=True,
        )
        print("| file | MB | MB/s | peer | peer's MB/s | ratio | peak ÷ stored |")
        print("|---|--:|--:|---|--:|--:|--:|")
        for name in args.files or FILES:
            path = Path(directory, name)
            write(path, args.megabytes * 1e6)
            print(compare(reader, path, args.rounds, args.cold), flush=True)
            path.unlink()


if __name__ == "__main__":
    main()
