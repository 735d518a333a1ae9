use std::{env, fs};

#[test]
fn the_page_has_the_current_types() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/web/src/protocol.ts");
    let current = genplay::views::typescript::protocol();
    if env::var_os("UPDATE").is_some() {
        fs::write(path, &current).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == current, "see the first lines of {path}");
}
