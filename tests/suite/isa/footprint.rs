//! The bytes of operands whose extent does not follow from their regions.

use genplay::hardware::{
    isa::{
        self,
        footprint::{Through, Unit},
        text,
    },
    target::Target,
};

/// The general registers of one operand, each with its bytes.
fn touched(source: &str, through: Through) -> Vec<(u32, u32)> {
    let code = text::assemble(source, Target::Skl).unwrap();
    let mut found = Vec::new();
    isa::decode(&code, Target::Skl).unwrap().0.footprint(|touch| match touch.unit {
        Unit::Grf(register) if touch.through == through => found.push((register, touch.mask)),
        _ => {}
    });
    found
}

#[test]
fn align16_writes_only_the_enabled_channels() {
    let cases: [(_, &[_]); 7] = [
        ("(W) mad (1|M0) r3.7:f r4.0:f r5.0:f r6.0:f", &[(3, 0xf000_0000)]),
        ("(W) mad (1|M0) r3.1:df r4.0:df r5.0:df r6.0:df", &[(3, 0xff00)]),
        ("(W) mad (1|M0) r3.1:hf r4.0:hf r5.0:hf r6.0:hf", &[(3, 0xc)]),
        ("mov (4|M0) r2.4<1>.y:f r4<4>:f", &[(2, 0x00f0_0000)]),
        ("mov (16|M0) r2<1>.xzw:f r4<4>:f", &[(2, 0xff0f_ff0f), (3, 0xff0f_ff0f)]),
        ("madm (8|M0) r2.mme1:f r4.nomme:f r5.nomme:f r6.nomme:f", &[(2, u32::MAX)]),
        ("mov (4|M0) r2<1>.x:df r4<2>:df", &[(2, u32::MAX)]),
    ];
    for (source, bytes) in cases {
        assert_eq!(touched(source, Through::Destination), bytes, "{source}");
    }
}

#[test]
fn a_second_payload_of_unknown_length_has_its_first_register() {
    let source = "sends (8|M0) null r4 r6 a0.2|0xC 0x02026E00";
    assert_eq!(touched(source, Through::Source(1)), [(6, u32::MAX)]);
}
