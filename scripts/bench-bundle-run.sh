#!/usr/bin/env bash
# The `run` of the benchmark's bundle. It takes the arguments of `npm run bench:gpu`.
set -euo pipefail
cd "$(dirname "$0")"

# The machine's own loaders know best where its drivers are. A container often has none.
installed="$(PATH="$PATH:/sbin" ldconfig -p || true)"
for folder in "$PWD"/loaders/*; do
  [[ "$installed" == *"${folder##*/}"* ]] && continue
  export LD_LIBRARY_PATH="${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$folder"
done

# Container runtimes may mount NVIDIA's driver here, where no loader looks.
nvidia=/usr/local/nvidia/share
export XDG_DATA_DIRS="${XDG_DATA_DIRS:-/usr/local/share:/usr/share}:$nvidia"
vendors="/etc/glvnd/egl_vendor.d:/usr/share/glvnd/egl_vendor.d:$nvidia/glvnd/egl_vendor.d"
export __EGL_VENDOR_LIBRARY_DIRS="${__EGL_VENDOR_LIBRARY_DIRS:-$vendors}"

export XDG_RUNTIME_DIR="${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}"
export REWARDC_PYTHON="${REWARDC_PYTHON:-python3}"
exec bin/node bench/gpu/main.mjs "$@"
