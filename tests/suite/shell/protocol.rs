use crate::harness::generated;

#[test]
fn the_page_has_the_current_types() {
    generated("web/src/protocol.ts", &genplay::views::typescript::protocol());
}
