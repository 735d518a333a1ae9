//! Walks the structured blocks in order, and opens and closes their `if`s and loops.

use super::Selector;
use crate::{
    backend::mir::Builder,
    hardware::isa::Exec,
    ir::{BlockId, Exit, Function, Value},
    support::{diagnostic::Result, limits::Limit},
};

struct OpenIf {
    /// Where its last arm with code ends.
    last: BlockId,
    join: BlockId,
    /// A second `if` stands round it.
    is_wrapped: bool,
}

impl Selector<'_> {
    pub(super) fn select_blocks(&mut self) -> Result<()> {
        let (function, structure) = (self.function, self.kernel.structure);
        let (mut id, mut open_ifs) = (Function::ENTRY, Vec::new());
        while let Some(block) = function.blocks.get(id) {
            let inside = structure.loop_of[id];
            if let Some(index) = inside.filter(|&index| structure.loops[index].header == id) {
                self.expect_collectives(&structure.loops[index]);
                self.start_loop(!self.kernel.uniformity.is_uniform_loop(index));
            }
            self.block().instrs.reserve(2 * block.insts.len() + 4);
            for &inst in &block.insts {
                self.select_recomputing(&function.insts[inst])?;
                self.pack_halves(&function.insts[inst]);
                self.check_size()?;
            }
            self.origin = block.origin;
            self.check_size()?;
            let mut next = id + 1;
            match (structure.exits[id], block.terminator.condition()) {
                (Exit::If { otherwise, join }, Some(value)) => {
                    next = self.select_if(value, [next, otherwise, join], &mut open_ifs);
                }
                (Exit::Break | Exit::While, _) => self.select_loop_branch(id),
                (Exit::Return, _) => self.end_thread(),
                (exit, _) => {
                    self.pass_on(id);
                    if let Some(open) = open_ifs.pop_if(|open| open.last == id) {
                        self.end_if();
                        if open.is_wrapped {
                            self.end_if();
                        }
                        next = open.join;
                    } else if exit == Exit::Else {
                        self.start_else();
                    }
                }
            }
            id = next;
        }
        Ok(())
    }

    fn check_size(&self) -> Result<()> {
        Limit::Selection.check(self.code.program.ids.count() as u64, self.origin.span)
    }

    fn pass_on(&mut self, block: BlockId) {
        let moves = self.moves(self.function.blocks[block].terminator.edges());
        self.make_moves(moves, None);
    }

    fn branch_exec(&self, uniform: bool) -> Exec {
        if uniform { Exec::SCALAR } else { self.varying() }
    }

    /// Gives the block to go on with.
    fn select_if(
        &mut self,
        value: Value,
        [then, otherwise, join]: [BlockId; 3],
        open_ifs: &mut Vec<OpenIf>,
    ) -> BlockId {
        let (blocks, structure) = (&self.function.blocks, self.kernel.structure);
        let is_empty = |first: BlockId, end| first + 1 == end && blocks[first].insts.is_empty();
        let (no_then, no_else) = (is_empty(then, otherwise), is_empty(otherwise, join));
        if no_then && no_else {
            let [on_false, mut on_true] =
                [otherwise, then].map(|arm| self.moves(blocks[arm].terminator.edges()));
            let mut other = on_false.iter();
            on_true.retain(|each| other.next() != Some(each));
            let condition = self.condition(value, self.varying());
            self.make_moves(on_false, None);
            self.make_moves(on_true, Some(condition));
            return join;
        }
        // An arm that only passes values on does so before the branch.
        let uniform = self.is_uniform(value) && !self.target.fused_threads;
        if no_then || no_else {
            self.pass_on(if no_then { then } else { otherwise });
        }
        // After a `break`, the thread must not run on with no lane, so an `endif` that may be
        // skipped gets another after it, of an `if` that all lanes take.
        let is_wrapped = self.target.else_skips_endif
            && !(uniform || no_then || no_else)
            && structure.loop_of[then - 1]
                .is_some_and(|index| structure.loops[index].breaks_in(then..otherwise));
        if is_wrapped {
            self.start_if(None, true);
        }
        let condition = self.condition(value, self.branch_exec(uniform));
        self.start_if(Some(condition.inverted_if(no_then)), !uniform);
        open_ifs.push(OpenIf {
            last: if no_else { otherwise } else { join } - 1,
            join,
            is_wrapped,
        });
        if no_then { otherwise } else { then }
    }

    /// A `break` or a `while`.
    fn select_loop_branch(&mut self, block: BlockId) {
        let (terminator, structure) =
            (&self.function.blocks[block].terminator, self.kernel.structure);
        let uniform =
            structure.loop_of[block].is_some_and(|it| self.kernel.uniformity.is_uniform_loop(it));
        // A boolean that is passed on leaves its flag for the branch.
        let moves = self.moves(terminator.edges());
        let stays_first = terminator.edges()[0].to == block + 1;
        let condition = terminator
            .condition()
            .map(|value| self.condition(value, self.branch_exec(uniform)).inverted_if(stays_first));
        self.make_moves(moves, None);
        if structure.exits[block] == Exit::Break {
            self.break_loop(condition)
        } else {
            self.end_loop(condition)
        }
    }
}
