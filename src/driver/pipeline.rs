//! Runs the passes, with the observer and the checks round each.

use super::{
    passes::{self, IrPass, MachinePass},
    reading::refusal,
};
use crate::{
    backend::{
        self,
        mir::{Program, Virtual},
        sched::Swap,
        select::Kernel,
        width::{self, Reason},
    },
    hardware::{
        abi::{self, KernelImage},
        target::Target,
    },
    ir::{self, Function, Signature},
    middle::{
        lower,
        rewrite::{Unit, dead_code},
    },
    run::device::Variable,
    support::{
        diagnostic::{Diagnostic, Result, Severity},
        options::{Abi, Options, Simd},
    },
};

/// The kernel after one pass.
#[derive(Clone, Copy)]
pub enum Stage<'a> {
    Ir(&'a Function),
    Virtual(&'a Virtual),
    Physical(&'a Program),
}

/// The machine passes whose results are shown.
pub mod stage {
    pub const SELECTION: &str = "selection";
    pub const FIRST_SCHEDULE: &str = "first schedule";
    pub const ALLOCATION: &str = "allocation";
    pub const FINAL: &str = "final order";
}

#[derive(Clone, Debug)]
pub struct Compiled {
    pub image: KernelImage,
    /// The final program. Its instructions, in order, are those of the image's code.
    pub program: Program,
    /// The byte offset of each.
    pub offsets: Vec<u32>,
    /// Each item's private memory, wherever the dispatch keeps it.
    pub stack_bytes: u32,
    pub local_variables: Vec<Variable>,
    /// A sentence on why the kernel runs at its width.
    pub width_reason: &'static str,
    /// What the last schedule swapped although it must not: the `dependency` findings.
    pub swaps: Vec<Swap>,
}

/// Sees the kernel after each pass that had something to do.
pub type Observer<'a> = &'a mut dyn FnMut(&'static str, Stage);

/// Compiles as fast as it can.
pub fn compile(function: Function, target: Target, options: &Options) -> Result<Compiled> {
    Pipeline { target, options, check: false, observer: None }.run(function)
}

/// Compiles with no checks, and shows `observe` the result of each pass.
pub fn compile_observed(
    function: Function,
    target: Target,
    options: &Options,
    observe: Observer,
) -> Result<Compiled> {
    Pipeline { target, options, check: false, observer: Some(observe) }.run(function)
}

/// As [`compile_observed`], with every verifier and checker on.
pub fn compile_checked(
    function: Function,
    target: Target,
    options: &Options,
    observe: Observer,
) -> Result<Compiled> {
    Pipeline { target, options, check: true, observer: Some(observe) }.run(function)
}

/// As [`compile_observed`], but it stops after the last pass on the IR.
pub fn observe_ir(
    mut function: Function,
    target: Target,
    options: &Options,
    observe: Observer,
) -> Result<()> {
    let mut pipeline = Pipeline { target, options, check: false, observer: Some(observe) };
    pipeline.settle(&mut function.signature)?;
    pipeline.run_ir(&mut Unit::new(&mut function, target, options), passes::IR)
}

/// Runs only these passes from IR to IR, with the checks on.
#[cfg(feature = "internals")]
pub fn run_passes(unit: &mut Unit, passes: &[IrPass], observe: Observer) -> Result<()> {
    let (target, options) = (unit.target, unit.options);
    Pipeline { target, options, check: true, observer: Some(observe) }.run_ir(unit, passes)
}

/// What a pass works on.
trait Subject {
    fn stage(&self) -> Stage<'_>;
    fn verify(&mut self) -> Result<()>;
}

impl Subject for Unit<'_> {
    fn stage(&self) -> Stage<'_> {
        Stage::Ir(self.function)
    }

    fn verify(&mut self) -> Result<()> {
        Unit::verify(self)?;
        if self.is_lowered {
            lower::check(self.function, self.target, !self.structure.exits.is_empty())
        } else {
            Ok(())
        }
    }
}

impl Subject for backend::Unit<'_> {
    fn stage(&self) -> Stage<'_> {
        self.program.as_ref().map_or(Stage::Virtual(&self.virtual_code), Stage::Physical)
    }

    fn verify(&mut self) -> Result<()> {
        backend::Unit::verify(self)
    }
}

