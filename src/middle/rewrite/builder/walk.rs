//! Goes through the blocks, and learns what it can from their edges.

use std::collections::hash_map::Entry;

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use super::Builder;
use crate::{
    ir::{
        BlockId, Comparison, Def, Function, Input, InstId, Op, Terminator, Value, Values, Width,
        analysis::known_bits::KnownBits, edges_into,
    },
    middle::rewrite::lockstep::Lockstep,
    support::sort,
};

impl Builder<'_> {
    /// Says whether a branch became a jump.
    pub fn walk(mut self, visit: &mut dyn FnMut(&mut Self, InstId)) -> bool {
        let mut is_live: IndexVec<BlockId, bool> = index_vec![false; self.function.blocks.len()];
        let (mut folded, lockstep) = (false, Lockstep::default());
        if let Some(simd) = self.function.signature.simd.filter(|_| self.options.optimize) {
            let lanes = self.constant(simd.lanes().into(), Width::Dword);
            let input = self.function.input(Input::SimdWidth, Width::Dword);
            self.replace(input, lanes);
        }
        for &block in &self.cfg.order {
            self.block = block;
            if block != Function::ENTRY && !self.enter(&is_live) {
                continue;
            }
            is_live[block] = true;
            let mut insts = std::mem::take(&mut self.function.blocks[block].insts);
            self.listed.reserve(insts.len() + insts.len() / 4);
            for id in insts.drain(..) {
                self.prepare(id);
                visit(&mut self, id);
            }
            self.function.blocks[block].insts = std::mem::replace(&mut self.listed, insts);
            folded |= self.finish_block(&lockstep);
        }
        folded
    }

    /// Gives an instruction its final arguments.
    fn prepare(&mut self, id: InstId) {
        let inst = &self.function.insts[id];
        self.origin = inst.origin;
        self.is_changed = false;
        self.is_disturbed = inst.args.iter().any(|&arg| self.values[arg].is_touched);
        if let Some(guard) = inst.guard {
            self.function.insts[id].guard = Some(self.decided(guard));
        }
        if !self.is_disturbed {
            return;
        }
        for index in 0..self.function.insts[id].args.len() {
            let old = self.function.insts[id].args[index];
            let new = self.decided(old);
            self.function.insts[id].args[index] = new;
            self.is_changed |= new != old;
        }
    }

    /// Learns what the edges into the block say of it, and whether any can be taken.
    fn enter(&mut self, is_live: &IndexVec<BlockId, bool>) -> bool {
        let (block, cfg) = (self.block, self.cfg);
        let is_ahead = |from: BlockId| cfg.position(from) >= cfg.position(block);
        let mut sources: smallvec::SmallVec<[(BlockId, Values); 2]> =
            edges_into(self.function, cfg, block)
                .filter(|&(from, _)| is_live[from] || is_ahead(from))
                .map(|(from, edge)| (from, Values::from_slice(&edge.args)))
                .collect();
        if !is_live[cfg.immediate_dominator[block]]
            || sources.iter().all(|&(from, _)| cfg.dominates(block, from))
        {
            return false;
        }
        if let [(from, _)] = sources[..]
            && let Terminator::Branch(condition, edges) = &self.function.blocks[from].terminator
            && self.options.optimize
        {
            let (condition, holds) = (*condition, edges[0].to == block);
            let info = self.info(condition);
            (info.decided_in[usize::from(holds)], info.is_touched) = (Some(block), true);
        }
        // Those that come from above go first.
        sort::by_key(&mut sources, |&(from, _)| is_ahead(from));
        let settled = sources.iter().filter(|source| !is_ahead(source.0)).count();
        let mut seen: FxHashMap<Values, Value> = FxHashMap::default();
        for index in 0..self.function.blocks[block].params.len() {
            let param = self.function.blocks[block].params[index];
            let args: Values = sources.iter().map(|source| source.1[index]).collect();
            self.adopt(param);
            if !self.options.optimize {
                continue;
            }
            let facts = Some(self.param_facts(param, &args, &sources[settled..]));
            self.values[param].is_touched =
                std::mem::replace(&mut self.table.entry(param).facts, facts) != facts;
            if let Some(only) = self.only_argument(param, &args[..settled], &args[settled..]) {
                self.replace(param, only);
            } else if self.function.blocks[block].params.len() > 1 {
                match seen.entry(args) {
                    Entry::Occupied(twin) => self.replace(param, *twin.get()),
                    Entry::Vacant(place) => _ = place.insert(param),
                }
            }
        }
        true
    }

    /// The one value that a parameter can have, given its arguments from above and from below.
    fn only_argument(&self, param: Value, above: &[Value], below: &[Value]) -> Option<Value> {
        let is_defined = |arg: &Value| self.function.values[*arg].def != Def::Undefined;
        let only = above.iter().copied().find(is_defined).or(above.first().copied())?;
        let mut all = above.iter().copied().chain(below.iter().map(|&arg| self.resolved(arg)));
        let home = self.home(only);
        let dominates = home != self.block && self.cfg.dominates(home, self.block);
        all.all(|arg| arg == only || arg == param || (dominates && !is_defined(&arg)))
            .then_some(only)
    }

    /// Of a value that goes round a loop, the alignment that its steps keep is known, and its sign
    /// where the loop's test keeps that. The last of `args` come from the `latches`.
    fn param_facts(
        &self,
        param: Value,
        args: &[Value],
        latches: &[(BlockId, Values)],
    ) -> KnownBits {
        let (width, (above, below)) =
            (self.function.width(param), args.split_at(args.len() - latches.len()));
        let entering = above.iter().map(|&arg| self.known_bits(arg)).reduce(KnownBits::either);
        let entering = entering.unwrap_or(KnownBits::any(width));
        let step = |next: Value| {
            self.with_constant(next, Op::Add).filter(|it| it.0 == param).map(|it| it.1)
        };
        let Some(zeros) = below.iter().map(|&next| step(next).map_or(0, u64::trailing_zeros)).min()
        else {
            return entering;
        };
        let stays_natural = |(&(latch, _), &next): (&(BlockId, Values), &Value)| match self
            .test_on_edge(latch, next)
        {
            Some((Comparison::Gt | Comparison::Ge, bound)) => {
                self.constant_of(bound).is_some_and(|bits| width.sign_extend(bits) >= 0)
            }
            // Below some bound, a counter has room for one more step.
            Some((Comparison::Lt, _)) => {
                step(next) == Some(1) && entering.high < KnownBits::any(width).high
            }
            _ => false,
        };
        let facts = KnownBits::multiple_of(zeros.min(entering.trailing_zeros()), width);
        let is_natural = entering.is_natural()
            && matches!(latches, [latch] if stays_natural((latch, &below[0])));
        if is_natural { facts.natural(width) } else { facts }
    }

    /// The signed comparison of `value` with a bound that holds where `from` leads to this block.
    fn test_on_edge(&self, from: BlockId, value: Value) -> Option<(Comparison, Value)> {
        let Terminator::Branch(condition, [yes, no]) = &self.function.blocks[from].terminator
        else {
            return None;
        };
        let test = self
            .function
            .producer(*condition)
            .filter(|test| test.ty.is_signed() && test.ty.is_integer() && yes.to != no.to)?;
        let Op::Compare(how) = test.op else { return None };
        (test.args[0] == value)
            .then(|| (if yes.to == self.block { how } else { how.inverse() }, test.args[1]))
    }

    /// Whether this block has the only edge back to `header`.
    fn ends_loop(&self, header: BlockId) -> bool {
        let this = self.loops.around(self.block).map(|id| &self.loops.all[id]);
        this.is_some_and(|this| this.header == header && this.latches[..] == [self.block])
    }

    fn finish_block(&mut self, lockstep: &Lockstep) -> bool {
        let mut terminator = std::mem::take(&mut self.function.blocks[self.block].terminator);
        terminator.uses_mut().for_each(|value| *value = self.resolved(*value));
        let mut folded = false;
        if let Terminator::Branch(condition, edges) = &mut terminator
            && self.options.optimize
        {
            if let Some(opposite) = self.unary(*condition, Op::Not) {
                *condition = opposite;
                edges.swap(0, 1);
            }
            let decided = self.decided(*condition);
            if let Some(holds) = self.constant_of(decided) {
                let [taken, dropped] =
                    [holds == 0, holds != 0].map(|side| &edges[usize::from(side)]);
                if self.ends_loop(dropped.to)
                    || !lockstep.is_left(self.function, self.loops, self.block, taken.to)
                {
                    terminator = Terminator::Jump(taken.clone());
                    folded = true;
                }
            }
        }
        self.function.blocks[self.block].terminator = terminator;
        folded
    }
}
