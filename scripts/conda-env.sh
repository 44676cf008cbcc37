#!/usr/bin/env bash
# Prints the folder of an environment that has these packages of conda-forge, each as NAME=VERSION.
# The first run installs it into the user's cache.
set -euo pipefail

cache="${XDG_CACHE_HOME:-$HOME/.cache}/rewardc/conda"
folder="$cache/$(echo -n "$*" | tr -c 'A-Za-z0-9.' -)"

install() {
  if ! command -v micromamba >/dev/null; then
    echo "conda-env.sh: micromamba is not on PATH. See https://mamba.readthedocs.io for how to install it."
    exit 2
  fi
  echo "Installing $folder"
  rm -rf "$folder"
  micromamba create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@"
  # A conda environment cannot be moved into place, so a mark says that it is whole.
  touch "$folder/.installed"
}

mkdir -p "$cache"
(flock 9 && { [ -e "$folder/.installed" ] || install "$@"; }) 9>"$cache/lock" >&2 </dev/null
echo "$folder"
