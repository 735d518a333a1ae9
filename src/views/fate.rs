//! What became of the lines that made no code.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use super::{Compilation, data::listing::Role, listing};
use crate::{
    driver::pipeline::{self, Stage, stage},
    hardware::isa::Opcode,
    ir::{Cfg, Function, Op, Origin, Value},
};

/// As of the last stage that had an instruction of the line.
#[derive(Clone, Copy)]
struct Fate {
    /// The pass after that stage.
    removed_by: &'static str,
    /// The nearest line that has code, among those that used the line's value.
    heir: Option<u32>,
}

#[derive(Default)]
pub struct Fates(FxHashMap<u32, Fate>);

/// Each line of `function` that is not among `kept`, with its heir.
fn heirs(
    function: &Function,
    kept: &[u32],
    line_of: &dyn Fn(Origin) -> Option<u32>,
) -> FxHashMap<u32, Option<u32>> {
    let mut heir_of: IndexVec<Value, Option<u32>> = index_vec![None; function.values.len()];
    let mut heirs = FxHashMap::default();
    let kept = |line: &u32| kept.binary_search(line).is_ok();
    for &block in Cfg::new(function).order.iter().rev() {
        let block = &function.blocks[block];
        let last = line_of(block.origin).filter(kept);
        block.terminator.uses().for_each(|value| heir_of[value] = last.or(heir_of[value]));
        for inst in block.insts.iter().rev().map(|&id| &function.insts[id]) {
            let (line, heir) =
                (line_of(inst.origin), inst.results.iter().find_map(|&it| heir_of[it]));
            if let Some(line) = line.filter(|line| !kept(line)) {
                let known: &mut Option<u32> = heirs.entry(line).or_default();
                *known = known.or(heir);
            }
            let heir = line.filter(kept).or(heir);
            inst.uses().for_each(|value| heir_of[value] = heir.or(heir_of[value]));
        }
    }
    heirs
}

impl Compilation {
    /// Compiles again, and watches each line go.
    pub(super) fn follow_lines(&self) -> Fates {
        let Some(function) = self.function() else { return Fates::default() };
        let (kept, line_of) = (self.lines(), |origin: Origin| self.text.line_of(origin.span));
        let (mut fates, mut present) = (Fates::default(), heirs(function, &kept, &line_of));
        let mut observe = |removed_by, stage: Stage| {
            let next = match stage {
                Stage::Ir(function) => heirs(function, &kept, &line_of),
                _ => FxHashMap::default(),
            };
            for (line, heir) in std::mem::replace(&mut present, next) {
                let fate = fates.0.entry(line).or_insert(Fate { removed_by, heir });
                // An instruction may linger for some passes after one has taken its users away.
                if heir.is_some() || fate.heir.is_none() {
                    *fate = Fate { removed_by, heir };
                }
            }
        };
        _ = pipeline::compile_observed(function.clone(), self.target, &self.options, &mut observe);
        fates
    }

    /// A sentence, if the line had instructions and has no code.
    pub fn fate(&self, line: u32) -> Option<String> {
        let Fate { removed_by, heir } = *self.fates().0.get(&line)?;
        let by = match removed_by {
            "select" | "sweep" | "legalize" | stage::SELECTION => "instruction selection".into(),
            pass => format!("the pass “{pass}”"),
        };
        let binary = self.binary();
        let rows = || (0..binary.len()).filter(|&row| self.line_of(binary, row) == heir);
        let is_mad = |&row: &usize| binary.physical()[row].inst.opcode == Opcode::Mad;
        let Some(row) = heir.and(rows().find(is_mad).or_else(|| rows().next())) else {
            return Some(format!("This line has no code: {by} found that nothing needs it."));
        };
        let tokens = binary.tokens(row);
        let opcode = listing::text_of_role(&tokens, Role::Opcode).unwrap_or_default();
        let place = format!("the {opcode} at {:#x}", self.offset_of(row as u32));
        Some(match is_mad(&row) && self.is_product(line) {
            true => format!("This line has no code of its own: {by} fused it into {place}."),
            false => {
                format!(
                    "This line has no code of its own: {by} folded it away, and {place} has its part."
                )
            }
        })
    }

    fn is_product(&self, line: u32) -> bool {
        let mut insts = self.function().into_iter().flat_map(|function| &function.insts);
        insts.any(|it| {
            matches!(it.op, Op::Mul | Op::LooseMul)
                && self.text.line_of(it.origin.span) == Some(line)
        })
    }
}
