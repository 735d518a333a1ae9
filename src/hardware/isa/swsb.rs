//! The software scoreboard: from Gen12, each instruction says which earlier ones it waits for.
//!
//! An instruction that runs in order is named by its distance in its pipe. A send or a `math` runs
//! out of order and takes a token, by which later ones wait for its sources or for its result.

use std::fmt;

use super::{Detail, Inst, Opcode, Place, SyncFn};
use crate::{
    hardware::target::{Dependencies, Target},
    support::table::table,
};

pub const TOKENS: u8 = 16;
/// The greatest distance that can be written. It also covers all that lie further back.
pub const MAX_DISTANCE: u8 = 7;
/// An instruction further back than this in its pipe is done.
pub const PIPE_DEPTH: u8 = 10;

table! {
    /// What a distance counts in. A row is its letter, and the code that the distance is added to.
    pub enum Pipe: (&'static str, u8) {
        /// The only pipe, or the one that the sources' types suggest.
        Inferred => ("", 0x00),
        All => ("A", 0x08),
        Float => ("F", 0x10),
        Integer => ("I", 0x18),
        Long => ("L", 0x50),
    }
}

table! {
    /// A row is the suffix, and the code that the token's number is added to.
    pub enum TokenUse: (&'static str, u8) {
        /// Waits until its holder has written its result.
        Result => (".dst", 0x20),
        /// Waits until its holder has read its sources.
        Sources => (".src", 0x30),
        /// Waits until its holder is done, and takes it.
        Take => ("", 0x40),
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Swsb {
    pub distance: Option<(Pipe, u8)>,
    pub token: Option<(TokenUse, u8)>,
}

/// How an instruction runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// In order, in the float pipe or the integer pipe. Where there is one, it counts as the latter.
    InOrder(Pipe),
    OutOfOrder,
    /// It only waits, and counts in no distance.
    Idle,
}

/// All that an instruction waits for, by its own field or as a `sync`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Waits {
    /// The distance in the float pipe and in the integer pipe, or 0.
    pub distances: [u8; 2],
    /// A bit for each token.
    pub sources: u16,
    pub results: u16,
}

impl Pipe {
    /// The index of an instruction's own pipe in [`Waits::distances`].
    pub const fn index(self) -> usize {
        !matches!(self, Self::Float) as usize
    }
}

impl<R, F> Inst<R, F> {
    pub fn flow(&self, target: Target) -> Flow {
        match self.opcode {
            Opcode::Sync | Opcode::Nop | Opcode::Illegal => Flow::Idle,
            opcode if opcode.is_send() || opcode == Opcode::Math => Flow::OutOfOrder,
            _ if target.dependencies == Dependencies::TwoPipes && self.dst.ty.is_float() => {
                Flow::InOrder(Pipe::Float)
            }
            _ => Flow::InOrder(Pipe::Integer),
        }
    }

    /// The pipe that a distance with no letter counts in.
    pub fn inferred_pipe(&self, target: Target) -> Pipe {
        match self.flow(target) {
            _ if target.dependencies != Dependencies::TwoPipes || self.opcode.is_send() => {
                Pipe::All
            }
            Flow::Idle => Pipe::Integer,
            _ if !self.opcode.is_branch() && self.sources().all(|source| source.ty.is_float()) => {
                Pipe::Float
            }
            _ => Pipe::Integer,
        }
    }

    pub fn waits(&self, target: Target) -> Waits {
        let (Swsb { distance, token }, mut waits) = (self.control.swsb, Waits::default());
        if let Some((pipe, count)) = distance {
            match if pipe == Pipe::Inferred { self.inferred_pipe(target) } else { pipe } {
                Pipe::All => waits.distances = [count; 2],
                Pipe::Long => {}
                pipe => waits.distances[pipe.index()] = count,
            }
        }
        let listed = match self.src[0].place {
            Place::Imm(tokens) => tokens as u16,
            _ => u16::MAX,
        };
        match self.detail {
            Detail::Sync(SyncFn::AllRead) => waits.sources = listed,
            Detail::Sync(SyncFn::AllWritten) => waits.results = listed,
            _ => {}
        }
        match token {
            Some((TokenUse::Sources, number)) => waits.sources |= 1 << number,
            Some((_, number)) => waits.results |= 1 << number,
            None => {}
        }
        Waits { sources: waits.sources | waits.results, ..waits }
    }

