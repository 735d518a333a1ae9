//! Every operation, and random expressions of them, give the same bits after the passes, on the
//! values where arithmetic goes wrong.

use fastrand::Rng;
use genplay::{
    hardware::target::Target,
    ir::{
        Access, Argument, ArgumentKind, Comparison, Function, Input, MathFn, Op, Origin, Rounding,
        Signature, Type, Value, Width, evaluate,
    },
    run::launch::{Content, Launch},
    support::{options::Options, real::Real},
};

use super::{interpreted, optimised, scaled};

const COMPARISONS: [Comparison; 6] = {
    use Comparison::{Eq, Ge, Gt, Le, Lt, Ne};
    [Eq, Ne, Lt, Le, Gt, Ge]
};

const BINARY: [Op; 18] = [
    Op::Add,
    Op::Sub,
    Op::Mul,
    Op::And,
    Op::Or,
    Op::Xor,
    Op::Shl,
    Op::Shr,
    Op::Asr,
    Op::Min,
    Op::Max,
    Op::Div,
    Op::Rem,
    Op::MulHigh,
    Op::AddSat,
    Op::SubSat,
    Op::HalfAdd,
    Op::RoundedHalfAdd,
];

const UNARY: [Op; 4] = [Op::Neg, Op::Abs, Op::Not, Op::SwapBytes];

/// Each item has a record of four qwords: three operands, and room for the result.
struct Kernel {
    function: Function,
    record: Value,
}

impl Kernel {
    fn new() -> Self {
        let buffer = Argument {
            name: "io".into(),
            kind: ArgumentKind::Global { bti: 2 },
            align: 8,
            type_name: String::new(),
        };
        let signature =
            Signature { name: "k".into(), arguments: vec![buffer], ..Default::default() };
        let mut function = Function::new(signature);
        let args =
            [function.input(Input::GroupId(0), Width::Dword), function.constant(32, Width::Dword)];
        let mut kernel = Self { function, record: args[0] };
        kernel.record = kernel.op(Op::Mul, Type::U32, &args);
        kernel
    }

    fn op(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        self.function.append(Function::ENTRY, op, ty, args, Origin::default())
    }

    fn place(&mut self, field: u64) -> [Value; 2] {
        let [surface, offset] =
            [2, 8 * field].map(|bits| self.function.constant(bits, Width::Dword));
        [surface, self.op(Op::Add, Type::U32, &[self.record, offset])]
    }

    fn operand(&mut self, field: u64, ty: Type) -> Value {
        let place = self.place(field);
        self.op(Op::Load(Access { align: 4, volatile: false }), ty, &place)
    }

    fn finish(mut self, mut result: Value) -> Function {
        if self.function.width(result) == Width::Bool {
            let [yes, no] = [1, 0].map(|bits| self.function.constant(bits, Width::Dword));
            result = self.op(Op::Select, Type::U32, &[result, yes, no]);
        }
        let [surface, address] = self.place(3);
        let (op, ty) = (
            Op::Store(Access { align: 4, volatile: false }),
            self.function.width(result).unsigned(),
        );
        let store =
            self.function.add_inst(op, ty, &[surface, address, result], 0, Origin::default());
        self.function.blocks[Function::ENTRY].insts.push(store);
        self.function
    }
}

fn results(function: &Function, operands: &[[u64; 3]]) -> Vec<u64> {
    let records = operands.iter().flat_map(|&[a, b, c]| [a, b, c, 0]).flat_map(u64::to_le_bytes);
    let launch = serde_json::json!({
        "kernel": "k", "global": [operands.len()], "local": [1], "offset": [0],
        "args": [{ "name": "io", "type": "u64", "buffer": "" }],
    });
    let mut launch: Launch = Launch::from_json(&launch.to_string()).unwrap();
    launch.args[0].content = Content::Buffer(records.collect());
    let buffers =
        interpreted(function, &launch).unwrap_or_else(|error| panic!("{error}\n{function}"));
    buffers[0]
        .data
        .chunks(32)
        .map(|record| u64::from_le_bytes(record[24..].try_into().unwrap()))
        .collect()
}

