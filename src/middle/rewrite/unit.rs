//! A function on its way through the passes, with the analyses that they all share.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashSet;

use super::{
    builder::{Builder, ValueTable},
    dead_code, simplify_cfg,
};
use crate::{
    hardware::{abi, target::Target},
    ir::{
        self, BlockId, Cfg, Function, Inst, InstId, Loops, Op, Structure, Value,
        analysis::{known_bits::KnownBits, variation::Variations},
    },
    support::{
        diagnostic::{Diagnostic, Result, Span},
        options::{Abi, Options},
        sort,
    },
};

/// Between passes, until the control flow is structured, `cfg` and `loops` are up to date and no dead
/// code is left. So is `uses`, but for the parameters of blocks that only gather a loop's edges.
pub struct Unit<'a> {
    pub function: &'a mut Function,
    pub target: Target,
    pub options: &'a Options,
    pub abi: Abi,
    pub cfg: Cfg,
    pub loops: Loops,
    pub uses: IndexVec<Value, u32>,
    pub table: ValueTable,
    pub is_lowered: bool,
    /// Empty until the control flow is structured.
    pub structure: Structure,
    /// The values that a fragment keeps alive so that their lines show.
    pub shown: FxHashSet<Value>,
}

impl<'a> Unit<'a> {
    pub fn new(function: &'a mut Function, target: Target, options: &'a Options) -> Self {
        // The passes usually add about so many.
        function.reserve(32 + function.insts.len() / 2);
        let cfg = Cfg::new(function);
        let keeps = function.insts.iter().filter(|inst| matches!(inst.op, Op::Keep));
        let shown = keeps.map(|inst| inst.args[0]).collect();
        let (uses, table) =
            (IndexVec::with_capacity(function.values.raw.capacity()), ValueTable::default());
        Self {
            abi: abi::choose(options.abi, target, function.signature.simd).unwrap_or_default(),
            loops: Loops::new(&cfg),
            cfg,
            function,
            target,
            options,
            uses,
            table,
            is_lowered: false,
            structure: Structure::default(),
            shown,
        }
    }

    /// The reachable instructions, each after those that it uses.
    pub fn insts(&self) -> impl DoubleEndedIterator<Item = &Inst> {
        let ids = self.cfg.order.iter().flat_map(|&block| &self.function.blocks[block].insts);
        ids.map(|&id| &self.function.insts[id])
    }

    pub fn known_bits(&self, value: Value) -> KnownBits {
        self.table.known_bits(self.function, value)
    }

    pub fn variations(&self) -> Variations {
        Variations::new(self.function, &self.cfg, &self.loops)
    }

    /// Verifies the function, and that the analyses are those of the function as it is now.
    pub fn verify(&self) -> Result<()> {
        ir::verify(self.function)?;
        if !self.structure.exits.is_empty() {
            return Ok(());
        }
        let cfg = Cfg::new(self.function);
        // A branch whose edges were swapped changes a fresh order, and leaves the old one valid.
        let (loops, all) = (Loops::new(&cfg), || cfg.order.iter().copied());
        let edges = |cfg: &Cfg, block: BlockId| {
            let mut from = cfg.predecessors[block].clone();
            sort::ascending(&mut from);
            (from, cfg.immediate_dominator[block])
        };
        let header = |loops: &Loops, block| loops.around(block).map(|id| loops.all[id].header);
        let stale = if cfg.predecessors.len() != self.cfg.predecessors.len()
            || cfg.order.len() != self.cfg.order.len()
            || all().any(|block| edges(&cfg, block) != edges(&self.cfg, block))
        {
            "graph"
        } else if all().any(|block| header(&loops, block) != header(&self.loops, block)) {
            "loop nest"
        } else if self.undercounts_uses() {
            "count of uses"
        } else {
            return Ok(());
        };
        Err(Diagnostic::internal(Span::default(), format!("the cached {stale} is out of date")))
    }

    /// A count that is too high only costs a chance, and one that is too low makes wrong code.
    fn undercounts_uses(&self) -> bool {
        let mut left = self.uses.clone();
        self.insts().flat_map(Inst::uses).any(|value| {
            let count = left.get_mut(value).filter(|_| self.function.producer(value).is_some());
            count.is_some_and(|count| std::mem::replace(count, count.saturating_sub(1)) == 0)
        })
    }

    /// The block that defines each value.
    pub fn homes(&self) -> IndexVec<Value, BlockId> {
        let function = &*self.function;
        let mut homes = index_vec![Function::ENTRY; function.values.len()];
        for &id in &self.cfg.order[1..] {
            function.blocks[id].defined(&function.insts).for_each(|value| homes[value] = id);
        }
        homes
    }

    pub fn has_branches(&self) -> bool {
        self.cfg.order.len() > 1
    }

    pub fn edges_changed(&mut self) {
        self.cfg = Cfg::new(self.function);
        self.loops = Loops::new(&self.cfg);
    }

    /// Builds every block again. `visit` sees each instruction once its arguments are final, and
    /// either keeps it or replaces its results.
    pub fn rewrite(&mut self, visit: &mut dyn FnMut(&mut Builder, InstId)) {
        self.walk(visit);
        self.clean();
    }

    /// As `rewrite`, but the dead code stays.
    pub fn walk(&mut self, visit: &mut dyn FnMut(&mut Builder, InstId)) {
        if Builder::new(self).walk(visit) {
            self.edges_changed();
        }
    }

    pub fn simplify(&mut self) {
        self.rewrite(&mut |b, id| b.keep(id));
    }

    pub fn clean(&mut self) {
        dead_code::remove(self);
        // A branch that goes may leave its condition dead, and so another block empty.
        for _ in 0..3 {
            if !self.options.optimize || !self.has_branches() || !simplify_cfg::tidy(self) {
                break;
            }
            dead_code::remove(self);
        }
    }
}
