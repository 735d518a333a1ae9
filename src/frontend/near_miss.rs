//! Input that is close to something genplay reads, and what to do about it.

use crate::support::diagnostic::{Diagnostic, Result, Span};

/// The first bytes of a kind of file, and the advice for it.
const MAGIC: [(&[&[u8]], &str); 3] = [
    (
        &[b"BC\xc0\xde", b"\xde\xc0\x17\x0b"],
        "this is LLVM bitcode, and text is needed here: `llvm-dis kernel.bc` makes it",
    ),
    (&[b"\xff\xfe", b"\xfe\xff"], "this is UTF-16 text: save it as UTF-8"),
    (&[b"\x1f\x8b\x08", b"PK\x03\x04"], "this is a compressed file: unpack it first"),
];

type Sign = (fn(&str) -> bool, &'static str);

/// A test for one line of a kind of text, and the advice for it.
pub const SELECTION_IR: Sign = (
    |line| line.contains("SELECTION IR") || is_selected(line),
    "this is Beignet's selection IR, which comes after Gen IR: run the program with \
     OCL_OUTPUT_GEN_IR=1, and paste from `.decl_function` to `.end_function`",
);

pub const VISA: Sign = (
    |line| {
        let line = line.trim_start();
        let is_code = [" (M1, ", " (M1_NM, "].iter().any(|mask| line.contains(mask));
        line.starts_with(".decl ") && line.contains(" v_type=") || is_code && !line.starts_with('/')
    },
    "this is vISA, IGC's virtual assembly, which has no real registers yet: paste the .asm file \
     that IGC dumps beside it",
);

pub const ERROR_STATE: Sign = (
    |line| line.contains("GPU HANG: ecode") || line.trim_start().starts_with("IPEHR: 0x"),
    "this is an i915 error state, whose buffers are packed: paste the kernel's assembly that \
     Mesa's `aubinator_error_decode` prints of it, or the kernel's source or binary",
);

pub const SPIR_V_TEXT: Sign = (
    |line| line.contains("; SPIR-V") || line.contains("OpCapability "),
    "this is only a part of a SPIR-V module: paste all of it, from its first `OpCapability`",
);

pub const OPENCL_C: Sign = (
    |line| {
        ["kernel void", "__kernel", "get_global_id(", "get_local_id(", "kernel __attribute__"]
            .iter()
            .any(|word| line.contains(word))
    },
    "this is OpenCL C, and IR is needed here: `genplay compile --emit ir` makes it",
);

pub const LAUNCH: Sign = (
    |line| line.contains("\"global\""),
    "this is a launch, and no kernel: give it to --launch, or to Open launch under Run",
);

pub const EXPECTED: Sign = (
    |line| line.contains("\"buffers\""),
    "these are expected results, and no kernel: give them to --expect, or open them under Run",
);

/// An operand such as `%44<0>:D`.
fn is_selected(line: &str) -> bool {
    line.split('%').skip(1).any(|operand| {
        let region =
            operand.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
        region.len() < operand.len() && region.starts_with('<') && region.contains(">:")
    })
}

pub fn refuse_file(bytes: &[u8]) -> Result<()> {
    match MAGIC.iter().find(|(starts, _)| starts.iter().any(|start| bytes.starts_with(start))) {
        Some((_, advice)) => Err(Diagnostic::error(Span::default(), *advice)),
        None => Ok(()),
    }
}

/// Refuses the text at its first line that shows one of the signs.
pub fn refuse_text(text: &str, signs: &[Sign]) -> Result<()> {
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        if let Some((_, advice)) = signs.iter().find(|(shows, _)| shows(line)) {
            return Err(Diagnostic::error(
                Span::new(start..start + line.trim_end().len()),
                *advice,
            ));
        }
        start += line.len();
    }
    Ok(())
}
