//! Rebuilds a function's blocks in the nesting that the plan gives.
//!
//! Block parameters, guards and the values that leave a loop all pass through variables, since the
//! new edges are not the old ones.

mod carry;

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use super::plan::{Entry, Plan};
use crate::{
    ir::{
        Block, BlockId, Cfg, Edge, Exit, Function, LoopId, LoopRegion, Loops, Origin, Rewrite,
        Structure, Terminator, Value, Variable, Variables, Width,
    },
    support::diagnostic::{Result, Span},
};
use carry::Guard;

enum Task<'a> {
    /// An old block, with its loop if it heads one, and all that it dominates.
    Visit(BlockId),
    Follow(&'a [BlockId]),
    /// Ends the true arm of the `if` that ends this new block.
    Else(BlockId),
    EndIf(BlockId),
}

struct Nester<'a> {
    function: &'a mut Function,
    old: IndexVec<BlockId, Block>,
    loops: &'a Loops,
    plan: &'a Plan,
    structure: Structure,
    tasks: Vec<Task<'a>>,
    current: BlockId,
    /// The loops being built.
    open_loops: Vec<usize>,
    variables: Variables,
    variable_of: IndexVec<Value, Option<Variable>>,
    /// What an old parameter holds in the code that its block dominates.
    renamed: IndexVec<Value, Value>,
    /// The old block that defines each value that leaves a loop.
    leaves_loop: IndexVec<Value, Option<BlockId>>,
    /// For each loop, the values that leave it.
    leaving: IndexVec<LoopId, Vec<Value>>,
    carriers: FxHashMap<Value, Variable>,
    guards: IndexVec<BlockId, Option<Guard>>,
}

pub fn nest(function: &mut Function, cfg: &Cfg, loops: &Loops, plan: &Plan) -> Result<Structure> {
    let (values, blocks) = (function.values.len(), function.blocks.len());
    let old = std::mem::take(&mut function.blocks);
    let mut nester = Nester {
        renamed: function.values.indices().collect(),
        function,
        old,
        loops,
        plan,
        structure: Structure::default(),
        tasks: vec![Task::Visit(Function::ENTRY)],
        current: Function::ENTRY,
        open_loops: Vec::new(),
        variables: Variables::default(),
        variable_of: index_vec![None; values],
        leaves_loop: index_vec![None; values],
        leaving: index_vec![Vec::new(); loops.all.len()],
        carriers: FxHashMap::default(),
        guards: index_vec![None; blocks],
    };
    nester.find_values_leaving_loops(cfg)?;
    nester.start_block();
    while let Some(task) = nester.tasks.pop() {
        match task {
            Task::Visit(block) => nester.visit(block),
            Task::Follow(blocks) => nester.follow(blocks),
            Task::Else(head) => nester.start_else(head),
            Task::EndIf(head) => nester.end_if(head),
        }
    }
    nester.variables.finish_limited(nester.function, &mut 0, Span::default())?;
    Ok(nester.structure)
}

impl<'a> Nester<'a> {
    fn start_block(&mut self) -> BlockId {
        self.current = self.function.add_block();
        self.structure.exits.push(Exit::Return);
        self.structure.loop_of.push(self.open_loops.last().copied());
        self.current
    }

    fn end_block(&mut self, exit: Exit, terminator: Terminator, origin: Origin) -> BlockId {
        self.structure.exits[self.current] = exit;
        let block = &mut self.function.blocks[self.current];
        (block.terminator, block.origin) = (terminator, origin);
        self.current
    }

    fn next_edge(&self) -> Edge {
        Edge::to(self.current + 1)
    }

    fn enter_loop(&mut self, id: LoopId) {
        let (header, followers) = (self.loops.all[id].header, &self.plan.after_loop[id]);
        self.clear_guards(followers);
        self.tasks.push(Task::Follow(followers));
        self.end_block(Exit::Next, Terminator::Jump(self.next_edge()), self.old[header].origin);
        let parent = self.open_loops.last().copied();
        self.open_loops.push(self.structure.loops.len());
        let first = self.start_block();
        self.structure.loops.push(LoopRegion {
            header: first,
            latch: first,
            parent,
            breaks: Vec::new(),
        });
        self.forget_params(followers);
        self.forget_leaving(id);
    }

    fn visit(&mut self, block: BlockId) {
        if let Some(id) = self.loops.headed_by(block) {
            self.enter_loop(id);
        }
        self.copy_code(block);
        let followers = &self.plan.after_branch[block];
        self.clear_guards(followers);
        self.forget_params(followers);
        self.tasks.push(Task::Follow(followers));

        let origin = self.old[block].origin;
        let mut terminator = std::mem::take(&mut self.old[block].terminator);
        terminator.uses_mut().for_each(|value| *value = self.rename(*value, block));
        match terminator {
            Terminator::Return => self.function.blocks[self.current].origin = origin,
            Terminator::Jump(edge) => self.jump(block, &edge, origin),
            Terminator::Branch(condition, edges) => self.branch(block, condition, &edges, origin),
        }
    }

    fn jump(&mut self, from: BlockId, edge: &Edge, origin: Origin) {
        let yes = self.function.constant(1, Width::Bool);
        self.take(edge, yes, true, origin);
        if self.loops.is_back_edge(from, edge.to) {
            // An endless loop keeps an exit that is never taken, so that the code after it is reached.
            let is_endless = self.loops.around(from).is_some_and(|id| self.plan.exits[id] == 0);
            let condition = is_endless.then_some((yes, true));
            self.end_loop(condition, origin);
        } else if self.plan.entry[edge.to] == Entry::Inline {
            self.tasks.push(Task::Visit(edge.to));
        }
    }

