//! OpenCL's built-in functions. A call arrives as a name and typed arguments.
//!
//! Those that touch memory, or whose names spell out their options, are translated here. The rest
//! go to the library.

mod atomic;
mod collective;
mod conversion;
mod group;
mod image;
mod printf;

pub use printf::drop_unused_promotions;

use super::{
    builder::Builder,
    integer,
    library::{self, Lanes},
    memory::{Memory, Pointer},
    module::{Accuracy, ParameterType},
    types::{AddressSpace, Shape, TypeId, Types, container},
};
use crate::{
    ir::{Type, Value, Values, Width},
    support::diagnostic::{Diagnostic, Result},
};

pub struct Argument {
    pub ty: TypeId,
    pub declared: ParameterType,
    pub leaves: Values,
}

pub struct Call<'a, 't> {
    pub b: &'a mut Builder<'t>,
    pub memory: &'a mut Memory,
    pub name: &'a str,
    pub arguments: &'a [Argument],
    pub result: TypeId,
}

/// A family of functions gives `None` for a name that is not among its own.
type Outcome = Result<Option<Values>>;

/// How the names of device enqueue's functions start.
const ENQUEUE: &[&str] = &[
    "__enqueue_kernel",
    "__get_kernel_",
    "enqueue_marker",
    "ndrange_",
    "get_default_queue",
    "retain_event",
    "release_event",
    "create_user_event",
    "is_valid_event",
    "set_user_event",
    "capture_event",
];

/// Why a function that is neither defined nor built in cannot be called.
pub fn no_body(name: &str) -> String {
    if name.starts_with("__") && name.contains("_pipe") {
        format!("pipes are not supported, so neither is {name:?}")
    } else if ENQUEUE.iter().any(|start| name.starts_with(start)) {
        format!("device enqueue is not supported, so neither is {name:?}")
    } else if name.starts_with("__builtin_") {
        format!("{name:?} is private to another compiler, and is not supported")
    } else {
        format!(
            "the function {name:?} has no body, and is not built in; if it is `inline` in the \
             source, give clang `-fgnu89-inline`, or make it `static inline`"
        )
    }
}

pub fn zero(b: &mut Builder, ty: TypeId) -> Values {
    let (types, mut leaves) = (b.types, Values::new());
    for (_, scalar) in types.scalars(ty) {
        if types.space(scalar).is_some() {
            leaves.extend(Pointer::null(b).leaves());
        } else {
            leaves
                .extend(types.leaf_bits(scalar).iter().map(|&bits| b.constant(0, container(bits))));
        }
    }
    leaves
}

#[cold]
fn mismatch(b: &Builder, name: &str) -> Diagnostic {
    b.error(format!("{name:?} has no form with these types"))
}

/// Calls the library on integers of any width, which it sees extended to a type that the IR has.
pub fn intrinsic(
    b: &mut Builder,
    name: &str,
    signed: bool,
    arguments: impl Iterator<Item = (TypeId, Values)>,
    result: TypeId,
) -> Result<Values> {
    let (types, mut args, mut first_bits) = (b.types, Vec::new(), None);
    for (ty, mut values) in arguments {
        first_bits.get_or_insert(types.lane_bits(ty));
        let mut lane = Type::U8;
        match *types.lane_shape(ty) {
            Shape::Float(float) => lane = float,
            Shape::Integer(bits @ ..=64) => {
                values.iter_mut().for_each(|it| (*it, lane) = integer::widen(b, *it, bits, signed));
            }
            _ => return Err(mismatch(b, name)),
        }
        args.push(Lanes { ty: lane, values });
    }
    // A function of integers is also told their true width.
    if let Some(bits) = first_bits.filter(|_| args[0].ty.is_integer()) {
        args.push(Lanes::scalar(args[0].ty, b.constant(bits.into(), args[0].ty.width())));
    }
    let (results, sizes) = (library::call(b, name, &args)?, types.leaf_bits(result));
    let values = results.iter().flat_map(|it| it.values.iter().map(|&value| (value, it.ty)));
    let has_pointers = types.scalars(result).iter().any(|it| types.space(it.1).is_some());
    if values.clone().count() != sizes.len() || has_pointers {
        return Err(mismatch(b, name));
    }
    let fit = |((value, ty), bits): ((Value, Type), u32)| {
        let extends = ty.is_signed() && bits > ty.width().bits();
        let value = if extends { b.convert(value, ty, Type::S64) } else { value };
        integer::narrow(b, value, bits)
    };
    Ok(values.zip(sizes).map(fit).collect())
}

