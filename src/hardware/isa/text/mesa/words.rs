//! The words of the syntax. The printer takes the first that has a meaning, and the reader all.

use crate::hardware::{
    isa::{Arf, Cond, Control, MathFn, ThreadControl},
    target::Generation,
};

pub const CONDS: &[(&str, Cond)] = &[
    ("z", Cond::Eq),
    ("nz", Cond::Ne),
    ("g", Cond::Gt),
    ("ge", Cond::Ge),
    ("l", Cond::Lt),
    ("le", Cond::Le),
    ("o", Cond::Overflow),
    ("u", Cond::Unordered),
    ("e", Cond::Eq),
    ("ne", Cond::Ne),
];

/// The others are called as in `iga64`.
const FUNCTIONS: &[(&str, MathFn)] = &[
    ("sqrt", MathFn::Sqrt),
    ("rsq", MathFn::Rsq),
    ("intdivmod", MathFn::IntDivBoth),
    ("intdiv", MathFn::IntQuotient),
    ("intmod", MathFn::IntRemainder),
    ("rsqrtm", MathFn::Rsqrtm),
];

pub fn function(function: MathFn) -> &'static str {
    name(FUNCTIONS, function).unwrap_or(function.name())
}

/// Each kind of architecture register but `null` and `ip`, which have no number.
pub const REGISTERS: &[(&str, Arf)] = &[
    ("a", Arf::ADDRESS),
    ("acc", Arf::ACCUMULATOR),
    ("f", Arf::FLAG),
    ("mask", Arf::CHANNEL_ENABLE),
    ("msd", Arf(0x50)),
    ("sr", Arf::STATE),
    ("cr", Arf::CONTROL),
    ("n", Arf::NOTIFICATION),
    ("tdr", Arf(0xb0)),
    ("tm", Arf::TIMESTAMP),
];

type SwitchOn = fn(&mut Control);

pub const CONTROLS: &[(&str, SwitchOn)] = &[
    ("NoDDClr", |control| control.no_dd_clear = true),
    ("NoDDChk", |control| control.no_dd_check = true),
    ("atomic", |control| control.thread = ThreadControl::Atomic),
    ("switch", |control| control.thread = ThreadControl::Switch),
    // Mesa has no words for these two, so they are those of `iga64`.
    ("NoPreempt", |control| control.thread = ThreadControl::NoPreempt),
    ("Serialize", |control| control.serialize = true),
    ("AccWrEnable", |control| control.acc_write = true),
    ("BranchCtrl", |control| control.branch_ctrl = true),
];

/// The letter of each group of channels, with its size. `2Q` is the second eight.
pub const GROUPS: [(char, u8); 3] = [('N', 4), ('Q', 8), ('H', 16)];

pub const SHARED_FUNCTIONS: &[(&str, u8)] = &[
    ("null", 0),
    ("sampler", 2),
    ("gateway", 3),
    ("dp_sampler", 4),
    ("render", 5),
    ("urb", 6),
    ("thread_spawner", 7),
    ("vme", 8),
    ("const", 9),
    ("data", 10),
    ("pixel interp", 11),
    ("dp data 1", 12),
    ("cre", 13),
    ("tgm", 13),
    ("slm", 14),
    ("ugm", 15),
    ("dataport_sampler", 4),
    ("hdc2", 4),
    ("ts/btd", 7),
    ("video_motion_estimation", 8),
    ("rt accel", 8),
    ("hdc:ro", 9),
    ("data (0)", 10),
    ("hdc0", 10),
    ("pi", 11),
    ("data (1)", 12),
    ("hdc1", 12),
    ("check_and_refine", 13),
];

pub fn shared_function(sfid: u8, generation: Generation) -> &'static str {
    // Xe-HPG gave two numbers to new units.
    let newer = [("rt accel", 8), ("tgm", 13)];
    let newer = name(&newer, sfid).filter(|_| generation >= Generation::Gen125);
    newer.or(name(SHARED_FUNCTIONS, sfid)).unwrap_or("reserved")
}

pub fn name<T: PartialEq>(table: &[(&'static str, T)], meaning: T) -> Option<&'static str> {
    table.iter().find(|row| row.1 == meaning).map(|row| row.0)
}

pub fn meaning<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|row| row.0 == name).map(|row| row.1)
}
