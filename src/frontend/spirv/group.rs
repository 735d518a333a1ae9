//! The operations of a work-group or a sub-group.

use super::{library::signed, link::Linker, text::Instruction};
use crate::{
    frontend::opencl::{
        module::{Opcode, Operand},
        types::TypeId,
    },
    support::diagnostic::Result,
};

impl<'a> Linker<'a> {
    pub fn group(
        &mut self,
        it: Instruction<'a>,
        ty: TypeId,
        function: Option<&str>,
    ) -> Result<Operand> {
        let scope = if self.is_sub_group_scope(it)? { "sub_group" } else { "work_group" };
        if let Some(function) = function {
            let mut operands = self.operands(it, 1)?;
            if let Some(place) =
                operands.pop_if(|last| function == "broadcast" && self.types.is_vector(last.ty))
            {
                let (count, lane) = self.types.lanes(place.ty);
                for axis in 0..count as u32 {
                    operands.push(self.node(
                        it,
                        Opcode::ExtractValue(axis),
                        lane,
                        vec![place.clone()],
                    )?);
                }
            }
            // The number of a lane may have any width.
            if function.starts_with("shuffle") || (function, scope) == ("broadcast", "sub_group") {
                for lane in operands.iter_mut().skip(1) {
                    let dword = self.integers(32, lane.ty);
                    *lane = self.resized(it, lane.clone(), dword)?;
                }
            }
            let clustered =
                if function == "rotate" && operands.len() > 2 { "clustered_" } else { "" };
            return self.with_truths(
                it,
                &format!("{scope}_{clustered}{function}"),
                ty,
                operands,
                signed(false),
            );
        }
        let (operator, fold) =
            (it.name.trim_start_matches("Group").trim_start_matches("NonUniform"), it.word(1)?);
        let name = match (operator, fold) {
            ("BallotBitCount", "Reduce") => "ballot_bit_count".into(),
            ("BallotBitCount", _) => format!("ballot_{}_scan", fold.trim_end_matches("Scan")),
            _ => {
                let fold = match fold {
                    "Reduce" => "reduce",
                    "InclusiveScan" => "scan_inclusive",
                    "ExclusiveScan" => "scan_exclusive",
                    "ClusteredReduce" => "clustered_reduce",
                    _ => return Err(it.expected(1, "a group operation")),
                };
                let plain = operator.strip_prefix("Bitwise").unwrap_or(&operator[1..]);
                format!(
                    "{fold}_{}",
                    operator
                        .strip_prefix("Logical")
                        .map_or(plain.into(), |it| format!("logical_{it}"))
                )
            }
        };
        let operands = self.operands(it, 2)?;
        self.with_truths(
            it,
            &format!("{scope}_{name}").to_lowercase(),
            ty,
            operands,
            signed(operator.starts_with('S')),
        )
    }
}
