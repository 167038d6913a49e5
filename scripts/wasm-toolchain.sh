# Sourced from the project's folder. Afterwards `cargo` can build for `$target`.
target=wasm32-unknown-unknown

has_target() {
    test -d "$(rustc --print target-libdir --target "$target")"
}

if ! has_target && ! rustup target add "$target"; then
    # Where rustup cannot add the target, conda-forge has a whole toolchain with it.
    toolchain=$PWD/target/wasm-toolchain
    test -x "$toolchain/bin/rustc" ||
        micromamba create --yes --quiet --prefix "$toolchain" --channel conda-forge \
            rust=1.96.0 "rust-std-$target=1.96.0"
    export PATH=$toolchain/bin:$PATH CARGO_TARGET_DIR=$toolchain/target
fi
