//! Integer instructions. They work on exact values, as the hardware's wide datapath does, and
//! narrow the result last.

use super::{Job, Workspace, holds, mask_of, no_such_form};
use crate::{
    hardware::{
        isa::{Cond, Detail, MathFn, Opcode},
        target::{Generation, Target},
    },
    run::sim::{
        cells::low_bits,
        execute::Fatal,
        file,
        operand::{MAX_LANES, Operand},
        thread::Thread,
    },
};

impl Workspace {
    pub(super) fn compute_integers(
        &mut self,
        job: Job,
        thread: &Thread,
        target: Target,
    ) -> Result<(), Fatal> {
        let Job { op, computation, dst, sources, .. } = job;
        let lanes = op.lanes.min(MAX_LANES);
        let inverts = inverts(computation.opcode, target);
        for ((source, raw), out) in sources.iter().zip(&self.raw).zip(&mut self.integers) {
            widen(source, &raw[..lanes], &mut out[..lanes], thread, inverts);
        }
        let ([a, b, c], exact) = (&self.integers, &mut self.exact);
        macro_rules! each {
            (|$a:pat_param, $b:pat_param, $c:pat_param| $value:expr) => {
                for lane in 0..lanes {
                    let ($a, $b, $c) = (a[lane], b[lane], c[lane]);
                    exact[lane] = $value;
                }
            };
        }
        let bits = shift_width(job);
        let count = |b: i128| b as u32 & (bits - 1);
        let compared = |cond| mask_of(lanes, |lane| holds(cond, Some(a[lane].cmp(&b[lane]))));
        match (computation.opcode, computation.function) {
            (Opcode::Mov, _) => each!(|a, _, _| a),
            (Opcode::Not, _) => each!(|a, _, _| !a),
            (Opcode::And, _) => each!(|a, b, _| a & b),
            (Opcode::Or, _) => each!(|a, b, _| a | b),
            (Opcode::Xor, _) => each!(|a, b, _| a ^ b),
            (Opcode::Shl, _) => each!(|a, b, _| a << count(b)),
            (Opcode::Shr, _) => {
                each!(|a, b, _| ((a as u64 & low_bits(bits as usize)) >> count(b)).into())
            }
            (Opcode::Asr, _) => each!(|a, b, _| a >> count(b)),
            (Opcode::Add | Opcode::Addc, _) => each!(|a, b, _| a + b),
            (Opcode::Add3, _) => each!(|a, b, c| a + b + c),
            (Opcode::Mad, _) => each!(|a, b, c| a.wrapping_add(b.wrapping_mul(c))),
            (Opcode::Dp4a, _) => {
                each!(|a, b, c| a + dot_product([(b, &sources[1]), (c, &sources[2])]))
            }
            (Opcode::Bfn, _) => each!(|a, b, c| by_truth_table(op.inst.detail, [a, b, c])),
            (Opcode::Rol, _) => each!(|a, b, _| rotate_left(a, b, dst.size)),
            (Opcode::Ror, _) => each!(|a, b, _| rotate_left(a, -b, dst.size)),
            (Opcode::Subb, _) => each!(|a, b, _| a - b),
            (Opcode::Avg, _) => each!(|a, b, _| (a + b + 1) >> 1),
            (Opcode::Mul, _) if takes_low_word(job, target) => each!(|a, b, _| a * (b & 0xffff)),
            (Opcode::Mul, _) => each!(|a, b, _| a.wrapping_mul(b)),
            (Opcode::Mac, _) => each!(|a, b, c| a.wrapping_mul(b).wrapping_add(c)),
            (Opcode::Mach, _) => each!(|a, b, c| a.wrapping_mul(b & !0xffff).wrapping_add(c)),
            (Opcode::Lzd, _) => each!(|a, _, _| (a as u32).leading_zeros().into()),
            (Opcode::Fbh, _) => each!(|a, _, _| first_bit(a.max(!a) as u32, u32::leading_zeros)),
            (Opcode::Fbl, _) => each!(|a, _, _| first_bit(a as u32, u32::trailing_zeros)),
            (Opcode::Cbit, _) => each!(|a, _, _| (a as u32).count_ones().into()),
            (Opcode::Bfrev, _) => each!(|a, _, _| (a as u32).reverse_bits().into()),
            (Opcode::Bfe, _) => {
                each!(|a, b, c| extract(a, b, c, sources[2].ty.is_signed_integer()))
            }
            (Opcode::Bfi1, _) => each!(|a, b, _| ((1 << (a & 31)) - 1) << (b & 31)),
            (Opcode::Bfi2, _) => each!(|a, b, c| insert(a, b, c)),
            (Opcode::Sel, _) => {
                let first = op.inst.cond.map_or(job.predicate.value, compared);
                (0..lanes).for_each(|lane| {
                    exact[lane] = if first >> lane & 1 != 0 { a[lane] } else { b[lane] }
                });
            }
            (Opcode::Csel, _) => {
                let cond = op.inst.cond.unwrap_or(Cond::Ne);
                each!(|a, b, c| if holds(cond, Some(c.cmp(&0))) { a } else { b });
            }
            (Opcode::Cmp | Opcode::Cmpn, _) => {
                self.set_comparison(op.inst.cond.map_or(0, compared), lanes);
                return Ok(());
            }
            (_, Some(MathFn::IntQuotient | MathFn::IntDivBoth)) => {
                each!(|a, b, _| a.checked_div(b).unwrap_or(-1))
            }
            (_, Some(MathFn::IntRemainder)) => each!(|a, b, _| a.checked_rem(b).unwrap_or(-1)),
            _ => return Err(no_such_form(job, "integers")),
        }
        if computation.second_dst.is_some() {
            for lane in 0..lanes {
                self.second[lane] = match computation.opcode {
                    Opcode::Addc | Opcode::Subb => i128::from(exact[lane] >> 32 != 0),
                    Opcode::Math => a[lane].checked_rem(b[lane]).unwrap_or(-1),
                    _ => exact[lane],
                };
            }
        }
        // From Gen11, `mach` gives the low dword unless it writes the accumulator.
        if computation.opcode == Opcode::Mach
            && (op.inst.control.acc_write || target.generation < Generation::Gen11)
        {
            exact[..lanes].iter_mut().for_each(|value| *value >>= 32);
        }
        match dst.real(thread.single()) {
            Some(real) => {
                (0..lanes).for_each(|lane| self.result[lane] = real.of_integer(self.exact[lane]));
                self.finish_reals(job, real);
            }
            None => self.narrow(job),
        }
        Ok(())
    }

