//! Calls to functions that the module does not define: OpenCL's built-ins and LLVM's intrinsics.
//!
//! Those that touch memory, or whose names spell out their options, are translated here. The rest
//! go to the library.

mod atomic;
mod conversion;
mod group;
mod image;
mod intrinsic;
mod mangling;

use self::mangling::Mangled;
use super::{
    library::Lanes,
    syntax::{Operand, Operation, Shape, Space, TypeId, Types},
    translate::{Pointer, Translator, container},
};
use crate::{
    hardware::abi::surface,
    ir::{Type, Value, Values, Width},
    support::diagnostic::{Diagnostic, Result},
};

/// A call, with what its callee's name says of it.
struct Call<'a> {
    /// Without its mangling.
    name: &'a str,
    parameters: &'a [Mangled<'a>],
    operands: &'a [Operand<'a>],
    ty: TypeId,
}

/// `None` where the name belongs to some other family.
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

fn refusal(name: &str, is_mangled: bool) -> String {
    let is_reserved = is_mangled || name.starts_with("__");
    if name.starts_with("llvm.") {
        format!("the intrinsic {name:?} is not supported")
    } else if !is_reserved {
        format!(
            "the function {name:?} has no body; if it is `inline` in the source, make it `static \
             inline`"
        )
    } else if name.starts_with("__") && name.contains("_pipe") {
        format!("pipes are not supported, so neither is {name:?}")
    } else if ENQUEUE.iter().any(|start| name.starts_with(start)) {
        format!("device enqueue is not supported, so neither is {name:?}")
    } else {
        format!("the function {name:?} has no body, and is no built-in that genplay has")
    }
}

impl Translator<'_> {
    pub fn builtin(
        &mut self,
        callee: &str,
        operation: &Operation<'_>,
        align: u32,
    ) -> Result<Values> {
        let mangled = mangling::parse(callee);
        let (name, parameters) =
            mangled.as_ref().map_or((callee, &[][..]), |(name, all)| (name, all));
        let call = Call { name, parameters, operands: &operation.operands, ty: operation.ty };
        let mut found = None;
        if name.starts_with("llvm.") {
            found = self.intrinsic(&call, align)?;
        } else if mangled.is_some() {
            let families =
                [Self::library_function, Self::group, Self::conversion, Self::atomic, Self::image];
            for family in families {
                found = family(self, &call)?;
                if found.is_some() {
                    break;
                }
            }
        } else {
            found = self.support_function(&call)?;
        }
        let leaves = found.ok_or_else(|| self.builder.error(refusal(name, mangled.is_some())))?;
        if call.ty == Types::VOID {
            return Ok(Values::new());
        }
        let widths = leaves.iter().map(|&leaf| self.builder.function.width(leaf));
        let fits = widths.eq(self.types.leaf_bits(call.ty).into_iter().map(container));
        if fits { Ok(leaves) } else { Err(self.mismatch(&call)) }
    }

    /// `printf`, and the calls that clang itself makes.
    fn support_function(&mut self, call: &Call<'_>) -> Outcome {
        let space = match call.name {
            "printf" => {
                self.warn("`printf` is dropped: it needs a runtime to print what it writes");
                return Ok(Some(self.zero(call.ty)));
            }
            "__translate_sampler_initializer" => {
                let bits = self.dword_operand(call, 0)?;
                return Ok(Some(self.pointer_into(surface::CONSTANT.into(), bits).leaves()));
            }
            // The optimiser makes these of `exp2` and of `sin / cos`, as if there were a C library.
            "ldexp" | "ldexpf" => {
                return self.computed_intrinsic(&Call { name: "llvm.ldexp.", ..*call });
            }
            "tan" | "tanf" => return self.computed_intrinsic(&Call { name: "llvm.tan.", ..*call }),
            "__to_global" => Space::Global,
            "__to_local" => Space::Local,
            "__to_private" => Space::Private,
            _ => return Ok(None),
        };
        let pointer = self.pointer_operand(call, 0)?;
        let (is_there, null) = (self.points_into(space, pointer), self.null());
        Ok(Some(self.select_pointer(is_there, pointer, null).leaves()))
    }

    /// It stores a second result through its last argument.
    fn library_function(&mut self, call: &Call<'_>) -> Outcome {
        if !self.shared.library.has_builtin(call.name) {
            return Ok(None);
        }
        let stores = call.operands.last().is_some_and(|last| self.types.space(last.ty).is_some());
        let count = call.operands.len() - usize::from(stores);
        let args: Vec<_> =
            (0..count).map(|index| self.number_operand(call, index)).collect::<Result<_>>()?;
        let results = self.call_library(call.name, &args)?;
        if stores {
            let second = results.get(1).ok_or_else(|| self.mismatch(call))?;
            let pointer = self.pointer_operand(call, count)?;
            self.store_row(pointer, &second.values, second.ty.width().bytes())?;
        }
        // A truth is 1 in a scalar and all ones in a vector. A `size_t` is made from a dword.
        let (Lanes { ty, values }, width) = (&results[0], self.result_width(call)?);
        let all_ones = *ty == Type::Bool && self.types.is_vector(call.ty);
        let fitted = values.iter().map(|&value| match all_ones {
            true => self.builder.mask(value, width),
            false if ty.is_float() => value,
            false => self.builder.convert(value, *ty, width.unsigned()),
        });
        Ok(Some(fitted.collect()))
    }

    #[cold]
    fn mismatch(&self, call: &Call<'_>) -> Diagnostic {
        self.builder.error(format!("{:?} has no form with these types", call.name))
    }

    fn operand<'a>(&self, call: &Call<'a>, index: usize) -> Result<&'a Operand<'a>> {
        call.operands.get(index).ok_or_else(|| self.mismatch(call))
    }

    fn pointer_operand(&mut self, call: &Call<'_>, index: usize) -> Result<Pointer> {
        self.pointer(self.operand(call, index)?)
    }

    /// The type of a number's lanes, if the IR has it.
    pub fn lane_type(&self, ty: TypeId, signed: bool) -> Option<Type> {
        match *self.types.lane_shape(ty) {
            Shape::Real(ty) => Some(ty),
            Shape::Integer(bits @ (8 | 16 | 32 | 64)) if signed => Some(container(bits).signed()),
            Shape::Integer(bits @ (8 | 16 | 32 | 64)) => Some(container(bits).unsigned()),
            _ => None,
        }
    }

    fn result_width(&self, call: &Call<'_>) -> Result<Width> {
        self.lane_type(call.ty, false).map(Type::width).ok_or_else(|| self.mismatch(call))
    }

    /// LLVM's integers have no sign, so that comes from the name.
    fn number_operand(&mut self, call: &Call<'_>, index: usize) -> Result<Lanes> {
        let operand = self.operand(call, index)?;
        let signed = call.parameters.get(index).is_some_and(|parameter| parameter.is_signed);
        let ty = self.lane_type(operand.ty, signed).ok_or_else(|| self.mismatch(call))?;
        Ok(Lanes { ty, values: self.value(operand)? })
    }

    /// An index, a size or some flags.
    fn dword_operand(&mut self, call: &Call<'_>, index: usize) -> Result<Value> {
        let Lanes { ty, values } = self.number_operand(call, index)?;
        Ok(self.builder.convert(values[0], ty, Type::U32))
    }
}
