#!/usr/bin/env bash
# Installs the Python peers from conda-forge into .env, beside this script.
set -euo pipefail
cd "$(dirname "$0")"
micromamba create --yes --quiet --prefix "$PWD/.env" --override-channels --channel conda-forge \
	python=3.12 scikit-learn numba pandas