/// Runs of ones and zeros, and their neighbours.
fn awkward_integer(rng: &mut Rng) -> u64 {
    let bit = |rng: &mut Rng| {
        let at = if rng.bool() {
            rng.u32(0..64)
        } else {
            [0, 7, 8, 15, 16, 31, 32, 63][rng.usize(0..8)]
        };
        1u64 << at
    };
    let bits = match rng.u8(0..6) {
        0 => rng.u64(..) >> rng.u32(0..64),
        1 => bit(rng).wrapping_sub(bit(rng)),
        2 => bit(rng) | bit(rng) | bit(rng),
        3 => rng.u64(0..40),
        _ => bit(rng),
    };
    let bits = bits.wrapping_add([0, 0, 0, 1, u64::MAX][rng.usize(0..5)]);
    if rng.u8(0..4) == 0 { bits.wrapping_neg() } else { bits }
}

fn awkward(rng: &mut Rng, ty: Type) -> u64 {
    let fraction_bits = match ty {
        Type::F16 => 10,
        Type::F32 => 23,
        Type::F64 => 52,
        _ => return awkward_integer(rng) & ty.width().mask(),
    };
    let top = ty.width().mask() >> 1 >> fraction_bits;
    let exponent = match rng.u8(0..8) {
        0 => rng.u64(0..3),
        1 => top - rng.u64(0..3),
        2 | 3 => rng.u64(0..=top),
        4 => top / 2 - rng.u64(0..top / 2).min(rng.u64(0..30)),
        _ => (top / 2 + rng.u64(0..66)).min(top),
    };
    let fraction = [0, rng.u64(..), awkward_integer(rng), awkward_integer(rng)][rng.usize(0..4)];
    u64::from(rng.bool()) << (ty.width().bits() - 1)
        | exponent << fraction_bits
        | (fraction % (1 << fraction_bits))
}

fn check(op: Op, ty: Type, operands: &[[u64; 3]], arity: usize, constant: Option<u64>) {
    check_with(Real::F32, (op, ty), operands, arity, constant);
}

/// With `floats` that keep denormals, only a target that can is tried.
fn check_with(
    floats: Real,
    (op, ty): (Op, Type),
    operands: &[[u64; 3]],
    arity: usize,
    constant: Option<u64>,
) {
    let from = if let Op::Convert { from, .. } = op { from } else { ty };
    let mut kernel = Kernel::new();
    kernel.function.signature.keeps_denormals = floats == Real::F32WithDenormals;
    let mut args: Vec<_> = (0..arity as u64).map(|field| kernel.operand(field, from)).collect();
    constant.inspect(|&bits| args[1] = kernel.function.constant(bits, ty.width()));
    let result = kernel.op(op, ty, &args);
    let kernel = kernel.finish(result);
    let with_constant = |&[a, b, c]: &[u64; 3]| [a, constant.unwrap_or(b), c];
    let defined = operands
        .iter()
        .map(with_constant)
        .filter_map(|args| Some((args, evaluate(op, ty, &args[..arity], floats)?)));
    let (operands, expected): (Vec<_>, Vec<_>) = defined.unzip();
    let needs_wide =
        [from, ty].iter().any(|ty| matches!(ty, Type::F16 | Type::F64)) || floats != Real::F32;
    let is_nan = |bits| ty.is_float() && ty.real(bits).is_nan();
    for target in
        [Target::Skl, Target::Ivb].into_iter().filter(|target| target.qwords || !needs_wide)
    {
        let actual = results(&optimised(&kernel, target, &Options::default()), &operands);
        for ((args, &expected), actual) in operands.iter().zip(&expected).zip(actual) {
            let is_right = actual == expected || (is_nan(actual) && is_nan(expected));
            assert!(
                is_right,
                "{op}.{ty:?} {args:x?} on {target} gives {actual:x}, not {expected:x}"
            );
        }
    }
}

fn operands(rng: &mut Rng, ty: Type, count: usize) -> Vec<[u64; 3]> {
    (0..scaled(count)).map(|_| [(); 3].map(|()| awkward(rng, ty))).collect()
}

#[test]
fn integer_operations() {
    let rng = &mut Rng::with_seed(1);
    for &ty in Type::ALL.iter().filter(|ty| ty.is_integer()) {
        let values = operands(rng, ty, if ty.width() == Width::Qword { 150 } else { 20 });
        for op in BINARY.into_iter().chain(COMPARISONS.map(Op::Compare)) {
            check(op, ty, &values, 2, None);
        }
        UNARY.into_iter().for_each(|op| check(op, ty, &values, 1, None));
        check(Op::MadSat, ty, &values, 3, None);
    }
}

