//! Which bytes of the stack each access may touch.

use std::{cell::LazyCell, ops::Range};

use index_vec::IndexVec;

use crate::{
    ir::{
        Def, Function, Input, InstId, Object, Op, Space, Type, Value, Width,
        analysis::{
            alias::elements,
            known_bits::KnownBits,
            linear::{Sum, Terms},
        },
    },
    middle::rewrite::{Builder, Unit},
};

/// Where an access may start: at `first`, or any multiple of `stride` further, `count` places in all.
pub struct Reach {
    pub id: InstId,
    /// These add up to the place, with `constant`.
    pub terms: Terms,
    pub constant: i64,
    pub first: i64,
    pub stride: i64,
    pub count: i64,
    pub size: i64,
    /// It is volatile, or an atomic, so its bytes must stay in memory.
    pub pins: bool,
}

impl Reach {
    pub fn dwords(&self) -> Range<i64> {
        self.first / 4..(self.first + self.stride * (self.count - 1) + self.size + 3) / 4
    }

    /// Whether it takes whole dwords, or a part of one.
    pub fn is_aligned(&self) -> bool {
        (self.first | self.stride | self.size) % 4 == 0
            || (matches!(self.size, 1 | 2) && (self.first | self.stride) % self.size == 0)
            || self.count == 1
    }

    /// How many bytes past `origin` it starts.
    pub fn place(&self, b: &mut Builder, origin: i64) -> Value {
        let start = b.constant((self.constant - origin) as u64, Width::Dword);
        self.terms.iter().fold(start, |place, &(term, factor)| {
            let product = b.mul(b.resolved(term), factor);
            b.add(place, product)
        })
    }

    /// How many whole dwords past the dword `origin` it starts. The terms are known only modulo 2³², so
    /// the top two bits of this may be wrong. An array's index ignores them.
    pub fn dword(&self, b: &mut Builder, origin: i64) -> Value {
        if self.terms.iter().any(|term| term.1 % 4 != 0) {
            let place = self.place(b, 4 * origin);
            return b.shr(place, 2);
        }
        let start = b.constant((self.constant.div_euclid(4) - origin) as u64, Width::Dword);
        self.terms.iter().fold(start, |index, &(term, factor)| {
            let product = b.mul(b.resolved(term), (Width::Dword.sign_extend(factor) / 4) as u64);
            b.add(index, product)
        })
    }

    /// In selects, or `None` if they cannot do it.
    pub fn cost(&self, function: &Function) -> Option<i64> {
        let is_whole = (self.first | self.stride | self.size) % 4 == 0;
        // In half instructions for each dword: 2 for its select, and 2 for a store's comparison or 1
        // for a load's, which two loads often share.
        let each = if function.insts[self.id].results.is_empty() { 4 } else { 3 };
        if self.pins {
            None
        } else if self.count == 1 {
            Some(0)
        } else {
            is_whole.then_some(self.count * self.size / 4 * each / 2)
        }
    }
}

pub fn uses_any(unit: &Unit, inputs: &[Input]) -> bool {
    let mut values = unit.function.values.iter().zip(&unit.uses);
    values
        .any(|(data, &uses)| uses > 0 && matches!(data.def, Def::Input(it) if inputs.contains(&it)))
}

/// Of all accesses to the stack, if each is known.
pub fn reaches(unit: &Unit) -> Option<Vec<Reach>> {
    let function = &*unit.function;
    if function.signature.stack_bytes == 0 {
        return None;
    }
    let is_exposed = uses_any(unit, &[Input::StackBuffer]);
    let addresses = LazyCell::new(|| private_addresses(unit).filter(|_| !is_exposed));
    let may_reach = |&&id: &&InstId| {
        let inst = &function.insts[id];
        inst.op.is_access()
            && match function.space_of(inst) {
                Some(Space::Absolute) => is_exposed,
                Some(space) => space == Space::Private,
                None => addresses.as_ref().is_none_or(|all| all[inst.args[1]]),
            }
    };
    let ids = unit.cfg.order.iter().flat_map(|&block| &function.blocks[block].insts);
    ids.filter(may_reach).map(|&id| reach(unit, id, &|| addresses.is_none())).collect()
}

