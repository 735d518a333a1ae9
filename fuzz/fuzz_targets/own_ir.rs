//! The reader of genplay's own IR, its printer, and the compiler on what it accepts.
#![no_main]

use genplay::ir::text::read;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let kernels = read(text, &mut Vec::new());
    for printed in kernels.iter().flatten().map(ToString::to_string) {
        assert_eq!(read(&printed, &mut Vec::new()).unwrap()[0].to_string(), printed);
    }
    genplay_fuzz::check_kernels(kernels, text);
});
