//! Real instructions, and conversions from reals.

use std::cmp::Ordering;

use super::{Job, Workspace, holds, integer::extend, mask_of, no_such_form};
use crate::{
    hardware::{
        isa::{Cond, MathFn, Opcode, Type},
        target::{Generation, Target},
    },
    run::sim::{
        execute::Fatal,
        operand::{MAX_LANES, Operand},
    },
    support::real::Real,
};

impl Workspace {
    /// `single` is how the thread treats floats.
    pub(super) fn compute_reals(
        &mut self,
        job: Job,
        ty: Type,
        single: Real,
        target: Target,
    ) -> Result<(), Fatal> {
        let real = match ty {
            Type::HF => Real::F16,
            Type::DF => Real::F64,
            _ => single,
        };
        let Job { op, computation, sources, .. } = job;
        let lanes = op.lanes.min(MAX_LANES);
        let selects = computation.opcode == Opcode::Sel && op.inst.cond.is_none();
        for (source, raw) in sources.iter().zip(&mut self.raw) {
            prepare(source, &mut raw[..lanes], real, single);
        }
        let ([a, b, c], result) = (&self.raw, &mut self.result);
        macro_rules! each {
            (|$a:pat_param, $b:pat_param, $c:pat_param| $value:expr) => {
                for lane in 0..lanes {
                    let ($a, $b, $c) = (a[lane], b[lane], c[lane]);
                    result[lane] = $value;
                }
            };
        }
        let is_nan = |bits| real.decode(bits).is_nan();
        match (computation.opcode, op.inst.cond) {
            // The common cases name their format, which lets their loops be compiled for it alone.
            (Opcode::Add, _) if real == Real::F32 => each!(|a, b, _| Real::F32.add(a, b)),
            (Opcode::Mul, _) if real == Real::F32 => each!(|a, b, _| Real::F32.mul(a, b)),
            (Opcode::Mad, _) if real == Real::F32 => each!(|a, b, c| Real::F32.mad(b, c, a)),
            (Opcode::Add, _) => each!(|a, b, _| real.add(a, b)),
            (Opcode::Mul, _) => each!(|a, b, _| real.mul(a, b)),
            (Opcode::Mad | Opcode::Madm, _) => each!(|a, b, c| real.mad(b, c, a)),
            (Opcode::Mac, _) => each!(|a, b, c| real.mad(a, b, c)),
            (Opcode::Lrp, _) => each!(|a, b, c| real.lerp(a, b, c)),
            (Opcode::Mov, _) => each!(|a, _, _| a),
            (Opcode::Frc, _) => each!(|a, _, _| real.sub(a, real.floor(a))),
            (Opcode::Rndd, _) => each!(|a, _, _| real.floor(a)),
            (Opcode::Rndu, _) => each!(|a, _, _| real.ceil(a)),
            (Opcode::Rndz, _) => each!(|a, _, _| real.trunc(a)),
            (Opcode::Rnde, _) => each!(|a, _, _| real.round_even(a)),
            (Opcode::Sel, _) if selects => self.select(job),
            // Gen7 takes the two zeros to be equal, and then picks as its condition says.
            (Opcode::Sel, Some(cond @ (Cond::Lt | Cond::Ge)))
                if target.generation < Generation::Gen8 =>
            {
                let equal = |a, b| if cond == Cond::Ge { real.flush(a) } else { real.flush(b) };
                let extreme = |a, b| if cond == Cond::Ge { real.max(a, b) } else { real.min(a, b) };
                each!(|a, b, _| if real.compare(a, b) == Some(Ordering::Equal) {
                    equal(a, b)
                } else {
                    extreme(a, b)
                });
            }
            (Opcode::Sel, Some(Cond::Lt)) => each!(|a, b, _| real.min(a, b)),
            (Opcode::Sel, Some(Cond::Ge)) => each!(|a, b, _| real.max(a, b)),
            (Opcode::Sel, Some(cond)) => {
                each!(|a, b, _| real.flush(if holds(cond, real.compare(a, b)) { a } else { b }));
            }
            (Opcode::Csel, Some(cond)) => {
                each!(|a, b, c| if holds(cond, real.compare(c, 0)) { a } else { b })
            }
            (Opcode::Cmp | Opcode::Cmpn, Some(cond)) => {
                let flags = mask_of(lanes, |lane| match computation.opcode {
                    Opcode::Cmpn if is_nan(b[lane]) => cond != Cond::Ne,
                    _ => holds(cond, real.compare(a[lane], b[lane])),
                });
                self.set_comparison(flags, lanes);
                return Ok(());
            }
            (Opcode::Math, _) => match computation.function {
                Some(MathFn::Inv) => each!(|a, _, _| real.rcp(a)),
                Some(MathFn::Log) => each!(|a, _, _| real.log2(a)),
                Some(MathFn::Exp) => each!(|a, _, _| real.exp2(a)),
                Some(MathFn::Sqrt) => each!(|a, _, _| real.sqrt(a)),
                Some(MathFn::Rsq) => each!(|a, _, _| real.rsq(a)),
                Some(MathFn::Sin) => each!(|a, _, _| real.sin(a)),
                Some(MathFn::Cos) => each!(|a, _, _| real.cos(a)),
                Some(MathFn::Fdiv) => each!(|a, b, _| real.div(a, b)),
                Some(MathFn::Pow) => each!(|a, b, _| real.pow(a, b)),
                Some(function @ (MathFn::Invm | MathFn::Rsqrtm)) => {
                    let started = |lane: usize| start_macro(function, real, a[lane], b[lane]);
                    (0..lanes).for_each(|lane| result[lane] = started(lane).0);
                    self.flags = mask_of(lanes, |lane| started(lane).1);
                    return Ok(());
                }
                _ => return Err(no_such_form(job, "reals")),
            },
            _ => return Err(no_such_form(job, "reals in this way")),
        }
        if computation.second_dst.is_some() {
            (0..lanes).for_each(|lane| self.second[lane] = self.result[lane].into());
        }
        self.convert(job, real, single);
        Ok(())
    }

