#!/usr/bin/env bash
# genplay's entry point. Each command sets up all that it needs, given Rust and Node.js.
set -euo pipefail
cd "$(dirname "$0")"

usage() {
  cat <<'END'
usage: ./x COMMAND [ARGS...]

  serve   build the playground and serve it on loopback
  test    run the linters and every test, or one part: lint, native, wasm or web
  bless   write what the native tests find as their new snapshots and figures
  build   leave the site in web/dist and the npm package in pkg
  dev     serve an unoptimised build that reloads as the page's source changes
  pack    build, and compile a kernel through each package, outside the checkout
  fuzz    try the compiler on random Gen IR and OpenCL C (try --help)
  bench   measure code quality, compile speed and the page's speed
END
}

readonly wasm_target=wasm32-unknown-unknown
readonly target_dir=${CARGO_TARGET_DIR:-target}
readonly conda_rust=1.96.0
readonly cached_rust=${XDG_CACHE_HOME:-$HOME/.cache}/genplay/rust
readonly python_tools=$PWD/target/python
PATH=$PWD/web/node_modules/.bin:$PATH:$HOME/.cargo/bin

step() { printf '\n== %s (at %d s)\n' "$1" "$SECONDS" >&2; }
fail() { printf 'error: %s\n' "$1" >&2 && exit 1; }
have() { command -v "$1" >/dev/null; }

# Asks before anything outside the checkout is changed, except in CI.
agree() {
  [ -z "${CI:-}" ] || return 0
  [ -t 0 ] && read -r -p "$1 [y/N] " && [[ $REPLY == [yY]* ]]
}

rust_builds_wasm() {
  [ -d "$(rustc --print target-libdir --target $wasm_target 2>/dev/null)" ]
}

# Takes the first toolchain that has the wasm target.
need_rust() {
  rust_builds_wasm && return
  if [ ! -x "$cached_rust/bin/rustc" ]; then
    step "Installing Rust's wasm target"
    have rustup && rustup target add $wasm_target && return
    have micromamba || fail "no Rust with the $wasm_target target: install rustup or micromamba"
    micromamba create --yes --quiet --prefix "$cached_rust" --channel conda-forge \
      rust=$conda_rust rust-std-$wasm_target=$conda_rust
  fi
  PATH=$cached_rust/bin:$PATH
  rust_builds_wasm || fail "the toolchain in $cached_rust is damaged: delete it and try again"
}

need_node_modules() {
  have npm || fail "the page needs Node.js 20.19 or later, with npm"
  [ web/node_modules/.package-lock.json -nt web/package-lock.json ] || npm ci --prefix web
}

need_chromium() {
  if [ -z "${CHROMIUM:-}" ] && ! have chromium-headless-shell && ! have chromium; then
    step "Installing Chromium"
    if [ "$(id -u)" = 0 ] && have apt-get && agree "Install chromium-headless-shell with apt-get?"; then
      apt-get update --quiet && apt-get install --quiet --yes chromium-headless-shell
    else
      playwright install --only-shell chromium
    fi
  fi
}

# Builds the module for feature $1 under cargo profile $2, and binds it into folder $3. Further
# arguments go to wasm-bindgen.
build_module() {
  step "Building the $1's wasm module"
  cargo rustc --lib --crate-type cdylib --target $wasm_target --features "$1" --profile "$2"
  cargo xtask bindgen --target web --remove-producers-section "${@:4}" \
    --out-dir "$3" --out-name genplay "$target_dir/$wasm_target/$2/genplay.wasm"
}

build_page_module() {
  build_module page "$1" web/module
  cargo xtask split web/module/genplay_bg.wasm web/module/rest.wasm
}

build_site() {
  build_page_module small
  # In the order of their names, like functions lie together, where gzip finds their likeness.
  for half in web/module/*.wasm; do
    wasm-opt -O1 --reorder-functions-by-name --strip-debug "$half" -o "$half"
  done
  step "Building the site"
  vite build web
}

build_package() {
  build_module package release pkg/dist --remove-name-section --experimental-reset-state-function
  tsc --project pkg
  cp LICENSE-* pkg
}

build() {
  build_site
  build_package
}

need_python_linters() {
  PATH=$python_tools/bin:$PATH
  have ruff && have mypy && return
  step "Installing ruff and mypy"
  python3 -m venv "$python_tools"
  "$python_tools/bin/pip" install --quiet ruff mypy
}

# Clippy takes the profiles of the tests, and so shares their macros and build scripts.
test_lint() {
  step "Linting"
  cargo fmt --all --check
  cargo fmt --manifest-path fuzz/Cargo.toml --check
  biome ci
  cargo clippy --profile checked --all-targets --all-features -- --deny warnings
  # Without the feature `internals`, the lint for dead code sees every module.
  cargo clippy --profile checked --lib -- --deny warnings
  cargo clippy --profile quick --target $wasm_target --features page,package --lib -- --deny warnings
  # As a build, this shares its dependencies with the tool that is run, and checks none again.
  RUSTC_WORKSPACE_WRAPPER=clippy-driver cargo rustc --profile quick --package xtask -- --deny warnings
  need_python_linters
  ruff check --quiet host
  ruff format --quiet --check host
  mypy --strict --ignore-missing-imports --cache-dir "$target_dir/mypy" host
}

# Arguments choose tests by parts of their names.
test_native() {
  step "Testing natively"
  cargo test --profile checked --all-features ${1:+--test suite} -- "$@"
}

native_build() {
  GENPLAY=$(realpath --canonicalize-missing "$target_dir/checked/genplay")
  export GENPLAY
  [ -n "${has_native:-}" ] || cargo test --profile checked --all-features --test suite --no-run
}

test_wasm() {
  native_build
  step "Testing the wasm build"
  cargo test --profile quick --target $wasm_target --features page --test wasm
}

# It takes the site and the package as they have been built. Arguments go to Playwright.
test_built() {
  need_chromium
  native_build
  step "Checking types"
  tsc --project web
  tsc --project benches --noEmit
  step "Testing the page and the package"
  playwright test --config web --project=tests "$@"
}

test_web() {
  build
  test_built "$@"
}

test_all() {
  need_chromium
  # A module's link keeps one core busy for minutes, so the native checks run beside it. Job
  # control gives the build a process group, which a failure here can end.
  set -m
  build &
  set +m
  trap "kill -- -$! 2>/dev/null" EXIT
  test_lint
  test_native
  wait $!
  trap - EXIT
  has_native=1
  test_wasm
  test_built
  step "All passed"
}

command=${1:-}
shift || true
case $command in
  serve | test | build | dev | pack | bench) need_rust; need_node_modules ;;
esac
case $command in
  serve) build_site; vite preview web "$@" ;;
  test)
    case ${1:-all} in
      all | lint | native | wasm | web) "test_${1:-all}" "${@:2}" ;;
      *) fail "the parts of the tests are lint, native, wasm and web" ;;
    esac
    ;;
  bless) INSTA_UPDATE=always cargo test --profile checked --all-features --test suite -- "$@" ;;
  build) build ;;
  dev) build_page_module quick; vite web "$@" ;;
  pack)
    build
    need_chromium
    tests/package/check.sh "$@"
    ;;
  fuzz) cargo run --profile checked --all-features --example fuzz -- "$@" ;;
  bench)
    build
    need_chromium
    cargo test --profile checked --all-features --test suite -- --nocapture --test-threads 1 quality against_igc code_is_as_good
    cargo bench
    playwright test --config web --project bench
    ;;
  help | --help | -h) usage ;;
  *) usage >&2 && exit 2 ;;
esac
