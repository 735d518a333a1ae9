//! Small inputs, with what the reader makes of them.

use std::{fmt::Write, fs};

use genplay::{
    frontend::{self, gen_ir},
    ir,
    support::{diagnostic::Span, limits::Limit},
};

use super::{kernel, read};
use crate::corpus::{self, Case};

/// Each file of the folder holds inputs under `=== title` lines, and has a snapshot beside it.
fn snapshots(folder: &str, describe: fn(&str) -> String) {
    let folder = corpus::root().join("tests/gen_ir").join(folder);
    insta::glob!(&folder, "*.txt", |path| {
        let mut shown = String::new();
        for section in fs::read_to_string(path).unwrap().split("=== ").skip(1) {
            let (title, text) = section.split_once('\n').unwrap();
            writeln!(shown, "=== {title}\n{}", describe(text)).unwrap();
        }
        let name = path.file_stem().unwrap().to_str().unwrap();
        insta::with_settings!({
            snapshot_path => &folder,
            snapshot_suffix => "",
            prepend_module_to_snapshot => false,
            omit_expression => true,
        }, { insta::assert_snapshot!(name, shown) });
    });
}

#[test]
fn accepted() {
    snapshots("accepted", |text| {
        let input = read(text);
        let mut shown = kernel(&input).to_string();
        input
            .notes
            .iter()
            .for_each(|note| writeln!(shown, "{:?}: {}", note.kind, note.text).unwrap());
        for warning in &input.warnings {
            writeln!(shown, "warning at `{}`: {warning}", &text[warning.span.range()]).unwrap();
        }
        shown
    });
}

#[test]
fn refused() {
    snapshots("refused", |text| {
        let error = frontend::read(text).unwrap_err();
        format!("`{}`: {error}\n", &text[error.span.range()])
    });
}

#[test]
fn binary_near_misses_are_named() {
    let files: [(&[u8], _); 2] = [(b"BC\xc0\xde5\x14", "bitcode"), (b"\xff\xfe.\0", "UTF-16")];
    for (bytes, name) in files {
        assert!(
            genplay::driver::reading::text_of(bytes.into()).unwrap_err().message.contains(name)
        );
    }
}

fn each_line(text: &str, change: impl Fn(usize, &str) -> String) -> String {
    text.lines().enumerate().map(|(number, line)| change(number, line) + "\n").collect()
}

fn fill(text: &str, width: usize, prefix: &str) -> String {
    let mut lines = vec![prefix.to_owned()];
    for word in text.split_whitespace() {
        if lines.last().unwrap().len() + word.len() > width {
            lines.push(prefix.to_owned());
        }
        write!(lines.last_mut().unwrap(), "{word} ").unwrap();
    }
    lines.join("\n")
}

#[test]
fn the_way_that_text_is_saved_makes_no_difference() {
    for name in
        ["if_else_nested", "image_zoom", "constant_memory", "struct_argument", "wg_broadcast"]
    {
        let text = Case::named(name).read("kernel.gir");
        let clean = read(&text);
        let forms = [
            format!("\u{feff}{}", text.replace('\n', "\r\n")),
            text.replace('\n', "\r"),
            text.replace(' ', "\t"),
            text.replace(' ', "\u{a0}"),
            text.replace('<', "&lt;").replace('>', "&gt;"),
            each_line(&text, |number, line| format!("{number:6}\t{line}")),
            each_line(&text, |number, line| {
                format!("[{:5}.{number:03}] app[7]: {line}", number / 3)
            }),
            each_line(&text, |number, line| format!("Mar  2 10:15:{number} I/cl( 12): {line}")),
            each_line(&text, |_, line| format!("\x1b[32m{line}\x1b[0m")),
            each_line(&text, |_, line| format!("\x1b[2J\x1b[?25l{line}\x1b(B\x1b[m")),
            text.replace('\n', "\0\n\x0c") + "\x1a",
            each_line(&text, |_, line| format!("{line} // a remark")),
            each_line(&text, |_, line| format!("# {line}")),
            each_line(&text, |_, line| format!("+{line}")),
            format!("See the `.decl_function` line:\n```text\n{text}```\nThanks"),
            format!("It starts at .decl_function.\n\n{text}"),
            format!("It starts at .decl_function\n{text}"),
            format!("See .decl_function below\n{text}and .decl_function above\n"),
            format!("{{\"level\":\"info\",\"payload\":1}}\n{text}"),
            each_line(&text, |_, line| format!("INFO {line}")),
            fill(&text, 72, "> > "),
            fill(&text, 31, ""),
            gen_ir::tidy(&fill(&text, 40, ">"), name).unwrap(),
        ];
        for (number, form) in forms.iter().enumerate() {
            println!("{name}, form {number}");
            let input = read(form);
            assert_eq!(kernel(&input).signature, kernel(&clean).signature);
            assert_eq!(kernel(&input).to_string(), kernel(&clean).to_string());
        }
    }
}

