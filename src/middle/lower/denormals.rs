//! Keeps the meaning of float operations that stand for operations on bits.
//!
//! LLVM turns a flip of the sign bit into `fneg`, and a test of the other bits into a comparison with
//! zero. A float instruction may flush a denormal or quiet a NaN, so these go back to being integer
//! operations wherever the difference can be seen.
//!
//! ```text
//! v = neg.f32 x               v = xor.u32 x, 0x80000000
//! c = eq.f32 x, 0.0    =>     c = eq.u32 (and.u32 x, 0x7fffffff), 0      if the target flushes
//! store v                     store v
//! ```

use index_vec::{IndexVec, index_vec};

use crate::ir::{
    BlockId, Cfg, Comparison, Function, Inst, InstId, Op, Origin, Rewrite, Type, Value, Values,
    Width,
};

const SIGN: u64 = 1 << 31;
const INFINITY: u64 = 0x7f80_0000;

/// Says whether it changed an instruction. If the target `flushes`, so does the function afterwards.
pub fn run(function: &mut Function, cfg: &Cfg, flushes: bool) -> bool {
    let signature = &mut function.signature;
    let keeps = signature.keeps_denormals;
    if !keeps && !signature.has_exact_signs {
        return false;
    }
    (signature.keeps_denormals, signature.has_exact_signs) = (keeps && !flushes, false);
    let mut changed = false;
    if keeps && flushes {
        cfg.order.iter().for_each(|&block| changed |= compare_bits(function, block));
    }
    if !function.insts.iter().any(changes_sign) {
        return changed;
    }
    let (is_seen, is_computed) = (seen_as_bits(function, cfg), computed(function, cfg));
    for &block in &cfg.order {
        for index in 0..function.blocks[block].insts.len() {
            let id = function.blocks[block].insts[index];
            let inst = &function.insts[id];
            if changes_sign(inst) && is_seen[inst.results[0]] && !is_computed[inst.args[0]] {
                let (op, mask) =
                    if inst.op == Op::Neg { (Op::Xor, SIGN) } else { (Op::And, SIGN - 1) };
                let args = [inst.args[0], function.constant(mask, Width::Dword)];
                become_integer(&mut function.insts[id], op, Type::U32, args);
                changed = true;
            }
        }
    }
    changed
}

fn changes_sign(inst: &Inst) -> bool {
    matches!(inst.op, Op::Neg | Op::Abs) && inst.ty == Type::F32
}

/// Whether it computes with its arguments, rather than moving their bits.
fn is_arithmetic(inst: &Inst) -> bool {
    match inst.op {
        Op::Copy
        | Op::Select
        | Op::Extract(_)
        | Op::Concat
        | Op::ReadArgument(_)
        | Op::ReadConstant(_) => false,
        Op::Neg | Op::Abs => false,
        Op::Convert { from, .. } => from.is_float() || inst.ty.is_float(),
        op => op.is_pure() && inst.ty.is_float(),
    }
}

fn become_integer(inst: &mut Inst, op: Op, ty: Type, args: [Value; 2]) {
    (inst.op, inst.ty, inst.args) = (op, ty, Values::from_slice(&args));
    inst.origin.rewrite = Some(Rewrite::Denormal);
}

fn is_float_result(inst: &Inst) -> bool {
    is_arithmetic(inst) && inst.ty == Type::F32
}

/// The results of float arithmetic, which a further float instruction would leave as they are.
fn computed(function: &Function, cfg: &Cfg) -> IndexVec<Value, bool> {
    let mut is_computed = index_vec![false; function.values.len()];
    for inst in cfg.order.iter().flat_map(|&block| function.insts_of(block)) {
        if is_float_result(inst) || (changes_sign(inst) && is_computed[inst.args[0]]) {
            is_computed[inst.results[0]] = true;
        }
    }
    is_computed
}

/// The values that something other than float arithmetic uses.
fn seen_as_bits(function: &Function, cfg: &Cfg) -> IndexVec<Value, bool> {
    let mut is_seen = index_vec![false; function.values.len()];
    for &block in cfg.order.iter().rev() {
        function.blocks[block].terminator.uses().for_each(|value| is_seen[value] = true);
        for inst in function.insts_of(block).rev() {
            let sees = match inst.op {
                Op::Convert { from, .. } => !from.is_float(),
                _ if changes_sign(inst) => is_seen[inst.results[0]],
                _ => !is_arithmetic(inst),
            };
            inst.args.iter().for_each(|&arg| is_seen[arg] |= sees);
        }
    }
    is_seen
}

/// Makes each comparison with zero on the bits of the other argument.
fn compare_bits(function: &mut Function, block: BlockId) -> bool {
    let mut changed = false;
    for id in std::mem::take(&mut function.blocks[block].insts) {
        if let Some((how, value)) = against_zero(function, id) {
            let origin = function.insts[id].origin.rewritten(Rewrite::Denormal);
            let (op, ty, args) = test(function, block, origin, how, value);
            become_integer(&mut function.insts[id], op, ty, args);
            changed = true;
        }
        function.blocks[block].insts.push(id);
    }
    changed
}

fn against_zero(function: &Function, id: InstId) -> Option<(Comparison, Value)> {
    let inst = &function.insts[id];
    let (Op::Compare(how), Type::F32, &[x, y]) = (inst.op, inst.ty, &inst.args[..]) else {
        return None;
    };
    let is_zero = |value| function.as_constant(value).is_some_and(|bits| bits & !SIGN == 0);
    let found = if is_zero(y) { (how, x) } else { is_zero(x).then_some((how.mirrored(), y))? };
    Some(found).filter(|_| !function.producer(found.1).is_some_and(is_float_result))
}

/// Appends all of the test but its last instruction, which it gives.
fn test(
    function: &mut Function,
    block: BlockId,
    origin: Origin,
    how: Comparison,
    value: Value,
) -> (Op, Type, [Value; 2]) {
    use Comparison::{Eq, Ge, Gt, Le, Lt, Ne};
    let with = |function: &mut Function, op, value, bits| {
        let constant = function.constant(bits, Width::Dword);
        function.append(block, op, Type::U32, &[value, constant], origin)
    };
    // The numbers of one sign run from the least denormal to infinity, and NaNs lie beyond.
    let sign = if matches!(how, Lt | Le) { SIGN } else { 0 };
    match how {
        Eq | Ne => {
            let magnitude = with(function, Op::And, value, SIGN - 1);
            (Op::Compare(how), Type::U32, [magnitude, function.constant(0, Width::Dword)])
        }
        Lt | Gt => {
            let place = with(function, Op::Sub, value, sign + 1);
            (Op::Compare(Lt), Type::U32, [place, function.constant(INFINITY, Width::Dword)])
        }
        Le | Ge => {
            let place = with(function, Op::Sub, value, sign);
            let is_on_side = with(function, Op::Compare(Le), place, INFINITY);
            (Op::Or, Type::Bool, [is_on_side, with(function, Op::Compare(Eq), place, SIGN)])
        }
    }
}
