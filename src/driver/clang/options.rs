//! OpenCL's build options, as flags of clang's front end.
//!
//! Options also come from links, so only those listed here reach clang: its other flags can write
//! files and load plug-ins.

/// clang takes these as they are.
const SAME: &[&str] = &[
    "-cl-fast-relaxed-math",
    "-cl-finite-math-only",
    "-cl-fp32-correctly-rounded-divide-sqrt",
    "-cl-kernel-arg-info",
    "-cl-mad-enable",
    "-cl-no-signed-zeros",
    "-cl-single-precision-constant",
    "-cl-strict-aliasing",
    "-cl-uniform-work-group-size",
    "-cl-unsafe-math-optimizations",
    "-ffp-contract=fast",
    "-ffp-contract=off",
    "-ffp-contract=on",
    "-w",
    "-O0",
    "-O1",
    "-O2",
    "-O3",
    "-Os",
    "-Oz",
];

/// Each of these stands for other flags, or for none.
const REWRITTEN: &[(&str, &[&str])] = &[
    ("-cl-denorms-are-zero", &["-fdenormal-fp-math-f32=preserve-sign,preserve-sign"]),
    ("-cl-no-subgroup-ifp", &[]),
    ("-cl-opt-disable", &["-O0"]),
    ("-g", &["-debug-info-kind=limited"]),
    ("-m32", &["-triple", "spir"]),
    ("-m64", &["-triple", "spir64"]),
    ("-O", &["-O2"]),
];

/// These take a value, in the same word or in the next.
const WITH_VALUE: &[&str] = &["-D", "-U", "-I"];

/// Any option that starts so goes to clang, which judges the rest of it.
const FAMILIES: &[&str] = &["-cl-std=", "-W"];

pub fn translate(options: &str) -> Result<Vec<String>, String> {
    let plain = options.replace(|c: char| c.is_whitespace() || c == '\u{feff}', " ");
    let words = shlex::split(&plain).ok_or("the build options have a quote that is not closed")?;
    let (mut words, mut flags) = (words.into_iter(), Vec::new());
    while let Some(word) = words.next() {
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| word.starts_with(prefix));
        if WITH_VALUE.contains(&&*word) {
            let value = words.next().filter(|value| !value.is_empty());
            let value = value.ok_or_else(|| format!("the build option {word} needs a value"))?;
            flags.push(word + &value);
        } else if SAME.contains(&&*word) || starts(WITH_VALUE) || starts(FAMILIES) {
            flags.push(word);
        } else if let Some((_, others)) = REWRITTEN.iter().find(|row| row.0 == word) {
            flags.extend(others.iter().map(|&flag| flag.into()));
        } else {
            return Err(format!(
                "unknown build option {word:?}; the options are -D, -U, -I, -O0 to -O3, -g, -w, \
                 -W…, -m32, -cl-std=… and OpenCL's other -cl-… options"
            ));
        }
    }
    Ok(flags)
}
