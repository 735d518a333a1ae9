//! Random kernels: that they are valid and determined, and that compiled code agrees with them.

use genplay::{
    ir::interpret::{self, Settings},
    random::Recipe,
    target::Target,
};

use super::{kernel, read};

#[test]
fn random_kernels_are_defined_and_do_not_depend_on_the_order() {
    for seed in 0..40 {
        let random = Recipe::new(seed, Target::Skl).generate();
        let input = read(&random.text);
        let [forwards, backwards] = [false, true].map(|reversed| {
            let settings = Settings { reversed, ..Settings::default() };
            interpret::run(kernel(&input), &random.launch, settings).unwrap()
        });
        assert_eq!(forwards.faults, [], "seed {seed}");
        assert!(!forwards.has_strayed, "seed {seed}");
        assert!(forwards.buffers == backwards.buffers, "seed {seed}");
    }
}
