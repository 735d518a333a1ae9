//! The command line, which lives in the library's `cli`.

fn main() -> std::process::ExitCode {
    // Cargo builds this for the wasm tests too, where there is no terminal.
    #[cfg(target_arch = "wasm32")]
    return std::process::ExitCode::FAILURE;
    #[cfg(not(target_arch = "wasm32"))]
    genplay::command_line()
}
