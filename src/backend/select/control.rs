//! Branches and loops.
//!
//! Where lanes may part, `if`, `else`, `endif`, `break` and `while` keep the mask. Each of them
//! jumps to the next one out when it leaves no lane on, so every instruction that runs has a lane
//! to run for, and scalars need no guard. Where all lanes go one way, `jmpi` moves the thread.

use super::Selector;
use crate::{
    backend::mir::{Block, BlockId, Builder, Condition, Label, Role, Rule, VInstr, VOperand},
    hardware::isa::{Detail, Exec, Opcode},
};

/// An arm or a loop body. What was computed in it is at hand while it is open.
#[derive(Clone, Copy)]
pub struct Scope {
    depth: usize,
    number: u32,
}

/// A branch, by its block, and whether it stands first there rather than last.
type Site = (BlockId, bool);

/// An open `if` or loop.
pub struct Frame {
    number: u32,
    divergent: bool,
    /// An `if` that every lane takes.
    is_sure: bool,
    /// The block that ends in the `if`, or the loop's first.
    head: BlockId,
    /// The block that ends in the `else`.
    middle: Option<BlockId>,
    /// The blocks that break out of a loop.
    breaks: Vec<BlockId>,
    /// The shared areas that may be in use on the paths that meet at its end.
    areas_in_use: u8,
}

#[derive(Default)]
pub struct Nesting {
    frames: Vec<Frame>,
    scopes: u32,
    /// Indices into `frames`.
    loops: Vec<usize>,
    /// For each divergent frame, the branches that jump to its next branch when no lane is left.
    unresolved: Vec<Vec<Site>>,
}

impl Nesting {
    fn scope_at(&self, depth: usize) -> Scope {
        Scope { depth, number: depth.checked_sub(1).map_or(0, |index| self.frames[index].number) }
    }

    pub fn scope(&self) -> Scope {
        self.scope_at(self.frames.len())
    }

    pub fn is_open(&self, scope: Scope) -> bool {
        scope.depth <= self.frames.len() && self.scope_at(scope.depth).number == scope.number
    }

    /// The block before the outermost open loop, and its scope.
    pub fn outside_loops(&self) -> Option<(BlockId, Scope)> {
        self.loops.first().map(|&depth| (self.frames[depth].head - 1, self.scope_at(depth)))
    }

    fn open(&mut self, head: BlockId, divergent: bool, areas_in_use: u8) -> &mut Frame {
        self.scopes += 1;
        self.unresolved.extend(divergent.then(Vec::new));
        self.frames.push_mut(Frame {
            number: self.scopes,
            divergent,
            is_sure: false,
            head,
            middle: None,
            breaks: Vec::new(),
            areas_in_use,
        })
    }
}

