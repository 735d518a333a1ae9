//! The bit view.

use std::collections::BTreeSet;

use genplay::hardware::{
    isa::{self, Explained, text},
    target::Target,
};

use super::text::line;

pub fn assert_covers_each_bit_once(bytes: &[u8], target: Target) {
    let fields = isa::explain(bytes, target);
    let mut bits: Vec<u32> =
        fields.iter().flat_map(|field| &field.bits).flat_map(|&(high, low)| low..=high).collect();
    bits.sort_unstable();
    let length = isa::length(bytes).min(bytes.len()) as u32;
    assert_eq!(bits, Vec::from_iter(0..length * 8), "{target} {}", hex::encode(bytes));
    let names: BTreeSet<_> = fields.iter().map(|field| &field.name).collect();
    assert_eq!(names.len(), fields.len(), "{target} {}", hex::encode(bytes));
    assert!(fields.iter().all(|field| !field.meaning.is_empty()), "{target} {fields:#?}");
}

fn table(source: &str, target: Target) -> String {
    let row = |field: &Explained| {
        let bits: Vec<_> = field.bits.iter().map(|(high, low)| format!("{high}:{low}")).collect();
        let parts: String = field
            .parts
            .iter()
            .map(|part| format!("{:24}{}: {}\n", "", part.name, part.meaning))
            .collect();
        format!(
            "{:12}{:10}{} = {:#x}: {}\n{parts}",
            bits.join(","),
            field.role.name(),
            field.name,
            field.value,
            field.meaning
        )
    };
    let fields = isa::explain(&text::assemble(source, target).unwrap(), target);
    format!("{target} {source}\n{}", fields.iter().map(row).collect::<String>())
}

#[test]
fn fields_have_names_and_meanings() {
    let tables = [
        table("(f0.0) add (16|M0) r3.0<1>:d r5.0<8;8,1>:d -7:d {Compacted}", Target::Hsw),
        table("sends (16|M0) null:ud r103 r97 0x18C 0x04025803", Target::Skl),
    ];
    insta::assert_snapshot!(tables.join("\n"));
}

#[test]
fn a_changed_field_decodes_at_once() {
    let target = Target::Bdw;
    let bytes =
        text::assemble("add (8|M0) r3.0<1>:d r5.0<8;8,1>:d r[a0.1,-4]<0;1,0>:d", target).unwrap();
    let set =
        |name, value| isa::set_field(&bytes, target, name, value).map(|bytes| line(&bytes, target));
    assert_eq!(
        set("dst register", 9).unwrap(),
        "add (8|M0) r9.0<1>:d r5.0<8;8,1>:d r[a0.1,-4]<0;1,0>:d"
    );
    assert_eq!(
        set("src1 address offset", 8).unwrap(),
        "add (8|M0) r3.0<1>:d r5.0<8;8,1>:d r[a0.1,8]<0;1,0>:d"
    );
    assert_eq!(
        set("execution size", 8).unwrap_err().0,
        "8 does not fit the 3 bits of execution size"
    );
    assert_eq!(set("colour", 1).unwrap_err().0, "the instruction has no field called \"colour\"");
}
