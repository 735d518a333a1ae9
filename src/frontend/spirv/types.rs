//! A module's types.

use super::{link::Linker, text::Instruction};
use crate::{
    frontend::opencl::types::{AddressSpace, Shape, TypeId, Types},
    ir::Type,
    support::{diagnostic::Result, limits::Limit},
};

pub fn space(class: Instruction, at: usize) -> Result<AddressSpace> {
    Ok(match class.word(at)? {
        // A built-in variable is read from a private copy.
        "Function" | "Input" | "Private" => AddressSpace::Private,
        "CrossWorkgroup" => AddressSpace::Global,
        name if name.starts_with("DeviceOnly") || name.starts_with("HostOnly") => {
            AddressSpace::Global
        }
        "UniformConstant" => AddressSpace::Constant,
        "Workgroup" => AddressSpace::Local,
        "Generic" => AddressSpace::Generic,
        other => return Err(class.error(format!("the storage class {other} is not supported"))),
    })
}

/// What a value of a pointer type points to.
pub fn pointee(value: Instruction) -> Result<Instruction> {
    let ty = value.ty()?;
    if ty.name == "TypePointer" { ty.definition(1) } else { Err(value.error("this is no pointer")) }
}

impl<'a> Linker<'a> {
    pub fn ty(&mut self, it: Instruction<'a>) -> Result<TypeId> {
        if let Some(&known) = self.known_types.get(&it.index) {
            return Ok(known);
        }
        let shape = self.nested(it, |this| this.shape(it))?;
        let ty = self.types.intern(shape);
        Limit::TypeNesting.check(self.types[ty].depth.into(), it.span)?;
        self.known_types.insert(it.index, ty);
        Ok(ty)
    }

    fn shape(&mut self, it: Instruction<'a>) -> Result<Shape> {
        Ok(match it.name {
            "TypeVoid" | "TypeOpaque" => Shape::Void,
            "TypeBool" => Shape::Integer(1),
            "TypeInt" if let bits @ 1..=64 = it.number(0)? => Shape::Integer(bits),
            "TypeFloat"
                if it.count() == 1
                    && let Some(ty) = [Type::F16, Type::F32, Type::F64]
                        .into_iter()
                        .find(|ty| Ok(ty.width().bits()) == it.number(0)) =>
            {
                Shape::Float(ty)
            }
            "TypeVector"
                if let (count @ 1..=64, lane) = (it.number(1)?, self.ty(it.definition(0)?)?)
                    && self.types[lane].depth == 0
                    && lane != Types::VOID =>
            {
                Shape::Vector(count, lane)
            }
            "TypeArray" => {
                let count = self.known(it, 1).and_then(|count| count.try_into().ok());
                Shape::Array(
                    count.ok_or_else(|| it.expected(1, "a constant length"))?,
                    self.ty(it.definition(0)?)?,
                )
            }
            "TypeStruct" => {
                let fields =
                    (0..it.count()).map(|at| self.ty(it.definition(at)?)).collect::<Result<_>>()?;
                Shape::Structure { fields, packed: it.annotation("CPacked").is_some() }
            }
            "TypePointer" => Shape::Pointer(space(it, 0)?),
            "TypeImage" => Shape::Pointer(AddressSpace::Image),
            "TypeSampler" => Shape::Pointer(AddressSpace::Sampler),
            "TypeSampledImage" => {
                let fields = [AddressSpace::Image, AddressSpace::Sampler]
                    .map(|it| self.types.intern(Shape::Pointer(it)));
                Shape::Structure { fields: fields.into(), packed: false }
            }
            "TypeEvent" | "TypeDeviceEvent" | "TypeQueue" | "TypePipe" | "TypeReserveId" => {
                Shape::Pointer(AddressSpace::Handle)
            }
            _ => return Err(it.error("this is no type that a kernel can use")),
        })
    }

    /// The type of an instruction's result, which must fit in registers.
    pub fn result_type(&mut self, it: Instruction<'a>) -> Result<TypeId> {
        let ty = self.ty(it.ty()?)?;
        Limit::Scalars.check(self.types[ty].leaves.into(), it.span).map(|()| ty)
    }
}
