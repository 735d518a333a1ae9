//! What an entry point says of its kernel: the arguments, and the execution modes.

use super::{library::is_debug_information, link::Linker, text::Instruction};
use crate::{
    frontend::opencl::{
        module::{Function, KernelAttributes, Parameter},
        types::Shape,
    },
    hardware::abi::sampler,
    ir::Type,
    support::diagnostic::Result,
};

pub fn is_by_value(parameter: Instruction) -> bool {
    parameter.annotations().any(|it| it.word(2) == Ok("ByVal"))
}

impl<'a> Linker<'a> {
    /// The function to which an entry point does nothing but hand its arguments. That one is taken
    /// for the kernel, since a call would copy each structure once more.
    pub fn forwarded(&self, head: Instruction<'a>) -> Option<Instruction<'a>> {
        let mut work = self.body(head).filter(|it| match it.name {
            "ExtInst" => !is_debug_information(*it),
            name => !matches!(name, "FunctionParameter" | "Label" | "Line" | "NoLine"),
        });
        let call = work.next().filter(|it| it.name == "FunctionCall")?;
        let (inner, arguments) = (call.definition(0).ok()?, call.ids(1).ok()?);
        let form = |it: Instruction| (it.ty().ok().map(|ty| ty.index), is_by_value(it));
        let is_forwarded = work.map(|it| it.name).eq(["Return"])
            && self.parameters(head).map(|it| it.result).eq(arguments.into_iter().map(Some))
            && self.parameters(head).map(form).eq(self.parameters(inner).map(form))
            && form(head) == form(inner);
        is_forwarded.then_some(inner)
    }

    pub fn attributes(&mut self, head: Instruction<'a>) -> Result<KernelAttributes> {
        let mut attributes = KernelAttributes::default();
        for mode in head.annotations().filter(|it| it.name.starts_with("ExecutionMode")) {
            let mut known = |at| {
                self.known(mode, at)
                    .map(|it| it as u32)
                    .ok_or_else(|| mode.expected(at, "a constant"))
            };
            match mode.word(1)? {
                "LocalSize" => {
                    attributes.group_size =
                        Some([mode.number(2)?, mode.number(3)?, mode.number(4)?])
                }
                "LocalSizeId" => attributes.group_size = Some([known(2)?, known(3)?, known(4)?]),
                "SubgroupSize" => attributes.sub_group_size = Some(mode.number(2)?),
                "DenormFlushToZero" if mode.number(2)? == 32 => {
                    attributes.may_flush_denormals = true
                }
                "DenormFlushToZero" => {
                    return Err(mode.error("only the denormals of 32-bit floats can be flushed"));
                }
                _ => {}
            }
        }
        Ok(attributes)
    }

    /// Gives the kernel's arguments their names and their types in OpenCL C.
    pub fn describe_arguments(
        &mut self,
        head: Instruction<'a>,
        kernel: &mut Function,
    ) -> Result<()> {
        let prefix = format!("kernel_arg_type.{}.", kernel.name);
        let mut strings = self
            .file
            .from(0)
            .take_while(|it| it.name != "Function")
            .filter(|it| it.name == "String");
        let listed = strings
            .find_map(|it| Some(it.string(0).ok()?.strip_prefix(&prefix)?.to_owned()))
            .unwrap_or_default();
        let mut listed = listed.split(',');
        for (parameter, it) in kernel.parameters.iter_mut().zip(self.parameters(head)) {
            if let Some(name) = it.given_name() {
                parameter.name = name;
            }
            let own = self.type_name(it, parameter)?;
            // Only the list tells a signed integer from an unsigned one.
            let listed = listed.next().filter(|it| it.strip_prefix('u') == Some(&own));
            parameter.declared = listed.map_or(own, String::from);
        }
        Ok(())
    }

    fn type_name(&mut self, it: Instruction<'a>, parameter: &mut Parameter) -> Result<String> {
        let (ty, mut star) = (it.ty()?, "");
        let ty = match ty.name {
            "TypeSampler" => return Ok(sampler::TYPE_NAME.into()),
            "TypeImage" => {
                return Ok(format!(
                    "image{}{}_t",
                    ty.word(1)?.to_lowercase().replace("buffer", "1d_buffer"),
                    if ty.number(3)? == 0 { "" } else { "_array" }
                ));
            }
            "TypePointer" if parameter.by_value.is_none() => {
                let pointee = self.ty(ty.definition(1)?)?;
                star = "*";
                parameter.align.get_or_insert(self.types[pointee].align);
                pointee
            }
            _ => parameter.ty,
        };
        let name = match self.types.lane_shape(ty) {
            Shape::Integer(8) => "char",
            Shape::Integer(16) => "short",
            Shape::Integer(32) => "int",
            Shape::Integer(64) => "long",
            Shape::Float(Type::F16) => "half",
            Shape::Float(Type::F32) => "float",
            Shape::Float(_) => "double",
            _ => return Ok(String::new()),
        };
        Ok(if self.types.is_vector(ty) {
            format!("{name}{}{star}", self.types.lanes(ty).0)
        } else {
            format!("{name}{star}")
        })
    }
}
