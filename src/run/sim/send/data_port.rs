//! The data port's messages that have an address for each lane: loads, stores and atomics.

use super::{Envelope, access::Location, aligned::Rows};
use crate::{
    hardware::isa::{
        GRF_BYTES,
        message::{Access, AtomicOp, Lsc, LscOp, Message, SIMD4X2},
    },
    run::{
        device::lanes_of,
        sim::{
            FindingKind,
            cause::Use,
            cells::low_bits,
            execute::{Executor, Fatal},
            operand::Lanes,
            race::{AccessKind, Space},
        },
    },
};

pub const REST_OF_A_BYTE_READ: &str = "the rest of the dword of a byte read";

/// Where the lanes of a scattered message have their addresses.
#[derive(Clone, Copy)]
struct Addressing {
    /// `None` for 64-bit addresses.
    surface: Option<u8>,
    simd: usize,
    /// The bytes that one unit of an offset stands for.
    scale: u32,
    /// The header's global offset, in the same units.
    base: u32,
    align: u64,
    /// The bytes of the payload that they take at least. LSC lets registers follow that no lane needs.
    room: usize,
}

impl Addressing {
    fn new(surface: Option<u8>, simd: u8, align: usize) -> Result<Self, Fatal> {
        if simd == SIMD4X2 {
            return Err(Fatal("the simulator does not model SIMD4x2 data port messages".into()));
        }
        Ok(Self { surface, simd: simd.into(), scale: 1, base: 0, align: align as u64, room: 0 })
    }

    fn size(self) -> usize {
        if self.surface.is_some() { 4 } else { 8 }
    }

    fn bytes(self) -> usize {
        self.row_bytes(self.size()).max(self.room)
    }

    /// Whole registers, with a slot of this size for each lane.
    fn row_bytes(self, slot: usize) -> usize {
        (slot * self.simd).next_multiple_of(GRF_BYTES)
    }
}

/// What each lane of a scattered message moves.
#[derive(Clone, Copy)]
pub struct Elements {
    pub size: usize,
    /// A bit for each consecutive element that moves. Each has a row of the payload or response.
    pub present: u32,
    /// A byte or a word that is read fills the rest of its dword with zeros, and not with junk.
    pub zero_extends: bool,
}

