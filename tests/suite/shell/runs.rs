use std::fs;

use genplay::{
    run::launch::Launch,
    views::{
        BINARY, Session,
        data::{
            binary::{Edit, EditRequest},
            listing::Role,
            run::{
                Direction, ElementRequest, ElementsRequest, PictureRequest, Reference, RunRequest,
                StepRequest, TraceRequest, Writer,
            },
        },
    },
};

use super::{case_input, input, open, rows, run};
use crate::corpus::{self, Case};

#[test]
fn every_launch_comes_back_from_its_numbers() {
    let mut session = Session::default();
    for case in corpus::cases() {
        let form = session.launch_form(case.read("launch.json")).unwrap();
        let launch = Launch::from_json(&session.launch_text(form).unwrap());
        assert!(launch == Launch::from_json(&case.read("launch.json")), "{}", case.name);
    }
}

#[test]
fn a_launch_may_leave_out_its_offset_and_its_kernel() {
    let (mut session, _) = open(case_input("saxpy", "skl", ""));
    let bare = r#"{"global": [4, 2], "local": [4, 1], "args": []}"#;
    assert_eq!(session.launch_form(bare.into()).unwrap().offset, [0, 0]);
    let renamed = |case: &str| Case::named(case).read("launch.json").replace(case, "other");
    let launches = [bare.into(), renamed("saxpy"), renamed("sobel")];
    assert_eq!(launches.map(|launch| session.launch_fits(launch).unwrap()), [true, true, false]);
}

#[test]
fn a_bad_number_names_its_argument() {
    let mut session = Session::default();
    let mut form = session.launch_form(Case::named("saxpy").read("launch.json")).unwrap();
    form.arguments[3].numbers = "fifty".into();
    let error = session.launch_text(form).unwrap_err();
    assert!(error.contains("\"n\"") && error.contains("fifty"), "{error}");
}

#[test]
fn a_proposed_launch_runs_beside_the_interpreter() {
    let (mut session, _) = open(case_input("saxpy", "ivb", ""));
    let launch = session.propose_launch(1).unwrap();
    let result = run(&mut session, launch, None);
    assert_eq!((result.failed, result.reference), (false, Some(Reference::Interpreter)));
    assert_eq!(
        result.buffers.iter().map(|buffer| buffer.written).collect::<Vec<_>>(),
        [false, true]
    );
    let element = &session.elements(ElementsRequest { buffer: 1, start: 5, count: 1 }).unwrap()[0];
    assert_eq!((element.index, element.reference.as_ref()), (5, Some(&element.result)));
}

#[test]
fn an_endless_run_comes_back_after_each_slice() {
    let source = ".decl_function spin\nLABEL $0\nBRA -> label$0\nLABEL $1\nRET\n.end_function";
    let (mut session, _) = open(input(source, "skl", ""));
    let launch = r#"{"global": [1], "local": [1], "args": []}"#.into();
    let first = session.start_run(RunRequest { launch, order: None, expected: None }).unwrap();
    let second = session.continue_run(()).unwrap();
    assert!(second.result.is_none() && first.issued < second.issued && second.fraction < 1.0);
}

#[test]
fn an_image_is_a_picture() {
    let (mut session, _) = open(case_input("image_flip", "skl", ""));
    let result = run(&mut session, Case::named("image_flip").read("launch.json"), None);
    let buffer = result.buffers.iter().position(|it| it.is_image && it.written).unwrap() as u32;
    let mut picture =
        |buffer, reference| session.picture(PictureRequest { buffer, reference }).unwrap();
    let written = picture(buffer, false);
    assert_eq!(written.rgba.len() as u32, 4 * written.width * written.height);
    assert!(written == picture(buffer, true) && written != picture(0, false));
}

#[test]
fn a_thread_steps_to_a_breakpoint_and_back() {
    let (mut session, _) = open(case_input("collatz", "bdw", ""));
    run(&mut session, Case::named("collatz").read("launch.json"), None);
    let is_while = |row: &&_| super::text_of(row).contains("while");
    let row = rows(&mut session, BINARY).iter().find(is_while).unwrap().index;
    let mut seek = |step, direction, breakpoints: &[u32]| {
        session
            .step(StepRequest {
                thread: 0,
                step,
                seek: Some(direction),
                breakpoints: breakpoints.into(),
            })
            .unwrap()
    };
    let first = seek(0, Direction::Forwards, &[row]);
    let second = seek(first.step, Direction::Forwards, &[row]);
    assert!((first.row, second.row) == (row, row) && first.step < second.step);
    assert_eq!(seek(second.step, Direction::Backwards, &[row]), first);
    assert_eq!(seek(first.step, Direction::Backwards, &[row]).step, 0);
    assert_eq!(seek(0, Direction::Forwards, &[]).step, first.steps - 1);
}

#[test]
fn a_wrong_value_in_foreign_code_is_traced_and_patched_away() {
    let image = crate::harness::needs::shared("corpus/wg_reduce_loop/beignet/skl.json");
    let case = Case::named("wg_reduce_loop");
    let run = |session: &mut Session| {
        run(session, case.read("launch.json"), Some(case.read("expected.json")))
    };
    let (mut session, _) = open(input(&fs::read_to_string(image).unwrap(), "skl", ""));
    let mut buffers = (0..).zip(run(&mut session).buffers);
    let (buffer, element) =
        buffers.find_map(|(index, it)| Some((index, it.first_difference?))).unwrap();
    let culprit =
        rows(&mut session, BINARY).iter().find(|row| row.offset == Some(0x210)).unwrap().index;

    let mut writers =
        vec![session.trace_element(ElementRequest { buffer, element }).unwrap().unwrap()];
    for next in 0.. {
        let Writer { thread, step, row, lane, .. } = writers[next];
        if row == culprit {
            break;
        }
        let state =
            session.step(StepRequest { thread, step, seek: None, breakpoints: vec![] }).unwrap();
        for (operand, _) in (0..).zip(state.operands).filter(|(_, it)| it.role != Role::Destination)
        {
            let writer =
                session.trace_operand(TraceRequest { thread, step, operand, lane }).unwrap();
            writers.extend(writer.filter(|writer| !writers.contains(writer)));
        }
    }
    let patched =
        session.patch(EditRequest { row: culprit, edits: vec![Edit::Assembly("nop".into())] });
    assert_eq!(
        run(&mut open(input(&patched.unwrap(), "skl", "")).0).verdict.split('.').next(),
        Some("The results are the expected ones")
    );
}

#[test]
fn a_reduction_goes_in_slices() {
    let (mut session, _) = open(case_input("wg_reduce_int", "hsw", "undo=wg-mask"));
    let launch = Case::named("wg_reduce_int").read("launch.json");
    let mut progress =
        session.start_reduce(RunRequest { launch, order: None, expected: None }).unwrap();
    assert!(!progress.done && progress.failure.starts_with("undefined"));
    while progress.instructions == progress.original_instructions {
        assert!(!progress.done);
        progress = session.continue_reduce(()).unwrap();
    }
    open(input(&progress.text, "hsw", ""));
}
