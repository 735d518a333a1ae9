//! Places that can be read and written, and pointers to them.

use super::{
    SLOT, TABLE, WINDOW,
    function::{Generator, Pointer, Variable},
    types::{Number, Space, Type},
};
use crate::pick;

impl Generator {
    /// Any number from 0 to `count - 1`.
    pub fn index(&mut self, count: usize, depth: u32) -> String {
        match self.rng.u32(..5) {
            0 | 1 if depth > 0 => format!("{} % {count}u", self.uint(depth - 1)),
            2 if !self.counters.is_empty() => {
                format!("{} % {count}", pick(&mut self.rng, &self.counters))
            }
            _ => self.rng.usize(..count).to_string(),
        }
    }

    /// A pointer to `WINDOW` elements that are this item's own, if the function has one there.
    pub fn window(&mut self, space: Space, depth: u32) -> Option<String> {
        let suits = |pointer: &&Pointer| space == Space::Generic || pointer.space == space;
        let candidates: Vec<_> = self.pointers.iter().filter(suits).collect();
        let Pointer { text, is_slot, space: own } = (*self.rng.choice(&candidates)?).clone();
        let mut text = text.replace('#', &self.index(2, depth));
        if is_slot {
            text = format!("({text} + {})", self.index(SLOT - WINDOW + 1, depth));
        }
        let pointer = |space: Space| format!("({}{} *)", space.qualifier(), self.element);
        if own == Space::Global && self.rng.u32(..8) == 0 {
            text =
                format!("({}((uintptr_t){text} ^ in[0] ^ in[get_work_dim() - 1]))", pointer(own));
        }
        if own != space {
            text = format!("({}{text})", pointer(space));
        }
        Some(match depth > 0 && self.rng.u32(..5) == 0 {
            true => {
                format!("({} ? {text} : {})", self.condition(depth - 1), self.window(space, 0)?)
            }
            false => text,
        })
    }

    /// A pointer in any space, with its space.
    pub fn any_window(&mut self, depth: u32) -> (String, Space) {
        let own = pick(&mut self.rng, &self.pointers).space;
        let space = if self.rng.u32(..6) == 0 { Space::Generic } else { own };
        (self.window(space, depth).expect("the function has a pointer there"), space)
    }

    /// Goes down from a variable until `stops`, or until a number is reached.
    pub fn part(&mut self, depth: u32, stops: &dyn Fn(&Type) -> bool) -> Variable {
        let Variable { mut text, mut ty } = pick(&mut self.rng, &self.variables);
        while !stops(&ty) {
            (text, ty) = match &ty {
                Type::Number(_) => break,
                Type::Array(element, length) => {
                    (format!("{text}[{}]", self.index(*length, depth)), Type::clone(element))
                }
                Type::Record(record) => {
                    let member = self.rng.usize(..record.members.len());
                    (format!("{text}.m{member}"), record.members[member].clone())
                }
            };
        }
        Variable { text, ty }
    }

    /// A number that can be written.
    pub fn place(&mut self, depth: u32) -> (String, Number) {
        let (text, number) = match self.rng.u32(..12) {
            0..3 => {
                let (pointer, _) = self.any_window(depth);
                (format!("{pointer}[{}]", self.index(WINDOW, depth)), self.element)
            }
            3 => {
                let (pointer, space) = self.any_window(depth);
                let index = self.index(WINDOW * self.element.bytes(), depth);
                let byte = Number { bits: 8, is_signed: false, lanes: 1 };
                (format!("(({}uchar *){pointer})[{index}]", space.qualifier()), byte)
            }
            _ => match self.part(depth, &|_| false) {
                Variable { text, ty: Type::Number(number) } => (text, number),
                _ => unreachable!("nothing else stops the descent"),
            },
        };
        if number.lanes == 1 || self.rng.bool() {
            return (text, number);
        }
        let mut lanes: Vec<_> = (0..number.lanes).collect();
        self.rng.shuffle(&mut lanes);
        lanes.truncate(self.rng.usize(1..=number.lanes.min(4)));
        (swizzle(&text, &lanes), number.with_lanes(lanes.len()))
    }

    /// A dword of memory that nothing writes.
    pub fn table_entry(&mut self, depth: u32) -> String {
        let own = format!("{}_table", self.name);
        let table = pick(&mut self.rng, &["in", "table", &own]);
        format!("{table}[{}]", self.index(if table == own { WINDOW } else { TABLE }, depth))
    }
}

pub fn swizzle(vector: &str, lanes: &[usize]) -> String {
    lanes.iter().fold(format!("({vector}).s"), |text, lane| format!("{text}{lane:x}"))
}
