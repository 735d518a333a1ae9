//! A thread's registers as one array of bytes: the general ones, then the architecture ones.

use crate::hardware::isa::{Arf, Flag, GRF_BYTES, GRF_COUNT};

pub const GENERAL_BYTES: usize = GRF_COUNT * GRF_BYTES;

/// Each kind of architecture register that is modelled, with its name and how many there are.
const KINDS: [(Arf, &str, usize); 10] = [
    (Arf::NULL, "null", 1),
    (Arf::ADDRESS, "a", 1),
    (Arf::ACCUMULATOR, "acc", 10),
    (Arf::FLAG, "f", 2),
    (Arf::CHANNEL_ENABLE, "ce", 1),
    (Arf::STATE, "sr", 2),
    (Arf::CONTROL, "cr", 1),
    (Arf::NOTIFICATION, "n", 1),
    (Arf::IP, "ip", 1),
    (Arf::TIMESTAMP, "tm", 1),
];

pub const NULL: usize = start_of(Arf::NULL);
pub const ADDRESS: usize = start_of(Arf::ADDRESS);
pub const ACCUMULATOR: usize = start_of(Arf::ACCUMULATOR);
pub const FLAGS: usize = start_of(Arf::FLAG);
pub const CHANNEL_ENABLE: usize = start_of(Arf::CHANNEL_ENABLE);
pub const STATE: usize = start_of(Arf::STATE);
pub const CONTROL: usize = start_of(Arf::CONTROL);
pub const NOTIFICATION: usize = start_of(Arf::NOTIFICATION);
pub const IP: usize = start_of(Arf::IP);
pub const TIMESTAMP: usize = start_of(Arf::TIMESTAMP);
pub const BYTES: usize = TIMESTAMP + GRF_BYTES;

const fn start_of(kind: Arf) -> usize {
    let (mut row, mut start) = (0, GENERAL_BYTES);
    while KINDS[row].0.0 != kind.0 {
        start += KINDS[row].2 * GRF_BYTES;
        row += 1;
    }
    start
}

/// Where an architecture register starts, and where those of its kind end.
pub fn locate(register: Arf) -> Option<(usize, usize)> {
    let &(kind, _, count) = KINDS.iter().find(|row| row.0 == register.kind())?;
    let (start, index) = (start_of(kind), usize::from(register.index()));
    (index < count).then_some((start + index * GRF_BYTES, start + count * GRF_BYTES))
}

/// Whether a byte is in one of the read-only registers that show the thread's state.
pub fn mirrors_state(at: usize) -> bool {
    (CHANNEL_ENABLE..STATE).contains(&at) || at >= NOTIFICATION
}

/// Where a flag's 16 bits lie.
pub fn flag(Flag(number): Flag) -> usize {
    FLAGS + usize::from(number / 2) * GRF_BYTES + usize::from(number % 2) * 2
}

/// The name of the register that holds a byte.
pub fn name(at: usize) -> String {
    let Some(&(kind, prefix, _)) = KINDS.iter().rfind(|row| start_of(row.0) <= at) else {
        return format!("r{}", at / GRF_BYTES);
    };
    let index = (at - start_of(kind)) / GRF_BYTES;
    match kind {
        Arf::NULL | Arf::IP => prefix.into(),
        Arf::FLAG => format!("f{index}.{}", at % GRF_BYTES / 2),
        _ => format!("{prefix}{index}"),
    }
}
