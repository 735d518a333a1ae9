//! Kernel images, and the simulator on one that is accepted.
#![no_main]

use genplay::{
    hardware::abi::KernelImage,
    run::launch::{self, Usage},
};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(image) = KernelImage::from_json(text) else { return };
    KernelImage::from_json(&image.to_json()).unwrap();
    genplay_fuzz::simulate(&image, &launch::propose(&image.interface(), &Usage::from(&image), 0));
});
