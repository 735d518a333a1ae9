//! Makes a kernel's math unit as inexact as Intel's manual allows, where the interpreter's is exact.

use genplay::ir::{BlockId, Comparison, Function, MathFn, Op, Origin, Type, Value, Width};

/// Each result errs fully, up or down by a hash of its argument and the seed.
pub fn degrade(function: &mut Function, seed: u64) {
    for block in function.blocks.indices() {
        for id in std::mem::take(&mut function.blocks[block].insts) {
            let inst = function.insts[id].clone();
            let mut rewriter = Rewriter { function, block, seed };
            let replacement = match (inst.op, inst.ty) {
                (Op::Math(math), Type::F32) => Some(rewriter.inexact(math, inst.args[0])),
                (Op::Div, Type::F32) => {
                    let inverse = rewriter.inexact(MathFn::Rcp, inst.args[1]);
                    Some(rewriter.op(Op::Mul, Type::F32, &[inst.args[0], inverse]))
                }
                _ => None,
            };
            if let Some(value) = replacement {
                (function.insts[id].op, function.insts[id].args) = (Op::Copy, [value][..].into());
            }
            function.blocks[block].insts.push(id);
        }
    }
}

struct Rewriter<'a> {
    function: &'a mut Function,
    block: BlockId,
    seed: u64,
}

impl Rewriter<'_> {
    fn op(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        self.function.append(self.block, op, ty, args, Origin::default())
    }

    fn with(&mut self, op: Op, ty: Type, value: Value, bits: u64) -> Value {
        let constant = self.function.constant(bits, ty.width());
        self.op(op, ty, &[value, constant])
    }

    fn inexact(&mut self, math: MathFn, argument: Value) -> Value {
        let convert = |from| Op::Convert { from, saturate: false };
        let wide = self.op(convert(Type::F32), Type::F64, &[argument]);
        let exact = self.op(Op::Math(math), Type::F64, &[wide]);
        let size = self.op(Op::Abs, Type::F64, &[exact]);
        let binade = self.with(Op::And, Type::U64, exact, f64::INFINITY.to_bits());
        // Rounding to a float then adds up to half a unit more.
        let units = |units: f64| (units - 0.5) * f64::from(f32::EPSILON);
        let (base, factor) = match math {
            MathFn::Rcp | MathFn::Sqrt => (binade, units(1.0)),
            MathFn::Rsq | MathFn::Exp2 => (binade, units(3.0)),
            MathFn::Log2 => (self.with(Op::Max, Type::F64, size, 1f64.to_bits()), units(4.5)),
            MathFn::Sin | MathFn::Cos | MathFn::Pow => panic!("no bound can rest on {math:?}"),
        };
        let error = self.with(Op::Mul, Type::F64, base, factor.to_bits());
        let hash = self.with(Op::Mul, Type::U64, wide, 0x9e37_79b9_7f4a_7c15);
        let hash = self.with(Op::Xor, Type::U64, hash, self.seed << 63);
        let sign = self.with(Op::And, Type::U64, hash, 1 << 63);
        let error = self.op(Op::Xor, Type::U64, &[error, sign]);
        let moved = self.op(Op::Add, Type::F64, &[exact, error]);
        // Past a power of two the rounding is coarser, and would overshoot the bound.
        let next_binade = self.with(Op::Mul, Type::F64, binade, 2f64.to_bits());
        let moved = self.op(Op::Min, Type::F64, &[moved, next_binade]);
        // The manual's tables give zeros and infinities exactly.
        let infinity = self.function.constant(f64::INFINITY.to_bits(), Width::Qword);
        let is_finite = self.op(Op::Compare(Comparison::Lt), Type::F64, &[size, infinity]);
        let is_nonzero = self.with(Op::Compare(Comparison::Ne), Type::F64, size, 0);
        let errs = self.op(Op::And, Type::Bool, &[is_finite, is_nonzero]);
        let result = self.op(Op::Select, Type::F64, &[errs, moved, exact]);
        self.op(convert(Type::F64), Type::F32, &[result])
    }
}
