//! Labels and branches. `IF`, `ELSE` and `ENDIF` are jumps to labels like any other.

use rustc_hash::FxHashMap;

use super::{opcodes::Meaning, statement::Statement, translate::Translator};
use crate::{
    ir::{BlockId, Edge, Terminator, Width},
    support::diagnostic::Result,
};

#[derive(Default)]
pub struct Labels {
    /// A block for each label that something jumps to.
    blocks: FxHashMap<u32, BlockId>,
    /// Whether the current block has its terminator.
    is_closed: bool,
}

impl Statement<'_> {
    /// The label that it may jump to.
    pub fn target(&self) -> Option<u32> {
        let jumps = matches!(self.opcode.meaning, Meaning::Branch | Meaning::If | Meaning::Else);
        jumps.then(|| self.numbers[0])
    }

    /// The label that it places.
    pub fn label(&self) -> Option<u32> {
        match self.opcode.meaning {
            Meaning::Label | Meaning::EndIf => Some(self.numbers[0]),
            Meaning::Else => Some(self.numbers[1]),
            _ => None,
        }
    }
}

impl Translator<'_, '_> {
    pub fn find_labels(&mut self) -> Result<()> {
        let instructions = &self.dump.instructions;
        let is_cut = self.dump.is_cut();
        let mut is_target = FxHashMap::default();
        for statement in instructions {
            if let Some(label) = statement.label()
                && is_target.insert(label, false).is_some()
            {
                return Err(statement.error(format!("label ${label} is placed twice")));
            }
        }
        for statement in instructions {
            let Some(label) = statement.target() else { continue };
            if let Some(is_target) = is_target.get_mut(&label) {
                *is_target = true;
            } else if is_cut {
                let message =
                    format!("label ${label} is not here, so a jump to it ends the kernel");
                self.remarks.warn(statement.span, message, None);
                self.labels.blocks.entry(label).or_insert_with(|| self.function.add_block());
            } else {
                return Err(statement.error(format!("nothing places label ${label}")));
            }
        }
        for statement in instructions {
            let Some(label) = statement.label() else { continue };
            if is_target[&label] {
                self.labels.blocks.insert(label, self.function.add_block());
            } else if statement.opcode.meaning != Meaning::Label && !is_cut {
                return Err(statement.error(format!("no IF or ELSE leads to label ${label}")));
            }
        }
        Ok(())
    }

    /// Code after a jump gets a block, although nothing reaches it.
    pub fn continue_flow(&mut self, statement: &Statement) {
        if self.labels.is_closed && statement.label().is_none() {
            self.enter_new_block();
        }
    }

    fn enter_new_block(&mut self) {
        self.block = self.function.add_block();
        self.labels.is_closed = false;
    }

    pub fn terminate(&mut self, terminator: Terminator) {
        let block = &mut self.function.blocks[self.block];
        (block.terminator, block.origin) = (terminator, self.origin);
    }

    fn close(&mut self, terminator: Terminator) {
        if !std::mem::replace(&mut self.labels.is_closed, true) {
            self.terminate(terminator);
        }
    }

    pub fn control(&mut self, statement: &Statement) -> Result<()> {
        let meaning = statement.opcode.meaning;
        let edge = statement.target().map(|label| Edge::to(self.labels.blocks[&label]));
        match (edge, statement.sources.first()) {
            (Some(away), Some(&predicate)) => {
                let condition = self.read(predicate, Width::Bool)?;
                let next = self.function.add_block();
                let mut edges = [away, Edge::to(next)];
                if meaning == Meaning::If && !statement.is_inverted {
                    edges.reverse();
                }
                self.terminate(Terminator::Branch(condition, edges));
                self.block = next;
            }
            (Some(away), None) => self.close(Terminator::Jump(away)),
            (None, _) if meaning == Meaning::Return => self.close(Terminator::Return),
            (None, _) => {}
        }
        if let Some(&block) = statement.label().and_then(|label| self.labels.blocks.get(&label)) {
            self.close(Terminator::Jump(Edge::to(block)));
            (self.block, self.labels.is_closed) = (block, false);
        }
        Ok(())
    }
}
