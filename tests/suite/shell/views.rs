use std::fs;

use genplay::views::{
    BINARY, Session,
    data::{
        binary::{Edit, EditRequest, Export, ExportRequest},
        compare::Window,
        listing::{
            Change, FindRequest, RelatedRequest, Role, RowsRequest, Selection, StageRequest,
        },
        schedule::{EdgeKind, Graph, GraphRequest, Rect, TimelineRequest},
        source::Place,
    },
};

use super::{case_input, input, open, rows, text_of};
use crate::corpus;

/// A loop, in which r4 comes from before it or from its last turn.
const LOOP: &str = "
    mov (8|M0) r4.0<1>:d r1.0<0;1,0>:d
    math.sqt (8|M0) r6.0<1>:f r2.0<8;8,1>:f
again:
    add (8|M0) r5.0<1>:d r4.0<8;8,1>:d r6.1<8;4,2>:d
    add (8|M0) (lt)f0.0 r4.0<1>:d r5.0<8;8,1>:d 1:d
    mov (8|M0) r5.0<1>:d 0:d
    (f0.0) while (8|M0) again
    mov (8|M0) r9.0<1>:d r5.0<8;8,1>:d";

fn graph(session: &mut Session, block: u32, expanded: &[u32], all: bool) -> Graph {
    session
        .graph(GraphRequest { stage: BINARY.into(), block, expanded: expanded.into(), all })
        .unwrap()
}

fn unedited(row: u32) -> EditRequest {
    EditRequest { row, edits: Vec::new() }
}

fn lives(text: &str, name: &str) -> Vec<(u32, u32)> {
    let map = open(input(text, "skl", "")).0.registers(()).unwrap();
    let named = map.ranges.iter().filter(|range| range.name == name);
    named.map(|range| (range.first_row, range.last_row)).collect()
}

fn assert_well_drawn(graph: &Graph) {
    let mut rects: Vec<Rect> = graph.nodes.iter().map(|node| node.rect).collect();
    rects.sort_by_key(|rect| (rect.y, rect.x));
    assert!(
        rects.iter().all(|it| it.x + it.width <= graph.width && it.y + it.height <= graph.height)
    );
    assert!(rects.is_sorted_by(|a, b| a.y + a.height <= b.y || a.x + a.width <= b.x));
    let rect =
        |row| graph.nodes[graph.nodes.binary_search_by_key(&row, |node| node.row).unwrap()].rect;
    for edge in &graph.edges {
        let (from, to) = (rect(edge.from), rect(edge.to));
        assert_eq!(
            (edge.bounds.y, edge.bounds.y + edge.bounds.height),
            (from.y + from.height, to.y)
        );
    }
}

#[test]
fn a_failed_compile_keeps_the_last_views() {
    let (mut session, _) = open(case_input("saxpy", "skl", ""));
    let before = rows(&mut session, BINARY);
    let summary = session.compile(input("// 😀\nADD.float %3 %1 oops", "skl", "")).unwrap();
    let place = summary.problems[0].place.as_ref().unwrap();
    assert_eq!((summary.code, place.line, place.column, place.range.from), (None, 2, 17, 22));
    assert_eq!(rows(&mut session, BINARY), before);
    assert!(
        session.export(ExportRequest { format: Export::Hex, stage: None, block: None }).is_err()
    );
}

#[test]
fn a_fix_settles_its_warning() {
    let mut text = corpus::Case::named("wg_reduce_int")
        .read("stock.gir")
        .replace("LABEL $0", "LABEL $0 // 😀");
    let problems =
        |text: &str| Session::default().compile(input(text, "skl", "")).unwrap().problems;
    let before = problems(&text);
    let fix = before[0].fix.as_ref().unwrap();
    let mut units: Vec<_> = text.encode_utf16().collect();
    units.splice(fix.range.from as usize..fix.range.to as usize, fix.insert.encode_utf16());
    text = String::from_utf16(&units).unwrap();
    assert_eq!(problems(&text).len(), before.len() - 1);
}

#[test]
fn hover_explains_opcodes_and_finds_registers() {
    let text = "// 😀\nMUL.float %52 %50 %51\nADD.float %53 %52 %52";
    let (mut session, _) = open(input(text, "skl", ""));
    let mut hover = |at| session.hover(at).unwrap();
    assert!(hover(7).unwrap().title.starts_with("MUL"));
    let register = hover(17).unwrap();
    assert_eq!((register.range.from, register.range.to), (16, 19));
    assert_eq!((register.definitions[0].line, register.uses.len()), (2, 2));
    assert_eq!((hover(0), hover(9999).unwrap().uses.len()), (None, 2));
}

