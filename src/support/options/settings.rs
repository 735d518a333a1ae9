//! The table of keys that `--set`, links and the page's options share.

use std::collections::BTreeMap;

use super::{
    ByteGather, MAX_REGISTERS, MIN_REGISTERS, Optimisation, Options, Simd, Skipped, Undo, Workgroup,
};
use crate::support::options::Abi;

/// One key of `--set`.
pub struct Setting {
    pub key: &'static str,
    pub help: &'static str,
    pub form: Form,
    get: fn(&Options) -> String,
    set: fn(&mut Options, &str) -> Option<()>,
}

/// What a key's value may be.
#[derive(Clone, Copy)]
pub enum Form {
    /// The default comes first.
    OneOf(&'static [&'static str]),
    Number {
        least: u32,
        most: u32,
    },
    /// The names of optimisations between commas, or `none`.
    Optimisations,
}

const NONE: &str = "none";

impl Form {
    /// The words that a value is made of.
    pub fn words(self) -> Vec<&'static str> {
        match self {
            Self::OneOf(values) => values.to_vec(),
            Self::Number { .. } => Vec::new(),
            Self::Optimisations => Optimisation::ALL.iter().map(|it| it.name()).collect(),
        }
    }

    /// As the command line's help shows it.
    pub fn pattern(self) -> String {
        match self {
            Self::OneOf(values) => values.join("|"),
            Self::Number { least, most } => format!("{most}|{least}..{most}"),
            Self::Optimisations => format!("{NONE}|PASS,..."),
        }
    }

    fn accepted(self) -> String {
        match self {
            Self::OneOf(values) => format!("its values are {}", values.join(", ")),
            Self::Number { least, most } => format!("it is a number from {least} to {most}"),
            Self::Optimisations => format!("it lists some of {}", self.words().join(", ")),
        }
    }
}

impl Setting {
    pub fn default(&self) -> String {
        (self.get)(&Options::default())
    }
}

fn is(name: &str, typed: &str) -> bool {
    name.eq_ignore_ascii_case(typed.trim())
}

macro_rules! one_of {
    ($key:literal, $field:ident, $help:literal, [$($name:literal => $value:expr),*]) => {
        Setting {
            key: $key,
            help: $help,
            form: Form::OneOf(&[$($name),*]),
            get: |options| {
                let mut rows = [$(($name, $value)),*].into_iter();
                rows.find(|row| row.1 == options.$field).map_or("", |row| row.0).into()
            },
            set: |options, typed| {
                options.$field = [$(($name, $value)),*].into_iter().find(|row| is(row.0, typed))?.1;
                Some(())
            },
        }
    };
}

pub const SETTINGS: &[Setting] = &[
    one_of!("abi", abi, "Whose driver dispatches the kernel",
        ["auto" => None, "beignet" => Some(Abi::Beignet), "intel" => Some(Abi::Intel)]),
    one_of!("optimize", optimize, "Optimise the IR", ["on" => true, "off" => false]),
    Setting {
        key: "skip",
        help: "Leave these optimisations out",
        form: Form::Optimisations,
        get: |options| {
            let skipped = Optimisation::ALL.iter().filter(|&&it| options.skip.contains(it));
            let names: Vec<_> = skipped.map(|it| it.name()).collect();
            if names.is_empty() { NONE.into() } else { names.join(",") }
        },
        set: |options, typed| {
            let mut names = typed.split([',', ' ']).filter(|it| !is("", it) && !is(NONE, it));
            options.skip = names.try_fold(Skipped::default(), |skipped, name| {
                Some(skipped.with(*Optimisation::ALL.iter().find(|it| is(it.name(), name))?))
            })?;
            Some(())
        },
    },
    one_of!("pre-schedule", pre_schedule, "Schedule for register pressure, before allocation",
        ["on" => true, "off" => false]),
    Setting {
        key: "registers",
        help: "Allocate within this many registers",
        form: Form::Number { least: MIN_REGISTERS, most: MAX_REGISTERS },
        get: |options| options.registers.to_string(),
        set: |options, typed| {
            let is_possible = |count: &u32| (MIN_REGISTERS..=MAX_REGISTERS).contains(count);
            typed.trim().parse().ok().filter(is_possible).map(|count| options.registers = count)
        },
    },
    one_of!("post-schedule", post_schedule, "Schedule for latency, after allocation",
        ["on" => true, "off" => false]),
    one_of!("compact", compact, "Use the 8-byte forms of instructions",
        ["on" => true, "off" => false]),
    one_of!("byte-gather", byte_gather, "Load bytes and shorts with the byte-scattered message",
        ["auto" => ByteGather::Auto, "on" => ByteGather::On, "off" => ByteGather::Off]),
    one_of!("workgroup", workgroup, "How a work-group's threads exchange partial results",
        ["slm" => Workgroup::Slm, "gateway" => Workgroup::Gateway]),
    one_of!("undo", undo, "Take a fix or a wait away, to watch its fault", [
        "none" => Undo::None,
        "wg-barrier" => Undo::WgBarrier,
        "wg-mask" => Undo::WgMask,
        "long-deps" => Undo::LongDeps,
        "wait" => Undo::Wait
    ]),
];

impl Options {
    /// Sets one key of [`SETTINGS`], or else says what would be accepted.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        let setting = SETTINGS.iter().find(|setting| is(setting.key, key)).ok_or_else(|| {
            let keys: Vec<_> = SETTINGS.iter().map(|setting| setting.key).collect();
            format!("unknown setting {key:?}; the settings are {}", keys.join(", "))
        })?;
        (setting.set)(self, value).ok_or_else(|| {
            format!("{} cannot be {value:?}; {}", setting.key, setting.form.accepted())
        })
    }

    /// Options from a width and from keys with their values.
    pub fn from_settings(
        simd: Option<u8>,
        settings: &BTreeMap<String, String>,
    ) -> Result<Self, String> {
        let simd = simd.map(|lanes| Simd::try_from(u32::from(lanes))).transpose()?;
        let mut options = Self { simd, ..Self::default() };
        for (key, value) in settings {
            options.set(key, value)?;
        }
        Ok(options)
    }

    /// The keys that do not have their default, with their values.
    pub fn settings(&self) -> BTreeMap<String, String> {
        let changed = |it: &&Setting| (it.get)(self) != it.default();
        SETTINGS.iter().filter(changed).map(|it| (it.key.into(), (it.get)(self))).collect()
    }
}
