//! Launches and expected results, and the simulator on a launch that is accepted.
#![no_main]

use genplay::run::launch::{Expected, Launch};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(expected) = Expected::from_json(text) {
        Expected::from_json(&expected.to_json()).unwrap();
    }
    if let Ok(launch) = Launch::from_json(text) {
        Launch::from_json(&launch.to_json()).unwrap();
        genplay_fuzz::simulate(
            &genplay_fuzz::saxpy(genplay_fuzz::target(text.as_bytes())),
            &launch,
        );
    }
});
