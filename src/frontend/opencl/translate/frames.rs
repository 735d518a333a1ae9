//! The calls that are being inlined, each with the values that it has defined so far.

use smallvec::SmallVec;

use crate::{
    frontend::opencl::{
        builder::Builder,
        memory::{Merge, Site},
        module::{Function, Instruction, LocalIndex, Name, Operand},
        types::{POINTER_LEAVES, TypeId},
    },
    ir::{self, BlockId, Cfg, Def, Values},
    support::{
        diagnostic::{Diagnostic, Result, Span},
        limits::Limit,
    },
};

#[derive(Clone)]
struct Local {
    ty: TypeId,
    leaves: Values,
    block: BlockId,
}

/// A block whose parameters stand for phis, or for a function's result.
#[derive(Clone)]
pub struct Join {
    pub block: BlockId,
    /// The first leaf of each pointer, and its merge.
    pub pointers: SmallVec<[(usize, Merge); 1]>,
}

/// One call of a function.
pub struct Frame<'a> {
    pub function: &'a Function,
    number: u32,
    locals: Vec<Option<Local>>,
    /// Each block that an edge has led to so far has one.
    pub joins: Vec<Option<Join>>,
    /// The current block's place in the function's order, and the next instruction's in that.
    pub position: usize,
    pub next: usize,
    /// Where the returns lead.
    pub exit: Option<Join>,
    /// The top of the stack before the call.
    pub stack_top: u32,
}

impl<'a> Frame<'a> {
    pub fn site(&self, local: LocalIndex) -> Site {
        Site { frame: self.number, local }
    }

    /// The instruction that was last begun, which in a caller's frame is the call.
    pub fn current(&self) -> &'a Instruction {
        &self.function.blocks[self.function.order[self.position]].instructions[self.next - 1]
    }
}

#[derive(Default)]
pub struct CallStack<'a> {
    /// The kernel's is first.
    pub frames: Vec<Frame<'a>>,
    pushed: u32,
    /// A block that defines a value, another that uses it, and that use.
    distant_uses: Vec<(BlockId, BlockId, Span)>,
}

impl<'a> CallStack<'a> {
    pub fn top(&mut self) -> &mut Frame<'a> {
        self.frames.last_mut().expect("the kernel's frame lasts as long as the translation")
    }

    pub fn push(&mut self, b: &mut Builder, function: &'a Function, stack_top: u32) -> Result<()> {
        if self.frames.iter().any(|frame| std::ptr::eq(frame.function, function)) {
            let name = &function.name;
            let message = format!("recursion is not supported: {name:?} leads to a call of itself");
            return Err(b.error(message));
        }
        Limit::Inlining.check(self.frames.len() as u64, b.span)?;
        b.spend(function.locals.len() + function.blocks.len())?;
        self.pushed += 1;
        self.frames.push(Frame {
            function,
            number: self.pushed,
            locals: vec![None; function.locals.len()],
            joins: vec![None; function.blocks.len()],
            position: 0,
            next: 0,
            exit: None,
            stack_top,
        });
        Ok(())
    }

    pub fn define(&mut self, b: &mut Builder, local: LocalIndex, ty: TypeId, leaves: Values) {
        let frame = self.top();
        // A pointer's name goes to its offset, which is the part that varies.
        let is_pointer = b.types.space(ty).is_some() && leaves.len() == POINTER_LEAVES;
        for &leaf in if is_pointer { &leaves[1..2] } else { &leaves[..] } {
            match (&frame.function.locals[local], b.function.values[leaf].def) {
                (Name::None, _) | (_, Def::Const(_) | Def::Input(_) | Def::Undefined) => {}
                (Name::Number(number), _) => b.function.names.set_number(leaf, *number),
                (Name::Word(word), _) => b.function.names.set(leaf, word),
            }
        }
        frame.locals[local] = Some(Local { ty, leaves, block: b.block });
    }

    pub fn value(&mut self, b: &Builder, local: LocalIndex, operand: &Operand) -> Result<Values> {
        let error = |message| Diagnostic::error(operand.span, message);
        let found = self.frames.last().and_then(|frame| frame.locals.get(local)?.clone());
        let Local { ty, leaves, block } =
            found.ok_or_else(|| error("nothing defines this value before it is used"))?;
        if ty != operand.ty {
            return Err(error("this value is defined with another type"));
        }
        if block != b.block && block != ir::Function::ENTRY {
            self.distant_uses.push((block, b.block, operand.span));
        }
        Ok(leaves)
    }

    pub fn check_dominance(&self, function: &ir::Function) -> Result<()> {
        let cfg = Cfg::new(function);
        for &(definition, user, span) in &self.distant_uses {
            if cfg.is_reachable(user) && !cfg.dominates(definition, user) {
                let message = "a path reaches this use without passing the value's definition";
                return Err(Diagnostic::error(span, message));
            }
        }
        Ok(())
    }
}
