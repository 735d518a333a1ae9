//! The simulator, with arbitrary bytes as the code of a small kernel.
#![no_main]

use genplay::hardware::abi::KernelImage;

libfuzzer_sys::fuzz_target!(|code: &[u8]| {
    let image = KernelImage {
        code: code.to_vec(),
        slm_bytes: 256,
        scratch_bytes: 1024,
        ..genplay_fuzz::saxpy(genplay_fuzz::target(code))
    };
    genplay_fuzz::simulate(&image, &genplay_fuzz::SAXPY_LAUNCH);
});
