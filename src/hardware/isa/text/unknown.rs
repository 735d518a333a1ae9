//! The bits that a listing leaves out.
//!
//! The code holds stand-ins there, so that it decodes. Nothing may show or rely on those: whatever
//! is said of such an instruction must hold for its variants too, which differ from it only there.

use std::collections::BTreeMap;

use super::print::Token;
use crate::hardware::{
    isa::{
        self, COMPACT_BYTES, Decoded, Detail, Inst, Place, Role, decode,
        message::Message,
        rules::{self, Rule},
    },
    target::Target,
};

/// A part of an instruction that a listing may leave out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Jip,
    Uip,
    /// These bits of the descriptor.
    Descriptor(u32),
    /// These bits of the immediate.
    Immediate(u64),
    FirstChannel,
    DestinationStride,
}

impl Part {
    pub fn name(self) -> &'static str {
        match self {
            Self::Jip => "the branch's target",
            Self::Uip => "the branch's second target",
            Self::Descriptor(_) => "a part of the descriptor",
            Self::Immediate(_) => "the immediate's last digits",
            Self::FirstChannel => "the first channel",
            Self::DestinationStride => "the destination's stride",
        }
    }

    /// Instructions that differ from `inst` in this part alone. Between them they change its every bit.
    pub(super) fn variants(self, inst: &Inst) -> Vec<Inst> {
        let each_bit = |bits: u64| (0..64).map(|bit| 1 << bit).filter(move |it| bits & it != 0);
        let values: Vec<u64> = match self {
            Self::Jip | Self::Uip => vec![0, 16, -1i64 as u64, -8i64 as u64, 8],
            Self::Descriptor(bits) => each_bit(bits.into()).collect(),
            Self::Immediate(bits) => each_bit(bits).collect(),
            Self::FirstChannel => vec![0, 4, 8, 16],
            Self::DestinationStride => vec![1, 2, 4],
        };
        let with = |value: u64| {
            let mut inst = *inst;
            match (self, &mut inst.detail) {
                (Self::Jip, Detail::Branch { jip, .. }) => *jip = value as i32,
                (Self::Uip, Detail::Branch { uip, .. }) => *uip = value as i32,
                (Self::Descriptor(_), Detail::Send(send)) => {
                    send.desc = send.desc.map(|desc| desc ^ value as u32);
                }
                (Self::Immediate(_), _) => {
                    for source in &mut inst.src {
                        if let Place::Imm(bits) = &mut source.place {
                            *bits ^= value;
                        }
                    }
                }
                (Self::FirstChannel, _) => inst.exec.offset = value as u8,
                (Self::DestinationStride, _) => inst.dst.region.hstride = value as u8,
                _ => {}
            }
            inst
        };
        values.into_iter().map(with).collect()
    }
}

/// What is left out of each instruction, by its offset.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Unknown(pub(super) BTreeMap<usize, Vec<Part>>);

impl Unknown {
    pub fn parts(&self) -> impl Iterator<Item = (usize, &[Part])> {
        self.0.iter().map(|(offset, parts)| (*offset, &parts[..]))
    }

    /// Why the code cannot serve as bytes, if it cannot.
    pub fn refusal(&self) -> Option<String> {
        let (offset, parts) = self.parts().next()?;
        Some(format!(
            "the listing leaves out some bits, such as {} at {offset:#x}, so its code can be shown \
             but neither exported nor run; paste the code's bytes",
            parts[0].name()
        ))
    }

    fn variants(&self, decoded: &Decoded) -> Vec<Inst> {
        let (Some(parts), Ok(inst)) = (self.0.get(&decoded.offset), &decoded.inst) else {
            return Vec::new();
        };
        parts.iter().flat_map(|part| part.variants(inst)).collect()
    }

    /// The instruction's bits that are not known.
    pub fn mask(&self, decoded: &Decoded, target: Target) -> u128 {
        let encode =
            if decoded.length == COMPACT_BYTES { isa::encode_compact_exactly } else { isa::encode };
        let word = |inst: &Inst| encode(inst, target).ok().map(|it| decode::word(it.bytes()));
        let words: Vec<_> = self.variants(decoded).iter().filter_map(word).collect();
        let Some(own) = decoded.inst.iter().filter(|_| !words.is_empty()).find_map(word) else {
            return 0;
        };
        words.iter().fold(0, |mask, word| mask | word ^ own)
    }

    /// The instruction's bytes in hex, with a `?` for each digit that has an unknown bit.
    pub fn hex(&self, code: &[u8], decoded: &Decoded, target: Target) -> String {
        let mask = hex::encode(self.mask(decoded, target).to_le_bytes());
        let digits = hex::encode(&code[decoded.offset..][..decoded.length]);
        digits.chars().zip(mask.chars()).map(|it| if it.1 == '0' { it.0 } else { '?' }).collect()
    }

    /// The message of a send, unless that depends on what is unknown.
    pub fn message(&self, decoded: &Decoded, target: Target) -> Option<Message> {
        let of = |inst: &Inst| inst.send()?.message(target).ok();
        let own = of(decoded.inst.as_ref().ok()?)?;
        self.variants(decoded).iter().all(|it| of(it) == Some(own)).then_some(own)
    }

    /// The rules that the instruction breaks whatever the unknown bits are.
    pub fn broken_rules(&self, decoded: &Decoded, target: Target) -> Vec<Rule> {
        let mut broken: Vec<_> =
            decoded.inst.iter().flat_map(|inst| rules::check(inst, target)).collect();
        for variant in self.variants(decoded) {
            let theirs = rules::check(&variant, target);
            broken.retain(|rule| theirs.contains(rule));
        }
        broken
    }

    /// What `print` makes of the instruction, with a `?` wherever that is not certain.
    pub(super) fn tokens(
        &self,
        decoded: &Decoded,
        inst: &Inst,
        print: &dyn Fn(&Inst) -> Vec<Token>,
    ) -> Vec<Token> {
        let mut tokens = print(inst);
        let variants: Vec<_> = self.variants(decoded).iter().map(print).collect();
        for (index, token) in tokens.iter_mut().enumerate() {
            let others = variants.iter().filter_map(|tokens| tokens.get(index));
            let others: Vec<_> =
                others.map(|it| &*it.text).filter(|it| *it != token.text).collect();
            if !others.is_empty() {
                token.text = blurred(token, &others).into();
            }
        }
        tokens
    }
}

/// The token's text, without what differs in the `others`.
fn blurred(Token { role, text }: &Token, others: &[&str]) -> String {
    let agrees =
        |at: usize| others.iter().all(|it| it.as_bytes().get(at) == text.as_bytes().get(at));
    if *role == Role::Jump {
        "?".into()
    } else if others.iter().all(|it| it.len() == text.len()) {
        text.char_indices().map(|(at, letter)| if agrees(at) { letter } else { '?' }).collect()
    } else if let Some((number, ty)) = text.rsplit_once(':') {
        format!("{number}?:{ty}")
    } else {
        let start = text.char_indices().take_while(|it| agrees(it.0)).map(|it| it.1);
        let rest: String = start.collect();
        let end = text[rest.len()..].trim_start_matches(|it: char| it.is_ascii_digit());
        let end = Some(end).filter(|end| others.iter().all(|it| it.ends_with(end)));
        format!("{rest}?{}", end.unwrap_or_default())
    }
}
