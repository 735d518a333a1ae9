//! Turns mutable variables into SSA values and block parameters.
//!
//! A read that its own block cannot answer gets a placeholder. Once the graph is complete, each
//! placeholder becomes the nearest definition above it in the dominator tree, where the iterated
//! dominance frontier of the writes counts as defining. A parameter is made only when a read
//! reaches it, so the form is pruned. Nested loops can still need variables × blocks of them.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::{BlockId, Cfg, Def, Function, Value, ValueData, Width, analysis::frontier::Frontiers};
use crate::support::{
    diagnostic::{Result, Span},
    index::index_type,
    limits::Limit,
    sort,
};

index_type! { pub struct Variable; }
index_type! { struct VisitId; }

/// What one block does with one variable.
struct Visit {
    block: BlockId,
    /// The placeholder for the value on entry, if that is read.
    incoming: Option<Value>,
    /// The last value written.
    outgoing: Option<Value>,
    /// The same variable's visit to another block.
    earlier: Option<VisitId>,
}

struct State {
    width: Width,
    /// The head of the list of visits.
    newest: Option<VisitId>,
}

/// Blocks may be filled in any order, but each from its top to its bottom.
#[derive(Default)]
pub struct Variables {
    states: IndexVec<Variable, State>,
    visits: IndexVec<VisitId, Visit>,
    /// Every visit but each variable's newest.
    older: FxHashMap<(Variable, BlockId), VisitId>,
}

impl Variables {
    pub fn with_capacity(count: usize) -> Self {
        let (states, visits) = (IndexVec::with_capacity(count), IndexVec::with_capacity(2 * count));
        Self { states, visits, older: FxHashMap::default() }
    }

    pub fn declare(&mut self, width: Width) -> Variable {
        self.states.push(State { width, newest: None })
    }

    pub fn set(&mut self, block: BlockId, variable: Variable, value: Value) {
        self.visit(block, variable).outgoing = Some(value);
    }

    /// The variable's value after all that `block` has set so far: undefined on a path that sets
    /// none. It may be a placeholder, which looks like a parameter until `finish` replaces it.
    pub fn get(&mut self, function: &mut Function, block: BlockId, variable: Variable) -> Value {
        let placeholder = ValueData { def: Def::Param(block), width: self.states[variable].width };
        let visit = self.visit(block, variable);
        visit.outgoing.unwrap_or_else(|| {
            *visit.incoming.get_or_insert_with(|| function.values.push(placeholder))
        })
    }

    fn visit(&mut self, block: BlockId, variable: Variable) -> &mut Visit {
        let earlier = self.states[variable].newest;
        if let Some(newest) = earlier {
            if self.visits[newest].block == block {
                return &mut self.visits[newest];
            }
            if let Some(&visit) = self.older.get(&(variable, block)) {
                return &mut self.visits[visit];
            }
            self.older.insert((variable, self.visits[newest].block), newest);
        }
        let visit = self.visits.push(Visit { block, incoming: None, outgoing: None, earlier });
        self.states[variable].newest = Some(visit);
        &mut self.visits[visit]
    }

    /// Appends parameters and edge arguments, and replaces the placeholders in every instruction
    /// and terminator. All edges must be in place, with the arguments of any earlier parameters.
    pub fn finish(self, function: &mut Function) {
        self.finish_within(function, u64::MAX);
    }

    /// `finish`, where the input decides the cost. `steps` adds that up over several calls.
    pub fn finish_limited(
        self,
        function: &mut Function,
        steps: &mut u64,
        span: Span,
    ) -> Result<()> {
        *steps += self.finish_within(function, Limit::Joins.most().saturating_sub(*steps));
        Limit::Joins.check(*steps, span)
    }

    /// Gives the edges that it followed and the arguments that it passed. Past `most` it gives up.
    fn finish_within(self, function: &mut Function, most: u64) -> u64 {
        let mut steps = 0;
        if self.visits.iter().all(|visit| visit.incoming.is_none()) {
            return steps;
        }
        let cfg = Cfg::new(function);
        let mut frontiers = None;
        let mut replacements: IndexVec<Value, Value> = function.values.indices().collect();
        let (mut reads, mut writes) = (Vec::new(), Vec::new());
        for state in &self.states {
            reads.clear();
            writes.clear();
            for visit in std::iter::successors(state.newest, |&visit| self.visits[visit].earlier) {
                let Visit { block, incoming, outgoing, .. } = self.visits[visit];
                if cfg.is_reachable(block) {
                    reads.extend(incoming.map(|value| (block, value)));
                    writes.extend(outgoing.map(|value| (block, value)));
                }
            }
            if let [(above, value)] = writes[..] {
                reads.retain(|&(block, placeholder)| {
                    replacements[placeholder] = value;
                    block == above || !cfg.dominates(above, block)
                });
            }
            if reads.is_empty() {
                continue;
            }
            let frontiers = frontiers.get_or_insert_with(|| Frontiers::new(function, &cfg));
            // A write above all the reads hides every join that is not below it.
            let written = || writes.iter().map(|write| write.0);
            let is_above_reads = |&top: &BlockId| {
                reads.iter().all(|&(block, _)| block != top && cfg.dominates(top, block))
            };
            let top = written().min_by_key(|&block| cfg.position(block)).filter(is_above_reads);
            let joins = frontiers.iterated(&cfg, written(), top.unwrap_or(Function::ENTRY));
            let mut definitions = Definitions::new(&cfg, state.width, &writes, &joins);
            for &(block, placeholder) in &reads {
                replacements[placeholder] = definitions.on_entry(function, block);
            }
            steps += (frontiers.followed + definitions.pass_arguments(function)) as u64;
            if steps > most {
                return steps;
            }
        }
        replace(function, replacements);
        steps
    }
}