#[test]
fn division_by_constants() {
    let rng = &mut Rng::with_seed(2);
    for &ty in Type::ALL.iter().filter(|ty| ty.is_integer()) {
        let chosen = [2, 3, 7, 10, 16, u64::MAX, u64::MAX - 6, 1 << (ty.width().bits() - 1)];
        for divisor in chosen.into_iter().chain((0..scaled(4)).map(|_| awkward_integer(rng))) {
            let divisor = (divisor & ty.width().mask()).max(1);
            let near_multiple = |index: u64| {
                let bits = awkward(&mut Rng::with_seed(index ^ divisor), ty);
                let multiple =
                    bits.wrapping_sub(evaluate(Op::Rem, ty, &[bits, divisor], Real::F32).unwrap());
                [[bits, multiple, multiple.wrapping_sub(1)][index as usize % 3] & ty.width().mask();
                    3]
            };
            let values: Vec<_> = (0..30).map(near_multiple).collect();
            [Op::Div, Op::Rem].into_iter().for_each(|op| check(op, ty, &values, 2, Some(divisor)));
        }
    }
}

#[test]
fn conversions() {
    let rng = &mut Rng::with_seed(3);
    for &from in &Type::ALL[1..] {
        let values = operands(rng, from, if from.width() >= Width::Dword { 100 } else { 20 });
        for &to in &Type::ALL[1..] {
            for saturate in [false, true] {
                check(Op::Convert { from, saturate }, to, &values, 1, None);
            }
        }
    }
}

#[test]
fn halves_and_doubles_round_correctly() {
    let rng = &mut Rng::with_seed(4);
    let roundings = [Rounding::Down, Rounding::Up, Rounding::Zero, Rounding::Even].map(Op::Round);
    for ty in [Type::F16, Type::F64] {
        let values = operands(rng, ty, 500);
        check(Op::Div, ty, &values, 2, None);
        check(Op::Lerp, ty, &values, 3, None);
        let roots = [MathFn::Sqrt, MathFn::Rsq, MathFn::Rcp].map(Op::Math);
        for op in roundings.into_iter().chain(roots) {
            check(op, ty, &values, 1, None);
        }
    }
}

#[test]
fn exact_quotients_and_roots_round_correctly() {
    let rng = &mut Rng::with_seed(6);
    for (ty, count) in [(Type::F32, 2000), (Type::F16, 200), (Type::F64, 20)] {
        let values = operands(rng, ty, count);
        for floats in [Real::F32, Real::F32WithDenormals] {
            check_with(floats, (Op::ExactDiv, ty), &values, 2, None);
            check_with(floats, (Op::ExactSqrt, ty), &values, 1, None);
        }
    }
}

#[test]
fn signs_and_tests_for_zero_see_denormals_on_a_target_that_flushes() {
    let sizes = [0, 1, 0x7f_ffff, 0x80_0000, 0x7f80_0000, 0x7f80_0001, 0x7fff_ffff];
    let values: Vec<_> = sizes.iter().flat_map(|size| [[*size; 3], [size | 1 << 31; 3]]).collect();
    let tests =
        COMPARISONS.iter().flat_map(|&how| [0, 1].map(|zero_at| (Op::Compare(how), Some(zero_at))));
    for (op, zero_at) in tests.chain([(Op::Neg, None), (Op::Abs, None)]) {
        let mut kernel = Kernel::new();
        kernel.function.signature.keeps_denormals = true;
        let mut args = vec![kernel.operand(0, Type::F32)];
        zero_at.inspect(|&at| args.insert(at, kernel.function.constant(0, Width::Dword)));
        let result = kernel.op(op, Type::F32, &args);
        let kernel = kernel.finish(result);
        let lowered = optimised(&kernel, Target::Ivb, &Options::default());
        assert!(!lowered.signature.keeps_denormals);
        assert_eq!(results(&lowered, &values), results(&kernel, &values), "{op}");
    }
}

/// Only these two sines round differently by way of a float than straight to a half.
#[test]
fn a_function_of_a_half_is_folded_as_it_would_run() {
    let values = [0x32b3, 0x5cb0].map(|bits| [bits, 0, 0]);
    check(Op::Math(MathFn::Sin), Type::F16, &values, 1, None);
}

