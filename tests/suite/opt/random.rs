//! Random kernels give the same results in the interpreter after the passes.

use genplay::{
    frontend,
    hardware::target::Target,
    support::options::{ByteGather, Options},
};
use genplay_random::gen_ir::Recipe;

use super::{interpreted, optimised, scaled};

#[test]
fn random_kernels() {
    for seed in 0..scaled(60) {
        let target = Target::ALL[seed % Target::ALL.len()];
        let byte_gather = [ByteGather::On, ByteGather::Off][seed / 6 % 2];
        let options = Options { optimize: seed % 11 != 0, byte_gather, ..Options::default() };
        let generated = Recipe::new(seed as u64, target).generate();
        let kernel = frontend::kernels(&generated.text).unwrap().pop().unwrap();
        let expected = interpreted(&kernel, &generated.launch).unwrap();
        let actual = interpreted(&optimised(&kernel, target, &options), &generated.launch);
        assert!(actual.as_ref() == Ok(&expected), "seed {seed} on {target}: {:?}", actual.err());
    }
}
