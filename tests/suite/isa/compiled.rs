//! Intel's tools on the code that genplay makes of the corpus.

use genplay::{
    driver::pipeline,
    frontend,
    hardware::{
        isa::{self, text},
        target::Target,
    },
    support::options::{Options, Simd},
};

use super::{iga, reference::assert_none, text::line};
use crate::corpus;

/// Every case at each width, as one program.
fn corpus_code(target: Target) -> Vec<u8> {
    let mut code = Vec::new();
    for case in corpus::cases().into_iter().filter(|case| case.all_targets().contains(&target)) {
        let source = case.read("kernel.gir");
        let kernel = frontend::kernels(&source).unwrap().remove(0);
        let widths = if source.contains(".simd ") {
            vec![None]
        } else {
            Simd::ALL
                .into_iter()
                .filter(|&it| it != Simd::X32 || target.align1_ternaries)
                .map(Some)
                .collect()
        };
        for simd in widths {
            let compiled = pipeline::compile_checked(
                kernel.clone(),
                target,
                &Options { simd, ..Options::default() },
                &mut |_, _| {},
            );
            code.extend(
                compiled
                    .unwrap_or_else(|error| panic!("{} {target}: {error}", case.name))
                    .image
                    .code,
            );
        }
    }
    code
}

fn iga_agrees(target: Target) {
    if !iga::is_installed() {
        return;
    }
    let code = corpus_code(target);
    let ours: Vec<_> = isa::decode_program(&code, target)
        .iter()
        .map(|decoded| line(&code[decoded.offset..], target))
        .collect();
    let assert_reads_alike = |code: &[u8]| {
        let theirs = iga::disassemble(code, target);
        assert_eq!(theirs.len(), ours.len());
        let differs = |(ours, theirs): (&String, Option<String>)| {
            let is_same =
                theirs.as_ref().is_some_and(|theirs| theirs == ours || iga::misreads(ours, target));
            (!is_same).then(|| format!("{ours}\n  iga64: {theirs:?}"))
        };
        assert_none(&ours.iter().zip(theirs).filter_map(differs).collect::<Vec<_>>());
    };
    assert_reads_alike(&code);

    let listing = text::listing(&code, target);
    assert_reads_alike(&text::assemble(&listing, target).unwrap());
    if target.halves {
        let theirs = iga::assemble(&listing, target, &["-Wregions"]);
        assert_reads_alike(&theirs.unwrap_or_else(|complaints| panic!("{complaints}")));
    }
}

macro_rules! for_each_target {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            iga_agrees(stringify!($name).parse().unwrap());
        }
    )*};
}

for_each_target!(ivb, hsw, bdw, chv, skl, bxt, icl, tgl, dg2);