/// Quotients next to a tie between denormals, and divisors just under a power of two.
#[test]
fn hardest_quotients() {
    let rng = &mut Rng::with_seed(5);
    let near_tie = |_| {
        let divisor = f64::from_bits((1023 + 100) << 52 | rng.u64(..1 << 52));
        let tie = (rng.u64(..1 << 52) >> rng.u32(0..53)) as f64 + 0.5;
        let dividend = tie * divisor * f64::from_bits(1) * if rng.bool() { 1.0 } else { -1.0 };
        [dividend.to_bits(), divisor.to_bits(), 0]
    };
    let mut values: Vec<_> = (0..scaled(500)).map(near_tie).collect();
    let [one, two] = [1f64, 2f64].map(f64::to_bits);
    values.extend((0..256).map(|index| [one + index / 16, two - 1 - index % 16, 0]));
    check(Op::Div, Type::F64, &values, 2, None);
}

/// Operands are mostly recent values and awkward constants, so that the rules find their patterns.
struct Expression {
    rng: Rng,
    kernel: Kernel,
    values: Vec<Value>,
}

impl Expression {
    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())]
    }

    fn value(&mut self, width: Width) -> Value {
        let function = &mut self.kernel.function;
        let fitting: Vec<_> =
            self.values.iter().rev().filter(|&&v| function.width(v) == width).collect();
        match fitting.get(self.rng.usize(0..3).min(self.rng.usize(0..6))) {
            Some(&&value) if self.rng.u8(0..4) > 0 => value,
            _ => function.constant(awkward_integer(&mut self.rng), width),
        }
    }

    fn grow(&mut self, width: Width) -> Value {
        let ty = self.pick(&[width.signed(), width.unsigned()]);
        let (x, y) = (self.value(width), self.value(width));
        let other = self.pick(&Type::ALL[1..9]);
        match self.rng.u8(0..12) {
            0 => {
                let op = self.pick(&UNARY[..3]);
                self.kernel.op(op, ty, &[x])
            }
            1 | 2 => {
                let saturate = self.rng.u8(0..4) == 0;
                let there = self.kernel.op(Op::Convert { from: ty, saturate }, other, &[x]);
                self.values.push(there);
                let back = self.value(other.width());
                self.kernel.op(Op::Convert { from: other, saturate: false }, ty, &[back])
            }
            3..=5 => {
                let how = self.pick(&COMPARISONS);
                let mut condition = self.kernel.op(Op::Compare(how), ty, &[x, y]);
                self.values.push(condition);
                while self.rng.u8(0..3) == 0 {
                    let (op, earlier) = (self.pick(&BINARY[3..6]), self.value(Width::Bool));
                    condition = self.kernel.op(op, Type::Bool, &[condition, earlier]);
                    self.values.push(condition);
                }
                let arms = [x, y, self.value(width), self.value(width)];
                let args = [condition, self.pick(&arms), self.pick(&arms)];
                self.kernel.op(Op::Select, ty, &args)
            }
            _ => {
                let op = self.pick(&BINARY[..13]);
                let function = &mut self.kernel.function;
                let y = match op {
                    Op::Div | Op::Rem => {
                        function.constant(awkward_integer(&mut self.rng) % 100 + 1, width)
                    }
                    Op::Shl | Op::Shr | Op::Asr if self.rng.bool() => {
                        function.constant(8 * self.rng.u64(0..8), width)
                    }
                    _ => y,
                };
                self.kernel.op(op, ty, &[x, y])
            }
        }
    }
}

#[test]
fn random_expressions() {
    for seed in 0..scaled(600) as u64 {
        let mut tree =
            Expression { rng: Rng::with_seed(seed), kernel: Kernel::new(), values: Vec::new() };
        let ty = tree.pick(&[Type::U8, Type::U16, Type::U32, Type::U32, Type::U64, Type::U64]);
        tree.values = (0..2).map(|field| tree.kernel.operand(field, ty)).collect();
        for _ in 0..tree.rng.usize(2..8) {
            let value = tree.grow(ty.width());
            tree.values.push(value);
        }
        let values: Vec<_> = (0..8).map(|_| [(); 3].map(|()| awkward(&mut tree.rng, ty))).collect();
        let target = tree.pick(&[Target::Ivb, Target::Skl, Target::Skl]);
        let kernel = tree.kernel.finish(tree.values[tree.values.len() - 1]);
        let after = optimised(&kernel, target, &Options::default());
        assert_eq!(
            results(&after, &values),
            results(&kernel, &values),
            "seed {seed}\n{kernel}\n{after}"
        );
    }
}
