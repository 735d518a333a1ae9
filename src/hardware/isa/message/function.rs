//! The shared functions, which take messages.

use crate::hardware::target::{
    Generation::{self, Gen7, Gen12, Gen75, Gen125},
    Target,
};

pub struct Function {
    pub sfid: u8,
    /// What follows `send.` from Gen12.
    pub suffix: &'static str,
    pub title: &'static str,
    first: Generation,
    last: Generation,
}

const fn row(
    sfid: u8,
    suffix: &'static str,
    title: &'static str,
    first: Generation,
    last: Generation,
) -> Function {
    Function { sfid, suffix, title, first, last }
}

const FUNCTIONS: &[Function] = &[
    row(0, "null", "null", Gen7, Gen125),
    row(2, "smpl", "sampler", Gen7, Gen125),
    row(3, "gtwy", "gateway", Gen7, Gen125),
    row(4, "dc2", "sampler cache", Gen7, Gen125),
    row(5, "rc", "render cache", Gen7, Gen125),
    row(6, "urb", "URB", Gen7, Gen125),
    row(7, "ts", "thread spawner", Gen7, Gen12),
    row(7, "btd", "bindless thread dispatch", Gen125, Gen125),
    row(8, "vme", "motion estimation", Gen7, Gen12),
    row(8, "rta", "ray tracing", Gen125, Gen125),
    row(9, "dcro", "constant cache", Gen7, Gen125),
    row(10, "dc0", "data cache", Gen7, Gen125),
    row(11, "pixi", "pixel interpolator", Gen7, Gen125),
    row(12, "dc1", "data cache 1", Gen75, Gen125),
    row(13, "cre", "check and refinement", Gen75, Gen12),
    row(13, "tgm", "typed global memory", Gen125, Gen125),
    row(14, "slm", "shared local memory", Gen125, Gen125),
    row(15, "ugm", "untyped global memory", Gen125, Gen125),
];

pub fn functions(target: Target) -> impl Iterator<Item = &'static Function> {
    FUNCTIONS.iter().filter(move |it| (it.first..=it.last).contains(&target.generation))
}

pub fn function(sfid: u8, target: Target) -> Option<&'static Function> {
    functions(target).find(|it| it.sfid == sfid)
}
