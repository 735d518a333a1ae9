//! One kernel's machine code, whoever made it, with the stages that led to it.

use std::{cell::OnceCell, sync::Arc};

use super::{
    Result,
    data::{
        listing::Stage,
        schedule::RegisterMap,
        source::{Code, Figures},
    },
    fate::Fates,
    listing::Listing,
    registers,
    rows::Changes,
};
use crate::{
    driver::{
        bisect::READ,
        link, passes,
        pipeline::{self, stage},
        product::Product,
        reading::{Chosen, Reading},
    },
    frontend::{Language, SourceMap},
    hardware::{isa::message::Message, target::Target},
    ir::Function,
    support::{diagnostic, options::Options, sort, text::Text},
};

pub const BINARY: &str = "binary";

/// The id of each machine stage, and its pass. A stage of the IR has its pass's name for an id.
/// Links hold these ids.
const MACHINE_STAGES: [(&str, &str); 4] = [
    ("selection", stage::SELECTION),
    ("scheduled", stage::FIRST_SCHEDULE),
    ("allocated", stage::ALLOCATION),
    (BINARY, stage::FINAL),
];

/// How much a compilation does besides making the code.
#[derive(Clone, Copy)]
pub enum Scrutiny {
    Fast,
    /// Runs every verifier and checker.
    Checked,
    /// Keeps the stages with no checks, and times them if it has a clock.
    Observed(Option<Clock>),
    /// Both checks and keeps the stages.
    Explained(Option<Clock>),
}

/// Gives milliseconds.
pub type Clock = fn() -> f64;

pub struct Compilation {
    product: Product,
    pub kind: Language,
    pub target: Target,
    pub options: Options,
    /// The last is the binary.
    stages: Vec<KeptStage>,
    fates: OnceCell<Fates>,
}

struct KeptStage {
    id: &'static str,
    title: &'static str,
    milliseconds: Option<f64>,
    /// The IR is not kept at first: it is compiled again when someone asks to see it.
    listing: OnceCell<Listing>,
    changes: OnceCell<Changes>,
}

impl KeptStage {
    fn new(id: &'static str, title: &'static str, listing: Option<Listing>) -> Self {
        let listing = listing.map_or_else(OnceCell::new, OnceCell::from);
        Self { id, title, milliseconds: None, listing, changes: OnceCell::new() }
    }

    fn of_pass(pass: &'static str, stage: pipeline::Stage, target: Target) -> Option<Self> {
        if let pipeline::Stage::Ir(_) = stage {
            return Some(Self::new(pass, pass, None));
        }
        let &(id, _) = MACHINE_STAGES.iter().find(|row| row.1 == pass)?;
        Some(Self::new(id, pass, (id != BINARY).then(|| Listing::of_stage(stage, target))))
    }
}

impl std::ops::Deref for Compilation {
    type Target = Product;

    fn deref(&self) -> &Product {
        &self.product
    }
}

impl Compilation {
    pub fn new(product: Product, kind: Language) -> Self {
        let stages = vec![KeptStage::new(BINARY, stage::FINAL, None)];
        Self {
            target: product.kernel.target,
            product,
            kind,
            options: Options::default(),
            stages,
            fates: OnceCell::new(),
        }
    }

    /// Compiles the chosen kernel of the input. Foreign code is taken as it is.
    pub fn of_reading(
        reading: &mut Reading,
        kernel: Option<&str>,
        target: Target,
        options: Options,
        scrutiny: Scrutiny,
    ) -> diagnostic::Result<Self> {
        let input = (reading.text.clone(), reading.kind, reading.source_map.clone());
        match reading.choose(kernel)? {
            Chosen::Ir(function) => Self::of_function(input, *function, target, options, scrutiny),
            Chosen::Machine(kernel) => Ok(Self::new(Product::foreign(input.0, *kernel), input.1)),
        }
    }

