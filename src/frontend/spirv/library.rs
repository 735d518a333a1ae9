//! The instructions and variables that are functions in OpenCL C.

use spirv::MemorySemantics as Semantics;

use super::{grammar, link::Linker, text::Instruction, types};
use crate::{
    frontend::opencl::{
        module::{Builtin, Cast, Domain, Opcode, Operand, ParameterType},
        types::{AddressSpace, Shape, TypeId, Types},
    },
    ir::{Comparison, Op},
    support::diagnostic::Result,
};

/// Each with its function, and whether that takes a dimension.
const VARIABLES: &[(&str, &str, bool)] = &[
    ("NumWorkgroups", "get_num_groups", true),
    ("WorkgroupSize", "get_local_size", true),
    ("WorkgroupId", "get_group_id", true),
    ("LocalInvocationId", "get_local_id", true),
    ("GlobalInvocationId", "get_global_id", true),
    ("GlobalSize", "get_global_size", true),
    ("EnqueuedWorkgroupSize", "get_enqueued_local_size", true),
    ("GlobalOffset", "get_global_offset", true),
    ("LocalInvocationIndex", "get_local_linear_id", false),
    ("GlobalLinearId", "get_global_linear_id", false),
    ("WorkDim", "get_work_dim", false),
    ("SubgroupSize", "get_sub_group_size", false),
    ("SubgroupMaxSize", "get_max_sub_group_size", false),
    ("NumSubgroups", "get_num_sub_groups", false),
    ("NumEnqueuedSubgroups", "get_enqueued_num_sub_groups", false),
    ("SubgroupId", "get_sub_group_id", false),
    ("SubgroupLocalInvocationId", "get_sub_group_local_id", false),
    ("SubgroupEqMask", "get_sub_group_eq_mask", false),
    ("SubgroupGeMask", "get_sub_group_ge_mask", false),
    ("SubgroupGtMask", "get_sub_group_gt_mask", false),
    ("SubgroupLeMask", "get_sub_group_le_mask", false),
    ("SubgroupLtMask", "get_sub_group_lt_mask", false),
];

/// Each with its function. Those of groups pass over their scope, and begin with its name.
const FUNCTIONS: &[(&str, &str)] = &[
    ("Dot", "dot"),
    ("IsNan", "isnan"),
    ("IsInf", "isinf"),
    ("IsFinite", "isfinite"),
    ("IsNormal", "isnormal"),
    ("SignBitSet", "signbit"),
    ("BitCount", "popcount"),
    ("BitFieldInsert", "bitfield_insert"),
    ("BitFieldSExtract", "bitfield_extract_signed"),
    ("BitFieldUExtract", "bitfield_extract_unsigned"),
    ("SubgroupShuffleINTEL", "intel_sub_group_shuffle"),
    ("SubgroupShuffleDownINTEL", "intel_sub_group_shuffle_down"),
    ("SubgroupShuffleUpINTEL", "intel_sub_group_shuffle_up"),
    ("SubgroupShuffleXorINTEL", "intel_sub_group_shuffle_xor"),
    ("SubgroupBlockReadINTEL", "intel_sub_group_block_read"),
    ("SubgroupBlockWriteINTEL", "intel_sub_group_block_write"),
    ("SubgroupImageBlockReadINTEL", "intel_sub_group_block_read"),
    ("SubgroupImageBlockWriteINTEL", "intel_sub_group_block_write"),
    ("GroupAll", "all"),
    ("GroupAny", "any"),
    ("GroupBroadcast", "broadcast"),
    ("GroupNonUniformElect", "elect"),
    ("GroupNonUniformAll", "non_uniform_all"),
    ("GroupNonUniformAny", "non_uniform_any"),
    ("GroupNonUniformAllEqual", "non_uniform_all_equal"),
    ("GroupNonUniformBroadcast", "non_uniform_broadcast"),
    ("GroupNonUniformBroadcastFirst", "broadcast_first"),
    ("GroupNonUniformBallot", "ballot"),
    ("GroupNonUniformInverseBallot", "inverse_ballot"),
    ("GroupNonUniformBallotBitExtract", "ballot_bit_extract"),
    ("GroupNonUniformBallotFindLSB", "ballot_find_lsb"),
    ("GroupNonUniformBallotFindMSB", "ballot_find_msb"),
    ("GroupNonUniformShuffle", "shuffle"),
    ("GroupNonUniformShuffleXor", "shuffle_xor"),
    ("GroupNonUniformShuffleUp", "shuffle_up"),
    ("GroupNonUniformShuffleDown", "shuffle_down"),
    ("GroupNonUniformRotateKHR", "rotate"),
];

