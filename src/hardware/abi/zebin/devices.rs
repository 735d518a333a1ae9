//! The numbers by which Intel's driver knows a GPU.

use crate::hardware::target::Target;

/// The driver loads a binary only on the very product that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Device {
    pub name: &'static str,
    pub(super) product: u32,
    core: u32,
    pub target: Target,
}

const fn device(name: &'static str, product: u32, core: u32, target: Target) -> Device {
    Device { name, product, core, target }
}

/// The first of a target, and the first of a core, stand for the others.
const DEVICES: &[Device] = &[
    device("bdw", 16, 11, Target::Bdw),
    device("chv", 17, 11, Target::Chv),
    device("skl", 18, 12, Target::Skl),
    device("kbl", 19, 12, Target::Skl),
    device("cfl", 20, 12, Target::Skl),
    device("bxt", 22, 12, Target::Bxt),
    device("glk", 23, 12, Target::Bxt),
    device("icllp", 26, 15, Target::Icl),
    device("ehl", 28, 15, Target::Icl),
    device("tgllp", 29, 18, Target::Tgl),
    device("rkl", 30, 18, Target::Tgl),
    device("adl-s", 31, 18, Target::Tgl),
    device("adl", 32, 18, Target::Tgl),
    device("adl-n", 33, 18, Target::Tgl),
    device("dg1", 1210, 18, Target::Tgl),
    device("acm-g10", 1270, 0xc07, Target::Dg2),
];

impl Device {
    /// The product that goes by a name of the target, or else the target's usual one.
    pub fn of(target: Target, name: &str) -> Result<Self, String> {
        let mut own = DEVICES.iter().filter(|it| it.target == target);
        let named = own.clone().find(|it| it.name.eq_ignore_ascii_case(name.trim()));
        named
            .or(own.next())
            .copied()
            .ok_or_else(|| format!("Intel's driver has no binaries for {}", target.title))
    }

    pub(super) fn by_product(product: u32) -> Result<Target, String> {
        let found = DEVICES.iter().find(|it| it.product == product);
        found.map(|it| it.target).ok_or_else(|| unknown(LATER_PRODUCTS, "product", product))
    }

    pub(super) fn by_core(core: u32) -> Result<Target, String> {
        DEVICES
            .iter()
            .find(|it| it.core == core)
            .map(|it| it.target)
            .ok_or_else(|| unknown(LATER_CORES, "core", core))
    }
}

const LATER_PRODUCTS: &[(u32, &str)] = &[
    (1250, "Xe-HP"),
    (1271, "Ponte Vecchio (Xe-HPC)"),
    (1272, "Meteor Lake (Xe-LPG)"),
    (1273, "Arrow Lake (Xe-LPG)"),
    (1274, "Battlemage (Xe2)"),
    (1275, "Lunar Lake (Xe2)"),
    (1300, "Panther Lake (Xe3)"),
];
const LATER_CORES: &[(u32, &str)] =
    &[(0xc05, "Xe-HP"), (0xc08, "Xe-HPC"), (0xc09, "Xe2"), (0x1e00, "Xe3")];

fn unknown(known: &[(u32, &str)], what: &str, number: u32) -> String {
    let name =
        known.iter().find(|it| it.0 == number).map_or(format!("{what} {number}"), |it| it.1.into());
    format!("the binary is for {name}, which genplay has no target for")
}