struct Pipeline<'a, 'b> {
    target: Target,
    options: &'a Options,
    check: bool,
    observer: Option<Observer<'b>>,
}

impl Pipeline<'_, '_> {
    fn observe(&mut self, name: &'static str, stage: Stage) {
        self.observer.iter_mut().for_each(|observer| observer(name, stage));
    }

    /// Runs one pass. If it did anything, its result is verified and shown.
    fn pass<S: Subject>(
        &mut self,
        name: &'static str,
        subject: &mut S,
        run: impl FnOnce(&mut S) -> Result<bool>,
    ) -> Result<()> {
        let blame = |mut error: Diagnostic| {
            if error.severity == Severity::Internal {
                error.message = format!("in the pass `{name}`: {error}");
            }
            error
        };
        if run(subject).map_err(blame)? {
            if self.check {
                subject.verify().map_err(blame)?;
            }
            self.observe(name, subject.stage());
        }
        Ok(())
    }

    fn run_ir(&mut self, unit: &mut Unit, passes: &[IrPass]) -> Result<()> {
        for pass in passes {
            match pass.optimisation {
                Some(_) if !self.options.optimize => {}
                // The next pass still needs the counts of uses.
                Some(it) if self.options.skip.contains(it) => dead_code::remove(unit),
                _ => self.pass(pass.name, unit, pass.run)?,
            }
        }
        Ok(())
    }

    fn run_machine(&mut self, unit: &mut backend::Unit, passes: &[MachinePass]) -> Result<()> {
        passes.iter().try_for_each(|pass| self.pass(pass.name, unit, pass.run))
    }

    /// Settles the dispatch, and the width where the kernel leaves no choice.
    fn settle(&self, signature: &mut Signature) -> Result<(Abi, Option<(Simd, Reason)>)> {
        let least = width::narrowest(signature, self.target);
        let forced = (least == Simd::X32).then_some((least, Reason::GroupIsLarge));
        let fixed = width::fixed(signature, self.options)?.or(forced);
        signature.simd = fixed.map(|(simd, _)| simd);
        let abi = abi::choose(self.options.abi, self.target, signature.simd);
        if signature.simd.is_some_and(|simd| simd < least) || (forced.is_some() && abi.is_err()) {
            let (threads, target, lanes) = (self.target.group_threads, self.target, least.lanes());
            return Err(refusal(format!(
                "a work-group has at most {threads} threads on {target}, so the kernel's required group needs SIMD{lanes}"
            )));
        }
        Ok((abi.map_err(refusal)?, fixed))
    }

    fn run(&mut self, mut function: Function) -> Result<Compiled> {
        let (abi, fixed) = self.settle(&mut function.signature)?;
        if self.check {
            ir::verify(&function)?;
        }
        let Self { target, options, check, .. } = *self;
        let mut unit = Unit::new(&mut function, target, options);
        self.run_ir(&mut unit, passes::IR)?;
        let structure = { unit }.structure;
        let kernel = Kernel::new(&function, &structure, target);
        let (is_observed, mut last) = (self.observer.is_some(), None);
        let mut attempt = |simd, relief| {
            let mut unit = backend::Unit::new(&kernel, target, abi, (simd, relief), options, check);
            self.run_machine(&mut unit, passes::VIRTUAL).map(|()| unit)
        };
        let mut noted = |simd, relief| {
            last = Some((simd, relief));
            attempt(simd, relief)
        };
        let (mut unit, reason) = match fixed {
            Some((simd, reason)) => (width::fit(simd, &mut noted)?, reason),
            None => width::choose(&function.signature, target, abi, &mut noted)?,
        };
        // The last stages that the observer sees must be those that are kept.
        if is_observed && last != Some((unit.simd, unit.relief)) {
            unit = attempt(unit.simd, unit.relief)?;
        }
        self.run_machine(&mut unit, passes::PHYSICAL)?;
        let (image, stack_bytes) = (unit.image(), function.signature.stack_bytes);
        let backend::Unit { program, offsets, swaps, .. } = unit;
        Ok(Compiled {
            image,
            program: program.unwrap_or_default(),
            offsets,
            stack_bytes,
            local_variables: Variable::locals(&function.signature),
            width_reason: reason.row(),
            swaps,
        })
    }
}
