//! Rules about sends and their messages.

use std::ops::Range;

use super::{Check, Rule};
use crate::hardware::{
    isa::{
        GRF_COUNT, Operand, Place, Send,
        message::{Access, LOCAL_SURFACE, Lengths, LscOp, Message, SamplerOp},
    },
    target::{Generation, MemoryMessages},
};

/// A new thread may be loaded into the registers below this one while the last message is read.
const FIRST_END_OF_THREAD_REGISTER: usize = 112;

fn registers(operand: &Operand, length: u8) -> Option<Range<usize>> {
    match operand.place {
        Place::Grf { reg, offset: 0 } => {
            Some(reg.0.into()..usize::from(reg.0) + usize::from(length))
        }
        _ => None,
    }
}

fn overlap(first: &Option<Range<usize>>, second: &Option<Range<usize>>) -> bool {
    first
        .as_ref()
        .zip(second.as_ref())
        .is_some_and(|(first, second)| first.start.max(second.start) < first.end.min(second.end))
}

impl Check<'_> {
    pub(super) fn send(&mut self, send: &Send) {
        let inst = self.inst;
        let least = Lengths {
            payload: 1,
            second_payload: send.second_payload_length(),
            ..Lengths::default()
        };
        let lengths = send.lengths().unwrap_or(least);
        let payload = registers(&inst.src[0], lengths.payload);
        let second = registers(&inst.src[1], lengths.second_payload);
        let response = registers(&inst.dst, lengths.response);
        self.require(Rule::PayloadPlace, payload.is_some() && lengths.payload > 0);
        self.require(
            Rule::SecondPayload,
            (second.is_some() || lengths.second_payload == 0) && !overlap(&payload, &second),
        );
        self.require(
            Rule::ResponsePlace,
            lengths.response == 0 || (response.is_some() && lengths.response <= 16),
        );
        let past_end =
            [&payload, &second, &response].into_iter().flatten().any(|range| range.end > GRF_COUNT);
        self.forbid(Rule::PastLastRegister, past_end);
        if !self.before(Generation::Gen8)
            && response.as_ref().is_some_and(|range| range.end == GRF_COUNT)
        {
            self.forbid(
                Rule::LastRegisterOverlap,
                overlap(&response, &payload) || overlap(&response, &second),
            );
        }
        if send.end_of_thread {
            let is_high = [&payload, &second]
                .into_iter()
                .flatten()
                .all(|range| range.start >= FIRST_END_OF_THREAD_REGISTER);
            self.require(Rule::EndOfThreadPayload, is_high);
            self.require(Rule::EndOfThreadMessage, lengths.response == 0);
        }
        if send.desc.is_none() {
            return;
        }
        let Ok(message) = send.message(self.target) else {
            return self.forbid(Rule::MessageExists, true);
        };
        let may_end = matches!(
            message,
            Message::EndThread
                | Message::RenderTarget { .. }
                | Message::Sampler { .. }
                | Message::MediaBlock { .. }
                | Message::Other(_)
        );
        self.forbid(Rule::EndOfThreadMessage, send.end_of_thread && !may_end);
        self.message(message, lengths, send.ex_desc_address.is_none());
    }

    fn message(&mut self, message: Message, lengths: Lengths, knows_payload: bool) {
        let is_gen9 = !self.before(Generation::Gen9);
        let payload = lengths.payload + lengths.second_payload;
        let needed = match message {
            Message::Lsc(lsc) => {
                let least = lsc.lengths(self.inst.exec.size);
                let is_prefetch = lsc.op == LscOp::Move(Access::Read) && lengths.response == 0;
                let response = if is_prefetch { 0 } else { least.response };
                Some(Lengths { payload: least.payload.max(lengths.payload), response, ..least })
            }
            Message::Fence { .. } if self.target.memory == MemoryMessages::Lsc => {
                message.lengths(true).map(|it| Lengths { header: lengths.header, ..it })
            }
            _ => message.lengths(lengths.header),
        };
        if let Some(needed) = needed {
            self.require(Rule::Header, needed.header == lengths.header);
            self.require(
                Rule::PayloadLength,
                needed.payload + needed.second_payload == payload
                    || !knows_payload
                    || needed.header != lengths.header,
            );
            self.require(Rule::ResponseLength, needed.response == lengths.response);
        }
        if let Message::Untyped { access, channels, .. }
        | Message::A64Untyped { access, channels, .. } = message
        {
            self.require(
                Rule::MessageChannels,
                channels != 0 && (access == Access::Read || (channels + 1).is_power_of_two()),
            );
        }
        self.forbid(
            Rule::ReservedSurface,
            message.surface().is_some_and(|it| (240..252).contains(&it)),
        );
        match message {
            Message::OwordBlock { surface: LOCAL_SURFACE, .. } => {
                self.require(Rule::LocalBlock, self.target.local_blocks)
            }
            Message::A64Untyped { simd, .. } | Message::A64Scattered { simd, .. } => {
                self.require(Rule::A64Width, is_gen9 || simd <= 8);
            }
            Message::Typed { access, channels, .. } => {
                self.require(Rule::MessageChannels, channels != 0);
                self.require(Rule::Header, is_gen9 || lengths.header);
                let returned = if access == Access::Read { channels.count_ones() as u8 } else { 0 };
                self.require(Rule::ResponseLength, lengths.response == returned);
            }
            Message::Lsc(lsc) => {
                let lanes = self.inst.exec.size;
                self.require(Rule::LscWidth, lanes <= if lsc.transposed { 1 } else { 16 });
                self.require(Rule::PayloadLength, lengths.payload >= lsc.lengths(lanes).payload);
            }
            Message::MediaBlock { .. } => self.require(Rule::Header, lengths.header),
            Message::Sampler { op, simd, .. } => {
                let is_new = (SamplerOp::SampleMin..=SamplerOp::LoadMultisampleWide).contains(&op);
                self.require(Rule::MessageExists, is_gen9 || !is_new);
                self.require(Rule::SamplerLength, payload <= 11);
                // Only a header can switch channels off.
                self.forbid(
                    Rule::ResponseLength,
                    matches!(simd, 8 | 16) && lengths.response > simd / 2 + 1,
                );
            }
            _ => {}
        }
    }
}
