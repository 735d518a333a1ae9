//! The reducer, on the faults that the undone fixes bring back.

use genplay::{
    driver::reduce::{Reducer, Symptom, Trial},
    hardware::target::Target,
    run::{launch::Launch, sim::FindingKind},
    support::options::{Options, Undo},
};

use crate::corpus::Case;

fn trial(undo: Undo) -> Trial {
    let launch = Launch::from_json(&Case::named("wg_reduce_int").read("launch.json")).unwrap();
    Trial {
        launch,
        expected: None,
        target: Target::Skl,
        options: Options { undo, ..Options::default() },
        order: None,
    }
}

/// Checks that the result fails as it should, and only for want of the fix.
fn reduced(text: &str, undo: Undo, kind: FindingKind) -> Reducer {
    let mut reducer = Reducer::new(text, trial(undo)).unwrap();
    while !reducer.step() {}
    let kernel = trial(undo).read(reducer.text()).unwrap();
    assert_eq!(trial(undo).judge(&kernel).unwrap().unwrap().symptom, Symptom::Finding(kind));
    assert!(trial(Undo::None).judge(&kernel).unwrap().is_none());
    reducer
}

#[test]
fn gen_ir_shrinks_to_a_few_instructions() {
    let text = Case::named("wg_reduce_int").read("kernel.gir");
    assert!(reduced(&text, Undo::WgMask, FindingKind::Undefined).instructions() <= 15);
}

#[test]
fn a_dump_in_a_mail_shrinks_to_its_race() {
    let text = Case::named("wg_reduce_int").read("stock.gir").replace('\n', "\n> ");
    let reducer = reduced(&format!("Hello,\n> {text}"), Undo::WgBarrier, FindingKind::Race);
    assert!(reducer.instructions() <= 15);
}

#[test]
fn llvm_ir_shrinks_by_lines() {
    let text = Case::named("wg_reduce_int").read("kernel.ll");
    let reducer = reduced(&text, Undo::WgMask, FindingKind::Undefined);
    assert!(reducer.instructions() <= 10 && !reducer.text().contains("tbaa"));
}

#[test]
fn a_kernel_that_passes_or_is_itself_at_fault_is_refused() {
    let text = Case::named("wg_reduce_int").read("kernel.gir");
    let refusal = |text: &str, undo| Reducer::new(text, trial(undo)).err().unwrap().message;
    assert!(refusal(&text, Undo::None).contains("nothing fails"));
    let undefined = text.replace("LOADI.uint32 %71 4294967295", "");
    assert!(refusal(&undefined, Undo::WgMask).contains("undefined value"));
}

#[test]
fn a_kernel_that_is_not_there_is_refused() {
    let text = ".decl_function a\n.end_function\n.decl_function b\n.end_function\n";
    let message = Reducer::new(text, trial(Undo::WgMask)).err().unwrap().message;
    assert!(message.contains("there is no kernel \"wg_reduce_int\""), "{message}");
}

#[test]
fn undeclared_results_of_any_width_become_constants() {
    let text = Case::named("wg_reduce_int").read("kernel.gir");
    let arguments: Vec<_> = text.lines().filter(|line| line.starts_with("decl_input")).collect();
    let text = format!(
        ".decl_function wg_reduce_int\n{}\nCVT.uint64.uint32 %60 %0\n\
         WORKGROUP_REDUCE_ADD.uint64 %61 %60\nSTORE.uint64.global.aligned %27 {{%61}} bti:2\n\
         .end_function\n",
        arguments.join("\n")
    );
    let reducer = reduced(&text, Undo::WgMask, FindingKind::Undefined);
    assert!(reducer.text().contains("LOADI.uint64 %60"));
}