impl Executor<'_> {
    pub(super) fn send_to_data_port(
        &mut self,
        envelope: &Envelope,
        enabled: u32,
    ) -> Result<(), Fatal> {
        let one = |size: u8| Elements { size: size.into(), present: 1, zero_extends: false };
        match envelope.message {
            Message::Untyped { access, surface, simd, channels } => {
                let enabled = self.sampled(envelope, enabled, 0)?;
                self.untyped(
                    envelope,
                    enabled,
                    access,
                    Addressing::new(Some(surface), simd, 4)?,
                    channels,
                )
            }
            Message::A64Untyped { access, simd, channels } => {
                self.untyped(envelope, enabled, access, Addressing::new(None, simd, 4)?, channels)
            }
            Message::ByteScattered { access, surface, simd, bytes } => {
                let base = self.global_offset(envelope)?;
                let addressing = Addressing { base, ..Addressing::new(Some(surface), simd, 1)? };
                self.scattered(envelope, enabled, access, addressing, one(bytes))
            }
            Message::DwordScattered { access, surface, simd, .. } => {
                let base = self.global_offset(envelope)?;
                let addressing =
                    Addressing { base, scale: 4, ..Addressing::new(Some(surface), simd, 4)? };
                self.scattered(envelope, enabled, access, addressing, one(4))
            }
            Message::A64Scattered { access, simd, element_bytes: 1, count } => self.scattered(
                envelope,
                enabled,
                access,
                Addressing::new(None, simd, 1)?,
                one(count),
            ),
            Message::A64Scattered { access, simd, element_bytes, count } => {
                let elements = Elements { present: (1 << count) - 1, ..one(element_bytes) };
                self.scattered(
                    envelope,
                    enabled,
                    access,
                    Addressing::new(None, simd, elements.size)?,
                    elements,
                )
            }
            Message::UntypedAtomic { op, surface, simd, returns } => {
                let enabled = self.sampled(envelope, enabled, 0)?;
                self.atomic(
                    envelope,
                    enabled,
                    op,
                    Addressing::new(Some(surface), simd, 4)?,
                    returns,
                )
            }
            Message::A64Atomic { op, bytes, returns } => {
                self.atomic(envelope, enabled, op, Addressing::new(None, 8, bytes.into())?, returns)
            }
            Message::Lsc(lsc) => self.lsc(envelope, enabled, lsc),
            _ => self.block_message(envelope, enabled),
        }
    }

    fn lsc(&mut self, envelope: &Envelope, enabled: u32, lsc: Lsc) -> Result<(), Fatal> {
        let (size, count) = (usize::from(lsc.bytes), lsc.elements.count_ones() as usize);
        // Only a lone element may lie at any address.
        let is_move = matches!(lsc.op, LscOp::Move(_));
        let align = if is_move && lsc.elements == 1 && !lsc.transposed { 1 } else { size };
        let addressing = Addressing {
            surface: lsc.surface,
            simd: self.op.lanes,
            scale: 1,
            base: 0,
            align: align as u64,
            room: envelope.payloads[0].len(),
        };
        match lsc.op {
            // A load with no response only fills the caches, which are not modelled.
            LscOp::Move(Access::Read) if envelope.response.is_empty() => Ok(()),
            LscOp::Atomic { op, returns } if size >= 4 => {
                self.atomic(envelope, enabled, op, addressing, returns)
            }
            LscOp::Move(access) if !lsc.transposed && count <= 8 => self.scattered(
                envelope,
                enabled,
                access,
                addressing,
                Elements { size, present: lsc.elements as u32, zero_extends: true },
            ),
            LscOp::Move(access) if lsc.transposed && size >= 4 => {
                let (bytes, is_read) = (size * count, access == Access::Read);
                let addresses = addressing.bytes();
                envelope.expect(
                    addresses + if is_read { 0 } else { bytes },
                    if is_read { bytes } else { 0 },
                )?;
                let start = self.locations(envelope, 1, addressing)[0];
                self.count_traffic([start].into_iter(), bytes);
                for at in (0..bytes).step_by(4) {
                    match access {
                        Access::Read => self.load(start.plus(at), 4, envelope.response.start + at),
                        Access::Write => self.store(
                            start.plus(at),
                            4,
                            envelope.at(addresses + at),
                            Some(0),
                            true,
                        ),
                    }
                }
                Ok(())
            }
            _ => Err(Fatal("the simulator does not model this shape of LSC message".into())),
        }
    }

    /// The enabled lanes that a header's pixel mask, from bit `first`, also lets through.
    pub(super) fn sampled(
        &mut self,
        envelope: &Envelope,
        enabled: u32,
        first: u32,
    ) -> Result<u32, Fatal> {
        if !envelope.has_header {
            return Ok(enabled);
        }
        envelope.expect_header()?;
        Ok(self.header(envelope, 7, (enabled << first) & 0xffff) >> first)
    }

    fn global_offset(&mut self, envelope: &Envelope) -> Result<u32, Fatal> {
        if !envelope.has_header {
            return Ok(0);
        }
        envelope.expect_header()?;
        Ok(self.header(envelope, 2, u32::MAX))
    }

    fn untyped(
        &mut self,
        envelope: &Envelope,
        enabled: u32,
        access: Access,
        addressing: Addressing,
        channels: u8,
    ) -> Result<(), Fatal> {
        if access == Access::Write && !(channels + 1).is_power_of_two() {
            self.break_rule(None, format_args!("writes channels other than x, xy, xyz or xyzw"));
        }
        self.scattered(
            envelope,
            enabled,
            access,
            addressing,
            Elements { size: 4, present: channels.into(), zero_extends: false },
        )
    }

    /// Reads every address first, since the response may lie over them.
    fn locations(
        &mut self,
        envelope: &Envelope,
        enabled: u32,
        addressing: Addressing,
    ) -> Lanes<Location> {
        let Addressing { surface, scale, base, align, .. } = addressing;
        let mut locations =
            Lanes::default().map(|(): ()| Location { space: Space::Local, offset: 0 });
        for lane in lanes_of(enabled) {
            let at = envelope.at(envelope.body() + lane * addressing.size());
            let address =
                self.require(at, low_bits(8 * addressing.size()), Use::Address, Some(lane));
            locations[lane] = match surface {
                Some(bti) => {
                    let offset = (address as u32).wrapping_add(base).wrapping_mul(scale);
                    let offset = self.aligned(offset.into(), align, Some(lane));
                    self.in_surface(bti, offset as u32)
                }
                None => {
                    let address = self.aligned(address, align, Some(lane));
                    self.at_address(address)
                }
            };
        }
        locations
    }

    /// The hardware ignores the low bits of an address that should be aligned.
    #[inline]
    pub(super) fn aligned(&mut self, address: u64, align: u64, lane: Option<usize>) -> u64 {
        if address & (align - 1) != 0 {
            self.break_rule(
                lane,
                format_args!("has the address {address:#x}, which is not a multiple of {align}"),
            );
        }
        address & !(align - 1)
    }

    fn scattered(
        &mut self,
        envelope: &Envelope,
        enabled: u32,
        access: Access,
        addressing: Addressing,
        elements: Elements,
    ) -> Result<(), Fatal> {
        let Elements { size, present, .. } = elements;
        let data = present.count_ones() as usize * addressing.row_bytes(size.max(4));
        match access {
            Access::Read => envelope.expect(addressing.bytes(), data)?,
            Access::Write => envelope.expect(addressing.bytes() + data, 0)?,
        }
        let enabled = enabled & low_bits(addressing.simd) as u32;
        if let Addressing { surface: Some(bti), simd, scale, base: 0, room, .. } = addressing
            && room <= 4 * simd
            && matches!(simd, 8 | 16)
            && (1..16).contains(&present)
            && (size == 4 || (size < 4 && present == 1))
        {
            let rows = Rows::new(envelope, access, (bti, scale), simd, elements);
            // A header may change from one time to the next.
            if !envelope.has_header && (access == Access::Read || (present + 1).is_power_of_two()) {
                envelope.rows.get_or_init(|| rows.clone().into());
            }
            if self.move_aligned(&rows, enabled) {
                return Ok(());
            }
        }
        self.lane_by_lane(envelope, enabled, access, addressing, elements)
    }

    #[inline(never)]
    fn lane_by_lane(
        &mut self,
        envelope: &Envelope,
        enabled: u32,
        access: Access,
        addressing: Addressing,
        elements: Elements,
    ) -> Result<(), Fatal> {
        let Elements { size, present, zero_extends } = elements;
        let slot = size.max(4);
        let row_bytes = addressing.row_bytes(slot);
        let locations = self.locations(envelope, enabled, addressing);
        self.count_traffic(
            lanes_of(enabled).map(|lane| locations[lane]),
            size * (32 - present.leading_zeros()) as usize,
        );
        let data_at = |row: usize, lane: usize| {
            envelope.at(envelope.body() + addressing.bytes() + row * row_bytes + lane * slot)
        };
        for lane in lanes_of(enabled) {
            let rows = || (0..present.count_ones() as usize).map(|row| data_at(row, lane));
            let is_aggregate = access == Access::Write
                && rows().any(|at| self.thread.registers.undefined[at..at + size].contains(&0));
            if access == Access::Write && self.shared.judges_lanes {
                let stores = |lane: usize| {
                    let elements = lanes_of(present).enumerate();
                    elements
                        .map(move |(row, it)| (locations[lane].plus(it * size), data_at(row, lane)))
                };
                self.report_clash(lane, enabled, size, &stores);
            }
            for (row, element) in lanes_of(present).enumerate() {
                let (location, place) =
                    (locations[lane].plus(element * size), row * row_bytes + lane * slot);
                if access == Access::Write {
                    self.store(location, size, data_at(row, lane), Some(lane), is_aggregate);
                } else {
                    let to = envelope.response.start + place;
                    match zero_extends {
                        true => self.thread.registers.set(to, slot, 0),
                        false => self.spoil(to + size..to + slot, REST_OF_A_BYTE_READ),
                    }
                    self.load(location, size, to);
                }
            }
        }
        Ok(())
    }

    /// Reports an earlier lane that stores another value where this one does. `stores` gives the place
    /// of each of a lane's elements, and that of its data among the registers.
    fn report_clash<Stores: Iterator<Item = (Location, usize)>>(
        &mut self,
        lane: usize,
        enabled: u32,
        size: usize,
        stores: &dyn Fn(usize) -> Stores,
    ) {
        let bits = |at| self.thread.registers.bits(at, size);
        let clash = lanes_of(enabled).take_while(|&other| other < lane).find_map(|other| {
            let differs = |own: &(Location, usize)| {
                stores(other).any(|(place, at)| place == own.0 && bits(at) != bits(own.1))
            };
            Some((other, stores(lane).find(differs)?.0))
        });
        let Some((other, Location { space, offset })) = clash else { return };
        let other = self.shared.findings.items.name(self.thread.number, self.channel(Some(other)));
        self.report(FindingKind::Race, Some(lane), &|memory| {
            let (place, other) = (space.element(offset, memory), other.to_lowercase());
            format!("writes {place}, and {other} writes another value there")
        });
    }

    /// The operands are as wide as the addresses are aligned.
    fn atomic(
        &mut self,
        envelope: &Envelope,
        enabled: u32,
        op: AtomicOp,
        addressing: Addressing,
        returns: bool,
    ) -> Result<(), Fatal> {
        let size = addressing.align as usize;
        let (row_bytes, count) = (addressing.row_bytes(size), usize::from(op.operands()));
        envelope
            .expect(addressing.bytes() + count * row_bytes, if returns { row_bytes } else { 0 })?;
        let enabled = enabled & low_bits(addressing.simd) as u32;
        let locations = self.locations(envelope, enabled, addressing);
        self.count_traffic(lanes_of(enabled).map(|lane| locations[lane]), size);
        let mut replies = Vec::new();
        for lane in lanes_of(enabled) {
            let place = |row| {
                envelope.at(envelope.body() + addressing.bytes() + row * row_bytes + lane * size)
            };
            let mut operands = [0; 2];
            for (row, operand) in operands[..count].iter_mut().enumerate() {
                *operand = self.require(place(row), low_bits(8 * size), Use::Stored, Some(lane));
            }
            let at = locations[lane];
            let (old, cause) = self.peek(at, size);
            let new = update(op, size, old, operands);
            let from = if count == 0 {
                envelope.at(envelope.body() + lane * addressing.size())
            } else {
                place(count - 1)
            };
            self.shared.changes += u64::from(new != old);
            let access = self.thread.access(
                AccessKind::Atomic,
                self.op,
                self.group.number,
                self.shared.messages,
            );
            self.shared.races.note_atomic(
                &access,
                (at.space, at.offset as usize / 4),
                &self.thread.fenced,
            );
            self.write(at, size, new, AccessKind::Atomic, (from, Some(lane)));
            if let Some(cause) =
                cause.filter(|_| at.space == Space::Local && op != AtomicOp::Exchange)
                && (0..self.group.local.bytes.len() as i64 - size as i64 + 1).contains(&at.offset)
            {
                self.group.local.taint(at.offset as usize, low_bits(8 * size), cause);
            }
            replies.push((lane, if op == AtomicOp::PreDec { new } else { old }, cause));
        }
        self.thread.end_release();
        for (lane, bits, cause) in replies.into_iter().filter(|_| returns) {
            let to = envelope.response.start + lane * size;
            self.thread.registers.set(to, size, bits);
            if let Some(cause) = cause {
                self.thread.registers.taint(to, low_bits(8 * size), cause);
            }
        }
        Ok(())
    }
}

fn update(op: AtomicOp, size: usize, old: u64, [x, y]: [u64; 2]) -> u64 {
    let signed = |bits: &u64| (bits << (64 - 8 * size)) as i64;
    match op {
        AtomicOp::And => old & x,
        AtomicOp::Or => old | x,
        AtomicOp::Xor => old ^ x,
        AtomicOp::Exchange => x,
        AtomicOp::Inc => old.wrapping_add(1),
        AtomicOp::Dec | AtomicOp::PreDec => old.wrapping_sub(1),
        AtomicOp::Add => old.wrapping_add(x),
        AtomicOp::Sub => old.wrapping_sub(x),
        AtomicOp::ReverseSub => x.wrapping_sub(old),
        AtomicOp::SignedMax => std::cmp::max_by_key(old, x, signed),
        AtomicOp::SignedMin => std::cmp::min_by_key(old, x, signed),
        AtomicOp::UnsignedMax => old.max(x),
        AtomicOp::UnsignedMin => old.min(x),
        AtomicOp::CompareExchange if old == x => y,
        AtomicOp::CompareExchange => old,
    }
}