    /// The same kernel under the same options, for another target.
    pub fn retargeted(&self, target: Target) -> Result<Self> {
        let function =
            self.function().ok_or_else(|| format!("this is machine code for {}", self.target))?;
        let input = (self.text.clone(), self.kind, self.source_map.clone());
        Self::of_function(input, function.clone(), target, self.options, Scrutiny::Fast)
            .map_err(|error| error.message)
    }

    fn of_function(
        (text, kind, source_map): (Arc<Text>, Language, Arc<SourceMap>),
        function: Function,
        target: Target,
        options: Options,
        scrutiny: Scrutiny,
    ) -> diagnostic::Result<Self> {
        let (source, mut stages) = (function.clone(), Vec::new());
        let compiled = match scrutiny {
            Scrutiny::Fast => pipeline::compile(source, target, &options),
            Scrutiny::Checked => {
                pipeline::compile_checked(source, target, &options, &mut |_, _| {})
            }
            Scrutiny::Observed(clock) | Scrutiny::Explained(clock) => {
                let compile = match scrutiny {
                    Scrutiny::Observed(_) => pipeline::compile_observed,
                    _ => pipeline::compile_checked,
                };
                let now = || clock.map(|clock| clock());
                stages.push(KeptStage::new(READ, "as read", None));
                let mut since = now();
                compile(source, target, &options, &mut |pass, stage| {
                    let milliseconds = now().zip(since).map(|(now, since)| now - since);
                    // The time of a pass that has no stage counts towards the next that has one.
                    if let Some(kept) = KeptStage::of_pass(pass, stage, target) {
                        // A second try, at another width, replaces the first.
                        stages.truncate(
                            stages.iter().take_while(|it: &&KeptStage| it.id != kept.id).count(),
                        );
                        stages.push(KeptStage { milliseconds, ..kept });
                        since = now();
                    }
                })
            }
        }?;
        let mut compilation =
            Self { options, ..Self::new(Product::new(text, source_map, function, compiled), kind) };
        if !stages.is_empty() {
            compilation.stages = stages;
        }
        Ok(compilation)
    }

    /// Compiles again with every verifier and checker, which also find the `dependency` findings.
    pub fn check(&mut self) -> diagnostic::Result<()> {
        if let Some((function, compiled)) = self.product.made.as_deref_mut() {
            *compiled = pipeline::compile_checked(
                function.clone(),
                self.target,
                &self.options,
                &mut |_, _| {},
            )?;
        }
        Ok(())
    }

    pub fn code(&self) -> &[u8] {
        &self.kernel.code
    }

    pub fn name(&self) -> &str {
        &self.kernel.name
    }

    pub fn binary(&self) -> &Listing {
        let program = self.compiled().map(|compiled| &compiled.program);
        let last = &self.stages[self.stages.len() - 1];
        last.listing.get_or_init(|| Listing::of_code(&self.kernel, program))
    }

    fn position(&self, stage: &str) -> Result<usize> {
        let position = self.stages.iter().position(|kept| kept.id == stage);
        position.ok_or_else(|| format!("this code has no stage {stage:?}"))
    }

    pub fn listing(&self, stage: &str) -> Result<&Listing> {
        if stage == BINARY {
            return Ok(self.binary());
        }
        let kept = &self.stages[self.position(stage)?];
        if let (None, Some(function)) = (kept.listing.get(), self.function()) {
            let mut keep = |pass, stage: pipeline::Stage| {
                if let Some(kept) = self.stages.iter().find(|kept| kept.id == pass) {
                    kept.listing.get_or_init(|| Listing::of_stage(stage, self.target));
                }
            };
            keep(READ, pipeline::Stage::Ir(function));
            pipeline::observe_ir(function.clone(), self.target, &self.options, &mut keep)
                .map_err(|error| error.message)?;
        }
        kept.listing.get().ok_or_else(|| format!("the stage {stage:?} was not made again"))
    }

