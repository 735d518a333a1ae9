//! Runs the passes, with the observer and the checks round each.

use super::passes::{self, IrPass};
use crate::{
    backend::{
        emit::{errata, invalid, layout},
        mir::{Program, Virtual},
        regalloc::{self, Allocated, Liveness},
        sched::{self, Precision, Swap},
        select::{self, Kernel, Payload, Selected},
        width,
    },
    hardware::{
        abi::{Interface, KernelImage},
        isa::{self, GRF_BYTES, GRF_COUNT},
        target::Target,
    },
    ir::{self, Function},
    middle::{
        lower,
        rewrite::{Unit, dead_code},
    },
    support::{
        diagnostic::{Diagnostic, Result, Severity},
        options::{Options, Simd, Undo},
    },
};

/// Above this many live registers, a block is scheduled for pressure.
const CROWDED: u32 = 96;

/// The kernel after one pass.
#[derive(Clone, Copy)]
pub enum Stage<'a> {
    Ir(&'a Function),
    Virtual(&'a Virtual),
    Physical(&'a Program),
}

/// The names of the machine stages.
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
    /// A sentence on why the kernel runs at its width.
    pub width_reason: &'static str,
    /// What the last schedule swapped although it must not: the `dependency` findings.
    pub swaps: Vec<Swap>,
}

/// Sees the kernel after each pass that had something to do.
pub type Observer<'a> = &'a mut dyn FnMut(&'static str, Stage);

/// Compiles as fast as it can. Only a debug build runs the verifiers and checkers.
pub fn compile(function: Function, target: Target, options: &Options) -> Result<Compiled> {
    Pipeline { target, options, check: cfg!(debug_assertions), observer: None }.run(function)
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

/// Runs only these passes from IR to IR, with the checks on.
pub fn run_passes(unit: &mut Unit, passes: &[IrPass], observe: Observer) -> Result<()> {
    let (target, options) = (unit.target, unit.options);
    Pipeline { target, options, check: true, observer: Some(observe) }.run_ir(unit, passes)
}

/// What a pass works on.
trait Subject {
    fn stage(&self) -> Stage<'_>;
    fn verify(&self, target: Target) -> Result<()>;
}

impl Subject for Unit<'_> {
    fn stage(&self) -> Stage<'_> {
        Stage::Ir(self.function)
    }

    fn verify(&self, target: Target) -> Result<()> {
        Unit::verify(self)?;
        if self.is_lowered { lower::check(self.function, target) } else { Ok(()) }
    }
}

struct Pipeline<'a, 'b> {
    target: Target,
    options: &'a Options,
    check: bool,
    observer: Option<Observer<'b>>,
}

/// The kernel at one width, on physical registers.
struct Attempt {
    simd: Simd,
    allocated: Allocated,
    payload: Payload,
    slm_bytes: u32,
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
                subject.verify(self.target).map_err(blame)?;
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

    fn run(&mut self, mut function: Function) -> Result<Compiled> {
        let fixed = width::fixed(&function.signature, self.options)?;
        function.signature.simd = fixed.map(|(simd, _)| simd);
        if self.check {
            ir::verify(&function)?;
        }
        let mut unit = Unit::new(&mut function, self.target, self.options);
        self.run_ir(&mut unit, passes::IR)?;
        let structure = unit.structure;

        let kernel = Kernel::new(&function, &structure);
        let (attempt, width_reason) = match fixed {
            Some((simd, reason)) => (self.attempt(&kernel, simd)?, reason),
            None => self.choose_width(&kernel)?,
        };
        self.finish(attempt, &function.signature, width_reason)
    }

    fn attempt(&mut self, kernel: &Kernel, simd: Simd) -> Result<Attempt> {
        let Selected { mut code, payload, slm_bytes, r0 } =
            select::select(kernel, self.target, simd, self.options)?;
        self.observe(stage::SELECTION, Stage::Virtual(&code));

        let mut liveness = Liveness::new(&code)?;
        let crowded = if self.options.pre_schedule {
            liveness.crowded_blocks(
                &code.registers,
                CROWDED.saturating_sub(GRF_COUNT as u32 - self.options.registers)
                    * GRF_BYTES as u32,
            )
        } else {
            Vec::new()
        };
        let before = (self.check && !crowded.is_empty()).then(|| code.program.clone());
        let reordered = !crowded.is_empty()
            && sched::reduce_pressure(&mut code, crowded.into_iter(), self.target);
        if before.is_some_and(|before| {
            !sched::check_order(&before, &code.program, self.target).is_empty()
        }) {
            return Err(Diagnostic::internal(
                Default::default(),
                "the first schedule swapped two instructions that depend on each other",
            ));
        }
        self.observe(stage::FIRST_SCHEDULE, Stage::Virtual(&code));

        if regalloc::allocate_flags(&mut code) || reordered {
            liveness = Liveness::new(&code)?;
        }
        let settings = regalloc::Settings {
            target: self.target,
            lanes: simd.lanes(),
            r0,
            check: self.check,
            withheld: GRF_COUNT as u32 - self.options.registers,
        };
        let allocated = regalloc::allocate(code, &liveness, &settings)?;
        self.observe(stage::ALLOCATION, Stage::Physical(&allocated.program));
        Ok(Attempt { simd, allocated, payload, slm_bytes })
    }

    fn choose_width(&mut self, kernel: &Kernel) -> Result<(Attempt, &'static str)> {
        let is_refusal = |error: &Diagnostic| error.severity != Severity::Internal;
        let wide = match self.attempt(kernel, Simd::X16) {
            Err(error) if is_refusal(&error) => {
                return Ok((self.attempt(kernel, Simd::X8)?, width::ONLY_ONE_COMPILES));
            }
            wide => wide?,
        };
        if wide.allocated.scratch_bytes == 0 {
            return Ok((wide, width::FITS));
        }
        let narrow = match (Pipeline { observer: None, ..*self }).attempt(kernel, Simd::X8) {
            Err(error) if is_refusal(&error) => return Ok((wide, width::ONLY_ONE_COMPILES)),
            narrow => narrow?,
        };
        let cost =
            |attempt: &Attempt| width::cost(&attempt.allocated.program, attempt.simd, self.target);
        let reason = if wide.allocated.scratch_bytes > self.target.most_scratch {
            width::SPILLS_TOO_MUCH
        } else if cost(&narrow) < cost(&wide) {
            width::HALVING_IS_CHEAPER
        } else {
            return Ok((wide, width::SPILLS_LESS_THAN_HALVING));
        };
        // The observer must see the stages that are kept.
        Ok((if self.observer.is_some() { self.attempt(kernel, Simd::X8)? } else { narrow }, reason))
    }

    fn finish(
        &mut self,
        attempt: Attempt,
        signature: &ir::Signature,
        width_reason: &'static str,
    ) -> Result<Compiled> {
        let (target, Allocated { mut program, scratch_bytes }) = (self.target, attempt.allocated);
        let before = self.check.then(|| program.clone());
        if self.options.post_schedule {
            let precision = if self.options.undo == Undo::LongDeps {
                Precision::FirstRegisterOfStrided
            } else {
                Precision::Exact
            };
            sched::schedule_for_latency(&mut program, target, precision);
        }
        let swaps =
            before.map_or(Vec::new(), |before| sched::check_order(&before, &program, target));
        errata::work_around(&mut program, target);
        let (code, offsets) = layout::lay_out(&mut program, target, self.options.compact)?;
        for instr in program.instrs().filter(|_| self.check) {
            isa::rules::check(&instr.inst, target)
                .first()
                .map_or(Ok(()), |rule| Err(invalid(instr, target, rule)))?;
        }
        self.observe(stage::FINAL, Stage::Physical(&program));

        let Interface { kernel, parameters, constants, .. } = Interface::from(signature);
        let image = KernelImage {
            version: Default::default(),
            target,
            kernel,
            simd: attempt.simd.lanes(),
            payload_bytes: attempt.payload.bytes,
            slm_bytes: attempt.slm_bytes,
            stack_bytes_per_lane: signature.stack_bytes,
            scratch_bytes,
            args: parameters,
            payload: attempt.payload.entries,
            images: attempt.payload.images,
            samplers: signature.samplers.clone(),
            constants,
            code,
        };
        Ok(Compiled { image, program, offsets, width_reason, swaps })
    }
}
