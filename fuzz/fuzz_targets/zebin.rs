//! Intel's program binaries, and the simulator on one that is accepted.
#![no_main]

use genplay::{
    hardware::abi::zebin,
    run::launch::{self, Usage},
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for kernel in zebin::read(bytes).unwrap_or_default() {
        kernel.assembly(Default::default());
        let Ok(image) = kernel.image else { continue };
        genplay_fuzz::simulate(
            &image,
            &launch::propose(&image.interface(), &Usage::from(&image), 0),
        );
    }
});