    pub fn token(&self) -> Option<u8> {
        self.control.swsb.token.filter(|it| it.0 == TokenUse::Take).map(|it| it.1)
    }
}

/// The only use of a token, and the only pipe, that can share the field with each other.
fn combined(opcode: Opcode, target: Target) -> (TokenUse, Pipe) {
    match opcode {
        _ if opcode.is_send() && target.dependencies == Dependencies::TwoPipes => {
            (TokenUse::Take, Pipe::All)
        }
        _ if opcode.is_send() || opcode == Opcode::Math => (TokenUse::Take, Pipe::Inferred),
        _ => (TokenUse::Result, Pipe::Inferred),
    }
}

impl Swsb {
    pub(super) fn decode(code: u8, opcode: Opcode, target: Target) -> Option<Self> {
        if code >= 0x80 {
            let ((usage, pipe), count) = (combined(opcode, target), code >> 4 & 7);
            return (count > 0).then_some(Self {
                distance: Some((pipe, count)),
                token: Some((usage, code & 15)),
            });
        }
        let token =
            TokenUse::ALL.iter().find(|it| it.row().1 == code & 0xf0).map(|&it| (it, code & 15));
        let distance = Pipe::ALL
            .iter()
            .find(|it| it.row().1 == code & 0xf8 && code & 7 > 0)
            .map(|&it| (it, code & 7));
        let swsb = Self { distance, token };
        (swsb.encode(opcode, target) == Some(code)).then_some(swsb)
    }

    pub fn encode(self, opcode: Opcode, target: Target) -> Option<u8> {
        let is_valid = |(pipe, count): (Pipe, u8)| {
            (1..=MAX_DISTANCE).contains(&count)
                && (pipe == Pipe::Inferred || target.dependencies == Dependencies::TwoPipes)
        };
        if !self.distance.is_none_or(is_valid) || self.token.is_some_and(|it| it.1 >= TOKENS) {
            return None;
        }
        match (self.distance, self.token) {
            (None, None) => Some(0),
            (Some((pipe, count)), None) => Some(pipe.row().1 + count),
            (None, Some((usage, number))) => Some(usage.row().1 + number),
            (Some((pipe, count)), Some((usage, number))) => {
                let fitting = combined(opcode, target);
                (usage == fitting.0 && [Pipe::Inferred, fitting.1].contains(&pipe))
                    .then_some(0x80 | count << 4 | number)
            }
        }
    }

    /// In words.
    pub fn meaning(self) -> String {
        let distance = self.distance.map(|(pipe, count)| {
            let among = match pipe {
                Pipe::Inferred => "",
                Pipe::All => " in each pipe",
                Pipe::Float => " in the float pipe",
                Pipe::Integer => " in the integer pipe",
                Pipe::Long => " in the long pipe",
            };
            format!("waits for the instruction {count} back{among}")
        });
        let token = self.token.map(|(usage, number)| match usage {
            TokenUse::Result => {
                format!("waits until the holder of token {number} has written its result")
            }
            TokenUse::Sources => {
                format!("waits until the holder of token {number} has read its sources")
            }
            TokenUse::Take => format!("takes token {number}"),
        });
        let parts: Vec<_> = distance.into_iter().chain(token).collect();
        if parts.is_empty() { "waits for nothing".into() } else { parts.join(", and ") }
    }
}

impl fmt::Display for Swsb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((pipe, count)) = self.distance {
            write!(f, "{}@{count}{}", pipe.row().0, if self.token.is_some() { "," } else { "" })?;
        }
        self.token.map_or(Ok(()), |(usage, number)| write!(f, "${number}{}", usage.row().0))
    }
}
