//! The validator.

use std::collections::BTreeSet;

use genplay::hardware::{
    isa::{
        self, Inst, Type,
        rules::{self, Rule},
        text,
    },
    target::Target,
};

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

fn parse(source: &str, target: Target) -> Inst {
    let code = text::assemble(source, target).unwrap_or_else(|error| panic!("{source}: {error}"));
    isa::decode(&code, target).unwrap().0
}

#[test]
fn each_rule_catches_its_example_and_passes_the_neighbour() {
    let mut faults = Vec::new();
    // No bytes decode to these two, so they have a test of their own.
    let mut tested = BTreeSet::from([Rule::TypeExists, Rule::ScalarTernary]);
    for example in
        include_str!("rules.txt").lines().filter(|line| !line.is_empty() && !line.starts_with("//"))
    {
        let (head, instructions) = example.split_once(": ").unwrap();
        let (bad, good) = instructions.split_once(" => ").unwrap();
        let (name, targets) = head.split_once(' ').unwrap();
        let rule = *Rule::ALL.iter().find(|rule| format!("{rule:?}") == name).unwrap();
        tested.insert(rule);
        for word in targets.split(' ') {
            let target = word.trim_start_matches('!').parse().unwrap();
            let check = |source| rules::check(&parse(source, target), target);
            let holds = if word.starts_with('!') {
                check(bad).is_empty()
            } else {
                check(bad).contains(&rule) && check(good).is_empty()
            };
            if !holds {
                faults.push(format!("{name} {word}: {:?} => {:?}", check(bad), check(good)));
            }
        }
    }
    assert_none(&faults);
    assert_eq!(Vec::from_iter(tested), Rule::ALL);
}

#[test]
fn what_cannot_be_encoded_is_caught_before_encoding_too() {
    let mut wide = parse("mov (4|M0) r2.0<1>:d 1:d", Target::Hsw);
    wide.dst.ty = Type::Q;
    assert_eq!(rules::check(&wide, Target::Hsw), [Rule::TypeExists]);
    assert_eq!(rules::check(&wide, Target::Bdw), []);

    let mut masked =
        parse("(W) mad (1|M0) r2.1<1>:f r4.0<0;0>:f r6.0<0;0>:f r8.0<0>:f", Target::Skl);
    assert_eq!(rules::check(&masked, Target::Skl), []);
    masked.exec.no_mask = false;
    assert_eq!(rules::check(&masked, Target::Skl), [Rule::ScalarTernary]);
}
