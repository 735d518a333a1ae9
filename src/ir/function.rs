//! A kernel's blocks, instructions and values.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Fence, Input, Names, Op, Origin, Signature, Type, Width};
use crate::support::{index::index_type, limits::Limit};

index_type! { pub struct Value; }
index_type! { pub struct InstId; }
index_type! { pub struct BlockId; }

pub type Values = SmallVec<[Value; 4]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Def {
    /// Zero-extended from the value's width.
    Const(u64),
    Undefined,
    Input(Input),
    Param(BlockId),
    Result(InstId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ValueData {
    pub def: Def,
    pub width: Width,
}

#[derive(Clone, Debug)]
pub struct Inst {
    pub op: Op,
    pub ty: Type,
    pub args: Values,
    pub results: Values,
    /// A load, store or atomic with this bool runs only where it is true, and leaves its results
    /// undefined elsewhere.
    pub guard: Option<Value>,
    pub origin: Origin,
}

impl Inst {
    /// The arguments and the guard.
    pub fn uses(&self) -> impl Iterator<Item = Value> {
        self.args.iter().copied().chain(self.guard)
    }

    pub fn uses_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.args.iter_mut().chain(&mut self.guard)
    }
}

/// A jump, with a value for each parameter of its target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge {
    pub to: BlockId,
    pub args: Values,
}