    fn branch(&mut self, from: BlockId, condition: Value, edges: &[Edge; 2], origin: Origin) {
        if let Some(leaving) = edges.iter().position(|edge| self.loops.is_exit_edge(from, edge.to))
        {
            let (staying, leaves_when) = (&edges[1 - leaving], leaving == 0);
            self.take(&edges[leaving], condition, leaves_when, origin);
            if self.loops.is_back_edge(from, staying.to) {
                self.pass_arguments(staying);
                return self.end_loop(Some((condition, !leaves_when)), origin);
            }
            self.break_if(condition, leaves_when, origin);
            return self.jump(from, staying, origin);
        }
        let guards = edges.each_ref().map(|edge| self.guards[edge.to]);
        if guards[0].is_some() && guards[0] == guards[1] {
            // The two targets share their variables, so only an arm may set the first one's.
            let yes = self.function.constant(1, Width::Bool);
            self.take(&edges[1], yes, true, origin);
            self.start_if(condition, [None, None], origin);
            return self.take(&edges[0], yes, true, origin);
        }
        self.take(&edges[0], condition, true, origin);
        self.take(&edges[1], condition, false, origin);
        let arms = edges
            .each_ref()
            .map(|edge| Some(edge.to).filter(|&to| self.plan.entry[to] == Entry::Inline));
        if arms != [None, None] {
            self.start_if(condition, arms, origin);
        }
    }

    fn follow(&mut self, followers: &'a [BlockId]) {
        let Some((&block, rest)) = followers.split_first() else { return };
        let otherwise =
            rest.first().copied().filter(|&next| self.plan.entry[next] == Entry::Otherwise);
        self.tasks.push(Task::Follow(&rest[otherwise.iter().len()..]));
        let origin = self.old[block].origin.rewritten(Rewrite::Structured);
        let Some(condition) = self.test_guard(block, origin) else {
            return self.tasks.push(Task::Visit(block));
        };
        if self.plan.entry[block] == Entry::Break {
            self.copy_code(block);
            let mut terminator = std::mem::take(&mut self.old[block].terminator);
            terminator.uses_mut().for_each(|value| *value = self.renamed[*value]);
            self.take(&terminator.edges()[0], condition, true, origin);
            self.break_if(condition, true, origin);
        } else {
            self.start_if(condition, [Some(block), otherwise], origin);
        }
    }

    fn start_if(&mut self, condition: Value, arms: [Option<BlockId>; 2], origin: Origin) {
        let head = self.end_block(
            Exit::Next,
            Terminator::Branch(condition, [self.next_edge(), self.next_edge()]),
            origin,
        );
        self.start_block();
        self.tasks.push(Task::EndIf(head));
        self.tasks.extend(arms[1].map(Task::Visit));
        self.tasks.push(Task::Else(head));
        self.tasks.extend(arms[0].map(Task::Visit));
    }

    fn start_else(&mut self, head: BlockId) {
        self.end_block(
            Exit::Else,
            Terminator::Jump(self.next_edge()),
            self.function.blocks[head].origin,
        );
        self.function.blocks[head].terminator.edges_mut()[1].to = self.start_block();
    }

    fn end_if(&mut self, head: BlockId) {
        self.end_block(
            Exit::Next,
            Terminator::Jump(self.next_edge()),
            self.function.blocks[head].origin,
        );
        let (otherwise, join) =
            (self.function.blocks[head].terminator.edges()[1].to, self.start_block());
        self.function.blocks[otherwise - 1].terminator = Terminator::Jump(Edge::to(join));
        self.structure.exits[head] = Exit::If { otherwise, join };
    }

    /// Until the loop ends, the edge that leaves it leads to the entry.
    fn break_if(&mut self, condition: Value, when: bool, origin: Origin) {
        let terminator = branch_if(condition, when, Function::ENTRY, self.current + 1);
        let block = self.end_block(Exit::Break, terminator, origin);
        self.structure.loops[*self.open_loops.last().expect("a break is in a loop")]
            .breaks
            .push(block);
        self.start_block();
    }

    fn end_loop(&mut self, repeats: Option<(Value, bool)>, origin: Origin) {
        let index = self.open_loops.pop().expect("a latch is in a loop");
        let header = self.structure.loops[index].header;
        let terminator = match repeats {
            Some((condition, when)) => branch_if(condition, when, header, self.current + 1),
            None => Terminator::Jump(Edge::to(header)),
        };
        self.structure.loops[index].latch = self.end_block(Exit::While, terminator, origin);
        let exit = self.start_block();
        for &block in &self.structure.loops[index].breaks {
            let edges = self.function.blocks[block].terminator.edges_mut();
            edges
                .iter_mut()
                .filter(|edge| edge.to == Function::ENTRY)
                .for_each(|edge| edge.to = exit);
        }
    }
}

fn branch_if(condition: Value, when: bool, taken: BlockId, otherwise: BlockId) -> Terminator {
    let targets = if when { [taken, otherwise] } else { [otherwise, taken] };
    Terminator::Branch(condition, targets.map(Edge::to))
}
