//! The kernel at one stage, as rows in blocks.

use std::{cell::OnceCell, fmt::Display};

use super::{
    align::{self, Shape},
    data::listing::{Role, Token},
};
use crate::{
    backend::{
        mir::{
            self, Instr, InstrId, MemoryEffect, Program, Rule, VInstr,
            lives::{Block, blocks_of},
        },
        sched::{Graph, Precision, Timeline},
    },
    driver::pipeline::Stage,
    hardware::{
        abi::KernelCode,
        isa::{
            self, Decoded, Detail,
            message::Message,
            text::{self, Labels, Style, Syntax, Unknown},
        },
        target::Target,
    },
    ir::{self, Origin},
};

pub struct Listing {
    pub target: Target,
    pub blocks: Vec<Block>,
    body: Body,
    cycles: OnceCell<Vec<u32>>,
}

enum Body {
    Ir(Vec<ir::Line>),
    Virtual(Vec<VInstr>),
    Physical(Vec<Instr>),
    Binary(Vec<Instr>, Binary),
}

/// What the bytes themselves say, with one entry for each row.
pub struct Binary {
    pub decoded: Vec<Decoded>,
    pub labels: Labels,
    pub unknown: Unknown,
}

impl Binary {
    /// `decoded` is one of the rows, or what an edit has made of one.
    pub fn tokens(&self, decoded: &Decoded, target: Target, syntax: Syntax) -> Vec<Token> {
        let style = Style { target, syntax, unknown: &self.unknown };
        let undecoded = || vec![token(Role::Plain, "(cannot be decoded)")];
        style.tokens(decoded, &self.labels).map_or_else(undecoded, shown)
    }
}

/// Gives `$machine` for machine instructions on either kind of register, and else `$ir`.
macro_rules! either {
    ($listing:expr, $instrs:ident => $machine:expr, $lines:pat => $ir:expr) => {
        match &$listing.body {
            Body::Virtual($instrs) => $machine,
            Body::Physical($instrs) | Body::Binary($instrs, _) => $machine,
            Body::Ir($lines) => $ir,
        }
    };
}

impl Listing {
    fn new(target: Target, blocks: Vec<Block>, body: Body) -> Self {
        Self { target, blocks, body, cycles: OnceCell::new() }
    }

    pub fn of_stage(stage: Stage, target: Target) -> Self {
        match stage {
            Stage::Ir(function) => Self::of_ir(function.lines(), target),
            Stage::Virtual(code) => {
                let instrs = code.program.instrs().copied().collect();
                Self::new(target, blocks_of(&code.program), Body::Virtual(instrs))
            }
            Stage::Physical(program) => {
                let instrs = program.instrs().copied().collect();
                Self::new(target, blocks_of(program), Body::Physical(instrs))
            }
        }
    }

    /// Each line that is not indented starts a block, but for the first label, under the heading.
    fn of_ir(lines: Vec<ir::Line>, target: Target) -> Self {
        let mut starts = vec![0];
        starts.extend((1..lines.len()).filter(|&row| !lines[row].text.starts_with(' ')).skip(1));
        starts.push(lines.len());
        let block = |pair: &[usize]| Block { rows: pair[0]..pair[1], successors: Vec::new() };
        Self::new(target, starts.windows(2).map(block).collect(), Body::Ir(lines))
    }

    /// `program` is what the code was encoded from, if this compiler made it.
    pub fn of_code(kernel: &KernelCode, program: Option<&Program>) -> Self {
        let (target, unknown) = (kernel.target, kernel.listed.unknown.clone());
        let decoded = isa::decode_program(&kernel.code, target);
        let foreign;
        let program = match program {
            Some(program) => program,
            None => {
                foreign = mir::from_decoded(&decoded, target);
                &foreign
            }
        };
        let mut instrs: Vec<_> = program.instrs().copied().collect();
        for (instr, row) in instrs.iter_mut().zip(&decoded).filter(|it| it.0.inst.send().is_some())
        {
            // A message that is not known may touch any memory.
            if unknown.mask(row, target) != 0 && unknown.message(row, target).is_none() {
                instr.memory = MemoryEffect::BARRIER;
            }
        }
        let binary = Binary { labels: Labels::of(&decoded, target), decoded, unknown };
        Self::new(target, blocks_of(program), Body::Binary(instrs, binary))
    }

    pub fn len(&self) -> usize {
        self.blocks.last().map_or(0, |block| block.rows.end)
    }

    pub fn is_machine(&self) -> bool {
        !matches!(self.body, Body::Ir(_))
    }

    /// The instructions on physical registers; none before allocation.
    pub fn physical(&self) -> &[Instr] {
        match &self.body {
            Body::Physical(instrs) | Body::Binary(instrs, _) => instrs,
            _ => &[],
        }
    }

    pub fn binary(&self) -> Option<&Binary> {
        match &self.body {
            Body::Binary(_, binary) => Some(binary),
            _ => None,
        }
    }

    pub fn block_of(&self, row: usize) -> usize {
        self.blocks.partition_point(|block| block.rows.end <= row)
    }

    pub fn origin(&self, row: usize) -> Origin {
        either!(self, instrs => instrs[row].origin, lines => lines[row].origin)
    }

