//! Hands the register files of ended threads to new ones. Most kernels write few registers, and
//! clearing only those saves a short thread a third of its time.

use std::ops::Range;

use super::{
    cells::Cells,
    file,
    program::{Action, Program},
};
use crate::hardware::isa::GRF_BYTES;

#[derive(Debug)]
pub struct RegisterFiles {
    /// The bytes that a thread's dispatch or its code can change.
    changing: Vec<Range<usize>>,
    spare: Vec<Cells>,
}

impl RegisterFiles {
    pub fn new(program: &Program, payload_bytes: usize) -> Self {
        let mut changes = [program.forwards; file::BYTES / GRF_BYTES];
        let mut note = |bytes: Range<usize>| {
            changes[bytes.start / GRF_BYTES..bytes.end.div_ceil(GRF_BYTES)].fill(true)
        };
        note(0..GRF_BYTES + payload_bytes);
        note(file::GENERAL_BYTES..file::BYTES);
        for op in &program.ops {
            match &op.action {
                Action::Compute(it) if it.is_indirect => note(0..file::BYTES),
                Action::Compute(it) => it
                    .second_dst
                    .iter()
                    .chain([&it.dst])
                    .filter_map(|it| it.span())
                    .for_each(&mut note),
                Action::Send(Some(envelope)) => note(envelope.response.clone()),
                Action::Send(None) => note(0..file::BYTES),
                &Action::Call { link, .. } => note(link..link + 8),
                _ => {}
            }
        }
        let (mut changing, mut start) = (Vec::new(), 0);
        for run in changes.chunk_by(bool::eq) {
            let end = start + run.len() * GRF_BYTES;
            changing.extend(run[0].then_some(start..end));
            start = end;
        }
        Self { changing, spare: Vec::new() }
    }

    pub fn take(&mut self) -> Cells {
        let Some(mut registers) = self.spare.pop() else { return Cells::new(file::BYTES) };
        self.changing.iter().for_each(|bytes| registers.forget(bytes.clone()));
        debug_assert!(
            registers.undefined == [0xff; file::BYTES],
            "a thread left a register behind"
        );
        registers
    }

    pub fn give_back(&mut self, registers: Cells) {
        self.spare.push(Cells { journal: None, ..registers });
    }
}
