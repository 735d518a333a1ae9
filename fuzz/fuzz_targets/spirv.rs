//! The reader of SPIR-V, as a binary and as text.
#![no_main]

use genplay::frontend::{self, spirv};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let text = match spirv::is_binary(input) {
        true => spirv::print(input).unwrap_or_default(),
        false => String::from_utf8_lossy(input).into(),
    };
    genplay_fuzz::check_kernels(frontend::kernels(&text), &text);
});