    /// The text of the IR after the named pass, or else after the last. It needs no kept stages.
    pub fn ir_after(&self, name: Option<&str>) -> Result<String> {
        let function = self.function().ok_or("machine code has no IR")?;
        let names: Vec<_> = [READ].into_iter().chain(passes::IR.iter().map(|it| it.name)).collect();
        let position = |name: &str| names.iter().position(|it| *it == name);
        let wanted = match name {
            None => names.len(),
            Some("as read") => 0,
            Some(name) => position(name).ok_or_else(|| {
                format!("there is no stage {name:?}; the IR has {}", names.join(", "))
            })?,
        };
        // A pass that had nothing to do is not observed, and leaves the code of the one before it.
        let mut latest = function.clone();
        let mut keep = |pass, stage: pipeline::Stage| match stage {
            pipeline::Stage::Ir(function) if position(pass) <= Some(wanted) => {
                latest.clone_from(function)
            }
            _ => {}
        };
        pipeline::observe_ir(function.clone(), self.target, &self.options, &mut keep)
            .map_err(|error| error.message)?;
        Ok(latest.lines().into_iter().map(|line| line.text + "\n").collect())
    }

    pub(super) fn changes(&self, stage: &str) -> Result<&Changes> {
        let (position, listing) = (self.position(stage)?, self.listing(stage)?);
        let before = self.stages[..position].last().and_then(|kept| kept.listing.get());
        Ok(self.stages[position].changes.get_or_init(|| Changes::between(before, listing)))
    }

    /// The rows that write, or else read, scratch memory.
    fn scratch_rows(&self, writes: bool) -> Vec<u32> {
        let moves_scratch = |message: Message| {
            matches!(message, Message::Scratch { .. }) && message.writes_memory() == writes
        };
        let rows = (0..).zip(self.binary().physical());
        let messages =
            rows.filter_map(|(row, it)| Some((row, it.inst.send()?.message(self.target).ok()?)));
        messages.filter(|&(_, message)| moves_scratch(message)).map(|(row, _)| row).collect()
    }

    pub fn figures(&self) -> Figures {
        let binary = self.binary();
        Figures {
            instructions: binary.len() as u32,
            bytes: self.code().len() as u32,
            registers: self.most_live(binary.physical(), &binary.blocks),
            spills: self.scratch_rows(true).len() as u32,
            cycles: binary.cycles().iter().sum(),
        }
    }

    pub fn register_map(&self) -> RegisterMap {
        let binary = self.binary();
        let describe =
            |row| (self.line_of(binary, row as usize), self.value_name(binary, row as usize));
        RegisterMap {
            spills: self.scratch_rows(true),
            fills: self.scratch_rows(false),
            ..registers::map(binary.physical(), &binary.blocks, &self.payload(), &describe)
        }
    }

    pub(super) fn fates(&self) -> &Fates {
        self.fates.get_or_init(|| self.follow_lines())
    }

    /// The lines of the text that make code, in order.
    pub(super) fn lines(&self) -> Vec<u32> {
        let binary = self.binary();
        let mut lines: Vec<_> =
            (0..binary.len()).filter_map(|row| self.line_of(binary, row)).collect();
        sort::ascending(&mut lines);
        lines.dedup();
        lines
    }

    pub fn describe(&self) -> Code {
        let stage = |kept: &KeptStage| Stage {
            id: kept.id.into(),
            title: kept.title.into(),
            milliseconds: kept.milliseconds,
            machine: MACHINE_STAGES.iter().any(|row| row.0 == kept.id),
        };
        Code {
            kind: self.kind,
            kernel: self.name().into(),
            target: self.target.name.into(),
            simd: self.image().ok().map(|image| image.simd),
            simd_reason: self.compiled().map(|compiled| compiled.width_reason.into()),
            figures: self.figures(),
            stages: self.stages.iter().map(stage).collect(),
            lines: self.lines(),
            hash: link::hash(self.code()),
            not_runnable: self.image().err(),
            undone: self.options.undo.warning().map(String::from),
        }
    }
}