#[test]
fn hover_finds_a_value_of_llvm_ir_within_its_function() {
    let function = "define void @f(i32 %1) {\n  %10 = add i32 %1, %1\n  ret void\n}\n";
    let mut session = Session::default();
    session.compile(input(&function.repeat(2), "skl", "")).unwrap();
    let value = session.hover((function.len() + 42) as u32).unwrap().unwrap();
    let lines = |places: &[Place]| places.iter().map(|place| place.line).collect::<Vec<_>>();
    assert_eq!((lines(&value.definitions), lines(&value.uses)), (vec![5], vec![6, 6]));
}

#[test]
fn hover_explains_each_instruction_of_llvm_ir() {
    let mut session = Session::default();
    for case in corpus::cases().iter().step_by(8) {
        let text = case.read("kernel.ll");
        session.compile(input(&text, "skl", "")).unwrap();
        for (at, _) in text.match_indices("\n  %") {
            let rest = text[at..].split_once(" = ").unwrap().1.trim_start_matches("tail ");
            let help = session.hover((text.len() - rest.len()) as u32).unwrap();
            assert!(help.is_some_and(|it| rest.starts_with(&it.title)), "{}", &rest[..20]);
        }
    }
}

#[test]
fn one_selection_links_every_stage() {
    let input = case_input("saxpy", "skl", "");
    let line = 1 + input.text.lines().position(|line| line.starts_with("STORE")).unwrap() as u32;
    let (mut session, code) = open(input);
    assert!(code.lines.contains(&line));
    let stages: Vec<_> = code.stages.iter().map(|stage| stage.id.clone()).collect();
    assert_eq!(stages[0], "read");
    assert!(stages.ends_with(&["selection", "scheduled", "allocated", BINARY].map(String::from)));
    let mut related =
        |selection| session.related(RelatedRequest { selection, stages: stages.clone() }).unwrap();
    let row = *related(Selection::Line(line)).stages.last().unwrap().rows.last().unwrap();
    let back = related(Selection::Row { stage: BINARY.into(), row });
    assert_eq!(back.lines, [line]);
    for (stage, described) in back.stages.into_iter().zip(code.stages) {
        let row = &rows(&mut session, &stage.stage)[*stage.rows.last().unwrap() as usize];
        let is_ir = !described.machine;
        assert!(text_of(row).contains(if is_ir { "store" } else { "send" }), "{row:?}");
        assert!(is_ir || (stage.rows.len() == 1 && !row.why.is_empty()));
    }
}

#[test]
fn every_stage_of_the_ir_compiles_again() {
    let (mut session, code) = open(case_input("collatz", "skl", ""));
    assert_eq!(session.check(()), Ok(None));
    for stage in code.stages.into_iter().filter(|stage| !stage.machine) {
        open(input(&session.stage_text(stage.id).unwrap(), "skl", ""));
    }
}

#[test]
fn a_stage_marks_what_its_pass_changed() {
    let moved = |settings| {
        let (mut session, _) = open(case_input("matmul_tiled", "skl", settings));
        rows(&mut session, BINARY).iter().filter(|row| row.change == Change::Moved).count()
    };
    assert!(moved("") > 0);
    assert_eq!(moved("post-schedule=off"), 0);

    let (mut session, code) = open(case_input("saxpy", "skl", ""));
    let removed = |stage| {
        session
            .rows(RowsRequest { stage, start: u32::MAX, count: 9, syntax: None })
            .unwrap()
            .removed
    };
    assert!(
        code.stages.into_iter().filter(|it| !it.machine).map(|it| it.id).map(removed).sum::<u32>()
            > 0
    );
}

