use std::fs;

use genplay::{
    run::launch::{Content, Launch},
    views::{
        BINARY, Session,
        data::{
            binary::{Edit, EditRequest},
            listing::Role,
            run::{
                Direction, ElementRequest, ElementsRequest, LaunchEdit, LaunchForm, PictureRequest,
                Reference, RunRequest, StepRequest, TraceRequest, Verdict, Writer,
            },
        },
    },
};

use super::{case_input, input, open, rows, run};
use crate::corpus::{self, Case};

/// The case's launch, after `edit` has had its form.
fn edited(case: &Case, edit: impl FnOnce(&mut LaunchForm)) -> Result<Launch, String> {
    let (mut session, _) = open(input(&case.read("kernel.gir"), "skl", "optimize=off"));
    let launch = case.read("launch.json");
    let mut form = session.launch_form(launch.clone()).unwrap();
    edit(&mut form);
    Ok(Launch::from_json(&session.launch_text(LaunchEdit { launch, form })?).unwrap())
}

#[test]
fn every_launch_comes_back_from_its_numbers() {
    for case in corpus::cases().iter().filter(|case| case.read("kernel.gir").len() < 20_000) {
        let launch = Launch::from_json(&case.read("launch.json")).unwrap();
        assert!(edited(case, |_| {}) == Ok(launch), "{}", case.name);
    }
}

#[test]
fn a_launch_fits_its_own_kernel_under_any_name_and_no_other() {
    let (mut session, _) = open(case_input("saxpy", "skl", ""));
    let bare = r#"{"global": [4, 2], "local": [4, 1], "args": []}"#;
    assert_eq!(session.launch_form(bare.into()).unwrap().offset, [0, 0]);
    let named = |case: &str, name| Case::named(case).read("launch.json").replace(case, name);
    let launches = [named("saxpy", ""), named("saxpy", "other"), named("sobel", ""), bare.into()];
    let fits = launches.clone().map(|launch| session.launch_fits(launch).unwrap());
    assert_eq!(fits, [true, true, false, false]);
    let adopted = session.adopt_launch(launches[0].clone()).unwrap();
    assert_eq!(Launch::from_json(&adopted).unwrap().kernel, "saxpy");
}

#[test]
fn a_bad_number_names_its_argument() {
    for (typed, cause) in [("fifty", "fifty"), ("2,5", "one f32"), ("2 7", "one f32")] {
        let edit = |form: &mut LaunchForm| form.arguments[2].numbers = typed.into();
        let error = edited(&Case::named("saxpy"), edit).unwrap_err();
        assert!(error.contains("\"a\"") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_long_buffer_is_not_spelt_out_and_outlasts_an_edit() {
    let (mut session, _) = open(case_input("saxpy", "skl", ""));
    let mut long = Launch::from_json(&Case::named("saxpy").read("launch.json")).unwrap();
    long.args[0].content = Content::Buffer(vec![7; 400_000]);
    let form = session.launch_form(long.to_json()).unwrap();
    assert!(form.arguments[0].omitted > 99_000 && form.arguments[0].numbers.len() < 1000);
    let back = session.launch_text(LaunchEdit { launch: long.to_json(), form }).unwrap();
    assert!(Launch::from_json(&back) == Ok(long));
}

#[test]
fn a_verdict_says_only_what_is_known() {
    let saxpy = Case::named("saxpy");
    let judge = |text: &str, expected: Option<String>| {
        let result = run(&mut open(input(text, "skl", "")).0, saxpy.read("launch.json"), expected);
        assert!(!result.blames_compiler, "{}", result.sentence);
        (result.verdict, result.sentence)
    };
    let (kernel, expected) = (saxpy.read("kernel.gir"), saxpy.read("expected.json"));
    assert_eq!(judge(&kernel, Some(r#"{"buffers": {}}"#.into())).0, Verdict::Unchecked);
    let (verdict, sentence) = judge(&kernel, Some(expected.replace("0ad3bbc1", "00000000")));
    assert!(verdict == Verdict::Failed && sentence.contains("interpreter agrees"), "{sentence}");
    let (_, sentence) = judge(&kernel.replace("%56 %52 %55", "%56 %52 %59"), None);
    assert!(sentence.contains("the kernel is at fault"), "{sentence}");
}

#[test]
fn a_store_shows_its_data_as_the_buffer_has_it() {
    let (mut session, _) = open(case_input("saxpy", "ivb", ""));
    run(&mut session, Case::named("saxpy").read("launch.json"), None);
    let Writer { thread, step, operand, .. } =
        session.trace_element(ElementRequest { buffer: 1, element: 0 }).unwrap().unwrap();
    let operands = session.step(at(thread, step)).unwrap().operands;
    let types: Vec<_> = operands.iter().map(|it| &*it.element_type).collect();
    assert_eq!((&*types, operand), (&["u32", "f32"][..], 1));
}

fn at(thread: u32, step: u32) -> StepRequest {
    StepRequest { thread, step, seek: None, breakpoints: Vec::new(), element_type: None }
}

#[test]
fn a_proposed_launch_runs_beside_the_interpreter() {
    let (mut session, _) = open(case_input("saxpy", "ivb", ""));
    let launch = session.propose_launch(1).unwrap();
    let result = run(&mut session, launch, None);
    assert_eq!((result.verdict, result.reference), (Verdict::Right, Some(Reference::Interpreter)));
    assert_eq!(
        result.buffers.iter().map(|buffer| buffer.written).collect::<Vec<_>>(),
        [false, true]
    );
    let element = &session.elements(ElementsRequest { buffer: 1, start: 5, count: 1 }).unwrap()[0];
    assert_eq!((element.index, element.reference.as_ref()), (5, Some(&element.result)));
}

#[test]
fn an_endless_run_comes_back_after_each_slice() {
    let source = ".decl_function spin\nLABEL $0\nSYNC.workgroup\nBRA -> label$0\nLABEL $1\nRET\n.end_function";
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
                seek: Some(direction),
                breakpoints: breakpoints.into(),
                ..at(0, step)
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
        let state = session.step(at(thread, step)).unwrap();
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
        run(&mut open(input(&patched.unwrap(), "skl", "")).0).sentence.split('.').next(),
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