/// A block that writes the variable, or where its values meet.
struct Site {
    block: BlockId,
    is_join: bool,
    param: Option<Value>,
    written: Option<Value>,
}

/// The definitions of one variable.
struct Definitions<'a> {
    cfg: &'a Cfg,
    width: Width,
    sites: Vec<Site>,
    /// From each preorder number of the dominator tree on, the site that is nearest above.
    nearest: Vec<(u32, Option<usize>)>,
    /// Blocks whose new parameter has no arguments yet.
    pending: Vec<BlockId>,
}

impl<'a> Definitions<'a> {
    fn new(cfg: &'a Cfg, width: Width, writes: &[(BlockId, Value)], joins: &[BlockId]) -> Self {
        let site = |block, written: Option<Value>| Site {
            block,
            is_join: written.is_none(),
            param: None,
            written,
        };
        let mut sites: Vec<_> = joins.iter().map(|&block| site(block, None)).collect();
        sites.extend(writes.iter().map(|&(block, value)| site(block, Some(value))));
        sort::by_key(&mut sites, |site| cfg.subtree(site.block).start);
        sites.dedup_by(|second, first| {
            let same = first.block == second.block;
            if same {
                first.is_join = true;
                first.written = first.written.or(second.written);
            }
            same
        });

        let mut nearest = vec![(0, None)];
        let mut open: Vec<usize> = Vec::new();
        let span = |site: usize| cfg.subtree(sites[site].block);
        for next in 0..=sites.len() {
            let start = if next < sites.len() { span(next).start } else { u32::MAX };
            while let Some(closed) = open.pop_if(|site| span(*site).end <= start) {
                nearest.push((span(closed).end, open.last().copied()));
            }
            open.push(next);
            nearest.push((start, Some(next)));
        }
        Self { cfg, width, sites, nearest, pending: Vec::new() }
    }

    fn site_above(&self, block: BlockId) -> Option<usize> {
        let number = self.cfg.subtree(block).start;
        self.nearest[self.nearest.partition_point(|&(start, _)| start <= number) - 1].1
    }

    fn param(&mut self, function: &mut Function, site: usize) -> Value {
        let Site { block, param, .. } = &mut self.sites[site];
        *param.get_or_insert_with(|| {
            self.pending.push(*block);
            function.add_param(*block, self.width)
        })
    }

    fn on_entry(&mut self, function: &mut Function, block: BlockId) -> Value {
        match self.site_above(block) {
            Some(site) if self.sites[site].block == block && self.sites[site].is_join => {
                self.param(function, site)
            }
            _ if block == Function::ENTRY => function.undefined(self.width),
            _ => self.on_exit(function, self.cfg.immediate_dominator[block]),
        }
    }

    fn on_exit(&mut self, function: &mut Function, block: BlockId) -> Value {
        match self.site_above(block) {
            Some(site) => self.sites[site].written.unwrap_or_else(|| self.param(function, site)),
            None => function.undefined(self.width),
        }
    }

    /// Gives their number.
    fn pass_arguments(&mut self, function: &mut Function) -> usize {
        let mut passed = 0;
        while let Some(block) = self.pending.pop() {
            let count = function.blocks[block].params.len();
            for &predecessor in &self.cfg.predecessors[block] {
                passed += 1;
                let value = self.on_exit(function, predecessor);
                for edge in function.blocks[predecessor].terminator.edges_mut() {
                    if edge.to == block && edge.args.len() < count {
                        edge.args.push(value);
                    }
                }
            }
        }
        passed
    }
}

/// A variable may hold another's placeholder, so replacements form chains, which lead up the
/// dominator tree and so end.
fn replace(function: &mut Function, mut replacements: IndexVec<Value, Value>) {
    replacements.extend(function.values.indices().skip(replacements.len()));
    let mut resolve = |value: &mut Value| {
        while replacements[*value] != *value {
            let further = replacements[replacements[*value]];
            replacements[*value] = further;
            *value = further;
        }
    };
    for block in &mut function.blocks {
        for &inst in &block.insts {
            function.insts[inst].uses_mut().for_each(&mut resolve);
        }
        block.terminator.uses_mut().for_each(&mut resolve);
    }
}
