//! The tools for the wasm modules. wasm-bindgen's two are built from the workspace's lock file, so
//! that their version is the crate's.

mod split;

use std::{env, process::ExitCode};

use wasm_bindgen_cli::{wasm_bindgen, wasm_bindgen_test_runner};

fn main() -> ExitCode {
    // The tool's name stands where each of them expects the program's.
    let args = env::args_os().skip(1);
    let result = match env::args().nth(1).as_deref() {
        Some("bindgen") => wasm_bindgen::run_cli_with_args(args),
        Some("test-runner") => wasm_bindgen_test_runner::run_cli_with_args(args),
        Some("split") if let [_, whole, rest] = &args.collect::<Vec<_>>()[..] => {
            split::split(whole.as_ref(), rest.as_ref())
        }
        _ => {
            eprintln!(
                "usage: cargo xtask bindgen ARGS... | test-runner ARGS... | split WHOLE REST"
            );
            return ExitCode::from(2);
        }
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:?}");
            ExitCode::FAILURE
        }
    }
}