    pub fn id(&self, row: usize) -> Option<InstrId> {
        either!(self, instrs => Some(instrs[row].id), _ => None)
    }

    pub fn rule(&self, row: usize) -> Option<Rule> {
        either!(self, instrs => Some(instrs[row].rule), _ => None)
    }

    pub fn message(&self, row: usize) -> Option<Message> {
        if let Some(Binary { decoded, unknown, .. }) = self.binary() {
            return unknown.message(&decoded[row], self.target);
        }
        either!(self, instrs => instrs[row].inst.send()?.message(self.target).ok(), _ => None)
    }

    pub fn shape(&self, row: usize) -> Option<Shape> {
        // Our instructions may hold values that are never encoded, so a binary goes by its bytes.
        if let Some(Ok(inst)) = self.binary().map(|binary| &binary.decoded[row].inst) {
            return Some(align::shape(inst));
        }
        either!(self, instrs => Some(align::shape(&instrs[row].inst)), _ => None)
    }

    /// The name of the block, with the label that branches call it by in the binary.
    pub fn label(&self, block: usize) -> String {
        let offset =
            |binary: &Binary| Some(binary.decoded[self.blocks[block].rows.clone()].first()?.offset);
        match self.binary().and_then(|binary| binary.labels.at(offset(binary)?)) {
            Some(label) => format!("B{block} {label}"),
            None => format!("B{block}"),
        }
    }

    pub fn tokens(&self, row: usize) -> Vec<Token> {
        if let Some(binary) = self.binary() {
            return binary.tokens(&binary.decoded[row], self.target, Syntax::Iga);
        }
        either!(self, instrs => instr_tokens(&instrs[row], self.target), lines => ir_tokens(&lines[row].text))
    }

    pub fn text(&self, row: usize) -> String {
        self.tokens(row).into_iter().map(|token| token.text).collect()
    }

    /// The dependencies within a block. The IR has none.
    pub fn graph(&self, block: usize, precision: Precision) -> Option<Graph> {
        let rows = self.blocks.get(block)?.rows.clone();
        either!(self, instrs => Some(Graph::new(&instrs[rows], self.target, precision)), _ => None)
    }

    /// The model's estimate for each block.
    pub fn cycles(&self) -> &[u32] {
        let cycles =
            |block| self.graph(block, Precision::Exact).map_or(0, |it| Timeline::new(&it).cycles);
        self.cycles.get_or_init(|| (0..self.blocks.len()).map(cycles).collect())
    }
}

pub fn role(role: isa::Role) -> Role {
    match role {
        isa::Role::Opcode => Role::Opcode,
        isa::Role::Predicate => Role::Predicate,
        isa::Role::Exec => Role::Execution,
        isa::Role::Modifier => Role::Condition,
        isa::Role::Dst => Role::Destination,
        isa::Role::Src0 => Role::Source0,
        isa::Role::Src1 => Role::Source1,
        isa::Role::Src2 => Role::Source2,
        isa::Role::Jump => Role::Jump,
        isa::Role::Message => Role::Message,
        isa::Role::Control => Role::Options,
        isa::Role::Plain => Role::Plain,
    }
}

/// The text of the first token that has the role.
pub fn text_of_role(tokens: &[Token], role: Role) -> Option<&str> {
    tokens.iter().find(|token| token.role == role).map(|token| &*token.text)
}

fn token(role: Role, text: &str) -> Token {
    Token { text: text.into(), role }
}

fn shown(tokens: Vec<text::Token>) -> Vec<Token> {
    tokens.into_iter().map(|it| Token { text: it.text.into(), role: role(it.role) }).collect()
}

fn instr_tokens<R: Display + Copy, F: Display + Copy>(
    instr: &Instr<R, F>,
    target: Target,
) -> Vec<Token> {
    let mut inst = instr.inst;
    match instr.role {
        // There are no distances yet, so the blocks' numbers stand in for them.
        mir::Role::Branch { jip, uip } => {
            let [jip, uip] = [jip, uip.unwrap_or(jip)].map(|label| label.block().raw() as i32);
            inst.detail = Detail::Branch { jip, uip };
        }
        mir::Role::Undefined => {
            let tokens = shown(text::tokens(&inst, target, false, &|_| String::new()));
            let destination = tokens.into_iter().filter(|token| token.role == Role::Destination);
            let name = [token(Role::Opcode, "undefined"), token(Role::Plain, " ")];
            return name.into_iter().chain(destination).collect();
        }
        _ => {}
    }
    let label = |block| if block < 0 { "?".into() } else { format!("B{block}") };
    shown(text::tokens(&inst, target, false, &label))
}

fn ir_tokens(line: &str) -> Vec<Token> {
    let Some(instruction) = line.strip_prefix("  ") else { return vec![token(Role::Jump, line)] };
    let mut tokens = vec![token(Role::Plain, "  ")];
    let operation = instruction.split_once(" = ").map_or(instruction, |(results, operation)| {
        tokens.extend([token(Role::Destination, results), token(Role::Plain, " = ")]);
        operation
    });
    let (opcode, operands) = operation.split_at(operation.find(' ').unwrap_or(operation.len()));
    tokens.extend([token(Role::Opcode, opcode), token(Role::Plain, operands)]);
    tokens
}
