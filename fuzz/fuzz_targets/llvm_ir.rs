//! The LLVM IR reader, and the compiler on what it accepts.
#![no_main]

use genplay::frontend::llvm;

libfuzzer_sys::fuzz_target!(|text: &str| {
    genplay_fuzz::check_kernels(llvm::read(text, &mut Vec::new()), text);
});