    pub(super) fn set_comparison(&mut self, flags: u32, lanes: usize) {
        self.flags = flags;
        for (lane, result) in self.result[..lanes].iter_mut().enumerate() {
            *result = u64::from(flags >> lane & 1).wrapping_neg();
        }
    }

    /// Fits the exact results to an integer destination, and tests what it then holds.
    pub(super) fn narrow(&mut self, job: Job) {
        let (lanes, dst) = (job.op.lanes, job.dst);
        let top = i128::from(low_bits(8 * dst.size) >> u32::from(dst.ty.is_signed_integer()));
        let bottom = if dst.ty.is_signed_integer() { !top } else { 0 };
        let pairs = self.result[..lanes].iter_mut().zip(&self.exact);
        if job.op.inst.saturate {
            pairs.for_each(|(result, exact)| *result = *exact.clamp(&bottom, &top) as u64);
        } else {
            pairs.for_each(|(result, exact)| *result = *exact as u64);
        }
        self.flags = match job.op.inst.cond {
            Some(Cond::Overflow) => {
                mask_of(lanes, |lane| !(bottom..=top).contains(&self.exact[lane]))
            }
            Some(cond) => {
                mask_of(lanes, |lane| holds(cond, Some(extend(dst, self.result[lane]).cmp(&0))))
            }
            None => 0,
        };
    }
}

