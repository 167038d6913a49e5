#!/usr/bin/env bash
# Installs oddsmith from the packaged crates and from a git URL, and runs the main job with each,
# in an empty folder and with no fonts to be found. Each must also share and serve the workbench
# with no other program on its path. It checks the last commit.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# Both installs reuse the dependencies that are already built.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$project/target}

git clone --quiet "$project" "$scratch/clone"
(cd "$scratch/clone" && cargo package --quiet --locked --no-verify --workspace --exclude oddsmith-browser)
version=$(cd "$scratch/clone" && cargo pkgid --package oddsmith | sed 's/.*[#@]//')

# The unpacked crates stand in for the registry's.
packages=$scratch/packages
mkdir -p "$packages/.cargo"
tar -xzf "$CARGO_TARGET_DIR/package/oddsmith-$version.crate" -C "$packages"
for folder in "$scratch"/clone/crates/*; do
    crate=oddsmith-$(basename "$folder")
    [[ $crate != oddsmith-browser ]] || continue
    tar -xzf "$CARGO_TARGET_DIR/package/$crate-$version.crate" -C "$packages"
    echo "patch.crates-io.$crate.path = '$crate-$version'" >>"$packages/.cargo/config.toml"
done
for image in $(sed -n 's/^!\[.*](\(.*\))$/\1/p' "$packages/oddsmith-$version/README.md"); do
    test -f "$packages/oddsmith-$version/$image"
done
(cd "$packages/oddsmith-$version" && cargo fetch --quiet)
cargo install --quiet --locked --root "$scratch/from-crate" --path "$packages/oddsmith-$version"
# Cargo never checks a git checkout for changes, and would reuse our crates from an earlier run.
(cd "$scratch/clone" && cargo clean --quiet --release --workspace)
cargo install --quiet --locked --root "$scratch/from-git" --git "file://$scratch/clone" oddsmith
analyses=$(find "$scratch/clone/analyses" -name '*.toml' | wc -l)
rm -rf "$scratch/clone" "$packages"

# Where the system allows it, the font folders are hidden behind empty ones.
hidden=(unshare --map-root-user --mount sh -c 'for fonts in /usr/share/fonts /etc/fonts; do [ ! -d $fonts ] || mount -t tmpfs none $fonts || exit; done; exec "$@"' sh)
if ! "${hidden[@]}" true 2>/dev/null; then
    echo "note: the system's fonts could not be hidden" >&2
    hidden=(env)
fi

for install in from-crate from-git; do
    mkdir "$scratch/$install/empty"
    cd "$scratch/$install/empty"
    "${hidden[@]}" env -i ../bin/oddsmith run 2>../notes || { cat ../notes >&2; exit 1; }
    test "$(find output -name manifest.json | wc -l)" -eq "$analyses"
    test -n "$(find output/intelligence -name '*.png' -size +10k)"
    env -i ../bin/oddsmith share dba/intelligence --out shared.html 2>/dev/null
    test "$(wc -c <shared.html)" -gt 3000000
    env -i ../bin/oddsmith workbench --no-open 2>../address &
    until grep -qs http ../address; do kill -0 $! && sleep 0.1 || exit; done
    size=$(curl --silent --fail --noproxy '*' "$(grep -o 'http.*' ../address)" | wc -c) || size=0
    kill $!
    test "$size" -gt 3000000
    echo "$install: $(tail -n 1 ../notes)"
done
for program in "$scratch"/from-*/bin/oddsmith; do
    test "$(wc -c <"$program")" -le 55000000 || { echo "the program is over 55 MB" >&2; exit 1; }
done
