//! Decoding, encoding and compaction.

use genplay::isa;

use super::reference::{self, assert_none};

#[test]
fn all_of_mesas_instructions_encode_back_to_their_bytes() {
    let binaries = reference::mesa();
    let mut count = 0;
    for binary in &binaries {
        for bytes in binary.code.chunks(isa::FULL_BYTES) {
            let again = isa::reencode(bytes, binary.target).map(|again| hex::encode(again.bytes()));
            assert_eq!(again, Ok(hex::encode(bytes)), "{}", binary.name);
            count += 1;
        }
    }
    assert!(binaries.is_empty() || count == 8550, "{count} instructions");
}

#[test]
fn the_peers_instructions_encode_back_to_their_bytes() {
    let binaries: Vec<_> = [reference::igc(), reference::beignet()].into_iter().flatten().collect();
    let mut faults = Vec::new();
    for (target, instructions) in reference::distinct(&binaries) {
        for bytes in instructions {
            let again = isa::reencode(bytes, target).map(|again| hex::encode(again.bytes()));
            if again != Ok(hex::encode(bytes)) {
                faults.push(format!("{target} {}: {again:?}", hex::encode(bytes)));
            }
        }
    }
    assert_none(&faults);
}
