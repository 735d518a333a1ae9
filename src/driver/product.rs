//! What is made of a compiled kernel: its code with source lines, and a program for Intel's driver.

use super::{
    pipeline::{self, Compiled},
    reading::{Reading, refusal},
};
use crate::{
    backend::{mir::InstrId, sched::Swap},
    frontend::SourceMap,
    hardware::{
        abi::{
            KernelCode, LineRow, LineTable,
            zebin::{self, Device},
        },
        isa::footprint::Unit,
        target::Target,
    },
    run::sim::{Finding, FindingKind},
    support::{
        diagnostic::Result,
        options::{Abi, Options},
        text::Text,
    },
};

/// More findings than these would not be read.
const MAX_SWAPS: usize = 64;

impl Compiled {
    /// The lines are those of the source where the input has debug information, and else its own.
    pub fn kernel_code(&self, text: &Text, source_map: &SourceMap) -> KernelCode {
        let files: Vec<_> = source_map.files().iter().map(|file| file.name.clone()).collect();
        let row = |(span, &offset)| {
            let location = source_map.in_main_file(span).or_else(|| source_map.locate(span));
            let (file, line) = match location {
                Some(location) => (location.file, location.line),
                None => (0, text.line_of(span).filter(|_| files.is_empty()).unwrap_or(0)),
            };
            LineRow { offset, file, line }
        };
        let spans = self.program.instrs().map(|instr| instr.origin.span);
        let mut rows: Vec<_> = spans.zip(&self.offsets).map(row).collect();
        rows.dedup_by_key(|row| (row.file, row.line));
        KernelCode::of_image(self.image.clone(), LineTable { files, rows })
    }

    /// The pairs that the last schedule swapped although their bytes overlap.
    pub fn dependency_findings(&self) -> Vec<Finding> {
        let find = |id: InstrId| {
            let (instr, offset) =
                self.program.instrs().zip(&self.offsets).find(|it| it.0.id == id)?;
            Some((instr.inst.opcode.name(), *offset))
        };
        let describe = |swap: &Swap| {
            let ((earlier, first), (later, second)) = (find(swap.first)?, find(swap.second)?);
            let place = match swap.unit {
                Some(Unit::Grf(number)) => format!("r{number}"),
                Some(Unit::Flag(_)) => "one flag".into(),
                Some(Unit::Arf(_)) => "one architecture register".into(),
                None => "the same memory".into(),
            };
            let message = format!(
                "the schedule put `{later}` at {second:#x} before `{earlier}` at {first:#x}, \
                 although both touch {place} and one of them writes it"
            );
            Some(Finding::at(FindingKind::Dependency, message, vec![second, first]))
        };
        self.swaps.iter().take(MAX_SWAPS).filter_map(describe).collect()
    }
}

/// A zebin with the named kernel, or else with all. `product` is the name that was given for the
/// target, since the driver tells Kaby Lake's binaries from Skylake's.
pub fn zebin(
    reading: &mut Reading,
    kernel: Option<&str>,
    (target, product): (Target, &str),
    options: Options,
) -> Result<Vec<u8>> {
    if options.abi == Some(Abi::Beignet) {
        return Err(refusal("a zebin is for Intel's dispatch: leave abi=beignet out"));
    }
    let device = Device::of(target, product).map_err(refusal)?;
    let options = Options { abi: Some(Abi::Intel), ..options };
    let names = kernel.map_or_else(|| reading.kernels(), |name| vec![name.into()]);
    if !reading.is_ir() {
        return Err(refusal("this is machine code already; a zebin is made from source or IR"));
    }
    let compile = |name: &String| {
        Ok(pipeline::compile(reading.function(Some(name))?, target, &options)?.image)
    };
    Ok(zebin::write(&names.iter().map(compile).collect::<Result<Vec<_>>>()?, device))
}
