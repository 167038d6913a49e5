#!/usr/bin/env bash
# Checks that the workbench's engines, and so every crate but the root, still build for WebAssembly.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/wasm-toolchain.sh
cargo check --locked --target "$target" --package oddsmith-browser
