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
        let Some(real) = job.dst.real(single) else { return };
        let sources = match job.computation.kind {
            Domain::Real(Type::HF) => Real::F16,
            Domain::Real(Type::DF) => Real::F64,
            _ => single,
        };
        for lane in 0..job.op.lanes {
            let nearest = real.decode(self.result[lane]);
            let [a, b, c] = [0, 1, 2].map(|source| sources.decode(self.raw[source][lane]));
            let side = match (job.computation.kind, job.computation.opcode) {
                (Domain::Integer, _) if nearest.is_infinite() => 0.0.partial_cmp(&nearest),
                (Domain::Integer, _) => Some(self.exact[lane].cmp(&(nearest as i128))),
                (_, Opcode::Mov) => a.partial_cmp(&nearest),
                (_, Opcode::Add) => side_of([a, 1.0, b], nearest),
                (_, Opcode::Mul) => side_of([a, b, 0.0], nearest),
                (_, Opcode::Mad | Opcode::Madm) => side_of([b, c, a], nearest),
                _ => None,
            };
            let is_negative = nearest.is_sign_negative();
            let moves = match direction {
                Rounding::Up => side == Some(Ordering::Greater),
                Rounding::Down => side == Some(Ordering::Less),
                _ => side == Some(if is_negative { Ordering::Greater } else { Ordering::Less }),
            };
            if moves && !job.op.inst.saturate {
                let grows = (side == Some(Ordering::Greater)) != is_negative;
                self.result[lane] =
                    real.flush(self.result[lane].wrapping_add_signed(if grows { 1 } else { -1 }));
            }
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
