//! The assembler. The listing of what it makes must assemble too.
#![no_main]

use genplay::hardware::isa::text;

libfuzzer_sys::fuzz_target!(|source: &str| {
    let target = genplay_fuzz::target(source.as_bytes());
    match text::assemble(source, target) {
        Ok(code) => assert_eq!(
            text::assemble(&text::listing(&code, target), target).unwrap().len(),
            code.len()
        ),
        Err(error) => genplay_fuzz::check_refusal(&error, source),
    }
});
