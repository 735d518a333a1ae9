//! Share links and report files. What opens must be the same after it is shared again.
#![no_main]

use genplay::driver::link::Link;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some(Ok(link)) = Link::recognise(text) else { return };
    if let Ok(url) = link.to_url("https://example.org/") {
        let plain = |link| Link { report_format: None, ..link };
        assert_eq!(Link::from_url(&url).map(plain), Ok(plain(link)));
    }
});
