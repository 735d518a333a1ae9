//! What a user can choose about a compilation.

use std::collections::BTreeMap;

/// Lanes in one hardware thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Simd {
    X8 = 8,
    X16 = 16,
}

impl Simd {
    pub fn from_lanes(lanes: u32) -> Option<Self> {
        [Self::X8, Self::X16].into_iter().find(|simd| u32::from(simd.lanes()) == lanes)
    }

    pub const fn lanes(self) -> u8 {
        self as u8
    }
}

impl TryFrom<u32> for Simd {
    type Error = String;

    fn try_from(lanes: u32) -> Result<Self, String> {
        Self::from_lanes(lanes).ok_or_else(|| format!("the SIMD width is 8 or 16, not {lanes}"))
    }
}

/// How a single byte or short is loaded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ByteGather {
    /// As the target table says.
    #[default]
    Auto,
    On,
    Off,
}

/// How the threads of a work-group exchange partial results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Workgroup {
    #[default]
    Slm,
    Gateway,
}

/// A historical fix to take away, so that its fault can be watched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Undo {
    #[default]
    None,
    WgBarrier,
    WgMask,
    LongDeps,
}

impl Undo {
    /// What the user must be told while the fix is away.
    pub const fn warning(self) -> Option<&'static str> {
        Some(match self {
            Self::None => return None,
            Self::WgBarrier => {
                "A fix is undone: work-group functions read partial results with no barrier."
            }
            Self::WgMask => "A fix is undone: masked lanes do not hold the operation's identity.",
            Self::LongDeps => {
                "A fix is undone: the scheduler misses the second register of a strided region."
            }
        })
    }
}

/// How to compile. Start from the default, and change it with [`Options::set`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// `None` leaves the width to the kernel, or else to the compiler.
    pub simd: Option<Simd>,
    pub optimize: bool,
    pub pre_schedule: bool,
    pub post_schedule: bool,
    pub compact: bool,
    pub byte_gather: ByteGather,
    pub workgroup: Workgroup,
    pub undo: Undo,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            simd: None,
            optimize: true,
            pre_schedule: true,
            post_schedule: true,
            compact: true,
            byte_gather: ByteGather::default(),
            workgroup: Workgroup::default(),
            undo: Undo::default(),
        }
    }
}

/// One key of `--set`.
pub struct Setting {
    pub key: &'static str,
    pub help: &'static str,
    /// The default comes first.
    pub values: &'static [&'static str],
    get: fn(&Options) -> usize,
    set: fn(&mut Options, usize),
}

macro_rules! settings {
    ($($key:literal, $field:ident, $help:literal, [$($name:literal => $value:expr),*];)*) => {
        pub const SETTINGS: &[Setting] = &[$(Setting {
            key: $key,
            help: $help,
            values: &[$($name),*],
            get: |options| [$($value),*].iter().take_while(|&&it| it != options.$field).count(),
            set: |options, index| options.$field = [$($value),*][index],
        },)*];
    };
}

settings! {
    "optimize", optimize, "Optimise the IR",
        ["on" => true, "off" => false];
    "pre-schedule", pre_schedule, "Schedule for register pressure, before allocation",
        ["on" => true, "off" => false];
    "post-schedule", post_schedule, "Schedule for latency, after allocation",
        ["on" => true, "off" => false];
    "compact", compact, "Use the 8-byte forms of instructions",
        ["on" => true, "off" => false];
    "byte-gather", byte_gather, "Load bytes and shorts with the byte-scattered message",
        ["auto" => ByteGather::Auto, "on" => ByteGather::On, "off" => ByteGather::Off];
    "workgroup", workgroup, "How a work-group's threads exchange partial results",
        ["slm" => Workgroup::Slm, "gateway" => Workgroup::Gateway];
    "undo", undo, "Take a historical fix away, to watch its fault",
        [
            "none" => Undo::None,
            "wg-barrier" => Undo::WgBarrier,
            "wg-mask" => Undo::WgMask,
            "long-deps" => Undo::LongDeps
        ];
}

impl Options {
    /// Sets one key of [`SETTINGS`], or else says what would be accepted.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        let is = |name: &str, typed: &str| name.eq_ignore_ascii_case(typed.trim());
        let setting = SETTINGS.iter().find(|setting| is(setting.key, key)).ok_or_else(|| {
            let keys: Vec<_> = SETTINGS.iter().map(|setting| setting.key).collect();
            format!("unknown setting {key:?}; the settings are {}", keys.join(", "))
        })?;
        let index = setting.values.iter().position(|name| is(name, value)).ok_or_else(|| {
            let Setting { key, values, .. } = setting;
            format!("{key} cannot be {value:?}; its values are {}", values.join(", "))
        })?;
        (setting.set)(self, index);
        Ok(())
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
        let changed = |setting: &Setting| match (setting.get)(self) {
            0 => None,
            index => Some((setting.key.into(), setting.values[index].into())),
        };
        SETTINGS.iter().filter_map(changed).collect()
    }
}