/// In the order of the bits of OpenCL's fence flags.
const FENCED: [Semantics; 3] =
    [Semantics::WORKGROUP_MEMORY, Semantics::CROSS_WORKGROUP_MEMORY, Semantics::IMAGE_MEMORY];

pub const fn signed(is_signed: bool) -> ParameterType {
    ParameterType { is_signed, bytes: 0, image: None }
}

pub fn is_debug_information(it: Instruction) -> bool {
    let set = it.definition(0).and_then(|set| set.string(0));
    set.is_ok_and(|set| {
        set.starts_with("NonSemantic.") || set.contains("Debug") || set == "SPIRV.debug"
    })
}

impl<'a> Linker<'a> {
    pub fn built_in_variable(&mut self, variable: Instruction<'a>, ty: TypeId) -> Result<Operand> {
        let name = variable.annotation("BuiltIn").map_or(Ok(""), |it| it.word(2))?;
        let row = VARIABLES.iter().find(|row| row.0 == name.trim_end_matches("KHR"));
        let &(_, function, has_dimensions) = row.ok_or_else(|| {
            variable.error(format!("the built-in variable {name} is not supported"))
        })?;
        if !has_dimensions {
            return self.builtin(variable, function, ty, Vec::new(), signed(false));
        }
        let (count, lane) = self.types.lanes(ty);
        let call = |axis| {
            let axis = self.dword(variable, axis);
            self.builtin(variable, function, lane, vec![axis], signed(false))
        };
        let lanes = (0..count as u32).map(call).collect::<Result<_>>()?;
        self.composite(variable, ty, lanes)
    }

    /// OpenCL C's functions take and give truths as integers.
    pub fn with_truths(
        &mut self,
        it: Instruction,
        name: &str,
        ty: TypeId,
        mut operands: Vec<Operand>,
        each: ParameterType,
    ) -> Result<Operand> {
        for operand in &mut operands {
            if self.types.lanes(operand.ty).1 == Types::BOOL {
                let wide = self.integers(32, operand.ty);
                *operand = self.resized(it, operand.clone(), wide)?;
            }
        }
        if self.types.lanes(ty).1 != Types::BOOL {
            return self.builtin(it, name, ty, operands, each);
        }
        let wide = self.integers(32, ty);
        let truths = self.builtin(it, name, wide, operands, each)?;
        self.is_nonzero(it, truths)
    }

    /// A function whose parameters differ in their signs.
    pub fn mixed(
        &self,
        it: Instruction,
        name: &str,
        ty: TypeId,
        operands: Vec<Operand>,
        signs: &[bool],
    ) -> Result<Operand> {
        let builtin = Builtin {
            name: name.into(),
            parameters: signs.iter().copied().map(signed).collect(),
            ..Builtin::default()
        };
        self.node(it, Opcode::Builtin(builtin.into()), ty, operands)
    }

    pub fn library(&mut self, it: Instruction<'a>, ty: TypeId) -> Result<Operand> {
        let function = FUNCTIONS.iter().find(|row| row.0 == it.name).map(|row| row.1);
        let (name, operands) = match it.name {
            _ if grammar::operands(it.name).is_none() => {
                return Err(it.error(format!("Op{} is not supported", it.name)));
            }
            "ExtInst" => return self.extended(it, ty),
            name if name.starts_with("Image") => return self.image(it, ty),
            "ControlBarrier" | "MemoryBarrier" => {
                let semantics = self.known(it, it.count().saturating_sub(1)).unwrap_or(!0);
                let flags = FENCED
                    .map(|memory| i128::from(memory.bits()))
                    .into_iter()
                    .zip(0..)
                    .map(|(bit, at)| u32::from(semantics & bit != 0) << at)
                    .sum();
                let function = match it.name {
                    "ControlBarrier" if self.is_sub_group_scope(it)? => "sub_group_barrier",
                    "ControlBarrier" => "barrier",
                    _ => "mem_fence",
                };
                (function, vec![self.dword(it, flags)])
            }
            "GroupWaitEvents" => ("wait_group_events", Vec::new()),
            "GroupAsyncCopy" => {
                let held = self.ty(types::pointee(it.definition(1)?)?)?;
                let (each, operands) = (
                    ParameterType { bytes: self.types[held].size, ..signed(false) },
                    self.operands(it, 1)?,
                );
                return self.builtin(it, "async_work_group_strided_copy", ty, operands, each);
            }
            name if name.starts_with("Group") => return self.group(it, ty, function),
            "GenericCastToPtrExplicit" => match types::space(it, 1)? {
                AddressSpace::Global => ("to_global", vec![self.operand(it, 0)?]),
                AddressSpace::Local => ("to_local", vec![self.operand(it, 0)?]),
                _ => ("to_private", vec![self.operand(it, 0)?]),
            },
            "GenericPtrMemSemantics" => {
                let operands = self.operands(it, 0)?;
                let operands = vec![
                    self.builtin(it, "get_fence", ty, operands, signed(false))?,
                    self.splat(it, ty, 8),
                ];
                return self.node(it, Opcode::Integer { op: Op::Shl, signed: false }, ty, operands);
            }
            "BitReverse" => {
                let operands = self.operands(it, 0)?;
                return self.node(
                    it,
                    Opcode::Intrinsic { name: "llvm.bitreverse".into(), signed: false },
                    ty,
                    operands,
                );
            }
            "IAddCarry" | "ISubBorrow" | "UMulExtended" | "SMulExtended" => {
                return self.widening(it, ty);
            }
            name if name.contains("Dot") && name != "Dot" => return self.integer_dot(it, ty),
            _ => (
                function
                    .ok_or_else(|| it.error(format!("Op{} cannot stand in a block", it.name)))?,
                self.operands(it, 0)?,
            ),
        };
        self.with_truths(it, name, ty, operands, signed(false))
    }