impl Edge {
    pub fn to(to: BlockId) -> Self {
        Self { to, args: Values::new() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Terminator {
    #[default]
    Return,
    Jump(Edge),
    /// Takes the first edge where the condition is true.
    Branch(Value, [Edge; 2]),
}

impl Terminator {
    pub fn edges(&self) -> &[Edge] {
        match self {
            Self::Return => &[],
            Self::Jump(edge) => std::slice::from_ref(edge),
            Self::Branch(_, edges) => edges,
        }
    }

    pub fn edges_mut(&mut self) -> &mut [Edge] {
        match self {
            Self::Return => &mut [],
            Self::Jump(edge) => std::slice::from_mut(edge),
            Self::Branch(_, edges) => edges,
        }
    }

    /// Both sides of a branch may lead to one block.
    pub fn edges_to(&self, block: BlockId) -> impl Iterator<Item = &Edge> {
        self.edges().iter().filter(move |edge| edge.to == block)
    }

    pub fn edges_to_mut(&mut self, block: BlockId) -> impl Iterator<Item = &mut Edge> {
        self.edges_mut().iter_mut().filter(move |edge| edge.to == block)
    }

    pub fn condition(&self) -> Option<Value> {
        match self {
            Self::Branch(condition, _) => Some(*condition),
            _ => None,
        }
    }

    /// The condition and the arguments of every edge.
    pub fn uses(&self) -> impl Iterator<Item = Value> {
        let args = self.edges().iter().flat_map(|edge| edge.args.iter().copied());
        self.condition().into_iter().chain(args)
    }

    pub fn uses_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        let (condition, edges) = match self {
            Self::Branch(condition, edges) => (Some(condition), &mut edges[..]),
            other => (None, other.edges_mut()),
        };
        condition.into_iter().chain(edges.iter_mut().flat_map(|edge| &mut edge.args))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub params: Values,
    pub insts: Vec<InstId>,
    pub terminator: Terminator,
    /// Of the terminator.
    pub origin: Origin,
}

impl Block {
    /// Its parameters, and its instructions' results.
    pub fn defined<'a>(&'a self, insts: &'a IndexVec<InstId, Inst>) -> impl Iterator<Item = Value> {
        self.params.iter().chain(self.insts.iter().flat_map(|&id| &insts[id].results)).copied()
    }
}

/// Blocks that the entry cannot reach, and instructions that no block lists, are garbage that every
/// pass ignores.
#[derive(Clone, Debug)]
pub struct Function {
    pub signature: Signature,
    pub blocks: IndexVec<BlockId, Block>,
    pub insts: IndexVec<InstId, Inst>,
    pub values: IndexVec<Value, ValueData>,
    pub names: Names,
    /// Constants, inputs and undefined values exist once each, so equal ones are the same `Value`.
    interned: FxHashMap<ValueData, Value>,
}

impl Function {
    /// It has no parameters, and no edge leads to it.
    pub const ENTRY: BlockId = BlockId::from_raw_unchecked(0);

    pub fn new(signature: Signature) -> Self {
        Self {
            signature,
            blocks: index_vec::index_vec![Block::default()],
            insts: IndexVec::new(),
            values: IndexVec::new(),
            names: Names::default(),
            interned: FxHashMap::default(),
        }
    }

    /// Makes room for so many more instructions, so that the tables are not copied again and again.
    pub fn reserve(&mut self, insts: usize) {
        self.insts.reserve(insts);
        self.values.reserve(insts);
        self.interned.reserve((insts / 4).saturating_sub(self.interned.len()));
    }

    fn intern(&mut self, def: Def, width: Width) -> Value {
        let data = ValueData { def, width };
        *self.interned.entry(data).or_insert_with(|| self.values.push(data))
    }

    pub fn constant(&mut self, bits: u64, width: Width) -> Value {
        self.intern(Def::Const(bits & width.mask()), width)
    }

    pub fn undefined(&mut self, width: Width) -> Value {
        self.intern(Def::Undefined, width)
    }

    pub fn input(&mut self, input: Input, width: Width) -> Value {
        self.intern(Def::Input(input), width)
    }

    pub fn add_block(&mut self) -> BlockId {
        self.blocks.push(Block::default())
    }

    pub fn add_param(&mut self, block: BlockId, width: Width) -> Value {
        let param = self.values.push(ValueData { def: Def::Param(block), width });
        self.blocks[block].params.push(param);
        param
    }

    /// Makes an instruction with `count` results, which no block lists yet.
    pub fn add_inst(
        &mut self,
        op: Op,
        ty: Type,
        args: &[Value],
        count: usize,
        origin: Origin,
    ) -> InstId {
        let width = op.result_width(ty);
        let result = ValueData { def: Def::Result(self.insts.next_idx()), width };
        let mut results = Values::new();
        (0..count).for_each(|_| results.push(self.values.push(result)));
        self.insts.push(Inst {
            op,
            ty,
            args: Values::from_slice(args),
            results,
            guard: None,
            origin,
        })
    }

    /// Adds an instruction with one result to the end of `block`.
    pub fn append(
        &mut self,
        block: BlockId,
        op: Op,
        ty: Type,
        args: &[Value],
        origin: Origin,
    ) -> Value {
        let inst = self.add_inst(op, ty, args, 1, origin);
        self.blocks[block].insts.push(inst);
        self.insts[inst].results[0]
    }

    /// Empties an unreachable block, whose instructions the verifier would never see.
    pub fn erase(&mut self, block: BlockId) {
        for id in std::mem::take(&mut self.blocks[block]).insts {
            let inst = &mut self.insts[id];
            (inst.op, inst.args, inst.guard) = (Op::Fence(Fence::default()), Values::new(), None);
        }
    }

    /// Replaces each value that a block's instructions and its terminator use.
    pub fn rewrite_uses(&mut self, block: BlockId, new: &mut dyn FnMut(&mut Self, Value) -> Value) {
        for position in 0..self.blocks[block].insts.len() {
            let inst = self.blocks[block].insts[position];
            for index in 0..self.insts[inst].args.len() {
                self.insts[inst].args[index] = new(self, self.insts[inst].args[index]);
            }
            self.insts[inst].guard = self.insts[inst].guard.map(|guard| new(self, guard));
        }
        let mut terminator = std::mem::take(&mut self.blocks[block].terminator);
        terminator.uses_mut().for_each(|value| *value = new(self, *value));
        self.blocks[block].terminator = terminator;
    }

    /// Leads all the returns among `blocks` to a new block, if there are several.
    pub fn join_returns(&mut self, blocks: &[BlockId]) -> bool {
        let returns = |function: &Self, block: BlockId| {
            function.blocks[block].terminator == Terminator::Return
        };
        if blocks.iter().filter(|&&block| returns(self, block)).count() < 2 {
            return false;
        }
        let exit = self.add_block();
        for &block in blocks {
            if returns(self, block) {
                self.blocks[block].terminator = Terminator::Jump(Edge::to(exit));
                self.blocks[exit].origin = self.blocks[block].origin;
            }
        }
        true
    }

    pub fn insts_of(&self, block: BlockId) -> impl DoubleEndedIterator<Item = &Inst> {
        self.blocks[block].insts.iter().map(|&id| &self.insts[id])
    }

    pub fn width(&self, value: Value) -> Width {
        self.values[value].width
    }

    pub fn as_constant(&self, value: Value) -> Option<u64> {
        match self.values[value].def {
            Def::Const(bits) => Some(bits),
            _ => None,
        }
    }

    /// The instruction that `value` is a result of.
    pub fn producer(&self, value: Value) -> Option<&Inst> {
        match self.values[value].def {
            Def::Result(inst) => Some(&self.insts[inst]),
            _ => None,
        }
    }
}

impl Function {
    /// Each argument of an edge becomes a copy, so a few lines can otherwise ask for millions.
    pub fn check_edges(&self) -> crate::support::diagnostic::Result<()> {
        let mut count = 0;
        self.blocks.iter().try_for_each(|block| {
            count +=
                block.terminator.edges().iter().map(|edge| edge.args.len() as u64).sum::<u64>();
            Limit::Carried.check(count, block.origin.span)
        })
    }
}