#[test]
fn foreign_code_has_edges_stalls_and_blocks() {
    let (mut session, _) = open(input(LOOP, "skl", ""));
    let flow = session.flow(StageRequest { stage: BINARY.into() }).unwrap();
    let mut edges: Vec<_> = flow.edges.iter().map(|edge| (edge.from, edge.to, edge.back)).collect();
    edges.sort();
    assert_eq!((flow.main, &*edges), (1, &[(0, 1, false), (1, 1, true), (1, 2, false)][..]));

    let graph = graph(&mut session, 1, &[], false);
    let edge = |ends| {
        graph.edges.iter().find(|edge| (edge.from, edge.to) == ends).map(|it| (it.kind, &*it.cause))
    };
    assert_eq!(edge((2, 3)), Some((EdgeKind::True, "r5")));
    assert_eq!(edge((3, 4)), Some((EdgeKind::Anti, "r5")));
    assert_eq!(edge((2, 4)), Some((EdgeKind::Output, "r5")));
    assert_eq!(edge((3, 5)), Some((EdgeKind::True, "flag f0.0")));
    let implied = graph.edges.iter().filter(|edge| edge.implied).map(|it| (it.from, it.to));
    assert_eq!(implied.collect::<Vec<_>>(), [(2, 4)]);

    let timeline =
        session.timeline(TimelineRequest { stage: BINARY.into(), block: 1, start: 1, count: 1 });
    let row = &timeline.unwrap().rows[0];
    assert!(row.stall > 0 && row.issue < row.issued && row.issued <= row.done);
    assert_eq!(row.waits_for.as_ref().unwrap().reason, "waits for r5 from add r5");
    assert_eq!(
        session.find(FindRequest { stage: BINARY.into(), text: "MOV".into() }).unwrap(),
        [0, 4, 6]
    );
}

#[test]
fn each_edge_names_its_wait_and_each_wait_its_instruction() {
    let code = "
    math.sqt (8|M0) r6.0<1>:f r2.0<8;8,1>:f {$3}
    math.inv (8|M0) r7.0<1>:f r2.0<8;8,1>:f {$4}
    add (8|M0) (lt)f0.0 r4.0<1>:d r1.0<8;8,1>:d 1:d
    add (8|M0) r5.0<1>:f r3.0<8;8,1>:f 1.0:f
    sync.nop null {$4.dst}
    (f0.0) add (8|M0) r8.0<1>:d r4.0<8;8,1>:d r6.0<8;8,1>:d {@1,$3.dst}
    add (8|M0) r9.0<1>:f r5.0<8;8,1>:f r7.0<8;8,1>:f
    mov (8|M0) r4.0<1>:d 0:d";
    let (mut session, _) = open(input(code, "dg2", ""));
    let graph = graph(&mut session, 0, &[], true);
    let label = |ends| {
        &*graph
            .edges
            .iter()
            .find(|it| (it.from, it.to) == ends)
            .unwrap()
            .enforcer
            .as_ref()
            .unwrap()
            .label
    };
    assert_eq!(
        [(0, 5), (2, 5), (1, 6), (3, 6), (5, 7)].map(label),
        ["$3.dst", "@1", "sync", "no wait", "hardware"]
    );

    let waits = session.instruction(unedited(5)).unwrap().waits;
    assert_eq!(
        Vec::from_iter(waits.iter().map(|it| (&*it.text, &*it.rows))),
        [("@1", &[2][..]), ("$3.dst", &[0])]
    );

    let rows = session
        .timeline(TimelineRequest { stage: BINARY.into(), block: 0, start: 0, count: 8 })
        .unwrap()
        .rows;
    assert_eq!(
        (rows[1].pipe.as_deref(), rows[1].token, &*rows[1].tokens_in_flight),
        (Some("math"), Some(4), &[3][..])
    );
}

#[test]
fn an_operand_has_its_bytes_and_its_writers() {
    let (mut session, _) = open(input(LOOP, "skl", ""));
    let operands = session.instruction(unedited(2)).unwrap().operands;
    assert_eq!(
        (operands[1].role, &*operands[1].writers, operands[1].from_entry),
        (Role::Source0, &[0, 3][..], false)
    );
    assert_eq!(operands[2].elements, [196, 204, 212, 220, 228, 236, 244, 252]);
    assert_eq!((&*operands[2].writers, operands[2].from_entry), (&[1][..], true));
}

#[test]
fn a_value_that_a_loop_reads_lives_to_its_end() {
    assert_eq!(lives(LOOP, "r6"), [(1, 5)]);
    assert_eq!(lives(LOOP, "r5"), [(2, 3), (4, 6)]);
    assert_eq!(lives(LOOP, "r1 bytes 0-3"), [(0, 0)]);
}

#[test]
fn a_value_of_waiting_lanes_lives_through_the_other_arm() {
    let arms = "
        (f0.0) if (8|M0) other join
        mov (8|M0) r5.0<1>:d 1:d
        else (8|M0) join join
    other:
        mov (8|M0) r6.0<1>:d 2:d
        add (8|M0) r5.0<1>:d r6.0<8;8,1>:d 3:d
    join:
        endif (8|M0) end
    end:
        mov (8|M0) r9.0<1>:d r5.0<8;8,1>:d";
    assert_eq!(lives(arms, "r5"), [(1, 4), (4, 6)]);
    assert_eq!(lives(arms, "r6"), [(3, 4)]);
}