    fn extended(&mut self, it: Instruction<'a>, ty: TypeId) -> Result<Operand> {
        let (set, full) = (it.definition(0)?.string(0)?, it.word(1)?);
        if set != "OpenCL.std" {
            return Err(it.error(format!("the instruction set {set:?} is not supported")));
        }
        let literal = Some(grammar::parameters('x', full)).filter(|it| it.len() > 1);
        let end = it.count() - usize::from(literal.is_some());
        let operands = (2..end).map(|at| self.operand(it, at)).collect::<Result<_>>()?;
        let name = match full {
            "fclamp" => "clamp".into(),
            "fmax_common" | "fmin_common" => full[1..4].into(),
            "s_upsample" => return self.mixed(it, "upsample", ty, operands, &[true, false]),
            _ if full.starts_with('v') => {
                let rounding =
                    literal.filter(|it| it.ends_with('r')).map(|_| it.word(end)).transpose()?;
                full.trim_end_matches("_r").trim_end_matches('n').to_owned()
                    + &rounding.map_or(String::new(), |it| format!("_{it}").to_lowercase())
            }
            _ => full.trim_start_matches("s_").trim_start_matches("u_").to_owned(),
        };
        let is_signed = full.starts_with("s_") || ["ldexp", "pown", "rootn"].contains(&full);
        self.builtin(it, &name, ty, operands, signed(is_signed))
    }

    /// A pair of the low half of a result and its high half, or its carry.
    fn widening(&mut self, it: Instruction<'a>, ty: TypeId) -> Result<Operand> {
        let (operands, first) = (self.operands(it, 0)?, self.operand(it, 0)?);
        let op = [("IAddCarry", Op::Add), ("ISubBorrow", Op::Sub)]
            .iter()
            .find(|row| row.0 == it.name)
            .map_or(Op::Mul, |row| row.1);
        let low =
            self.node(it, Opcode::Integer { op, signed: false }, first.ty, operands.clone())?;
        let high = match op {
            Op::Mul => {
                self.builtin(it, "mul_hi", low.ty, operands, signed(it.name.starts_with('S')))?
            }
            _ => {
                let compared = if op == Op::Add { vec![low.clone(), first] } else { operands };
                let wraps = self.compare(it, Comparison::Lt, Domain::Unsigned, compared)?;
                self.resized(it, wraps, low.ty)?
            }
        };
        self.composite(it, ty, vec![low, high])
    }

    fn integer_dot(&mut self, it: Instruction<'a>, ty: TypeId) -> Result<Operand> {
        let (signs, accumulates) =
            ([it.name.starts_with('S'), it.name.starts_with("SD")], it.name.contains("AccSat"));
        let byte = self.types.intern(Shape::Integer(8));
        let bytes = self.types.intern(Shape::Vector(4, byte));
        let mut operands = (0..2 + usize::from(accumulates))
            .map(|at| self.operand(it, at))
            .collect::<Result<Vec<_>>>()?;
        for factor in operands[..2].iter_mut().filter(|it| it.ty != bytes) {
            *factor = self.node(it, Opcode::Cast(Cast::Bits), bytes, vec![factor.clone()])?;
        }
        self.mixed(
            it,
            if accumulates { "dot_acc_sat" } else { "dot" },
            ty,
            operands,
            &[signs[0], signs[1], signs[0]],
        )
    }
}
