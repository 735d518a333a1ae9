//! A kernel at one width on its way through the machine passes, each of which is a method here.
//! A pass says whether it did anything.

use super::emit::{constant_pairs, constants};
use super::width::Relief;
use super::{
    emit::{errata, invalid, layout},
    legalize,
    mir::{self, InstrId, Program, Role, Virtual},
    regalloc::{self, Liveness},
    sched::{self, Precision, Swap},
    select::{self, Kernel, Needs, Payload},
    split_runs, sweep,
};
use super::{
    emit::{prologue, scoreboard},
    guard_sends,
};
use crate::{
    hardware::{
        abi::{IntelDispatch, Interface, KernelImage, Relocation, sampler, zebin},
        isa::{self, FULL_BYTES, GRF_BYTES, REGISTER},
        target::Target,
    },
    support::{
        diagnostic::{Diagnostic, Result, Span},
        options::{Abi, Options, Simd, Undo},
    },
};

/// With fewer registers than these left free, a block is scheduled for pressure.
const HEADROOM: u32 = 32;

pub struct Unit<'a> {
    kernel: &'a Kernel<'a>,
    pub target: Target,
    abi: Abi,
    pub simd: Simd,
    pub relief: Relief,
    options: &'a Options,
    /// The passes keep what the checks need.
    is_checked: bool,
    /// The code until it is allocated, and from then on.
    pub virtual_code: Virtual,
    pub program: Option<Program>,
    needs: Needs,
    payload: Payload,
    liveness: Option<Liveness>,
    /// The code as the allocator of flags found it, until the checker has seen it.
    unallocated: Option<Virtual>,
    /// The end of what private memory and spills take of scratch space.
    scratch_bytes: u32,
    /// What the last schedule swapped although it must not.
    pub swaps: Vec<Swap>,
    /// Where the kernel loads its own payload: the instruction before its second entry, and then the
    /// offset of that entry.
    end_of_first_entry: Option<InstrId>,
    entry_with_ids: u32,
    code: Vec<u8>,
    /// The byte offset of each instruction, once there is code.
    pub offsets: Vec<u32>,
}

impl<'a> Unit<'a> {
    pub fn new(
        kernel: &'a Kernel,
        target: Target,
        abi: Abi,
        (simd, relief): (Simd, Relief),
        options: &'a Options,
        is_checked: bool,
    ) -> Self {
        let (virtual_code, needs, payload, swaps, code, offsets) = Default::default();
        let (program, liveness, unallocated) = (None, None, None);
        Self {
            kernel,
            target,
            abi,
            simd,
            relief,
            options,
            is_checked,
            virtual_code,
            program,
            needs,
            payload,
            liveness,
            unallocated,
            scratch_bytes: 0,
            end_of_first_entry: None,
            entry_with_ids: 0,
            swaps,
            code,
            offsets,
        }
    }

    fn physical(&mut self) -> &mut Program {
        self.program.as_mut().expect("the pass follows allocation")
    }

    fn take_liveness(&mut self) -> Result<Liveness> {
        self.liveness.take().map_or_else(|| Liveness::new(&self.virtual_code), Ok)
    }

    pub fn spills(&self) -> bool {
        self.scratch_bytes > self.needs.scratch_bytes.next_multiple_of(GRF_BYTES as u32)
    }

    pub fn could_recompute(&self) -> bool {
        self.spills() && self.options.optimize && !self.kernel.recomputable().is_clear()
    }

    pub fn select(&mut self) -> Result<bool> {
        let recomputed = if self.relief == Relief::Recompute {
            self.kernel.recomputable()
        } else {
            Default::default()
        };
        (self.virtual_code, self.needs) = select::select(
            self.kernel,
            self.target,
            self.abi,
            self.simd,
            self.options,
            &recomputed,
        )?;
        Ok(true)
    }

    /// Also lays the payload out, which then has only what is still read.
    pub fn sweep(&mut self) -> Result<bool> {
        let (code, signature) = (&mut self.virtual_code, self.kernel.signature());
        let needed = sweep::sweep(code);
        self.payload = Payload::lay_out(&self.needs.inputs, &needed, code, signature, self.abi)?;
        Ok(true)
    }

    pub fn legalize(&mut self) -> Result<bool> {
        legalize::legalize(&mut self.virtual_code, self.target);
        Ok(true)
    }

    pub fn guard_sends(&mut self) -> Result<bool> {
        if self.target.fused_threads {
            guard_sends::guard_sends(&mut self.virtual_code, self.target);
        }
        Ok(self.target.fused_threads)
    }

    pub fn split_runs(&mut self) -> Result<bool> {
        split_runs::split_runs(&mut self.virtual_code);
        Ok(true)
    }

    pub fn schedule_for_pressure(&mut self) -> Result<bool> {
        if !self.options.pre_schedule {
            return Ok(true);
        }
        let (liveness, code) = (self.take_liveness()?, &mut self.virtual_code);
        let room = self.options.registers.saturating_sub(HEADROOM) * GRF_BYTES as u32;
        let crowded = liveness.crowded_blocks(&code.registers, room);
        let before = (self.is_checked && !crowded.is_empty()).then(|| order(&code.program));
        if crowded.is_empty() || !sched::reduce_pressure(code, crowded.into_iter(), self.target) {
            self.liveness = Some(liveness);
        }
        if before.is_some_and(|before| !sched::check_order(&before, &code.program).is_empty()) {
            return Err(Diagnostic::internal(
                Span::default(),
                "two instructions that depend on each other were swapped",
            ));
        }
        Ok(true)
    }

