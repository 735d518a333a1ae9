//! The words of the syntax, which the printer and the parser share.

use std::fmt;

use crate::hardware::{
    isa::{Arf, Cond, Control, Flag, Grf, PredMode, ThreadControl},
    target::{Generation, Target},
};

pub const CONDS: &[(&str, Cond)] = &[
    ("eq", Cond::Eq),
    ("ne", Cond::Ne),
    ("gt", Cond::Gt),
    ("ge", Cond::Ge),
    ("lt", Cond::Lt),
    ("le", Cond::Le),
    ("ov", Cond::Overflow),
    ("un", Cond::Unordered),
];

/// What the first instruction of an IEEE macro writes to its flag: whether the result is ready early.
pub const EARLY_OUT: &str = "eo";

pub const COMPONENTS: [char; 4] = ['x', 'y', 'z', 'w'];

type SwitchOn = fn(&mut Control);

/// Each option in braces that is a control.
pub const OPTIONS: &[(&str, SwitchOn)] = &[
    ("AccWrEn", |control| control.acc_write = true),
    ("Atomic", |control| control.thread = ThreadControl::Atomic),
    ("Breakpoint", |control| control.breakpoint = true),
    ("ExBSO", |control| control.ex_bso = true),
    ("NoPreempt", |control| control.thread = ThreadControl::NoPreempt),
    ("Serialize", |control| control.serialize = true),
    ("NoDDChk", |control| control.no_dd_check = true),
    ("NoDDClr", |control| control.no_dd_clear = true),
    ("Switch", |control| control.thread = ThreadControl::Switch),
];
pub const ALIGN16: &str = "Align16";
pub const COMPACTED: &str = "Compacted";
pub const END_OF_THREAD: &str = "EOT";

/// The extended descriptor is written with the shared function and the end-of-thread bit in it.
pub const EX_DESC_FUNCTION: u32 = 0xf;
pub const EX_DESC_END_OF_THREAD: u32 = 1 << 5;

/// A family of architecture registers.
pub struct ArfName {
    pub prefix: &'static str,
    pub first: Arf,
    /// A family of one has no number in its name.
    pub count: u8,
    /// Whether a subregister counts bytes, not elements.
    pub counts_bytes: bool,
}

const fn family(prefix: &'static str, first: Arf, count: u8) -> ArfName {
    ArfName { prefix, first, count, counts_bytes: false }
}

/// From Gen12 there are more accumulators, and the extra ones of the macros follow them.
const GEN12_ARFS: &[ArfName] = &[family("acc", Arf::ACCUMULATOR, 8), family("mme", Arf(0x28), 8)];

const ARFS: &[ArfName] = &[
    family("null", Arf::NULL, 1),
    family("a", Arf::ADDRESS, 16),
    family("acc", Arf::ACCUMULATOR, 2),
    family("mme", Arf(0x22), 8),
    family("f", Arf::FLAG, 16),
    ArfName { counts_bytes: true, ..family("ce", Arf::CHANNEL_ENABLE, 1) },
    ArfName { counts_bytes: true, ..family("msg", Arf(0x50), 16) },
    family("sp", Arf(0x60), 1),
    family("sr", Arf::STATE, 16),
    family("cr", Arf::CONTROL, 16),
    family("n", Arf::NOTIFICATION, 16),
    family("ip", Arf::IP, 1),
    family("tdr", Arf(0xb0), 16),
    family("tm", Arf::TIMESTAMP, 16),
    ArfName { counts_bytes: true, ..family("fc", Arf(0xd0), 16) },
    family("dbg", Arf(0xf0), 16),
    // Any other goes by its number.
    family("arf", Arf(0), u8::MAX),
];

impl ArfName {
    /// An earlier one hides a later one.
    pub fn all(target: Target) -> impl Iterator<Item = &'static Self> {
        let newer = if target.generation >= Generation::Gen12 { GEN12_ARFS } else { &[] };
        newer.iter().chain(ARFS)
    }

    pub fn of(reg: Arf, target: Target) -> &'static Self {
        let has =
            |family: &&Self| reg.0.checked_sub(family.first.0).is_some_and(|n| n < family.count);
        Self::all(target).find(has).unwrap_or(&ARFS[ARFS.len() - 1])
    }
}

pub fn arf_name(reg: Arf, target: Target) -> String {
    match ArfName::of(reg, target) {
        _ if reg.kind() == Arf::NULL => "null".into(),
        ArfName { prefix, count: 1, .. } => (*prefix).into(),
        ArfName { prefix, first, .. } => format!("{prefix}{}", reg.0 - first.0),
    }
}

impl fmt::Display for Grf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "r{}", self.0)
    }
}

impl fmt::Display for Flag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "f{}.{}", self.0 / 2, self.0 % 2)
    }
}

/// The suffix of a predicate's flag.
impl fmt::Display for PredMode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Normal => Ok(()),
            Self::Any(group) => write!(f, ".any{group}h"),
            Self::All(group) => write!(f, ".all{group}h"),
            Self::AnyVertical => f.write_str(".anyv"),
            Self::AllVertical => f.write_str(".allv"),
            Self::Replicate(component) => write!(f, ".{}", COMPONENTS[usize::from(component % 4)]),
        }
    }
}

pub fn swizzle(bits: u8) -> String {
    (0..4).map(|place| COMPONENTS[usize::from(bits >> (2 * place) & 3)]).collect()
}

pub fn channel_enables(bits: u8) -> String {
    let enabled: String =
        (0..4).filter(|place| bits >> place & 1 != 0).map(|place| COMPONENTS[place]).collect();
    if enabled.is_empty() { "none".into() } else { enabled }
}