    /// Brings the results to the destination's type.
    fn convert(&mut self, job: Job, from: Real, single: Real) {
        let (dst, results) = (job.dst, &mut self.result[..job.op.lanes]);
        let Some(to) = dst.real(single) else {
            let (width, is_signed) = (8 * dst.size as u32, dst.ty.is_signed_integer());
            for (exact, result) in self.exact.iter_mut().zip(results) {
                *exact = extend(dst, from.to_integer(*result, width, is_signed));
            }
            return self.narrow(job);
        };
        if to != from {
            results.iter_mut().for_each(|result| *result = from.convert(*result, to));
        }
        self.finish_reals(job, to);
    }

    /// Saturates results of the destination's type, and tests them.
    pub(super) fn finish_reals(&mut self, job: Job, real: Real) {
        let results = &mut self.result[..job.op.lanes];
        if job.op.inst.saturate {
            results.iter_mut().for_each(|result| *result = real.saturate(*result));
        }
        self.flags = job.op.inst.cond.map_or(0, |cond| {
            mask_of(results.len(), |lane| match cond {
                Cond::Overflow => real.decode(results[lane]).is_infinite(),
                _ => holds(cond, real.compare(results[lane], 0)),
            })
        });
    }
}

/// Brings a source to the format of the operation, and applies its modifiers.
#[inline]
fn prepare(source: &Operand, lanes: &mut [u64], real: Real, single: Real) {
    match source.real(single) {
        Some(own) if own == real => {}
        Some(own) => lanes.iter_mut().for_each(|bits| *bits = own.convert(*bits, real)),
        None => lanes.iter_mut().for_each(|bits| *bits = real.of_integer(extend(source, *bits))),
    }
    if source.abs {
        lanes.iter_mut().for_each(|bits| *bits = real.abs(*bits));
    }
    if source.negate {
        lanes.iter_mut().for_each(|bits| *bits = real.neg(*bits));
    }
}

/// The first step of a correctly rounded division or square root: an estimate for `madm` to refine,
/// or else the final result, with the early-out flag.
///
/// The hardware refines with extra bits of exponent. Here any operand that would need those goes
/// out early, which gives the same final result.
fn start_macro(function: MathFn, real: Real, a: u64, b: u64) -> (u64, bool) {
    let limit = if real == Real::F64 { 1e100 } else { 1e10 };
    let is_tame = |bits| (1.0 / limit..limit).contains(&real.decode(bits).abs());
    match function {
        MathFn::Invm if is_tame(a) && is_tame(b) => (real.rcp(b), false),
        MathFn::Invm => (real.encode(real.decode(a) / real.decode(b)), true),
        _ if is_tame(a) && real.decode(a) > 0.0 => (real.rsq(a), false),
        _ => (real.sqrt(a), true),
    }
}
