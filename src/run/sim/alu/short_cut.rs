//! A short cut for plain instructions whose operands fit in dwords and are defined. All that does not
//! depend on the thread is decided ahead, and sixteen lanes are worked at once.

use super::dwords::{Operation, Test, fused};
use crate::{
    hardware::{
        isa::{GRF_BYTES, Inst, Opcode},
        target::Target,
    },
    run::sim::{
        cause::CauseId,
        cells::{Cells, low_bits},
        execute::{Executor, predicate},
        file,
        operand::{Layout, Operand, Place},
        program::{Computation, Op},
        row::{self, LANES, Row},
    },
    support::real::Real,
};

#[derive(Debug)]
pub struct ShortCut {
    operation: Operation,
    sources: [Source; 3],
    destination: Destination,
    pub dst: Operand,
    flag: Option<Flagging>,
    /// The predicate chooses between the sources, and does not keep lanes from writing.
    selects: bool,
    /// The bits of a scalar source that reach the result. A barrier's header is masked out of r0.
    matters: u32,
}

#[derive(Debug)]
enum Source {
    /// With its modifiers applied. An absent source is one too.
    Immediate(u32),
    /// Unmodified dwords at this byte: one for all lanes, or one for each.
    Scalar(u16),
    Dwords(u16),
    Other(Box<Operand>),
}

#[derive(Clone, Copy, Debug)]
enum Destination {
    Null,
    /// Each lane's element is the bits of `mask` in a dword.
    Scalar {
        start: u16,
        mask: u32,
    },
    Dwords {
        start: u16,
        mask: u32,
    },
    Other,
}

#[derive(Clone, Copy, Debug)]
enum Flagging {
    /// The result is all ones or zero already.
    Outcome,
    /// The result is compared with zero, once it has been shifted to the top of its dword.
    Test(Test, u32),
}

impl Source {
    fn new(operand: &Operand) -> Self {
        match operand.place {
            Place::Immediate(bits) => {
                Self::Immediate(interpret(operand, Row::splat(bits as u32)).as_array()[0])
            }
            _ if operand.size != 4 || operand.has_modifier() => Self::Other(operand.clone().into()),
            Place::Direct { layout: Layout::Linear { start, stride: 0 }, .. } => {
                Self::Scalar(start as u16)
            }
            Place::Direct { layout: Layout::Linear { start, stride: 4 }, .. } => {
                Self::Dwords(start as u16)
            }
            _ => Self::Other(operand.clone().into()),
        }
    }
}

impl ShortCut {
    pub fn find(inst: &Inst, computation: &Computation, target: Target) -> Option<Self> {
        let operation = Operation::find(inst, computation, target)?;
        let Computation { opcode, dst, sources, .. } = computation;
        let (selects, mask) = (*opcode == Opcode::Sel, low_bits(8 * dst.size) as u32);
        let flagging = |cond| match opcode {
            Opcode::Cmp => Flagging::Outcome,
            _ => Flagging::Test(Test::new(cond, dst.ty.is_signed_integer()), mask.leading_zeros()),
        };
        Some(Self {
            operation,
            sources: [0, 1, 2]
                .map(|index| sources.get(index).map_or(Source::Immediate(0), Source::new)),
            dst: dst.clone(),
            destination: match dst.place {
                Place::Null => Destination::Null,
                Place::Direct { layout: Layout::Linear { start, .. }, .. }
                    if inst.exec.size == 1 =>
                {
                    Destination::Scalar { start: start as u16, mask }
                }
                Place::Direct { layout: Layout::Linear { start, stride: 4 }, .. } => {
                    Destination::Dwords { start: start as u16, mask }
                }
                _ => Destination::Other,
            },
            flag: inst.cond.filter(|_| !selects).map(flagging),
            selects,
            matters: match (operation, sources.get(1).map(Source::new)) {
                (Operation::And, Some(Source::Immediate(bits))) => bits,
                _ => u32::MAX,
            },
        })
    }

    /// Runs the instruction and gives true, or else changes nothing and gives false. Results must
    /// go to the nearest, and the registers may keep no journal.
    #[inline(always)]
    pub fn run(&self, op: &Op, registers: &mut Cells, unmasked: u32, float: Real) -> bool {
        let (predicate, lanes) = (predicate(op, registers), op.lanes);
        if predicate.undefined != 0 {
            return false;
        }
        let enabled = if self.selects { unmasked } else { unmasked & predicate.value };
        let mut undefined = 0;
        // Lanes past the instruction's may hold anything, and the architecture registers leave room to read them.
        macro_rules! read {
            ($index:literal) => {
                match self.sources[$index] {
                    Source::Immediate(bits) => Row::splat(bits),
                    Source::Scalar(start) => {
                        if row::dword(&registers.undefined, start.into()) & self.matters != 0 {
                            undefined = u32::MAX;
                        }
                        Row::splat(row::dword(&registers.bytes, start.into()))
                    }
                    Source::Dwords(start) => {
                        undefined |= row::nonzero(row::at(&registers.undefined, start.into()));
                        row::at(&registers.bytes, start.into())
                    }
                    Source::Other(ref operand) => {
                        let (values, flaws) = read_region(operand, registers, lanes);
                        undefined |= flaws;
                        values
                    }
                }
            };
        }

        let (a, b) = (read!(0), read!(1));
        let result = match self.operation {
            Operation::FloatMad => fused(&[b, read!(2), a], float),
            ref operation => operation.apply(a, b, predicate.value, float),
        };
        if undefined & enabled != 0 {
            return false;
        }
        match self.destination {
            Destination::Null => {}
            Destination::Scalar { start, mask } => {
                let mask = mask & enabled.wrapping_neg();
                row::blend_dword(&mut registers.bytes, start.into(), result.as_array()[0], mask);
                row::blend_dword(&mut registers.undefined, start.into(), 0, mask);
            }
            Destination::Dwords { start, mask: u32::MAX } if enabled == 0xffff => {
                row::write(&mut registers.bytes, start.into(), result);
                row::write(&mut registers.undefined, start.into(), Row::ZERO);
            }
            Destination::Dwords { start, mask } => {
                let on = row::spread(enabled) & Row::splat(mask);
                row::blend(&mut registers.bytes, start.into(), result, on);
                row::blend(&mut registers.undefined, start.into(), Row::ZERO, on);
            }
            Destination::Other => write_region(&self.dst, registers, result, lanes, enabled),
        }
        let truths = match self.flag {
            None => return true,
            Some(Flagging::Outcome) => result,
            Some(Flagging::Test(test, shift)) => test.of_integers(result << shift, Row::ZERO),
        };
        let (at, shift) = (file::flag(op.inst.flag), op.inst.exec.offset);
        row::blend_dword(&mut registers.bytes, at, row::mask(truths) << shift, enabled << shift);
        row::blend_dword(&mut registers.undefined, at, 0, enabled << shift);
        true
    }
}