#[test]
fn a_long_start_of_a_line_is_no_prefix() {
    for (start, is_read) in [
        (",".repeat(300), false),
        (format!("|{}|", " ".repeat(300)), false),
        (" ".repeat(300), true),
    ] {
        let input = read(&format!("{start}ABS.int32 %50 %51\nABS.int32 %52 %53\n"));
        assert_eq!(kernel(&input).to_string().contains("free.51"), is_read);
    }
}

#[test]
fn instructions_point_into_the_text_as_given() {
    let text = "\u{feff}12:00 > MUL.int32\u{a0}%50 %51\r\n12:01 > %52\r\n";
    let input = read(text);
    let span = kernel(&input).insts[0].origin.span;
    assert_eq!(&text[span.range()], "MUL.int32\u{a0}%50 %51\r\n12:01 > %52");
}

#[test]
fn the_outline_has_definitions_and_uses() {
    let text = Case::named("saxpy").read("kernel.gir");
    let outline = gen_ir::outline(&text).unwrap().remove(0);
    let register = |number| outline.registers.iter().find(|it| it.number == number).unwrap();
    let line = |span: &Span| text[..span.end as usize].lines().last().unwrap();
    assert_eq!(register(41).name, "x");
    assert_eq!(register(54).definitions.iter().map(line).collect::<Vec<_>>(), ["ADD.int32 %54"]);
    let uses: Vec<_> = register(54).uses.iter().map(line).collect();
    assert_eq!(uses, ["SUB.uint32 %60 %54", "SUB.uint32 %61 %54"]);
    assert_eq!(gen_ir::help("SEL.int32").unwrap().form(), "SEL.T %d %c %a %b");
}

/// As many loops, one in another, as the innermost changes registers.
fn nested_loops(count: u32) -> String {
    let lines = |line: fn(u32) -> String| (100..100 + count).map(line).collect::<String>();
    let labels = lines(|it| format!("LABEL ${it}\n"));
    let sums = lines(|it| format!("ADD.int32 %{it} %{it} %0\n"));
    let jumps: String =
        (100..100 + count).rev().map(|it| format!("BRA<%50> -> label${it}\n")).collect();
    format!(".decl_function f\n{labels}{sums}{jumps}.end_function\n")
}

#[test]
fn refusals_name_their_limit() {
    let many = |limit: Limit, line: &str| line.repeat(limit.most() as usize + 1);
    let arguments: String =
        (0..300).map(|it| format!("decl_input.global %{} a\n", 41 + it)).collect();
    for (limit, text) in [
        (Limit::Input, many(Limit::Input, " ")),
        (Limit::Instructions, format!(".decl_function f\n{}", many(Limit::Instructions, "RET\n"))),
        (Limit::Kernels, many(Limit::Kernels, ".decl_function f\n.end_function\n")),
        (Limit::Joins, nested_loops(8000)),
        (Limit::Joins, nested_loops(400).repeat(20)),
        (Limit::Arguments, arguments),
        (Limit::ArgumentBytes, "decl_input.structure.4000 %41 s".to_owned()),
        (Limit::Stack, ".stack_size 4000000000".to_owned()),
        (Limit::Constants, ".constant c 4000000000 00".to_owned()),
    ] {
        assert_eq!(
            frontend::read(&text).unwrap_err().message,
            limit.exceeded(Span::default()).message
        );
    }
}

#[test]
fn damaged_text_gives_valid_ir_or_an_error_inside_the_text() {
    let mut samples = Vec::new();
    for file in ["opcodes", "fragments", "releases"] {
        let path = corpus::root().join(format!("tests/gen_ir/accepted/{file}.txt"));
        samples.extend(fs::read_to_string(path).unwrap().split("=== ").skip(1).map(str::to_owned));
    }
    samples.extend(
        ["pointer_select", "struct_indexed", "wg_vote"]
            .map(|it| Case::named(it).read("kernel.gir")),
    );
    let all = samples.concat();
    let mut words: Vec<_> = all.split([' ', '\n', '.']).collect();
    words.extend(
        ["é", "\u{a0}", "\x1b", "255", "4294967295", "bool", "\n", "//", ",", ""].repeat(20),
    );
    words.extend(gen_ir::OPCODES.iter().map(|opcode| opcode.name));
    let rounds = std::env::var("ROUNDS").map_or(4000, |rounds| rounds.parse().unwrap());
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..rounds {
        let sample = &samples[rng.usize(..samples.len())];
        let mut pieces: Vec<_> =
            sample.split_inclusive([' ', '\n', '.', ':']).map(str::to_owned).collect();
        for _ in 0..rng.u32(1..4) {
            let (at, word) = (rng.usize(..pieces.len()), words[rng.usize(..words.len())]);
            let end = pieces[at].chars().last().unwrap_or(' ');
            pieces[at] =
                [format!("{word}{end}"), word.to_owned(), String::new()][rng.usize(..3)].clone();
        }
        let text = pieces.concat();
        match std::panic::catch_unwind(|| frontend::kernels(&text)).expect(&text) {
            Ok(kernels) => kernels.iter().for_each(|kernel| ir::verify(kernel).expect(&text)),
            Err(error) => assert!(text.get(error.span.range()).is_some(), "{text}"),
        }
    }
}
