//! The reader of pasted machine code.
#![no_main]

use genplay::frontend::{Remarks, machine_code};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let text = String::from_utf8_lossy(input);
    machine_code::recognises(&text);
    if let Err(error) =
        machine_code::read(input, genplay_fuzz::target(input), &mut Remarks::default())
    {
        genplay_fuzz::check_refusal(&error, &text);
    }
});
