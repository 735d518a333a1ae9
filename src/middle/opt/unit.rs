//! A function on its way through the passes, with the analyses that they all share.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashSet;

use super::{
    branches,
    builder::{Builder, Known},
    dead_code,
    facts::Facts,
};
use crate::{
    hardware::target::Target,
    ir::{BlockId, Cfg, Function, Inst, InstId, Loops, Op, Value},
    support::options::Options,
};

/// Between passes, `cfg` and `loops` are up to date and no dead code is left. So is `uses`, but for
/// the parameters of blocks that only gather a loop's edges.
pub struct Unit<'a> {
    pub function: &'a mut Function,
    pub target: Target,
    pub options: &'a Options,
    pub cfg: Cfg,
    pub loops: Loops,
    pub uses: IndexVec<Value, u32>,
    pub known: Known,
    /// The values that a fragment keeps alive so that their lines show.
    pub shown: FxHashSet<Value>,
}

impl<'a> Unit<'a> {
    pub fn new(function: &'a mut Function, target: Target, options: &'a Options) -> Self {
        // Room for what the passes usually add, so that the tables are not copied again and again.
        let room = 32 + function.insts.len() / 2;
        function.insts.reserve(room);
        function.values.reserve(room);
        let cfg = Cfg::new(function);
        let keeps = function.insts.iter().filter(|inst| matches!(inst.op, Op::Keep));
        let shown = keeps.map(|inst| inst.args[0]).collect();
        let (uses, known) =
            (IndexVec::with_capacity(function.values.raw.capacity()), Known::default());
        Self { loops: Loops::new(&cfg), cfg, function, target, options, uses, known, shown }
    }

    /// The reachable instructions, each after those that it uses.
    pub fn insts(&self) -> impl DoubleEndedIterator<Item = &Inst> {
        let ids = self.cfg.order.iter().flat_map(|&block| &self.function.blocks[block].insts);
        ids.map(|&id| &self.function.insts[id])
    }

    pub fn facts(&self, value: Value) -> Facts {
        self.known.facts(self.function, value)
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
            if !self.options.optimize || !self.has_branches() || !branches::tidy(self) {
                break;
            }
            dead_code::remove(self);
        }
    }
}