#[test]
fn a_field_edit_decodes_at_once_and_names_the_broken_rule() {
    let (mut session, _) = open(input(LOOP, "skl", ""));
    let before = session.instruction(unedited(2)).unwrap();
    assert_eq!(
        before.fields.iter().flat_map(|it| &it.bits).map(|(high, low)| high - low + 1).sum::<u32>(),
        128
    );
    let name = &before.fields.iter().find(|field| field.bits == [(23, 21)]).unwrap().name;
    let request = |value: &str| EditRequest {
        row: 2,
        edits: vec![Edit::Field { name: name.clone(), value: value.into() }],
    };
    let narrow = session.instruction(request(" 0b1")).unwrap();
    assert!(narrow.tokens.iter().any(|token| token.text == "(2|M0)"));
    assert!(before.faults.is_empty() && !narrow.faults.is_empty());
    assert!(
        session.instruction(request("8")).is_err() && session.instruction(request("two")).is_err()
    );

    let (mut patched, _) = open(input(&session.patch(request("1")).unwrap(), "skl", ""));
    assert_eq!(patched.instruction(unedited(2)).unwrap().bytes, narrow.bytes);
    assert_eq!(session.instruction(unedited(2)).unwrap(), before);
}

#[test]
fn a_comparison_ignores_renumbering() {
    let (mut session, _) = open(input(LOOP, "skl", ""));
    let other = LOOP
        .replace("r5", "r15")
        .replace("f0.0", "f1.0")
        .replace("1:d", "2:d")
        .replace("again:", "nop\nagain:");
    let comparison = session.compare(input(&other, "skl", "")).unwrap();
    assert_eq!((comparison.total, &*comparison.differences), (8, &[2, 4][..]));
    assert_eq!(comparison.pair_of_row, [0, 1, 3, 4, 5, 6, 7]);
    let pairs = session.pairs(Window { start: 2, count: 3 }).unwrap();
    assert_eq!(
        pairs.iter().map(|pair| pair.change).collect::<Vec<_>>(),
        [Change::Added, Change::Same, Change::Changed]
    );
}

#[test]
fn a_comparison_follows_values_jumps_and_sizes() {
    let (mut session, _) = open(input(LOOP, "skl", ""));
    let mut differences = |text: &str| session.compare(input(text, "skl", "")).unwrap().differences;
    assert_eq!(differences(&LOOP.replace("r9.0<1>:d r5", "r9.0<1>:d r4")), [6]);
    // The loop's first instruction no longer reads what its last turn left.
    assert_eq!(differences(&LOOP.replace("(lt)f0.0 r4", "(lt)f0.0 r14")), [2]);
    let later = LOOP.replace("again:", "").replace("    mov (8|M0) r5", "again: mov (8|M0) r5");
    assert!(differences(&later).contains(&5));
    assert_eq!(differences(&LOOP.replace("r2.0<8", "r3.0<8")), [1]);

    let (mut session, code) = open(case_input("saxpy", "skl", ""));
    let full = session.compare(case_input("saxpy", "skl", "compact=off")).unwrap();
    let grown = full.right.code.unwrap().figures.bytes - code.figures.bytes;
    assert!(grown > 0 && full.differences.len() as u32 == grown / 8);
}

#[test]
fn a_comparison_is_the_same_however_the_code_came_in() {
    let (mut session, _) = open(case_input("matmul_tiled", "skl", ""));
    for (settings, is_same) in [("", true), ("optimize=off", false)] {
        let built = case_input("matmul_tiled", "skl", settings);
        let expected = session.compare(built.clone()).unwrap().differences;
        assert_eq!(expected.is_empty(), is_same);
        for format in [Export::Image, Export::Hex, Export::Assembly] {
            let file =
                open(built.clone()).0.export(ExportRequest { format, stage: None, block: None });
            let pasted = session.compare(input(&file.unwrap().text, "skl", "")).unwrap();
            assert_eq!(pasted.differences, expected, "{format:?}");
        }
    }
}