impl<'a> Call<'a, '_> {
    pub fn translate(mut self, accuracy: Accuracy) -> Result<Values> {
        let families = [
            Self::group,
            Self::collective,
            Self::conversion,
            Self::atomic,
            Self::image,
            Self::special,
        ];
        let is_float =
            matches!(self.b.types.lane_type(self.result, false), Some(Type::F32 | Type::F16));
        let fast =
            (accuracy == Accuracy::Approximate && is_float).then(|| format!("fast.{}", self.name));
        let found = match self.name {
            _ if let Some(fast) = fast.filter(|it| library::has_builtin(it)) => {
                Some(self.computed(&fast))
            }
            "sqrt" if accuracy == Accuracy::CorrectlyRounded => Some(self.computed("exact_sqrt")),
            name if library::has_builtin(name) => Some(self.computed(name)),
            _ => families.into_iter().find_map(|family| family(&mut self).transpose()),
        };
        let leaves = found.unwrap_or_else(|| Err(self.b.error(no_body(self.name))))?;
        if self.result == Types::VOID {
            return Ok(Values::new());
        }
        let widths = leaves.iter().map(|&leaf| self.b.function.width(leaf));
        let fits = widths.eq(self.b.types.leaf_bits(self.result).into_iter().map(container));
        if fits { Ok(leaves) } else { Err(self.mismatch()) }
    }

    /// The functions that are syntax, or nearly, in OpenCL C.
    fn special(&mut self) -> Outcome {
        let space = match self.name {
            "printf" => return self.printf().map(Some),
            "make_sampler" => {
                let bits = self.dword(0)?;
                return Ok(Some(Pointer::from_address(self.b, bits).leaves()));
            }
            "to_global" => AddressSpace::Global,
            "to_local" => AddressSpace::Local,
            "to_private" => AddressSpace::Private,
            _ => return Ok(None),
        };
        let (pointer, null) = (self.pointer(0)?, Pointer::null(self.b));
        let is_there = self.memory.points_into(self.b, space, pointer);
        Ok(Some(self.memory.provenance.select(self.b, is_there, [pointer, null]).leaves()))
    }

    /// A function of the library stores its second result through its last argument.
    fn computed(&mut self, name: &str) -> Result<Values> {
        let types = self.b.types;
        let stores = self.arguments.last().is_some_and(|last| types.space(last.ty).is_some());
        let count = self.arguments.len() - usize::from(stores);
        let args: Vec<_> = (0..count).map(|index| self.number(index)).collect::<Result<_>>()?;
        let results = library::call(self.b, name, &args)?;
        if stores {
            let second = results.get(1).ok_or_else(|| self.mismatch())?;
            let pointer = self.pointer(count)?;
            self.memory.store_row(self.b, pointer, &second.values, second.ty.width().bytes())?;
        }
        // A truth is 1 in a scalar and all ones in a vector. A `size_t` is made from a dword.
        let (Lanes { ty, values }, width) = (&results[0], self.result_type(false)?.width());
        let all_ones = *ty == Type::Bool && types.is_vector(self.result);
        let fitted = values.iter().map(|&value| match all_ones {
            true => self.b.mask(value, width),
            false if ty.is_float() => value,
            false => self.b.convert(value, *ty, width.unsigned()),
        });
        Ok(fitted.collect())
    }

    fn mismatch(&self) -> Diagnostic {
        mismatch(self.b, self.name)
    }

    fn argument(&self, index: usize) -> Result<&'a Argument> {
        self.arguments.get(index).ok_or_else(|| self.mismatch())
    }

    fn pointer(&self, index: usize) -> Result<Pointer> {
        let Argument { ty, leaves, .. } = self.argument(index)?;
        Ok(Pointer::of(self.b.types.space(*ty).ok_or_else(|| self.mismatch())?, leaves))
    }

    fn number(&self, index: usize) -> Result<Lanes> {
        let Argument { ty, declared, leaves } = self.argument(index)?;
        let ty = self.b.types.lane_type(*ty, declared.is_signed).ok_or_else(|| self.mismatch())?;
        Ok(Lanes { ty, values: leaves.clone() })
    }

    /// An index, a size or some flags.
    fn dword(&mut self, index: usize) -> Result<Value> {
        let Lanes { ty, values } = self.number(index)?;
        Ok(self.b.convert(values[0], ty, Type::U32))
    }

    /// The number of an image, or the bits of a sampler.
    fn handle(&mut self, index: usize) -> Result<Value> {
        let address = self.pointer(index)?.address(self.b);
        Ok(self.b.resize(address, Width::Dword))
    }

    /// The type of the result's lanes.
    fn result_type(&self, signed: bool) -> Result<Type> {
        self.b.types.lane_type(self.result, signed).ok_or_else(|| self.mismatch())
    }

    fn result_lanes(&self) -> usize {
        self.b.types.lanes(self.result).0
    }
}
