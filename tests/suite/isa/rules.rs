//! The validator.

use genplay::isa::{self, rules};

use super::{
    reference::{self, Binary, assert_none},
    text::line,
};

fn broken_rules(binaries: &[Binary]) -> Vec<String> {
    let mut found = Vec::new();
    for (target, instructions) in reference::distinct(binaries) {
        for bytes in instructions {
            let broken = rules::check(&isa::decode(bytes, target).unwrap().0, target);
            found.extend(
                broken.iter().map(|rule| format!("{rule:?} {target} {}", line(bytes, target))),
            );
        }
    }
    found
}

#[test]
fn igc_breaks_no_rule() {
    assert_none(&broken_rules(&reference::igc()));
}

#[test]
fn mesa_breaks_only_rules_that_the_manuals_state_outright() {
    let mut found = broken_rules(&reference::mesa());
    // Ten 64-bit instructions overwrite their own source, and two give `and` a float immediate.
    let overlaps = |fault: &str| {
        fault.starts_with("HalvesOverlap") && (fault.contains("q ") || fault.contains(":df"))
    };
    found.retain(|fault| !overlaps(fault) && !fault.ends_with("7.00649e-45:f"));
    assert_none(&found);
}
