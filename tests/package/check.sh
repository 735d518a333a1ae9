#!/usr/bin/env bash
# Compiles a kernel through each published form of genplay, outside the checkout, and compares the
# bytes. The two libraries also run its OpenCL C, its SPIR-V and zebins of both.
# Run it after `./x build`. With arguments, it checks only those of: npm, git, crate.
# GENPLAY may name a native build to compare with.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
case=$root/tests/corpus/saxpy
PATH=$root/web/node_modules/.bin:$PATH

cd "$root"
${GENPLAY:-cargo run --quiet --} compile "$case/kernel.gir" --target skl --emit bin -o "$work/native.bin"
cd "$work"

same_bytes() {
  cmp "$work/native.bin" "$2"
  echo "ok: $1"
}

# The three users' programs are type-checked against the installed package, and then run.
check_npm() {
  mkdir app && cd app
  cp "$root"/tests/package/app/* "$case"/{kernel.{gir,cl,spv},launch.json} .
  npm install --silent --no-audit --no-fund "../$(npm pack --silent --pack-destination .. "$root/pkg")"
  ln -s "$root"/web/node_modules/{@types,@playwright,@yowasp,vite} node_modules/
  tsc --project .
  node out/node.js >node.bin
  same_bytes "npm, in Node" node.bin
  node out/browser.js
  same_bytes "npm, in a built Vite app" vite-build.bin
  same_bytes "npm, under Vite's dev server" vite-dev.bin
  same_bytes "npm, from a script tag" script.bin
}

# Takes what is committed, as a user would.
check_git() {
  cargo install --quiet --debug --locked --git "file://$root" --root installed genplay
  installed/bin/genplay compile "$case/kernel.gir" --target skl --emit bin -o git.bin
  same_bytes "cargo install --git" git.bin
}

check_crate() {
  cargo package --quiet --allow-dirty --no-verify --manifest-path "$root/Cargo.toml" --package genplay
  mkdir -p user/src genplay
  tar --extract --strip-components 1 --directory genplay --file "$CARGO_TARGET_DIR"/package/genplay-*.crate
  cp "$root/tests/package/user.rs" user/src/main.rs
  cp genplay/Cargo.lock user
  printf '[package]\nname = "user"\nedition = "2024"\n[dependencies]\ngenplay.path = "../genplay"\n' >user/Cargo.toml
  cargo run --quiet --manifest-path user/Cargo.toml -- "$case" >crate.bin
  same_bytes "cargo package" crate.bin
}

export CARGO_TARGET_DIR=$work/target CARGO_PROFILE_DEV_DEBUG=false
[ $# -gt 0 ] || set -- npm git crate
for form; do
  ("check_$form")
done
