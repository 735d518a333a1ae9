//! The names with an `@`, through which the library reaches the IR.

use super::{
    Expansion, Lanes,
    expand::{Expander, Item, MISMATCH},
    notation::Literal,
};
use crate::ir::{
    Access, Combine, Fold, Input, MathFn, Op, Rounding, Scope, Space, Type, Value, Values,
};

fn operation(name: &str) -> Option<Op> {
    let reduction =
        |combine| Op::Collective { scope: Scope::Subgroup, fold: Fold::Reduce, combine };
    Some(match name {
        "sum_in_sub_group" => reduction(Combine::Add),
        "least_in_sub_group" => reduction(Combine::Min),
        "exact_sqrt" => Op::ExactSqrt,
        "loose_mul" => Op::LooseMul,
        "mad" => Op::Mad,
        "mul_high" => Op::MulHigh,
        "add_sat" => Op::AddSat,
        "sub_sat" => Op::SubSat,
        "mad_sat" => Op::MadSat,
        "half_add" => Op::HalfAdd,
        "rounded_half_add" => Op::RoundedHalfAdd,
        "abs" => Op::Abs,
        "min" => Op::Min,
        "max" => Op::Max,
        "leading_zeros" => Op::LeadingZeros,
        "first_bit_low" => Op::FirstBitLow,
        "count_bits" => Op::CountBits,
        "reverse_bits" => Op::ReverseBits,
        "swap_bytes" => Op::SwapBytes,
        "round_down" => Op::Round(Rounding::Down),
        "round_up" => Op::Round(Rounding::Up),
        "round_zero" => Op::Round(Rounding::Zero),
        "round_even" => Op::Round(Rounding::Even),
        "rcp" => Op::Math(MathFn::Rcp),
        "rsq" => Op::Math(MathFn::Rsq),
        "sqrt" => Op::Math(MathFn::Sqrt),
        "sin" => Op::Math(MathFn::Sin),
        "cos" => Op::Math(MathFn::Cos),
        "log2" => Op::Math(MathFn::Log2),
        "exp2" => Op::Math(MathFn::Exp2),
        "pow" => Op::Math(MathFn::Pow),
        "shuffle" => Op::Shuffle,
        "broadcast" => Op::Broadcast,
        "any_in_sub_group" => Op::Vote { scope: Scope::Subgroup, all: false },
        "all_in_sub_group" => Op::Vote { scope: Scope::Subgroup, all: true },
        "any_in_work_group" => Op::Vote { scope: Scope::Workgroup, all: false },
        "all_in_work_group" => Op::Vote { scope: Scope::Workgroup, all: true },
        _ => return None,
    })
}

fn input(name: &str, dimension: u8) -> Option<Input> {
    Some(match name {
        "local_id" => Input::LocalId(dimension),
        "group_id" => Input::GroupId(dimension),
        "num_groups" => Input::NumGroups(dimension),
        "local_size" => Input::LocalSize(dimension),
        "enqueued_local_size" => Input::EnqueuedLocalSize(dimension),
        "global_size" => Input::GlobalSize(dimension),
        "global_offset" => Input::GlobalOffset(dimension),
        "work_dim" => Input::WorkDim,
        "thread_count" => Input::ThreadCount,
        "thread_id" => Input::ThreadId,
        "lane_id" => Input::LaneId,
        "simd_width" => Input::SimdWidth,
        _ => return None,
    })
}

impl Expander<'_, '_> {
    pub fn primitive(&mut self, name: &str, args: &[Item]) -> Expansion<Item> {
        if let Some(op) = operation(name) {
            return self.apply(op, args);
        }
        if input(name, 0).is_some() {
            return self.read_input(name, args).map(Item::Lanes);
        }
        let (first, rest) = args.split_first().ok_or(MISMATCH)?;
        let Lanes { ty, ref values } = *first.lanes()?;
        let count = |count: usize| Ok(Item::Literal(Literal { ty: Type::S64, bits: count as u64 }));
        Ok(Item::Lanes(match (name, rest) {
            ("width", []) => return count(ty.width().bits() as usize),
            ("count", []) => return count(values.len()),
            ("bits", []) => Lanes { ty: ty.width().unsigned(), values: values.clone() },
            ("signed", []) => Lanes { ty: ty.width().signed(), values: values.clone() },
            ("as", [Item::Lanes(bits)]) if bits.ty.width() == ty.width() => {
                Lanes { ty, values: bits.values.clone() }
            }
            ("like", [value]) => self.convert(value, ty),
            ("vector", _) => {
                let mut values = values.clone();
                for item in rest {
                    values.extend(self.fit(item, ty)?.values);
                }
                Lanes { ty, values }
            }
            ("lane", [indices]) => {
                let indices = self.convert(indices, Type::U32).values;
                let picked = indices.iter().map(|&index| self.builder.pick(index, values));
                Lanes { ty, values: picked.collect() }
            }
            ("polynomial", [lower @ .., highest]) => {
                return lower.iter().try_rfold(highest.clone(), |sum, coefficient| {
                    self.apply(Op::Mad, &[first.clone(), sum, coefficient.clone()])
                });
            }
            ("table", [index, entries @ ..]) => {
                let index = self.fit(index, Type::U32)?.lane(0);
                Lanes::scalar(ty, self.look_up(ty, index, entries)?)
            }
            _ => return Err(MISMATCH),
        }))
    }

    /// With a dimension, it takes the value for dimensions past the third too.
    fn read_input(&mut self, name: &str, args: &[Item]) -> Expansion<Lanes> {
        let inputs = (0..3).filter_map(|dimension| input(name, dimension));
        let mut choices: Values = inputs.map(|input| self.builder.input(input)).collect();
        let [dimension, otherwise] = args else { return Ok(Lanes::scalar(Type::U32, choices[0])) };
        let dimension = self.fit(dimension, Type::U32)?.lane(0);
        choices.insert(0, self.fit(otherwise, Type::U32)?.lane(0));
        let position = self.builder.with_constant(Op::Add, dimension, 1);
        Ok(Lanes::scalar(Type::U32, self.builder.pick(position, &choices)))
    }

    /// Loads from a table that is put among the kernel's constants once.
    fn look_up(&mut self, ty: Type, index: Value, entries: &[Item]) -> Expansion<Value> {
        let bytes = ty.width().bytes();
        let mut data = Vec::new();
        for entry in entries {
            let Item::Literal(entry) = entry else { return Err(MISMATCH) };
            data.extend(&entry.bits.to_le_bytes()[..bytes as usize]);
        }
        let builder = &mut *self.builder;
        let name = format!("library.{}", ty.name());
        let start = builder.intern_constant(&name, data, bytes);
        let start = start.map_err(|_| "the constant data has no room left for its table")?;
        let offset = builder.with_constant(Op::Mul, index, bytes.into());
        let offset = builder.with_constant(Op::Add, offset, start.into());
        let place = [builder.function.space(Space::Constant), offset];
        Ok(builder.emit(Op::Load(Access { align: bytes as u8, volatile: false }), ty, &place, 1)[0])
    }
}
