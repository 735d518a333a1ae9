//! What the corpus does not show of the interpreter: its faults, and where lanes meet.

use genplay::{
    ir::{Function, Op},
    run::{
        interpret::{FaultKind, Interpreter, Outcome, Settings},
        launch::{Argument, Content, Element, Launch},
    },
    support::options::Simd,
};

/// A kernel that ends by storing `%99` for each item. `%50` is 1, and `%51` is true in odd items.
fn kernel(body: &str) -> (String, Function) {
    let text = format!(
        ".decl_function test\n.slm_size 64\n.stack_size 4\n...\ndecl_input.global %41 out
        LOADI.int32 %50 1\nAND.int32 %52 %0 %50\nEQ.int32 %51 %52 %50\n{body}
        LOADI.int32 %97 2\nSHL.int32 %98 %0 %97
        STORE.int32.global.aligned %98 {{%99}} bti:2\n.end_function"
    );
    let function = super::kernel(&super::read(&text)).clone();
    (text, function)
}

/// One group of 12 items at SIMD8, in short slices.
fn run(function: Function) -> Outcome {
    let out = Argument {
        name: "out".into(),
        element: Element::U32,
        content: Content::Buffer(vec![0; 48]),
    };
    let launch = Launch { global: vec![12], local: vec![12], args: vec![out], ..Launch::default() };
    let settings = Settings { simd: Simd::X8, step_limit: 40_000, ..Settings::default() };
    let mut interpreter = Interpreter::new(function, &launch, settings).unwrap();
    while !interpreter.advance(3) {}
    interpreter.finish()
}

fn results(function: Function) -> Vec<u64> {
    let outcome = run(function);
    assert_eq!(outcome.faults, []);
    Element::U32.split(&outcome.buffers[0].data).collect()
}

/// The kind of the first fault, and the opcode where it shows.
fn fault(body: &str) -> Option<(FaultKind, String)> {
    let (text, function) = kernel(body);
    let fault = run(function).faults.into_iter().next()?;
    Some((fault.kind, text[fault.span.range()].split(['.', ' ', '<']).next().unwrap().to_owned()))
}

#[test]
fn lanes_meet_after_a_branch_and_not_inside_it() {
    let body = "MOV.int32 %60 %27\nBRA<%51> -> label$2\nLABEL $1\nSUBGROUP_REDUCE_ADD.int32 %61 %50
        ADD.int32 %99 %60 %61\nBRA -> label$3
        LABEL $2\nSUBGROUP_INCLUSIVE_ADD.int32 %60 %50\nBRA -> label$1\nLABEL $3";
    assert_eq!(results(kernel(body).1), [8, 9, 8, 10, 8, 11, 8, 12, 4, 5, 4, 6]);
}

#[test]
fn lanes_meet_at_each_iteration_and_after_the_loop() {
    // Item n runs n + 1 iterations, and odd items repeat the loop from its middle.
    let body = "MOV.int32 %60 %27\nMOV.int32 %61 %27\nLABEL $1
        SUBGROUP_REDUCE_ADD.int32 %62 %50\nADD.int32 %61 %61 %62\nADD.int32 %60 %60 %50
        GT.int32 %63 %60 %0\nBRA<%63> -> label$2\nBRA<%51> -> label$1\nBRA -> label$1
        LABEL $2\nSUBGROUP_REDUCE_MAX.int32 %64 %61\nSUB.int32 %99 %64 %61";
    assert_eq!(results(kernel(body).1), [28, 21, 15, 10, 6, 3, 1, 0, 6, 3, 1, 0]);
}

#[test]
fn a_guard_turns_lanes_off() {
    let mut function = kernel("MOV.int32 %99 %0").1;
    let odd = function.insts.iter().find(|it| matches!(it.op, Op::Compare(_))).unwrap().results[0];
    function.insts.last_mut().unwrap().guard = Some(odd);
    assert_eq!(results(function), [0, 1, 0, 3, 0, 5, 0, 7, 0, 9, 0, 11]);
}

#[test]
fn undefined_bits_count_only_where_they_are_used() {
    let low_byte_set = "LOADI.int8 %60 7\nSTORE.int8.local.aligned %27 {%60} bti:254
        LOAD.int32.local.aligned {%61} %27 bti:254\n";
    for (rest, opcode) in [
        ("MOV.int32 %99 %61", None),
        ("XOR.int32 %99 %61 %0", Some("STORE")),
        ("LOADI.int32 %62 255\nAND.int32 %99 %61 %62", None),
        ("LOADI.int32 %62 256\nAND.int32 %99 %61 %62", Some("STORE")),
        ("LOADI.int32 %62 24\nSHL.int32 %99 %61 %62", None),
        ("CVT.int8.int32 %62 %61\nCVT.int32.int8 %99 %62", None),
        ("EQ.int32 %62 %0 %0\nSEL.int32 %99 %62 %0 %61", None),
        ("SEL.int32 %99 %51 %0 %61", Some("STORE")),
        ("LOAD.int32.global.aligned {%99} %61 bti:2", Some("LOAD")),
        ("LT.int32 %62 %61 %0\nBRA<%62> -> label$1\nLABEL $1\nMOV.int32 %99 %0", Some("BRA")),
        ("STORE.int32.private.aligned %21 {%61} bti:1\nMOV.int32 %99 %0", None),
        ("STORE.int32.local.aligned %27 {%61} bti:254\nMOV.int32 %99 %0", None),
        ("MUL.int32 %99 %61 %27", None),
        ("LOADI.int32 %62 16777216\nMUL.int32 %99 %62 %61", None),
        ("LOADI.int32 %62 8388608\nMUL.int32 %99 %62 %61", Some("STORE")),
        ("DIV.int32 %99 %50 %0", Some("STORE")),
        ("LOADI.int32 %62 5\nSIMD_SHUFFLE.int32 %99 %0 %62", Some("STORE")),
    ] {
        let expected = opcode.map(|opcode| (FaultKind::Undefined, opcode.to_owned()));
        assert_eq!(fault(&format!("{low_byte_set}{rest}")), expected, "{rest}");
    }
}

#[test]
fn a_run_that_cannot_end_says_where_it_was() {
    let endless = "MOV.int32 %99 %0\nLABEL $1\nBRA<%51> -> label$1";
    assert_eq!(fault(endless), Some((FaultKind::StepLimit, "BRA".into())));
    let one_thread_waits =
        "MOV.int32 %99 %0\nEQ.int32 %60 %37 %50\nBRA<%60> -> label$1\nSYNC.workgroup\nLABEL $1";
    assert_eq!(fault(one_thread_waits), Some((FaultKind::Deadlock, "SYNC".into())));
}

#[test]
fn a_thread_that_polls_gives_way() {
    let body = "LOADI.int32 %60 44\nLABEL $1\nATOMIC.global.OR %61 {%60} %37 bti:2
        EQ.int32 %62 %61 %27\nBRA<%62> -> label$1\nMOV.int32 %99 %50";
    assert_eq!(results(kernel(body).1), [1; 12]);
}
