#!/usr/bin/env bash
# Installs the Python peers from conda-forge into .env, beside this script, and LIBLINEAR from Debian.
set -euo pipefail
cd "$(dirname "$0")"
micromamba create --yes --quiet --prefix "$PWD/.env" --override-channels --channel conda-forge \
	python=3.12 scikit-learn numba pandas
[ "$(id -u)" = 0 ] || sudo=sudo
${sudo:-} apt-get install --yes --quiet liblinear4