#[test]
fn arguments_and_messages_have_their_names() {
    let (mut session, _) = open(case_input("saxpy", "skl", ""));
    let map = session.registers(()).unwrap();
    let bytes =
        |name| map.ranges.iter().find(|it| it.value.as_deref() == Some(name)).map(|it| it.bytes);
    assert_eq!(["a", "n", "load y"].map(bytes), [Some(4), Some(4), Some(64)]);
    let block = session.flow(StageRequest { stage: BINARY.into() }).unwrap().main;
    let texts: Vec<_> = (0..=block + 1)
        .flat_map(|it| {
            session.graph(GraphRequest {
                stage: BINARY.into(),
                block: it,
                expanded: Vec::new(),
                all: true,
            })
        })
        .flat_map(|it| it.nodes)
        .map(|it| it.text)
        .collect();
    assert!(
        ["load x", "load y", "store y"].iter().all(|&it| texts.contains(&it.into())),
        "{texts:?}"
    );
}

#[test]
fn a_line_without_code_says_where_it_went() {
    let input = case_input("saxpy", "skl", "");
    let line = |start| 1 + input.text.lines().position(|it| it.starts_with(start)).unwrap() as u32;
    let (mut session, _) = open(input.clone());
    let fate = session.fate(vec![line("MUL.float")]).unwrap().unwrap();
    assert!(fate.contains("fused it into the mad"), "{fate}");
    assert_eq!([line("STORE"), 1].map(|line| session.fate(vec![line]).unwrap()), [None, None]);
}

#[test]
fn another_order_of_the_same_code_is_marked_as_moves() {
    let (mut session, _) = open(case_input("saxpy", "skl", ""));
    let mut compare = |settings| session.compare(case_input("saxpy", "skl", settings)).unwrap();
    let (same, unscheduled) = (compare(""), compare("post-schedule=off"));
    assert!(same.differences.is_empty() && same.moves.is_empty());
    assert!(unscheduled.differences.is_empty() && !unscheduled.moves.is_empty());
}

#[test]
fn two_targets_are_aligned() {
    let (mut session, code) = open(case_input("byte_load", "ivb", ""));
    let comparison = session.compare(case_input("byte_load", "hsw", "")).unwrap();
    let pairs = session.pairs(Window { start: 0, count: u32::MAX }).unwrap();
    assert!(!comparison.differences.is_empty());
    assert_eq!(
        pairs.iter().filter(|pair| pair.left.is_some()).count() as u32,
        code.figures.instructions
    );
    assert!(pairs.iter().any(|pair| pair.change == Change::Same));
    let figures = session.figures("hsw".into()).unwrap().figures;
    assert_eq!(figures, comparison.right.code.map(|code| code.figures));
}

#[test]
fn a_large_block_opens_on_its_critical_path_and_expands() {
    let (mut session, _) = open(case_input("dct_8x8", "skl", ""));
    let block = session.flow(StageRequest { stage: BINARY.into() }).unwrap().main;
    let (first, all) =
        (graph(&mut session, block, &[], false), graph(&mut session, block, &[], true));
    assert!(first.hidden > 0 && first.nodes.iter().all(|node| node.critical));
    assert_eq!((all.hidden, all.nodes.len()), (0, first.nodes.len() + first.hidden as usize));
    let node = first.nodes.iter().find(|node| node.hidden > 0).unwrap();
    let expanded = graph(&mut session, block, &[node.row], false);
    assert_eq!(expanded.hidden, first.hidden - node.hidden);
    [first, all, expanded].iter().for_each(assert_well_drawn);
}

#[test]
fn every_binary_of_the_peers_opens_with_its_graphs() {
    let shared = crate::harness::needs::shared("corpus");
    for case in corpus::cases() {
        let folders =
            ["beignet", "igc"].map(|peer| fs::read_dir(shared.join(&case.name).join(peer)));
        for path in folders.into_iter().flatten().flatten().map(|entry| entry.unwrap().path()) {
            let target = path.file_stem().unwrap().to_str().unwrap();
            let (mut session, _) = open(input(&fs::read_to_string(&path).unwrap(), target, ""));
            let flow = session.flow(StageRequest { stage: BINARY.into() }).unwrap();
            let graph = graph(&mut session, flow.main, &[], true);
            assert_eq!(graph.nodes.len() as u32, flow.blocks[flow.main as usize].rows, "{path:?}");
            assert_well_drawn(&graph);
            assert!(
                session.registers(()).unwrap().pressure.iter().all(|&bytes| bytes <= 4096),
                "{path:?}"
            );
        }
    }
}