/// The offset in the stack that a value stands for, with its object if it has one.
fn base_of(function: &Function, value: Value) -> Option<(i64, Option<&Object>)> {
    match function.values[value].def {
        Def::Input(Input::StackPointer) => Some((0, None)),
        Def::Input(Input::Object(index)) => {
            let object = &function.signature.objects[index as usize];
            (object.space == Space::Private).then_some((object.offset.into(), Some(object)))
        }
        _ => None,
    }
}

/// Which values are private addresses, unless one escapes: is used for anything but adding to it and
/// accessing it. Then a term of another address could lead from one object into the next.
fn private_addresses(unit: &Unit) -> Option<IndexVec<Value, bool>> {
    let function = &*unit.function;
    let mut is_address: IndexVec<Value, bool> =
        function.values.indices().map(|it| base_of(function, it).is_some()).collect();
    for inst in unit.insts() {
        let count = inst.args.iter().filter(|&&arg| is_address[arg]).count();
        match (count, inst.op) {
            (0, _) => {}
            (1, Op::Add) => is_address[inst.results[0]] = true,
            (1, op) if op.is_access() && is_address[inst.args[1]] => {}
            _ => return None,
        }
    }
    let mut passed =
        unit.cfg.order.iter().flat_map(|&block| function.blocks[block].terminator.uses());
    (!passed.any(|it| is_address[it])).then_some(is_address)
}

fn reach(unit: &Unit, id: InstId, has_escaped: &dyn Fn() -> bool) -> Option<Reach> {
    let function = &*unit.function;
    let inst = &function.insts[id];
    function.space_of(inst).filter(|&space| space == Space::Private && !inst.op.is_convergent())?;
    let is_bounded = |value| unit.known_bits(value).fits(Type::S16);
    let Sum { mut terms, constant, .. } =
        Sum::gather(function, inst.args[1], &|it| !is_bounded(it));
    let (at, (offset, object)) = (terms.iter().enumerate()).find_map(|(at, &(term, factor))| {
        Some((at, base_of(function, term).filter(|_| factor == 1)?))
    })?;
    terms.remove(at);
    let constant = offset + Width::Dword.sign_extend(constant);
    let size = elements(inst).len() as i64 * i64::from(inst.ty.width().bytes());
    let scaled = || {
        terms.iter().map(|&(term, factor)| {
            let factor = KnownBits::exactly(factor, Width::Dword);
            KnownBits::of_result(Op::Mul, Type::S32, [unit.known_bits(term), factor, factor])
        })
    };
    let stride: i64 = 1 << scaled().map(|known| known.trailing_zeros().min(16)).min().unwrap_or(2);
    let by_terms = scaled().all(|known| known.fits(Type::S16)).then(|| {
        let [low, high] =
            scaled().fold([constant; 2], |[low, high], it| [low + it.low, high + it.high]);
        low..=high
    });
    // An access stays within its object, unless an address has come from another.
    let by_object = object.map(|object| offset..=offset + i64::from(object.bytes) - size);
    let (low, high) = match (by_terms, by_object) {
        (Some(terms), Some(object))
            if terms.start() < terms.end()
                && !(object.contains(terms.start()) && object.contains(terms.end()))
                && !has_escaped() =>
        {
            (*terms.start().max(object.start()), *terms.end().min(object.end()))
        }
        (Some(terms), _) => terms.into_inner(),
        (None, object) => object.filter(|_| !has_escaped())?.into_inner(),
    };
    let first = low + (constant - low).rem_euclid(stride);
    let count = (high - first).div_euclid(stride) + 1;
    let pins = inst.op.synchronises();
    (first >= 0 && count >= 1).then_some(Reach {
        id,
        terms,
        constant,
        first,
        stride,
        count,
        size,
        pins,
    })
}