/// From Gen8, negation on a logic instruction is bitwise.
pub fn inverts(opcode: Opcode, target: Target) -> bool {
    opcode.is_logic() && target.generation >= Generation::Gen8
}

/// Whether a multiply ignores the high word of its second source.
pub fn takes_low_word(job: Job, target: Target) -> bool {
    !target.dword_multiply && job.sources[1].size == 4
}

/// The bits that a shift works on.
pub fn shift_width(job: Job) -> u32 {
    if job.dst.size == 8 || job.sources[0].size == 8 { 64 } else { 32 }
}

/// The value of an operand's bits.
#[inline]
pub fn extend(operand: &Operand, bits: u64) -> i128 {
    let unused = 64 - 8 * operand.size;
    if operand.ty.is_signed_integer() {
        ((bits << unused) as i64 >> unused).into()
    } else {
        (bits << unused >> unused).into()
    }
}

#[inline]
fn widen(source: &Operand, raw: &[u64], out: &mut [i128], thread: &Thread, inverts: bool) {
    if source.is_accumulator() {
        for (lane, (out, &raw)) in out.iter_mut().zip(raw).enumerate() {
            let word = source.at(lane).map_or(0, |at| (at - file::ACCUMULATOR) / 2);
            *out = i128::from(thread.accumulator_high.get(word).copied().unwrap_or(0))
                << (8 * source.size)
                | i128::from(raw);
        }
    } else if source.ty.is_signed_integer() {
        out.iter_mut().zip(raw).for_each(|(out, &raw)| *out = extend(source, raw));
    } else {
        out.iter_mut().zip(raw).for_each(|(out, &raw)| *out = raw.into());
    }
    if source.abs && !inverts {
        out.iter_mut().for_each(|value| *value = value.abs());
    }
    if source.negate {
        out.iter_mut().for_each(|value| *value = !*value + i128::from(!inverts));
    }
}

/// All ones where there is no set bit.
fn first_bit(bits: u32, count_zeros: fn(u32) -> u32) -> i128 {
    if bits == 0 { u32::MAX } else { count_zeros(bits) }.into()
}

pub fn extract(width: i128, offset: i128, value: i128, is_signed: bool) -> i128 {
    let offset = offset as u32 & 31;
    let width = (width as u32 & 31).min(32 - offset);
    if width == 0 {
        return 0;
    }
    let at_top = (value as u32) << (32 - width - offset);
    if is_signed { (at_top as i32 >> (32 - width)).into() } else { (at_top >> (32 - width)).into() }
}

pub fn insert(mask: i128, field: i128, rest: i128) -> i128 {
    let mask = mask as u32;
    ((field as u32).wrapping_shl(mask.trailing_zeros()) & mask | rest as u32 & !mask).into()
}

pub fn rotate_left(value: i128, count: i128, bytes: usize) -> i128 {
    if bytes == 2 {
        (value as u16).rotate_left(count as u32).into()
    } else {
        (value as u32).rotate_left(count as u32).into()
    }
}

pub fn by_truth_table(detail: Detail, sources: [i128; 3]) -> i128 {
    let table = if let Detail::TruthTable(table) = detail { table } else { 0 };
    let term = |row: u8| {
        (0..3).fold(-1, |term, index| {
            term & if row >> index & 1 != 0 { sources[index] } else { !sources[index] }
        })
    };
    (0..8).filter(|row| table >> row & 1 != 0).fold(0, |bits, row| bits | term(row))
}

/// The bytes of a source are signed if its type is.
fn dot_product(sources: [(i128, &Operand); 2]) -> i128 {
    let [a, b] = sources.map(|(value, source)| {
        (value as u32).to_le_bytes().map(|byte| {
            if source.ty.is_signed_integer() { i128::from(byte as i8) } else { byte.into() }
        })
    });
    a.into_iter().zip(b).map(|(a, b)| a * b).sum()
}
