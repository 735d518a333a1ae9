//! The exact bytes that an instruction reads and writes.

use super::{
    Arf, Detail, Flag, GRF_BYTES, Grf, Inst, MathFn, Opcode, Operand, Place, PredMode, Region, Type,
};

/// A register or a flag, virtual or physical, that has a number among its kind.
pub trait Numbered: Copy {
    const IS_VIRTUAL: bool = false;

    fn number(self) -> u32;
}

impl Numbered for Grf {
    fn number(self) -> u32 {
        self.0.into()
    }
}

impl Numbered for Flag {
    fn number(self) -> u32 {
        self.0.into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Unit {
    Grf(u32),
    Flag(u32),
    /// An architecture register by its encoded number, other than null and the flags.
    Arf(u8),
}

/// The part of the instruction that makes a touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Through {
    Destination,
    Source(u8),
    Implicit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Touch {
    pub unit: Unit,
    /// A bit for each byte of a register, or for each channel of a flag.
    pub mask: u32,
    pub writes: bool,
    pub through: Through,
    /// The register's index among those that the operand spans.
    pub nth: u8,
}

const WHOLE: u32 = u32::MAX;
const WHOLE_FLAG: u32 = 0xffff;

fn ones(count: u32) -> u128 {
    u128::MAX.checked_shr(128u32.saturating_sub(count)).unwrap_or(0)
}

/// A bit for each byte that `count` elements of a region cover, from the start of its first
/// register. Legal regions span two registers; four are followed.
pub fn region_bytes(offset: u32, element: u32, region: Region, count: u32) -> u128 {
    let (vstride, hstride) = (u32::from(region.vstride), u32::from(region.hstride));
    let width = u32::from(region.width).clamp(1, count.max(1));
    let repeat = |mut bits: u128, times: u32, step: u32| {
        let mut done = 1;
        while done < times && step != 0 {
            bits |= bits.checked_shl(done * step).unwrap_or(0);
            done *= 2;
        }
        bits
    };
    let bits = if hstride == 1 && (vstride == width || width == count) {
        ones(count * element)
    } else {
        repeat(repeat(ones(element), width, hstride * element), count / width, vstride * element)
    };
    bits.checked_shl(offset).unwrap_or(0)
}

impl<R: Numbered, F: Numbered> Inst<R, F> {
    /// The bytes of a direct operand, as `region_bytes` gives them.
    fn operand_bytes(&self, operand: &Operand<R>, offset: u32, is_destination: bool) -> u128 {
        let (element, count) = (u32::from(operand.ty.bytes()), u32::from(self.exec.size));
        let Region { vstride, hstride, .. } = operand.region;
        let region = match (self.control.align16, is_destination) {
            // A conversion from a double destroys the rest of each qword.
            (false, true)
                if self.src[0].ty == Type::DF
                    && element < 8
                    && u32::from(hstride) * element == 8 =>
            {
                return ones(8 * count) << offset;
            }
            (false, true) => Region::new(0, self.exec.size, hstride),
            (false, false) => operand.region,
            (true, false) if self.opcode.sources() == 3 && operand.region == Region::SCALAR => {
                Region::SCALAR
            }
            // A swizzle may pick any component of its sixteen bytes.
            (true, false) if self.opcode.sources() < 3 && vstride == 0 => {
                return ones(16) << offset;
            }
            // It is encoded as a unit of channels of which only this one is enabled.
            (true, true)
                if self.opcode.sources() == 3 && count == 1 && operand.channels.is_none() =>
            {
                Region::SCALAR
            }
            (true, _) => {
                return (ones((count * element).max(16))
                    & self.enabled_bytes(operand, is_destination))
                    << offset;
            }
        };
        region_bytes(offset, element, region, count)
    }

    /// The bytes that Align16's channel enables leave on. They are followed only for dwords, and in
    /// a macro their field names an accumulator instead.
    fn enabled_bytes(&self, operand: &Operand<R>, is_destination: bool) -> u128 {
        let are_dwords = operand.ty.bytes() == 4 && self.src[0].ty.bytes() <= 4;
        let is_macro = self.opcode == Opcode::Madm || self.is_macro_start();
        match operand.channels {
            Some(enables) if is_destination && are_dwords && !is_macro => {
                let enables = u128::from(enables);
                let firsts =
                    enables & 1 | (enables & 2) << 3 | (enables & 4) << 6 | (enables & 8) << 9;
                firsts * 0xf * (u128::MAX / 0xffff)
            }
            _ => u128::MAX,
        }
    }

    /// Nearly every operand is one element, or a packed row in the general registers.
    #[inline]
    fn visit_operand(&self, operand: &Operand<R>, through: Through, visit: &mut impl FnMut(Touch)) {
        let writes = through == Through::Destination;
        let Place::Grf { reg, offset } = operand.place else {
            return self.visit_special(operand, through, visit);
        };
        let mut touch = |nth: u8, mask| {
            visit(Touch {
                unit: Unit::Grf(reg.number() + u32::from(nth)),
                mask,
                writes,
                through,
                nth,
            })
        };
        if let Some(count) = self.whole_registers(through) {
            return (0..count).for_each(|nth| touch(nth, WHOLE));
        }
        let Region { vstride, width, hstride } = operand.region;
        let count = match (hstride, writes || vstride == width) {
            _ if self.control.align16 || self.src[0].ty == Type::DF => None,
            (0, _) if vstride == 0 => Some(1),
            (1, true) => Some(u32::from(self.exec.size)),
            _ => None,
        };
        let end = count.map(|count| u32::from(offset) + count * u32::from(operand.ty.bytes()));
        match end {
            Some(end @ 1..=32) => return touch(0, WHOLE >> (32 - end) & WHOLE << offset),
            Some(64) if offset == 0 => return (0..2).for_each(|nth| touch(nth, WHOLE)),
            _ => {}
        }
        let mut bytes = self.operand_bytes(operand, offset.into(), writes);
        // Before legalization, 32 lanes of qwords fill eight registers, in two halves that are alike.
        let stride = || if writes { Some(hstride) } else { operand.region.uniform_stride() };
        let is_doubled =
            self.exec.size == 32 && stride().is_some_and(|it| it * operand.ty.bytes() == 8);
        let mut nth = 0;
        while bytes != 0 {
            if bytes as u32 != 0 {
                touch(nth, bytes as u32);
                if is_doubled {
                    touch(nth + 4, bytes as u32);
                }
            }
            bytes >>= GRF_BYTES;
            nth += 1;
        }
    }

    #[inline(never)]
    fn visit_special(&self, operand: &Operand<R>, through: Through, visit: &mut impl FnMut(Touch)) {
        let writes = through == Through::Destination;
        let mut touch = |unit, mask| visit(Touch { unit, mask, writes, through, nth: 0 });
        match operand.place {
            Place::Absent
            | Place::Imm(_)
            | Place::Grf { .. }
            | Place::Arf { reg: Arf::NULL, .. } => {}
            Place::Arf { reg, offset } => {
                let bytes = self.operand_bytes(operand, offset.into(), writes);
                match reg.kind() {
                    Arf::NULL => {}
                    Arf::FLAG => {
                        (0..2).filter(|half| bytes >> (2 * half) & 3 != 0).for_each(|half| {
                            touch(Unit::Flag(u32::from(reg.index()) * 2 + half), WHOLE_FLAG)
                        })
                    }
                    // Which accumulator bits hold a channel depends on the type, so they count as one.
                    Arf::ACCUMULATOR => touch(Unit::Arf(Arf::ACCUMULATOR.0), WHOLE),
                    _ => touch(Unit::Arf(reg.0), bytes as u32),
                }
            }
            Place::Indirect { .. } => visit(Touch {
                unit: Unit::Arf(Arf::ADDRESS.0),
                mask: WHOLE,
                writes: false,
                through,
                nth: 0,
            }),
        }
    }

    /// The registers of an operand whose length does not follow from its region.
    #[inline(always)]
    pub(super) fn whole_registers(&self, through: Through) -> Option<u8> {
        if let Some(send) = self.send() {
            // With a descriptor in a0, the payloads and the reply are known only to start here.
            return Some(match through {
                Through::Source(0) => send.lengths().map_or(1, |lengths| lengths.payload),
                Through::Source(_) if send.ex_desc_address.is_some() => 1,
                Through::Source(_) => send.second_payload_length(),
                _ => send.lengths().map_or(1, |lengths| lengths.response),
            });
        }
        match (self.opcode, through) {
            (Opcode::Pln | Opcode::Line, Through::Source(0)) => Some(1),
            (Opcode::Pln, Through::Source(1)) => Some(self.exec.size.div_ceil(4)),
            (Opcode::Math, Through::Destination)
                if self.detail == Detail::Math(MathFn::IntDivBoth) =>
            {
                Some(2)
            }
            _ => None,
        }
    }

    fn visit_flag(&self, channels: u32, writes: bool, visit: &mut impl FnMut(Touch)) {
        for (nth, mask) in [(0, channels & WHOLE_FLAG), (1, channels >> 16)] {
            if mask != 0 {
                let unit = Unit::Flag(self.flag.number() + u32::from(nth));
                visit(Touch { unit, mask, writes, through: Through::Implicit, nth });
            }
        }
    }

    /// `sel` and `csel` use their condition themselves, and leave the flag alone.
    pub fn writes_flag(&self) -> bool {
        self.cond.is_some() && !matches!(self.opcode, Opcode::Sel | Opcode::Csel)
            || self.is_macro_start()
    }

    /// Visits all reads, then all writes. Of an indirect operand it gives only the address
    /// register: see [`Self::indirect_footprint`].
    pub fn footprint(&self, mut visit: impl FnMut(Touch)) {
        let visit = &mut visit;
        let implicit = |reg: Arf, writes| Touch {
            unit: Unit::Arf(reg.0),
            mask: WHOLE,
            writes,
            through: Through::Implicit,
            nth: 0,
        };
        let channels = || (ones(self.exec.size.into()) << self.exec.offset) as u32;
        for (index, source) in self.src.iter().enumerate() {
            if !matches!(source.place, Place::Absent | Place::Imm(_)) {
                self.visit_operand(source, Through::Source(index as u8), visit);
            }
        }
        if let Some(predicate) = self.pred {
            match predicate.mode {
                PredMode::Normal => self.visit_flag(channels(), false, visit),
                PredMode::AnyVertical | PredMode::AllVertical => (0..4).for_each(|flag| {
                    visit(Touch {
                        unit: Unit::Flag(flag),
                        mask: WHOLE_FLAG,
                        ..implicit(Arf::FLAG, false)
                    });
                }),
                PredMode::Any(32) | PredMode::All(32) => self.visit_flag(WHOLE, false, visit),
                _ => self.visit_flag(channels() | WHOLE_FLAG, false, visit),
            }
        }
        if self.opcode.reads_accumulator() {
            visit(implicit(Arf::ACCUMULATOR, false));
        }
        if self.send().is_some_and(|send| send.desc.is_none() || send.ex_desc_address.is_some()) {
            visit(implicit(Arf::ADDRESS, false));
        }
        // They count as one, which keeps a macro's steps in their order.
        if self.opcode == Opcode::Madm || self.is_macro_start() {
            [false, true]
                .into_iter()
                .for_each(|writes| visit(implicit(Arf::MACRO_ACCUMULATOR, writes)));
        }
        self.visit_operand(&self.dst, Through::Destination, visit);
        if self.writes_flag() {
            self.visit_flag(channels(), true, visit);
        }
        if self.control.acc_write || self.opcode.writes_accumulator() {
            visit(implicit(Arf::ACCUMULATOR, true));
        }
    }

    /// The touches that indirect operands may make, if their addresses stay in `registers`.
    pub fn indirect_footprint(
        &self,
        registers: std::ops::Range<u32>,
        mut visit: impl FnMut(Touch),
    ) {
        let sources = (0..).map(Through::Source).zip(&self.src);
        for (through, operand) in sources.chain([(Through::Destination, &self.dst)]) {
            if matches!(operand.place, Place::Indirect { .. }) {
                let writes = through == Through::Destination;
                for number in registers.clone() {
                    visit(Touch { unit: Unit::Grf(number), mask: WHOLE, writes, through, nth: 0 });
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Region, region_bytes};

    #[test]
    fn a_region_covers_exactly_its_elements() {
        for element in [1u32, 2, 4, 8] {
            for (vstride, width, hstride) in
                [(0, 1, 0), (8, 8, 1), (8, 4, 2), (16, 4, 4), (2, 1, 0), (0, 4, 1), (2, 2, 0)]
            {
                let expected = (0..8u32)
                    .map(|i| 4 + (i / width * vstride + i % width * hstride) * element)
                    .flat_map(|start| start..start + element)
                    .fold(0u128, |bits, byte| bits | 1u128.checked_shl(byte).unwrap_or(0));
                let region = Region::new(vstride as u8, width as u8, hstride as u8);
                assert_eq!(
                    region_bytes(4, element, region, 8),
                    expected,
                    "{region:?} of {element}"
                );
            }
        }
    }
}