    pub fn allocate(&mut self) -> Result<bool> {
        self.unallocated = self.is_checked.then(|| self.virtual_code.clone());
        if regalloc::allocate_flags(&mut self.virtual_code, self.target) {
            self.liveness = None;
        }
        let (target, registers) = (self.target, self.options.registers);
        let settings = regalloc::Settings {
            target,
            registers,
            may_spill: self.relief != Relief::None,
            scratch_bytes: self.needs.scratch_bytes,
        };
        let liveness = self.take_liveness()?;
        let (program, bytes) =
            regalloc::allocate(std::mem::take(&mut self.virtual_code), liveness, &settings)?;
        (self.program, self.scratch_bytes) = (Some(program), bytes);
        if bytes > target.most_scratch {
            let message = format!(
                "at SIMD{} the kernel needs {bytes} bytes of scratch memory, past the limit of {} that a thread has on {target}",
                self.simd.lanes(),
                target.most_scratch
            );
            return Err(Diagnostic::error(Span::default(), message));
        }
        Ok(true)
    }

    pub fn drop_repeated_constants(&mut self) -> Result<bool> {
        Ok(self.options.optimize && constants::drop_repeated(self.physical()))
    }

    pub fn pair_constants(&mut self) -> Result<bool> {
        Ok(self.options.optimize && self.target.qwords && constant_pairs::join(self.physical()))
    }

    pub fn schedule_for_latency(&mut self) -> Result<bool> {
        let (target, options, is_checked) = (self.target, self.options, self.is_checked);
        let program = self.physical();
        let before = is_checked.then(|| order(program));
        if options.post_schedule {
            let is_undone = options.undo == Undo::LongDeps;
            let precision =
                if is_undone { Precision::FirstRegisterOfStrided } else { Precision::Exact };
            sched::schedule_for_latency(program, target, precision);
        }
        self.swaps = before.map_or(Vec::new(), |before| sched::check_order(&before, program));
        Ok(options.post_schedule)
    }

    pub fn load_payload(&mut self) -> Result<bool> {
        let (target, local_ids) = (self.target, self.payload.local_id_bytes);
        if target.loads_payload {
            let (interface, read) =
                (Interface::from(self.kernel.signature()), self.payload.bytes - local_ids);
            let given = read + zebin::unread_bytes(&interface.parameters, &self.payload.entries);
            self.end_of_first_entry = Some(prologue::add(
                self.physical(),
                &prologue::Sizes { local_ids, read, given },
                target,
            ));
        }
        Ok(target.loads_payload)
    }

    pub fn work_around_errata(&mut self) -> Result<bool> {
        let target = self.target;
        errata::work_around(self.physical(), target);
        Ok(true)
    }

    pub fn add_waits(&mut self) -> Result<bool> {
        let target = self.target;
        if target.has_scoreboard() {
            scoreboard::add_waits(self.physical(), target);
        }
        if self.options.undo == Undo::Wait {
            scoreboard::drop_a_wait(self.physical());
        }
        if let Some(last) = self.end_of_first_entry {
            self.entry_with_ids = prologue::align_entry(self.physical(), last);
        }
        Ok(target.has_scoreboard())
    }

    pub fn encode(&mut self) -> Result<bool> {
        let (target, compact) = (self.target, self.options.compact);
        (self.code, self.offsets) = layout::lay_out(self.physical(), target, compact)?;
        Ok(true)
    }

    pub fn verify(&mut self) -> Result<()> {
        let Some(program) = &self.program else { return mir::verify(&self.virtual_code) };
        if let Some(before) = self.unallocated.take() {
            regalloc::check(&before, program)?;
        }
        // Only finished code keeps every rule.
        for instr in program.instrs().filter(|_| !self.code.is_empty()) {
            if let Some(rule) = isa::rules::check(&instr.inst, self.target).first() {
                return Err(invalid(instr, self.target, rule));
            }
        }
        Ok(())
    }

    /// Takes the code out.
    pub fn image(&mut self) -> KernelImage {
        let Interface { kernel, parameters: mut args, constants, group_size, .. } =
            self.kernel.signature().into();
        let (needs, payload) = (std::mem::take(&mut self.needs), std::mem::take(&mut self.payload));
        for (entry, &bits) in (0..).zip(&needs.samplers) {
            sampler::argument(bits)
                .into_iter()
                .for_each(|index| args[index as usize].sampler = Some(entry));
        }
        let instrs = self.program.iter().flat_map(Program::instrs).zip(&self.offsets);
        let relocations = instrs.filter_map(|(instr, &offset)| {
            let Role::Relocated(patch, section) = instr.role else { return None };
            Some(Relocation { at: offset + FULL_BYTES as u32 - 4, patch, section, offset: 0 })
        });
        let intel = (self.abi == Abi::Intel).then(|| IntelDispatch {
            local_id_bytes: payload.local_id_bytes,
            has_barrier: needs.has_barrier,
            has_ordered_ids: needs.has_ordered_ids,
            relocations: relocations.collect(),
            inline_bytes: if self.target.loads_payload { REGISTER } else { 0 },
            entry_with_ids: self.entry_with_ids,
        });
        KernelImage {
            version: Default::default(),
            target: self.target,
            kernel,
            simd: self.simd.lanes(),
            payload_bytes: payload.bytes,
            slm_bytes: needs.slm_bytes,
            stack_bytes_per_lane: needs.stack_bytes,
            scratch_bytes: self.target.scratch_size(self.scratch_bytes),
            args,
            payload: payload.entries,
            images: payload.images,
            samplers: needs.samplers.into_iter().map(sampler::without_argument).collect(),
            constants,
            group_size,
            intel,
            code: std::mem::take(&mut self.code),
        }
    }
}

fn order<R, F>(program: &Program<R, F>) -> Vec<InstrId> {
    program.instrs().map(|instr| instr.id).collect()
}
