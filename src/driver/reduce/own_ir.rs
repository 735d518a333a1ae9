//! Smaller versions of genplay's own IR, which are made on the function and then printed.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Editable, Size};
use crate::ir::{self, BlockId, Cfg, Function, Terminator, Value};

pub struct Listing {
    function: Function,
    cfg: Cfg,
    /// A block and a position in it. Its terminator comes after its last instruction.
    places: Vec<(BlockId, usize)>,
}

impl Listing {
    pub fn new(text: &str) -> Option<Self> {
        let function = ir::text::read(text, &mut Vec::new()).ok()?.pop()?;
        let cfg = Cfg::new(&function);
        let places = |&id: &BlockId| (0..=function.blocks[id].insts.len()).map(move |at| (id, at));
        Some(Self { places: cfg.order.iter().flat_map(places).collect(), cfg, function })
    }

    fn printed(&self, mut function: Function, substitutes: &FxHashMap<Value, Value>) -> String {
        for &block in &self.cfg.order {
            function
                .rewrite_uses(block, &mut |_, value| *substitutes.get(&value).unwrap_or(&value));
        }
        function.to_string()
    }
}

impl Editable for Listing {
    fn places(&self) -> usize {
        self.places.len()
    }

    fn size(&self) -> Size {
        let edges = |&id: &BlockId| self.function.blocks[id].terminator.edges().len();
        Size { instructions: self.places(), detail: self.cfg.order.iter().map(edges).sum() }
    }

    fn without(&self, range: Range<usize>, _tidily: bool) -> String {
        let (mut function, mut zeros) = (self.function.clone(), FxHashMap::default());
        for &(block, at) in self.places[range].iter().rev() {
            let Some(&id) = self.function.blocks[block].insts.get(at) else { continue };
            function.blocks[block].insts.remove(at);
            for &result in &self.function.insts[id].results {
                zeros.insert(result, function.constant(0, function.width(result)));
            }
        }
        self.printed(function, &zeros)
    }

    /// Puts an operand in place of a result, decides a branch, or joins a block to the one before.
    fn simplified(&self, place: usize, way: usize) -> Option<String> {
        let ((id, at), mut function) = (self.places[place], self.function.clone());
        let (old, block) = (&self.function.blocks[id], &mut function.blocks[id]);
        let mut substitutes = FxHashMap::default();
        match (old.insts.get(at).map(|&inst| &self.function.insts[inst]), &old.terminator) {
            (Some(inst), _) => {
                let ([result], &operand) = (&inst.results[..], inst.args.get(way)?) else {
                    return None;
                };
                (self.function.width(*result) == self.function.width(operand)).then_some(())?;
                block.insts.remove(at);
                substitutes.insert(*result, operand);
            }
            (None, Terminator::Branch(_, edges)) => {
                block.terminator = Terminator::Jump(edges.get(way)?.clone());
            }
            (None, Terminator::Jump(edge))
                if way == 0 && self.cfg.predecessors[edge.to].len() == 1 =>
            {
                let next = &self.function.blocks[edge.to];
                block.insts.extend(&next.insts);
                block.terminator = next.terminator.clone();
                function.blocks[edge.to] = Default::default();
                substitutes.extend(next.params.iter().copied().zip(edge.args.iter().copied()));
            }
            (None, Terminator::Jump(_) | Terminator::Return) => return None,
        }
        Some(self.printed(function, &substitutes))
    }
}
