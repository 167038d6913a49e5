#!/usr/bin/env bash
# Holds the kernel to its pinned counts on ARM, under qemu, and as WebAssembly, under Node.
# With `speed`, it then times the WebAssembly kernel against hand-written Rust.
# It expects Debian on x86-64 with Node 20, and root's right to install packages.
set -euo pipefail
cd "$(dirname "$0")/.."
arm=aarch64-unknown-linux-gnu
wasm=wasm32-wasip1

if ! command -v qemu-aarch64 >/dev/null || ! command -v aarch64-linux-gnu-gcc >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
fi
rustup target add "$arm" "$wasm"

export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
export CARGO_TARGET_WASM32_WASIP1_RUNNER="node --no-warnings --no-liftoff $PWD/scripts/wasi.mjs"
for target in "$arm" "$wasm"; do
    cargo test --locked --release --target "$target" --package oddsmith-engine --lib --test pinned
done
if [[ ${1:-} == speed ]]; then
    cargo run --locked --release --target "$wasm" --package oddsmith-engine --example portable_speed
fi
