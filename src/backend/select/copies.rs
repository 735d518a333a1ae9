//! Block parameters become copies on the edges, in an order that reads each register before it is
//! written.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Selector, operands::Reads, types::result_type};
use crate::{
    backend::mir::{Builder, Condition, Role, Rule, VOperand},
    hardware::isa::{Exec, Opcode, Type},
    ir::{self, Def, Edge, Value, Width},
};

pub type Moves = SmallVec<[Move; 4]>;

#[derive(Clone, Copy, PartialEq)]
pub struct Move {
    exec: Exec,
    dst: VOperand,
    /// `None` for an undefined value.
    source: Option<VOperand>,
}

impl Selector<'_> {
    /// The copies of all `edges`, to be made as one. A lane that takes only one of them does not
    /// mind the others, whose parameters it never reads.
    pub(super) fn moves(&mut self, edges: &[Edge]) -> Moves {
        let mut moves = Moves::new();
        for edge in edges {
            let pairs = self.function.blocks[edge.to].params.iter().zip(&edge.args);
            for (&param, &arg) in pairs.filter(|(param, arg)| param != arg) {
                if self.function.width(param) == Width::Qword && !self.target.qwords {
                    moves.extend(self.moves_of_pair(param, arg));
                    continue;
                }
                let home = self.home(param).operand;
                let is_packed = self.is_packed_half(param);
                let dst = if is_packed { home } else { home.retyped(result_type(home.ty)) };
                let source = (self.function.values[arg].def != Def::Undefined).then(|| match self
                    .plain(arg, home.ty)
                {
                    source if is_packed => source,
                    source if source.is_imm() => self.source(arg, home.ty, Reads::Bits),
                    source if home.ty.bytes() < 4 => self.as_padded(source),
                    source => source,
                });
                moves.push(Move { exec: self.exec_of(param), dst, source });
            }
        }
        moves
    }

    /// Structuring may carry a collective's qword out of a loop, on a target that has no such type.
    fn moves_of_pair(&mut self, param: Value, arg: Value) -> [Move; 2] {
        let exec = self.exec_of(param);
        let pair = self.pairs.get(&param).copied().unwrap_or_else(|| {
            [(); 2].map(|()| {
                let half = self.temporary(exec, Type::UD);
                self.joined(half)
            })
        });
        self.pairs.insert(param, pair);
        let is_defined = self.function.values[arg].def != Def::Undefined;
        let sources = self.planes(arg, ir::Type::U64);
        [0, 1].map(|half| Move {
            exec,
            dst: pair[half],
            source: is_defined.then(|| sources.0[half]),
        })
    }

    pub(super) fn make_moves(&mut self, mut moves: Moves, only_where: Option<Condition>) {
        let registers = &self.code.registers;
        let is_parameter =
            |source: VOperand| source.reg().is_some_and(|reg| registers.run(reg).joined);
        if moves.len() == 1 || !moves.iter().filter_map(|each| each.source).any(is_parameter) {
            return moves.iter().for_each(|&each| self.emit_move(each, only_where));
        }
        let run_of = |operand: Option<VOperand>| Some(registers.run_index(operand?.reg()?));
        let writer: FxHashMap<_, _> = moves
            .iter()
            .enumerate()
            .filter_map(|(index, each)| Some((run_of(Some(each.dst))?, index)))
            .collect();
        // The move that must wait for each, because it overwrites its source.
        let mut blocks: Vec<_> = moves
            .iter()
            .enumerate()
            .map(|(index, each)| {
                writer.get(&run_of(each.source)?).copied().filter(|&other| other != index)
            })
            .collect();
        let mut readers = vec![0; moves.len()];
        blocks.iter().flatten().for_each(|&blocked| readers[blocked] += 1);

        let mut done = vec![false; moves.len()];
        for breaks_cycles in [false, true] {
            for start in 0..moves.len() {
                let mut next = Some(start);
                if breaks_cycles && !done[start] {
                    let Move { exec, dst, source } = moves[start];
                    let saved = self.temporary(exec, dst.ty);
                    self.emit_move(Move { exec, dst: saved, source }, None);
                    moves[start].source = Some(saved);
                    next = blocks[start].take().inspect(|&blocked| readers[blocked] -= 1);
                }
                while let Some(index) = next.filter(|&index| readers[index] == 0 && !done[index]) {
                    done[index] = true;
                    self.emit_move(moves[index], only_where);
                    next = blocks[index].inspect(|&blocked| readers[blocked] -= 1);
                }
            }
        }
    }

    /// A byte or a word as the dword that it starts, where each lane has one, whatever the rest holds.
    pub(super) fn as_padded(&self, operand: VOperand) -> VOperand {
        let has_room = operand.reg().is_some_and(|reg| self.code.registers.run(reg).bytes >= 4);
        if has_room
            && operand.offset().is_multiple_of(4)
            && operand.stride_bytes().is_multiple_of(4)
        {
            operand.retyped(Type::D)
        } else {
            operand
        }
    }

    pub(super) fn undefine(&mut self, exec: Exec, dst: VOperand) {
        self.emit(Rule::Undefined, Opcode::Mov, exec, dst, &[VOperand::null(dst.ty)]).role =
            Role::Undefined;
    }

    fn emit_move(&mut self, Move { exec, dst, source }: Move, only_where: Option<Condition>) {
        match (source, only_where) {
            (Some(source), None) => _ = self.copy(Rule::Phi, exec, dst, source),
            (Some(source), Some(_)) => {
                _ = self
                    .emit(Rule::Phi, Opcode::Mov, exec, dst, &[source])
                    .when(only_where)
                    .merging(true)
            }
            (None, None) => self.undefine(exec, dst),
            (None, Some(_)) => {}
        }
    }
}
