//! The decoder, and all that takes a decoded instruction.
#![no_main]

use genplay::hardware::isa::{self, rules, text};

libfuzzer_sys::fuzz_target!(|code: &[u8]| {
    let target = genplay_fuzz::target(code);
    for line in isa::decode_program(code, target) {
        let bytes = &code[line.offset..][..line.length];
        let fields = isa::explain(bytes, target);
        let bits: u32 =
            fields.iter().flat_map(|field| &field.bits).map(|(high, low)| high - low + 1).sum();
        assert_eq!(bits as usize, bytes.len() * 8);
        let Ok(inst) = line.inst else { continue };
        rules::check(&inst, target);
        isa::encode_compact(&inst, target).ok();
        let again = isa::reencode(bytes, target).unwrap();
        assert_eq!(isa::decode(again.bytes(), target), Ok((inst, line.length)));
    }
    if !code.is_empty() {
        let listing = text::listing(code, target);
        assert_eq!(text::assemble(&listing, target).unwrap().len(), code.len());
    }
});
