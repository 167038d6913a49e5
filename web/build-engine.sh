#!/usr/bin/env bash
# Builds the engines as WebAssembly into the folder given, with the script that calls them.
set -euo pipefail
cd "$(dirname "$0")/.."
out=$1
# The tool must have the very version of the crate.
version=$(cargo pkgid wasm-bindgen | sed 's/.*@//')
tools=$PWD/target/wasm-tools
"$tools/bin/wasm-bindgen" --version 2>/dev/null | grep -qx "wasm-bindgen $version" ||
    cargo install --debug --root "$tools" --target-dir "$tools/build" \
        "wasm-bindgen-cli@$version" --bin wasm-bindgen

source scripts/wasm-toolchain.sh
# Messages inside the module name source files, and must not name the builder's folders.
export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS="--remap-path-prefix=$PWD=. \
    --remap-path-prefix=$(echo "${CARGO_HOME:-$HOME/.cargo}"/registry/src/* | cut -d' ' -f1)=crates \
    -C link-arg=-zstack-size=8388608"
cargo build --locked --profile browser --target "$target" --package oddsmith-browser
"$tools/bin/wasm-bindgen" --target web --omit-default-module-path \
    --remove-producers-section --out-name engine --out-dir "$out" \
    "${CARGO_TARGET_DIR:-target}/$target/browser/oddsmith_browser.wasm"
# Sorted by name, the copies of a generic function lie close enough for gzip to see that they are alike.
# wasm-opt's own `-Os` makes the module smaller, but the gzipped one larger.
npx wasm-opt --reorder-functions-by-name --strip-debug "$out/engine_bg.wasm" --output "$out/engine_bg.wasm"
