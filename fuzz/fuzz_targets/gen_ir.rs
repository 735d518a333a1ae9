//! The Gen IR reader, and the compiler on what it accepts.
#![no_main]

use genplay::frontend::{Remarks, gen_ir};

libfuzzer_sys::fuzz_target!(|text: &str| {
    genplay_fuzz::check_kernels(gen_ir::read(text, &mut Remarks::default()), text);
});
