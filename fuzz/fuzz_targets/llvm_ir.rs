//! The reader of LLVM IR, and the compiler on what it accepts.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    genplay_fuzz::check_kernels(genplay::frontend::kernels(text), text);
});
