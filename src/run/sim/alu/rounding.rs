//! The rounding modes other than to nearest. A result is first rounded to nearest, and then moved
//! by one place if the exact one lies on the wanted side.

use std::cmp::Ordering;

use super::{Job, Workspace};
use crate::{
    hardware::isa::{Opcode, Type},
    ir::Rounding,
    run::sim::program::Domain,
    support::real::Real,
};

impl Workspace {
    #[cold]
    pub(super) fn round_towards(&mut self, direction: Rounding, job: Job, single: Real) {
        let (kind, opcode) = (job.computation.kind, job.computation.opcode);
        let is_test = matches!(opcode, Opcode::Cmp | Opcode::Cmpn);
        let Some(real) = job.dst.real(single).filter(|_| !is_test) else { return };
        let sources = match kind {
            Domain::Real(Type::HF) => Real::F16,
            Domain::Real(Type::DF) => Real::F64,
            _ => single,
        };
        let mut has_moved = false;
        for lane in 0..job.op.lanes {
            let unmoved = self.result[lane];
            let nearest = real.decode(unmoved);
            let [a, b, c] = [0, 1, 2].map(|source| sources.decode(self.raw[source][lane]));
            let sum = match opcode {
                _ if kind == Domain::Integer => None,
                Opcode::Add => Some([a, 1.0, b]),
                Opcode::Mac => Some([a, b, c]),
                Opcode::Mad | Opcode::Madm => Some([b, c, a]),
                _ => None,
            };
            let side = match (kind, opcode) {
                (Domain::Integer, _) if nearest.is_infinite() => 0.0.partial_cmp(&nearest),
                (Domain::Integer, _) => Some(self.exact[lane].cmp(&(nearest as i128))),
                (_, Opcode::Mov) => a.partial_cmp(&nearest),
                (_, Opcode::Mul) => side_of([a, b, 0.0], nearest),
                _ => sum.and_then(|sum| side_of(sum, nearest)),
            };
            let is_negative = nearest.is_sign_negative();
            let moves = match direction {
                Rounding::Up => side == Some(Ordering::Greater),
                Rounding::Down => side == Some(Ordering::Less),
                _ => side == Some(if is_negative { Ordering::Greater } else { Ordering::Less }),
            };
            let grows = (side == Some(Ordering::Greater)) != is_negative;
            // Only a result that was saturated to zero can lie on the far side of it.
            if moves && (grows || nearest != 0.0) {
                self.result[lane] =
                    real.flush(self.result[lane].wrapping_add_signed(if grows { 1 } else { -1 }));
            }
            // Rounded down, an exact sum of zero is −0, unless both its terms are +0.
            let is_signed =
                |[a, b, c]: [f64; 3]| (a * b).is_sign_negative() || c.is_sign_negative();
            if direction == Rounding::Down
                && nearest == 0.0
                && side.is_none()
                && sum.is_some_and(is_signed)
            {
                self.result[lane] = real.encode(-0.0);
            }
            let is_moved = self.result[lane] != unmoved;
            has_moved |= is_moved;
            // The accumulator's copy has the format of the operation.
            if is_moved && kind == Domain::Real(job.dst.ty) {
                self.second[lane] = self.result[lane].into();
            }
        }
        if has_moved {
            self.finish_reals(job, real);
        }
    }
}

/// On which side of `rounded` the exact a·b + c lies.
fn side_of([a, b, c]: [f64; 3], rounded: f64) -> Option<Ordering> {
    if rounded.is_infinite() {
        return [a, b, c].iter().all(|it| it.is_finite()).then(|| 0.0f64.total_cmp(&rounded));
    }
    let product = a * b;
    // Knuth's two-sum keeps what each addition loses, as parts that do not overlap.
    let mut parts = vec![libm::fma(a, b, -product), product];
    for mut sum in [c, -rounded] {
        for part in &mut parts {
            let total = sum + *part;
            let taken = total - sum;
            (sum, *part) = (total, (sum - (total - taken)) + (*part - taken));
        }
        parts.push(sum);
    }
    parts.into_iter().rfind(|&part| part != 0.0)?.partial_cmp(&0.0)
}
