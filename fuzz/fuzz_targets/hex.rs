//! The reader of pasted machine code and listings. What it reads must print in either syntax.
#![no_main]

use genplay::{
    frontend::{Remarks, machine_code},
    hardware::isa::text::{self, Annotation, Style, Syntax},
};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (text, target) = (String::from_utf8_lossy(input), genplay_fuzz::target(input));
    machine_code::recognises(&text);
    let code = match machine_code::read(input, target, &mut Remarks::default()) {
        Ok(code) => code,
        Err(error) => return genplay_fuzz::check_refusal(&error, &text),
    };
    let (target, first) = (code.own_target.unwrap_or(target), &code.pieces[0].assembled);
    for syntax in [Syntax::Iga, Syntax::Mesa] {
        let style = Style { target, syntax, unknown: &first.unknown };
        text::listing_with(&first.code, style, &mut |_, _| Annotation::default());
    }
});
