//! One kernel's code with what it was made from, and a program of several for Intel's driver.

use std::sync::Arc;

use super::{
    pipeline::{self, Compiled},
    reading::{Reading, refusal},
};
use crate::{
    backend::{
        mir::{self, InstrId, lives},
        sched::Swap,
    },
    frontend::SourceMap,
    hardware::{
        abi::{
            KernelCode, KernelImage, LineRow, LineTable, ParameterKind, PayloadKind,
            zebin::{self, Device},
        },
        isa,
        isa::footprint::Unit,
        target::Target,
    },
    ir::Function,
    run::sim::{Finding, FindingKind},
    support::{
        diagnostic::Result,
        options::{Abi, Options},
        text::Text,
    },
};

/// More findings than these would not be read.
const MAX_SWAPS: usize = 64;

#[derive(Clone)]
pub struct Product {
    pub text: Arc<Text>,
    pub source_map: Arc<SourceMap>,
    pub kernel: KernelCode,
    /// The kernel as it was read, and what was made of it. Foreign code has neither.
    pub made: Option<Box<(Function, Compiled)>>,
}

/// The figures of code that need no run.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Stats {
    pub kernel: String,
    pub target: Target,
    pub simd: Option<u8>,
    pub instructions: u32,
    pub sends: u32,
    pub bytes: u32,
    /// The most that are live.
    pub registers: u32,
    pub scratch_bytes: u32,
    pub stack_bytes: u32,
    pub slm_bytes: u32,
}

impl Product {
    pub fn foreign(text: Arc<Text>, kernel: KernelCode) -> Self {
        Self { text, source_map: Default::default(), kernel, made: None }
    }

    pub fn new(
        text: Arc<Text>,
        source_map: Arc<SourceMap>,
        function: Function,
        compiled: Compiled,
    ) -> Self {
        let kernel = compiled.kernel_code(&text, &source_map);
        Self { text, source_map, kernel, made: Some((function, compiled).into()) }
    }

    /// As it was read.
    pub fn function(&self) -> Option<&Function> {
        self.made.as_ref().map(|made| &made.0)
    }

    pub fn compiled(&self) -> Option<&Compiled> {
        self.made.as_ref().map(|made| &made.1)
    }

    pub fn image(&self) -> std::result::Result<&KernelImage, String> {
        self.kernel.image.as_ref().map_err(String::clone)
    }

    /// What a thread begins with, by its bytes from the start of r0.
    pub fn payload(&self) -> Vec<lives::Part<'_>> {
        let Ok(image) = &self.kernel.image else { return Vec::new() };
        let entries = image.payload.iter().map(|entry| {
            let start = isa::REGISTER + entry.offset;
            let name = match entry.what {
                PayloadKind::Argument => &image.args[entry.index as usize].name,
                what => what.name(),
            };
            (start..start + image.entry_bytes(entry), name)
        });
        entries.chain([(0..isa::REGISTER, "thread header")]).collect()
    }

    /// How many registers its code keeps live at most.
    pub fn most_live(&self, instrs: &[mir::Instr], blocks: &[lives::Block]) -> u32 {
        let bytes = lives::pressure(&lives::lives(instrs, blocks, &self.payload()), instrs.len());
        bytes.into_iter().max().unwrap_or(0).div_ceil(isa::REGISTER)
    }

    pub fn stats(&self) -> Stats {
        let KernelCode { name, target, code, image, .. } = &self.kernel;
        let (decoded, image) = (isa::decode_program(code, *target), image.as_ref().ok());
        let program = self
            .compiled()
            .map_or_else(|| mir::from_decoded(&decoded, *target), |it| it.program.clone());
        let instrs: Vec<_> = program.instrs().copied().collect();
        let of_image = |figure: fn(&KernelImage) -> u32| image.map_or(0, figure);
        Stats {
            kernel: name.clone(),
            target: *target,
            simd: image.map(|it| it.simd),
            instructions: decoded.len() as u32,
            sends: instrs.iter().filter(|it| it.inst.send().is_some()).count() as u32,
            bytes: code.len() as u32,
            registers: self.most_live(&instrs, &lives::blocks_of(&program)),
            scratch_bytes: of_image(|it| it.scratch_bytes),
            stack_bytes: self
                .compiled()
                .map_or(of_image(|it| it.stack_bytes_per_lane), |it| it.stack_bytes),
            slm_bytes: of_image(|it| it.slm_bytes),
        }
    }
}

impl Compiled {
    /// The lines are those of the source where the input has debug information, and else its own.
    fn kernel_code(&self, text: &Text, source_map: &SourceMap) -> KernelCode {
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
        let image = pipeline::compile(reading.function(Some(name))?, target, &options)?.image;
        if !zebin::can_name(&image.kernel) {
            return Err(refusal(format!(
                "Intel's driver takes only ASCII letters, digits and underscores in a kernel's name; rename {name:?}"
            )));
        }
        let has_buffer = image
            .args
            .iter()
            .any(|it| matches!(it.kind, ParameterKind::Global | ParameterKind::Constant));
        if !image.images.is_empty()
            && !has_buffer
            && image.intel.as_ref().is_some_and(|it| it.has_ordered_ids)
        {
            return Err(refusal(format!(
                "{name} needs its items in order, and Intel's driver deals them out in tiles where a kernel has images and no buffer; give it a buffer argument"
            )));
        }
        Ok(image)
    };
    Ok(zebin::write(&names.iter().map(compile).collect::<Result<Vec<_>>>()?, device))
}
