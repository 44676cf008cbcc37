#!/usr/bin/env bash
# Runs a command where both GPU back ends work without a GPU: Dawn on lavapipe, which is Vulkan on
# the CPU, and the native binding of tfjs-node-gpu on a libtensorflow built for the CPU.
# The first run installs them into the user's cache. For Linux on x64, with micromamba and g++.
set -euo pipefail

LAVAPIPE=26.2.3
VULKAN_LOADER=1.4.357.0
GLVND=1.7.0
LIBTENSORFLOW=2.19.1
WEBGPU=0.6.2
TFJS=4.22.0

cache="${XDG_CACHE_HOME:-$HOME/.cache}/rewardc/gpu"
packages="$cache/webgpu-$WEBGPU-tfjs-$TFJS-libtensorflow-$LIBTENSORFLOW"

fail() {
  echo "gpu-env.sh: $1" >&2
  exit 2
}

need() {
  command -v "$1" >/dev/null || fail "$1 is not on PATH. $2"
}

# The install script of tfjs-node-gpu would download CUDA's libtensorflow and a binding for it.
install_packages() {
  need g++ "It compiles the binding of tfjs-node-gpu."
  local headers binding="$packages/node_modules/@tensorflow/tfjs-node-gpu"
  headers="$(node -p 'path.join(process.execPath, "../../include/node")')"
  [ -f "$headers/node_api.h" ] || fail "Node's headers are not in $headers."

  echo "Installing $packages"
  rm -rf "$packages"
  mkdir "$packages"
  npm install --prefix "$packages" --ignore-scripts --no-audit --no-fund --loglevel error \
    "webgpu@$WEBGPU" "@tensorflow/tfjs-node-gpu@$TFJS" "@tensorflow/tfjs-backend-wasm@$TFJS"
  mkdir -p "$binding/lib/napi-v8"
  # TensorFlow exports a zstd of its own. Unless the real one comes first, the two get mixed, and
  # lavapipe crashes in a process that has both back ends.
  g++ -std=c++17 -O2 -w -shared -fPIC -DNAPI_VERSION=8 -DNODE_GYP_MODULE_NAME=tfjs_binding \
    -I "$headers" -I "$tensorflow/include" "$binding"/binding/*.cc \
    -L "$tensorflow/lib" -Wl,-rpath,"$tensorflow/lib" \
    -Wl,--no-as-needed -l:libzstd.so.1 -ltensorflow -ltensorflow_framework \
    -o "$binding/lib/napi-v8/tfjs_binding.node"
  touch "$packages/.installed"
}

[ $# -gt 0 ] || fail "Give a command to run, as in: scripts/gpu-env.sh npm run test:gpu"
[ "$(uname -sm)" = "Linux x86_64" ] || fail "This is for Linux on x64, not $(uname -sm)."

conda_env="$(dirname "$0")/conda-env.sh"
# The loader of EGL is for the benchmark's bundle: NVIDIA's Vulkan driver opens it.
vulkan="$("$conda_env" "mesa-lavapipe=$LAVAPIPE" "libvulkan-loader=$VULKAN_LOADER" "libegl=$GLVND")"
tensorflow="$("$conda_env" "libtensorflow=$LIBTENSORFLOW=cpu*")"

mkdir -p "$cache"
(
  flock 9
  # Only these two go on the library path: the rest would shadow the libraries of the system.
  if [ ! -e "$vulkan/exported/libstdc++.so.6" ]; then
    mkdir -p "$vulkan/exported"
    ln -sf ../lib/libvulkan.so.1 ../lib/libstdc++.so.6 "$vulkan/exported"
  fi
  [ -e "$packages/.installed" ] || install_packages
) 9>"$cache/lock" >&2 </dev/null

export NODE_PATH="$packages/node_modules${NODE_PATH:+:$NODE_PATH}"
export LD_LIBRARY_PATH="$vulkan/exported${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
export VK_DRIVER_FILES="$vulkan/share/vulkan/icd.d/lvp_icd.x86_64.json"
export REWARDC_LOADERS="$vulkan/lib"
export XDG_RUNTIME_DIR="${XDG_RUNTIME_DIR:-$cache}"
exec "$@"
