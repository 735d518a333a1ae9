//! Pointer base analysis, or stateless-to-stateful promotion: follows each pointer as its buffer's
//! address and an offset, also through selects and loops.
//!
//! ```text
//! p = add @x, i
//! v = load absolute[p]     =>     v = load @x[i]
//! ```
//!
//! A difference of pointers becomes that of their offsets. Most pointers are then dead.

use index_vec::{IndexVec, index_vec};

use crate::{
    ir::{
        ArgumentKind, BlockId, Def, Function, Input, Inst, InstId, Op, Rewrite, Space, Type, Value,
        ValueData, Values, Width,
    },
    middle::rewrite::{Unit, dead_code, params},
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Provenance {
    Number,
    /// A qword from outside the kernel, which may be the distance from one buffer to another.
    Foreign,
    /// Its base is an input, or else the select or parameter at which different bases met.
    Pointer(Value),
    /// Made from pointers in some other way, so that adding it could lead into another buffer.
    Opaque,
}

/// How often a wrong guess about a value that comes round a loop is mended before giving up.
const MAX_ROUNDS: usize = 4;

pub fn run(unit: &mut Unit) -> bool {
    let Some(sources) = classify(unit) else { return false };
    let mut shadows = Shadows { parts: index_vec![None; sources.len()], sources };
    let (function, cfg) = (&mut *unit.function, &unit.cfg);
    let mut params = Vec::new();
    for &block in &cfg.order {
        for index in 0..function.blocks[block].params.len() {
            let param = function.blocks[block].params[index];
            let Provenance::Pointer(base) = shadows.sources[param] else { continue };
            let mut add = |part: usize| {
                params.push((block, index, part));
                function.add_param(block, function.width(param))
            };
            shadows.parts[param] =
                Some([if base == param { add(BASE) } else { base }, add(OFFSET)]);
        }
        let room = Vec::with_capacity(2 * function.blocks[block].insts.len());
        for id in std::mem::replace(&mut function.blocks[block].insts, room) {
            shadows.follow(function, block, id);
            function.blocks[block].insts.push(id);
        }
    }
    for (block, index, part) in params {
        params::pass(function, cfg, (block, index), &mut |function, _, arg| {
            shadows.part(function, arg, part)
        });
    }
    dead_code::remove(unit);
    true
}

fn space_at(function: &Function, value: Value) -> Option<Space> {
    match function.values[value].def {
        Def::Input(Input::StackBuffer) => Some(Space::Private),
        Def::Input(Input::ConstantBase) => Some(Space::Constant),
        Def::Input(Input::Argument { index, offset: 0 }) => {
            match function.signature.arguments[usize::from(index)].kind {
                ArgumentKind::Global { bti } => Some(Space::Buffer(bti)),
                _ => None,
            }
        }
        _ => None,
    }
}

fn classify(unit: &Unit) -> Option<IndexVec<Value, Provenance>> {
    let (function, cfg) = (&*unit.function, &unit.cfg);
    let start = |(value, data): (Value, &ValueData)| match data.def {
        _ if space_at(function, value).is_some() => Provenance::Pointer(value),
        Def::Input(Input::Argument { .. }) if data.width == Width::Qword => Provenance::Foreign,
        _ => Provenance::Number,
    };
    let mut sources: IndexVec<Value, Provenance> =
        function.values.iter_enumerated().map(start).collect();
    let mut mended: IndexVec<Value, bool> = index_vec![false; sources.len()];
    for _ in 0..MAX_ROUNDS {
        let of_param =
            |sources: &IndexVec<Value, Provenance>, block: BlockId, index: usize, all: bool| {
                let edges = crate::ir::edges_into(function, cfg, block)
                    .filter(|&(from, _)| all || cfg.position(from) < cfg.position(block));
                let args = edges.map(|(_, edge)| edge.args[index]);
                meet(function, sources, function.blocks[block].params[index], args)
            };
        for &block in &cfg.order {
            for (index, &param) in function.blocks[block].params.iter().enumerate() {
                if !mended[param] {
                    sources[param] = of_param(&sources, block, index, false);
                }
            }
            for inst in function.blocks[block].insts.iter().map(|&id| &function.insts[id]) {
                for &result in &inst.results {
                    sources[result] = of_result(function, &sources, inst);
                }
            }
        }
        let mut is_settled = true;
        for block in cfg.order.iter().copied().filter(|&block| cfg.is_reentered(block)) {
            for (index, &param) in function.blocks[block].params.iter().enumerate() {
                let source = of_param(&sources, block, index, true);
                if source != sources[param] && sources[param] != Provenance::Opaque {
                    (sources[param], mended[param], is_settled) = (source, true, false);
                }
            }
        }
        if is_settled {
            return Some(sources);
        }
    }
    None
}

fn meet(
    function: &Function,
    sources: &IndexVec<Value, Provenance>,
    result: Value,
    values: impl Iterator<Item = Value>,
) -> Provenance {
    let defined = values.filter(|&value| function.values[value].def != Def::Undefined);
    let met = defined.map(|value| sources[value]).reduce(|first, second| match (first, second) {
        _ if first == second => first,
        (Provenance::Pointer(_), Provenance::Pointer(_)) => Provenance::Pointer(result),
        (Provenance::Number | Provenance::Foreign, Provenance::Number | Provenance::Foreign) => {
            Provenance::Foreign
        }
        _ => Provenance::Opaque,
    });
    match met {
        // A base that was chosen in one arm does not reach the join.
        Some(Provenance::Pointer(base)) if space_at(function, base).is_none() => {
            Provenance::Pointer(result)
        }
        _ => met.unwrap_or(Provenance::Number),
    }
}

fn of_result(
    function: &Function,
    sources: &IndexVec<Value, Provenance>,
    inst: &Inst,
) -> Provenance {
    use Provenance::{Foreign, Number, Opaque, Pointer};
    if inst.op.reads_memory() {
        return if inst.ty.width() == Width::Qword { Foreign } else { Number };
    }
    let is_plain = inst.args.iter().all(|&arg| sources[arg] == Number);
    if is_plain || matches!(inst.op, Op::Compare(_)) {
        return Number;
    }
    if inst.args.iter().all(|&arg| matches!(sources[arg], Number | Foreign)) {
        // What is scaled or cut down is an index, which keeps a pointer in its buffer.
        let keeps =
            matches!(inst.op, Op::Copy | Op::Select | Op::Add | Op::Sub | Op::Neg | Op::Xor);
        return if keeps { Foreign } else { Number };
    }
    match (inst.op, &inst.args[..]) {
        (Op::Copy, &[source]) => sources[source],
        (Op::Select, &[_, yes, no]) => {
            meet(function, sources, inst.results[0], [yes, no].into_iter())
        }
        (Op::Add | Op::Sub, &[x, y]) if inst.ty.is_integer() => match (sources[x], sources[y]) {
            (pointer @ Pointer(_), Number) => pointer,
            (Number, pointer @ Pointer(_)) if inst.op == Op::Add => pointer,
            (Pointer(first), Pointer(second)) if inst.op == Op::Sub && first == second => Number,
            _ => Opaque,
        },
        _ => Opaque,
    }
}

const BASE: usize = 0;
const OFFSET: usize = 1;

struct Shadows {
    sources: IndexVec<Value, Provenance>,
    parts: IndexVec<Value, Option<[Value; 2]>>,
}

impl Shadows {
    fn is_pointer(&self, value: Value) -> bool {
        matches!(self.sources.get(value), Some(Provenance::Pointer(_)))
    }

    /// What is no pointer is its own offset, and so is an undefined one's base.
    fn part(&self, function: &mut Function, value: Value, part: usize) -> Value {
        match self.parts.get(value).copied().flatten() {
            Some(parts) => parts[part],
            None if part == OFFSET && self.is_pointer(value) => {
                function.constant(0, function.width(value))
            }
            None => value,
        }
    }

    fn follow(&mut self, function: &mut Function, block: BlockId, id: InstId) {
        let Inst { op, ty, ref args, ref results, origin, .. } = function.insts[id];
        if !args.iter().any(|&arg| self.is_pointer(arg)) {
            return;
        }
        let (args, result) = (Values::from_slice(args), results.first().copied());
        let origin = origin.rewritten(Rewrite::Rebased);
        let on_parts = |function: &mut Function, part: usize| {
            let parts: Values = args.iter().map(|&arg| self.part(function, arg, part)).collect();
            match (op, &parts[..]) {
                (Op::Add, &[x, y]) if function.as_constant(x) == Some(0) => y,
                (Op::Sub, &[x, y]) if function.as_constant(y) == Some(0) => x,
                (Op::Sub, &[x, y]) if x == y => function.constant(0, ty.width()),
                _ => function.append(block, op, ty, &parts, origin),
            }
        };
        match (op, result) {
            (Op::Atomic(_), _) if ty.width() == Width::Qword => {}
            _ if op.is_access() => {
                let base = self.part(function, args[1], BASE);
                if let Some(space) = space_at(function, base)
                    && function.width(base) == Width::Qword
                {
                    let offset = self.part(function, args[1], OFFSET);
                    let offset =
                        function.append(block, Op::Extract(0), Type::U32, &[offset], origin);
                    let place = [function.space(space), offset];
                    function.insts[id].args[..2].copy_from_slice(&place);
                }
            }
            (_, Some(result)) if self.is_pointer(result) => {
                let base = match args.iter().find(|&&arg| self.is_pointer(arg)) {
                    Some(&arg) if self.sources[arg] == self.sources[result] => {
                        self.part(function, arg, BASE)
                    }
                    _ => on_parts(function, BASE),
                };
                self.parts[result] = Some([base, on_parts(function, OFFSET)]);
            }
            (Op::Sub, _) if ty.is_integer() && args.iter().all(|&arg| self.is_pointer(arg)) => {
                let sum = [on_parts(function, OFFSET), on_parts(function, BASE)];
                let inst = &mut function.insts[id];
                (inst.op, inst.args, inst.origin) = (Op::Add, Values::from_slice(&sum), origin);
            }
            _ => {}
        }
    }
}
