//! Listings as other tools print them, through the command line and the views.

use std::fs;

use genplay::views::data::{
    binary::{EditRequest, Export, ExportRequest},
    listing::RowsRequest,
};

use super::{Exit, genplay, genplay_with, input, open, rows, text_of};
use crate::{corpus::root, harness::needs};

fn case(name: &str) -> String {
    fs::read_to_string(root().join(format!("tests/cases/listings/{name}/input.txt"))).unwrap()
}

fn disasm(flags: &str, text: &str) -> Exit {
    genplay_with(&format!("disasm - {flags}"), &[], text.as_bytes())
}

fn bytes(target: &str, text: &str) -> Vec<u8> {
    genplay::assemble(text, target).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// A load with no descriptor, as Beignet printed it before 1.2, and a store of unknown kind.
const OLD: &str = "
    (      14)  mov(16)         g124<1>:F       0.159155F                       { align1 WE_all 1H };
    (      16)  send(16)        g122<1>:UW      g124<8,8,1>:UD
                data (bti: 1, rgba: 14, SIMD16, legacy, Untyped Surface Read) mlen 2 rlen 2 { align1 WE_all 1H };
    (      18)  add(16)         g126<1>:F       g122<8,8,1>:F   0.5F            { align1 WE_normal 1H };
    (      20)  send(16)        null:UW         g2<8,8,1>:UD
                data not implemented mlen 4 rlen 0 { align1 WE_normal 1H };";

#[test]
fn igcs_dump_names_its_target_its_kernel_and_its_source_lines() {
    let dump = case("igc_dump");
    assert!(disasm("", &dump).text().contains("// fresh.cl:3\n        shl (16|M0)"));
    let (mut session, code) = open(input(&dump, "hsw", ""));
    assert_eq!((&*code.target, &*code.kernel), ("skl", "damp"));
    let third = &rows(&mut session, "binary")[2];
    assert_eq!(third.locations, ["fresh.cl:2"]);
    assert!(dump.lines().nth(third.line.unwrap() as usize - 1).unwrap().contains("mul (1|M0)"));
    disasm("", &dump.replace("platform SKL", "platform PVC"))
        .refuses(1, "is for PVC, which genplay has no target");
}

#[test]
fn columns_and_source_lines_change_no_byte() {
    let (counts, code) = (case("counts"), bytes("skl", &case("igc_dump")));
    assert_eq!(bytes("skl", &counts), code);
    assert_eq!(
        bytes("skl", &counts.replace("{Compacted}", "")),
        code,
        "the offsets tell the sizes"
    );
    assert_eq!(bytes("skl", &case("debugger")), code[0x20..0x88]);

    let cells = counts
        .lines()
        .skip(1)
        .map(|line| line[13..].split("//").next().unwrap().split_once(':').unwrap());
    let table: String =
        cells.clone().map(|(at, it)| format!("{at}\t7\t{}\t1,024\t3.1%\n", it.trim())).collect();
    assert_eq!(bytes("skl", &format!("Address\tLine\tAssembly\tCount\tShare\n{table}")), code);

    let source = "3\t  int t[2] = {0x1, 0x2}, i = get_global_id(0);";
    for margin in [true, false] {
        let line = |(at, it): (&str, &str)| {
            if margin { format!("{at}:{it}\n") } else { format!("{it}\n") }
        };
        let lines: Vec<_> = cells.clone().map(line).collect();
        let text = format!("{}{source}\n{}", lines[..5].concat(), lines[5..].concat());
        assert_eq!(bytes("skl", &text), code);
        assert!(disasm("--target skl", &text).text().contains("// source:3\n(W)     cmp"));
    }
    disasm("--target skl", &counts.replacen("shl (16|M0)", "shl 16|M0)", 1))
        .refuses(1, "stdin:13:");
}

#[test]
fn a_branch_over_a_gap_has_an_unknown_target() {
    let counts = case("counts");
    let cut: String =
        counts.lines().filter(|it| !it.contains("0x0110")).map(|it| format!("{it}\n")).collect();
    let exit = disasm("--target skl", &cut);
    let jumps: Vec<_> =
        exit.text().lines().filter_map(|it| it.split_once("jmpi")).map(|it| it.1.trim()).collect();
    assert_eq!(jumps, ["?", "L272"]);
    assert!(exit.stderr.contains("instructions are missing before this one"), "{}", exit.stderr);

    let excerpt = "(W) jmpi L152\nadd (8|M0) r2.0<1>:d r2.0<8;8,1>:d 1:d";
    assert!(disasm("--target skl", excerpt).text().contains(" ?\n"));
    disasm("--target skl --emit bin", excerpt).refuses(1, "the label L152 is not defined");
}

#[test]
fn beignets_excerpt_is_shown_and_neither_exported_nor_run() {
    let text =
        fs::read_to_string(root().join("tests/gen_ir/pasted/listing_excerpt/input.txt")).unwrap();
    let views = disasm("--target hsw --emit json", &text).json();
    assert_eq!(views["binary"].as_array().unwrap().len(), 10);
    assert!(views["binary"][3]["bytes"].as_str().unwrap().ends_with("????????"));
    assert!(!views["graph"]["edges"].as_array().unwrap().is_empty());
    assert!(!views["timeline"]["rows"].as_array().unwrap().is_empty());
    for line in ["disasm - --emit bin", "disasm - --emit image", "asm - -o /dev/stdout", "run -"] {
        genplay_with(&format!("{line} --target hsw"), &[], text.as_bytes())
            .refuses(1, "neither exported nor run");
    }
    let (mut session, _) = open(input(&text, "hsw", ""));
    let export = ExportRequest { format: Export::Hex, stage: None, block: None };
    assert!(session.export(export).unwrap_err().contains("leaves out"));
    let branch = session.instruction(EditRequest { row: 3, edits: Vec::new() }).unwrap();
    let unknown = branch.fields.iter().filter(|it| it.value == "?").map(|it| &*it.name);
    assert_eq!(unknown.collect::<Vec<_>>(), ["JIP", "UIP"]);
}

#[test]
fn what_an_old_listing_describes_is_known_and_no_more() {
    let (mut session, _) = open(input(OLD, "ivb", ""));
    let shown = rows(&mut session, "binary");
    let text: Vec<_> = shown.iter().map(text_of).collect();
    assert!(text[0].ends_with(" 0.159155?:f"), "{text:#?}");
    assert!(text[1].contains("0x?42?5E01 // untyped read of 1 dword"), "{text:#?}");
    assert!(text[2].ends_with(" 0.5:f") && text[3].ends_with("0x?80?????"), "{text:#?}");
    assert!(shown.iter().all(|row| row.faults.is_empty()), "{shown:#?}");
    // The second send may be a store, so it must follow the load.
    assert!(disasm("--target ivb --emit dot", OLD).text().contains("n1 -> n3"));
    let broken = OLD.replace("g122<8,8,1>:F ", "g122<8,1,1>:F ");
    assert!(disasm("--target ivb", &broken).stderr.contains("warning: at 0x20"));
}

#[test]
fn beignets_listing_is_its_binary_wherever_it_is_known() {
    let log =
        fs::read_to_string(root().join("tests/gen_ir/pasted/terminal_log/input.txt")).unwrap();
    let is_listed =
        |it: &&str| it.contains("{ align") || it.contains("disassemble") || it.starts_with("    (");
    let listing: String = log.lines().filter(is_listed).map(|it| format!("{it}\n")).collect();
    for kernel in ["byte_load", "byte_load_uniform"] {
        let own = disasm(&format!("--target skl --kernel {kernel}"), &listing);
        let image = needs::shared(&format!("corpus/{kernel}/beignet/skl.json"));
        let theirs = genplay_with("disasm", &[image.to_str().unwrap()], b"");
        let words = |exit: &Exit| -> Vec<Vec<String>> {
            let lines = exit.text().lines().filter(|it| !it.ends_with(':'));
            lines
                .map(|it| {
                    it.split("//").next().unwrap().split_whitespace().map(String::from).collect()
                })
                .collect()
        };
        assert_eq!(words(&own).len(), words(&theirs).len());
        for (own, theirs) in words(&own).iter().zip(words(&theirs)) {
            let agrees = own.iter().zip(&theirs).all(|it| it.0.contains('?') || it.0 == it.1);
            assert!(agrees && own.len() == theirs.len(), "{own:?}\n{theirs:?}");
        }
    }
}

#[test]
fn mesas_debug_output_has_a_kernel_for_each_shader() {
    let shader = |simd: u8, group: &str| {
        format!(
            "Native code for unnamed compute shader GLSL3 (sha1 0123456789abcdef0123456789abcdef01234567)
SIMD{simd} shader: 4 instructions. 0 loops. 58 cycles. 0:0 spills:fills, 1 sends. Compacted 64 to 56 bytes (12%)
   START B0 (58 cycles)
   32    %3 = iadd %1, %2 (0x4)
(+f0.0) if({simd})   JIP:  LABEL0          UIP:  LABEL0              {{ align1 {group} }};
   END B0 ->B1 ->B2
add({simd})          g4<1>D          g2<8,8,1>D      4D              {{ align1 {group} compacted }};
LABEL0:
endif({simd})        JIP:  LABEL1                                    {{ align1 {group} }};
LABEL1:
send(8)         null<1>UW       g127<8,8,1>UW   0x82000010
                thread_spawner MsgDesc: mlen 1 rlen 0           {{ align1 WE_all 1Q EOT }};\n"
        )
    };
    let log = shader(8, "1Q") + &shader(16, "1H");
    let first = disasm("--target skl", &log);
    assert!(
        first.text().contains("(f0.0)  if (8|M0)") && first.stderr.contains("of 2 kernels"),
        "{first:?}"
    );
    let second = genplay_with(
        "disasm - --target skl --kernel",
        &["compute shader GLSL3 (2)"],
        log.as_bytes(),
    );
    assert!(second.text().contains("add (16|M0)") && !second.text().contains('?'));
}

#[test]
fn genplays_own_code_reads_back_from_mesas_syntax() {
    for (case, target) in [
        ("mandelbrot", "ivb"),
        ("wg_reduce_long", "hsw"),
        ("image_zoom", "bdw"),
        ("matmul_tiled", "skl"),
        ("matmul_tiled", "icl"),
        ("mandelbrot", "tgl"),
        ("ops_int", "dg2"),
    ] {
        let line = format!("compile {case}/kernel.gir --target {target} --syntax mesa");
        let listing = genplay(&line);
        assert!(
            listing.text().contains(" EOT };") && !listing.text().contains(".byte"),
            "{}",
            listing.text()
        );
        let plain = |text: &str| {
            text.lines().map(|it| it.split("//").next().unwrap().to_owned()).collect::<Vec<_>>()
        };
        assert_eq!(
            plain(disasm(&format!("--target {target} --syntax mesa"), listing.text()).text()),
            plain(listing.text())
        );
    }
    let (mut session, _) = open(input("add (8|M0) r2.0<1>:d r3.0<8;8,1>:d 1:d", "skl", ""));
    let request = RowsRequest {
        stage: "binary".into(),
        start: 0,
        count: 1,
        syntax: Some(genplay::hardware::isa::text::Syntax::Mesa),
    };
    assert_eq!(
        text_of(&session.rows(request).unwrap().rows[0]),
        "add(8) g2<1>D g3<8,8,1>D 1D { align1 1Q };"
    );
}

#[test]
fn code_for_another_target_is_told_which_it_fits() {
    let code = genplay("compile matmul_tiled/kernel.gir --target hsw --emit bin").stdout;
    genplay_with("disasm - --target skl", &[], &code).refuses(1, "hsw");
    disasm("--target bdw", "sends (16|M0) null:ud r4 r8 0x8C 0x04025E03")
        .refuses(1, "it assembles for skl");
}

#[test]
fn a_commit_message_and_a_web_page_give_their_instructions() {
    let commit = "commit f6bcc39d00000000000000000000000000000000\n\n    \
        (17      )  mov(1)  g127.31<1>UB  0x2UW  { align1 WE_all };\n";
    let page =
        "send(16) g8<1>UW g4<8,8,1>UD 0x04205e02 dp data 1 MsgDesc: mlen 2 rlen 2 { align1 1H };";
    for (text, opcode) in
        [(commit.to_owned(), "mov (1|M0)"), (page.replace(' ', "\u{a0}"), "send (16|M0)")]
    {
        let exit = genplay_with("disasm - --target hsw", &[], text.as_bytes());
        assert!(exit.text().contains(opcode), "{text}");
    }
}