impl Executor<'_> {
    /// Runs the instruction and gives true, or else leaves that to the general path.
    pub(super) fn take_short_cut(&mut self) -> bool {
        let (op, unmasked, float) = (self.op, self.unmasked(), self.thread.single());
        let is_usual = self.thread.registers.journal.is_none() && self.thread.rounding().is_none();
        let Some(cut) = op.short_cut.as_ref().filter(|_| is_usual) else { return false };
        self.note_masked_dst(&cut.dst, unmasked);
        cut.run(op, &mut self.thread.registers, unmasked, float)
            || (unmasked == op.all && op.inst.pred.is_none() && self.copy_with_flaws(cut))
    }

    /// Every thread copies r0, most of which is undefined.
    #[inline(never)]
    fn copy_with_flaws(&mut self, cut: &ShortCut) -> bool {
        let (
            Operation::Move,
            &Source::Dwords(from),
            Destination::Dwords { start: to, mask: u32::MAX },
            None,
        ) = (cut.operation, &cut.sources[0], cut.destination, cut.flag)
        else {
            return false;
        };
        let (from, to) = (usize::from(from), usize::from(to));
        if from % GRF_BYTES != 0 || 4 * self.op.lanes != GRF_BYTES {
            return false;
        }
        let (registers, source) = (&mut self.thread.registers, from..from + GRF_BYTES);
        registers.bytes.copy_within(source.clone(), to);
        registers.undefined.copy_within(source.clone(), to);
        registers.causes.copy_within(source, to);
        let unwritten = self.shared.causes.of_register(CauseId::UNWRITTEN, from);
        registers.causes[to..][..GRF_BYTES]
            .iter_mut()
            .filter(|cause| **cause == CauseId::UNWRITTEN)
            .for_each(|cause| *cause = unwritten);
        true
    }
}

/// The values, and the lanes that have undefined bits.
#[inline(never)]
fn read_region(source: &Operand, registers: &Cells, lanes: usize) -> (Row, u32) {
    let Place::Direct { layout, .. } = &source.place else { return (Row::ZERO, 0) };
    let (bytes, undefined) = (&registers.bytes[..], &registers.undefined[..]);
    let (values, flaws) = match *layout {
        Layout::Linear { start, stride: 0 } => {
            (Row::splat(row::dword(bytes, start)), Row::splat(row::dword(undefined, start)))
        }
        Layout::Linear { start, stride: 2 } => {
            (row::words(bytes, start), row::words(undefined, start))
        }
        Layout::Linear { start, stride: 4 } => (row::at(bytes, start), row::at(undefined, start)),
        _ => {
            let starts: [_; LANES] = std::array::from_fn(|lane| layout.at(lane.min(lanes - 1)));
            let read = |plane| Row::from_array(starts.map(|start| row::dword(plane, start)));
            (read(bytes), read(undefined))
        }
    };
    let mask = Row::splat(low_bits(8 * source.size) as u32);
    (interpret(source, values & mask), row::nonzero(flaws & mask))
}

#[inline(never)]
fn write_region(dst: &Operand, registers: &mut Cells, values: Row, lanes: usize, enabled: u32) {
    if let Place::Direct { layout, .. } = &dst.place {
        layout.scatter(registers, dst.size, &values.to_array().map(u64::from)[..lanes], enabled);
    }
}

/// Extends a source's sign and applies its modifiers.
#[inline(always)]
fn interpret(source: &Operand, mut values: Row) -> Row {
    if source.size < 4 && source.ty.is_signed_integer() {
        let unused = 32 - 8 * source.size as u32;
        values = ((values << unused).cast_signed() >> unused).cast_unsigned();
    }
    if source.has_modifier() && source.ty.is_float() {
        let (clear, flip) = (u32::from(source.abs) << 31, u32::from(source.negate) << 31);
        values & Row::splat(!clear) ^ Row::splat(flip)
    } else if source.negate {
        Row::ZERO - values
    } else {
        values
    }
}
