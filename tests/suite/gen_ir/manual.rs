//! The manual lists what the tables hold.

use std::fs;

use genplay::{frontend::gen_ir::OPCODES, support::limits::Limit};

fn page(name: &str) -> String {
    fs::read_to_string(crate::corpus::root().join("docs").join(name)).unwrap()
}

#[test]
fn every_limit_has_its_row() {
    let page = page("limits.md").replace(',', "");
    for limit in Limit::ALL {
        let row = format!("| {} | {} |", limit.most(), limit.unit().replace(',', ""));
        assert!(page.contains(&row), "docs/limits.md lacks `{row}`");
    }
}

#[test]
fn every_opcode_is_named() {
    let page = page("gen-ir.md");
    for name in OPCODES.iter().map(|opcode| opcode.name).filter(|name| !name.contains("GROUP_")) {
        assert!(
            !name.starts_with(char::is_uppercase) || page.contains(&format!("`{name}`")),
            "{name}"
        );
    }
}