impl Selector<'_> {
    fn start_block(&mut self, falls_into: bool) -> BlockId {
        let next = self.block_id() + 1;
        self.block().logical.extend(falls_into.then_some(next));
        self.booleans.start_block();
        let (depth, divergent) =
            (self.nesting.loops.len() as u32, !self.nesting.unresolved.is_empty());
        self.code.program.blocks.push(Block { depth, divergent, ..Block::default() })
    }

    /// A branch to its own block's start, until it is aimed.
    fn branch(&mut self, rule: Rule, opcode: Opcode) -> &mut VInstr {
        let exec = if opcode == Opcode::Jmpi { Exec::SCALAR } else { self.varying() };
        let role = Role::Branch { jip: Label::Start(self.block_id()), uip: None };
        let instr = self.emit(rule, opcode, exec, VOperand::ABSENT, &[]);
        (instr.role, instr.inst.detail) = (role, Detail::Branch { jip: 0, uip: 0 });
        instr
    }

    fn aim(&mut self, (block, first): Site, to: Option<Label>, finally: Option<Label>) {
        let instrs = &mut self.code.program.blocks[block].instrs;
        let instr = if first { instrs.first_mut() } else { instrs.last_mut() };
        if let Some(VInstr { role: Role::Branch { jip, uip }, .. }) = instr {
            (*jip, *uip) = (to.unwrap_or(*jip), finally.or(*uip));
        }
    }

    /// Aims the branches of the innermost divergent frame that wait for its next branch.
    fn resolve(&mut self, label: Label) {
        let sites = self.nesting.unresolved.last_mut().map(std::mem::take).unwrap_or_default();
        sites.into_iter().for_each(|site| self.aim(site, Some(label), None));
    }

    fn link(&mut self, from: BlockId, to: BlockId) {
        self.code.program.blocks[from].logical.push(to);
    }

    pub(super) fn start_if(&mut self, condition: Option<Condition>, divergent: bool) {
        let (rule, opcode) = match condition {
            None => (Rule::SecondEndif, Opcode::If),
            _ if divergent => (Rule::If, Opcode::If),
            _ => (Rule::UniformBranch, Opcode::Jmpi),
        };
        self.branch(rule, opcode).when(condition.map(|it| it.inverted_if(!divergent)));
        self.nesting.open(self.block_id(), divergent, self.areas.in_use).is_sure =
            condition.is_none();
        self.start_block(true);
    }

    pub(super) fn start_else(&mut self) {
        let middle = self.block_id();
        self.nesting.scopes += 1;
        let frame = self.nesting.frames.last_mut().expect("an if is open");
        (frame.middle, frame.number) = (Some(middle), self.nesting.scopes);
        std::mem::swap(&mut frame.areas_in_use, &mut self.areas.in_use);
        let (head, divergent) = (frame.head, frame.divergent);
        if divergent {
            self.branch(Rule::If, Opcode::Else);
            self.resolve(Label::End(middle));
            self.block().physical.push(middle + 1);
        } else {
            self.branch(Rule::UniformBranch, Opcode::Jmpi);
        }
        let otherwise = self.start_block(false);
        self.block().waits_from = divergent.then_some(head + 1);
        self.link(head, otherwise);
        self.aim((head, false), Some(Label::Start(otherwise)), None);
    }

    pub(super) fn end_if(&mut self) {
        let Frame { head, middle, divergent, is_sure, areas_in_use, .. } =
            self.nesting.frames.pop().expect("an if is open");
        let label = Label::Start(self.block_id() + 1);
        if divergent {
            self.resolve(label);
            self.nesting.unresolved.pop();
        }
        self.areas.in_use |= areas_in_use;
        let (skipping, join) = (middle.unwrap_or(head), self.start_block(true));
        let &VInstr { rule, origin, .. } =
            self.code.program.blocks[head].instrs.last().expect("it ends in the if");
        if !is_sure {
            self.link(skipping, join);
        }
        self.aim((skipping, false), Some(label), None);
        if divergent {
            [head, skipping]
                .into_iter()
                .for_each(|block| self.aim((block, false), None, Some(label)));
            self.origin = origin;
            self.branch(rule, Opcode::Endif);
            self.block().waits_from = Some(skipping + 1);
            // Only a `break` inside can have left no lane to come back on.
            let open_loop = self.nesting.loops.last().map(|&depth| &self.nesting.frames[depth]);
            if open_loop.and_then(|frame| frame.breaks.last()).is_some_and(|&block| block > head) {
                self.nesting
                    .unresolved
                    .last_mut()
                    .into_iter()
                    .for_each(|sites| sites.push((join, true)));
            }
        }
    }

    pub(super) fn start_loop(&mut self, divergent: bool) {
        self.nesting.loops.push(self.nesting.frames.len());
        self.nesting.open(self.block_id() + 1, divergent, 0);
        self.start_block(true);
    }

    pub(super) fn break_loop(&mut self, condition: Option<Condition>) {
        let (block, depth) = (self.block_id(), *self.nesting.loops.last().expect("a loop is open"));
        let frame = &mut self.nesting.frames[depth];
        frame.breaks.push(block);
        frame.areas_in_use |= self.areas.in_use;
        if frame.divergent {
            self.branch(Rule::Break, Opcode::Break).when(condition);
            self.nesting
                .unresolved
                .last_mut()
                .into_iter()
                .for_each(|sites| sites.push((block, false)));
        } else {
            self.branch(Rule::UniformBranch, Opcode::Jmpi).when(condition);
        }
        self.start_block(true);
    }

    pub(super) fn end_loop(&mut self, repeats: Option<Condition>) {
        let Frame { head, divergent, breaks, areas_in_use, .. } =
            self.nesting.frames.pop().expect("a loop is open");
        let latch = self.block_id();
        self.nesting.loops.pop();
        self.areas.in_use |= areas_in_use;
        if divergent {
            self.branch(Rule::Loop, Opcode::While).when(repeats);
            self.resolve(Label::End(latch));
            self.nesting.unresolved.pop();
            self.block().physical.extend(repeats.is_none().then_some(latch + 1));
        } else {
            self.branch(Rule::UniformBranch, Opcode::Jmpi).when(repeats);
        }
        self.aim((latch, false), Some(Label::Start(head)), None);
        self.link(latch, head);
        let exit = self.start_block(repeats.is_some());
        self.block().waits_from = divergent.then_some(head);
        for block in breaks {
            self.link(block, exit);
            let (to, finally) = if divergent {
                (None, Some(Label::End(latch)))
            } else {
                (Some(Label::Start(exit)), None)
            };
            self.aim((block, false), to, finally);
        }
    }
}
