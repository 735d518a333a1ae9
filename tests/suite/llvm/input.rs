//! Text that is refused, damaged, too large, or saved in some other way.

use genplay::{frontend, ir};

use super::{Failures, explain, files, kernels::folders};
use crate::corpus::Case;

fn kernel(body: &str, rest: &str) -> String {
    format!(
        "define spir_kernel void @k(ptr addrspace(1) %p, i32 %x) {{\n{body}\nret void\n}}\n{rest}"
    )
}

/// A kernel's body, what follows the kernel, a part of the message, and how its place starts.
#[rustfmt::skip]
const REFUSED: &[[&str; 4]] = &[
    ["call void @f()", "define void @f() {\ncall void @f()\nret void\n}", "recursion is not supported: \"f\"", "call void @f"],
    ["call void @mystery(i32 %x)", "declare void @mystery(i32)", "\"mystery\" has no body", "call"],
    ["call void @on_event()", "", "make it `static inline`", "call"],
    ["call void @my_pipe()", "", "\"my_pipe\" has no body", "call"],
    ["call void @_Z8on_eventi(i32 %x)", "", "\"on_event\" has no body", "call"],
    ["call void @_Z13release_event12ocl_clkevent(ptr null)", "", "device enqueue is not supported", "call"],
    ["%y = load i32, ptr null, align 12", "", "power of two", "12"],
    ["%y = call float @_Z5scalefi(float 1.0, i32 %x)", "", "\"scale\" has no body", "%y"],
    ["%y = call i32 @__read_pipe_2(ptr addrspace(1) %p)", "", "pipes are not supported", "%y"],
    ["%y = call i32 @__enqueue_kernel_basic(i32 0)", "", "device enqueue is not supported", "%y"],
    ["%y = call i64 @llvm.readcyclecounter()", "", "\"llvm.readcyclecounter\" is not supported", "%y"],
    ["call void %p()", "", "calls through pointers", "%p"],
    ["%y = call i32 @_Z3sinf(i32 %x)", "", "\"sin\" cannot be called so", "%y"],
    ["%y = load i32, ptr addrspace(1) @g", "@g = addrspace(1) global i32 0", "program-scope variable", "@g"],
    ["%y = load i32, ptr addrspace(2) @g", "", "\"g\" is not defined", "@g"],
    ["%y = load i32, ptr addrspace(2) @g", "@g = alias i32, ptr addrspace(2) @h", "\"g\" is an alias", "@g"],
    ["%y = alloca i32, i32 %x", "", "constant size", "%x"],
    ["%y = add i32 %x, %z", "", "nothing defines this value", "%z"],
    ["%y = add i64 %x, 1", "", "defined with another type", "%x"],
    ["%y = fadd i32 %x, %x", "", "do not suit `fadd`", "fadd"],
    ["%y = add i32 %x, 1.5", "", "not a value of the type", "1.5"],
    ["%y = add i32 %x, 1 2", "", "expected the end of the instruction", "2"],
    ["%y = ad i32 %x, 1", "", "`ad` is not an instruction", "ad"],
    ["%x = add i32 1, 1", "", "already defined", "%x"],
    ["%y = fneg fp128 0xL0", "", "`fp128` is not supported", "fp128"],
    ["br label %a\nb:", "", "no block has this label", "%a"],
    ["br label %a\na:\n%y = phi i32 [ 1, %a ]", "", "has no value for this block", "br"],
    ["br i1 true, label %a, label %b\na:\n%y = add i32 %x, 1\nbr label %b\nb:\n%z = add i32 %y, 1", "", "without passing", "%y"],
    ["", "target triple = \"x86_64-pc-linux-gnu\"", "-target spir64", "\"x86"],
    ["", "%y = add i32 1, 1", "outside any function", "%y"],
    ["%y = alloca [20000 x i32]", "", "bytes of stack", "%y"],
    ["store i8 0, ptr addrspace(3) @g", "@g = addrspace(3) global [70000 x i8] undef", "bytes of local memory", "@g"],
    ["%y = load [9999 x i32], ptr addrspace(1) %p", "", "scalars in one value", "[9999"],
];

#[test]
fn refusals_name_their_cause_and_place() {
    let mut failures = Failures::default();
    for [body, rest, message, place] in REFUSED {
        let text = kernel(body, rest);
        let outcome = match frontend::kernels(&text) {
            Ok(_) => Err("it was accepted".into()),
            Err(error) => {
                let is_placed = text[error.span.start as usize..].starts_with(place);
                (is_placed && error.message.contains(message))
                    .then_some(())
                    .ok_or(explain(&text, &error))
            }
        };
        failures.note(message, outcome);
    }
    failures.assert_none();
}

#[test]
fn a_refused_kernel_among_others_is_a_warning() {
    let other = "define spir_kernel void @other(target(\"spirv.Pipe\", 0) %pipe) {\nret void\n}";
    let mut warnings = Vec::new();
    assert_eq!(super::read_llvm(&kernel("", other), &mut warnings).unwrap().len(), 1);
    assert!(warnings[0].message.contains("\"other\" is left out: pipes"));
}

#[test]
fn nesting_and_inlining_stop_at_their_limits() {
    let deep = 100_000;
    let chain = |count: usize, calls: usize| {
        let function = |n| {
            format!(
                "define void @f{n}() {{\n{}ret void\n}}\n",
                format!("call void @f{}()\n", n + 1).repeat(calls)
            )
        };
        let last = format!("define void @f{count}() {{\nret void\n}}");
        kernel("call void @f0()", &((0..count).map(function).collect::<String>() + &last))
    };
    let types: String = (0..2000).map(|n| format!("%t{n} = type {{ %t{} }}\n", n + 1)).collect();
    let folding = "call <16 x float> @_Z3expDv16_f(<16 x float> zeroinitializer)\n".repeat(20_000);
    for (text, limit) in [
        (kernel(&format!("%y = alloca {}", "[1 x ".repeat(deep)), ""), "levels of nesting"),
        (kernel(&format!("%y = freeze i32 {}", "add (i32 ".repeat(deep)), ""), "levels of nesting"),
        (kernel("%y = alloca %t0", &types), "levels of nesting"),
        (chain(2000, 1), "levels of inlined calls"),
        (chain(3, 200), "steps in the translation"),
        (
            chain(2, 600).replace("ret void\n}", "br label %end\nend:\nret void\n}"),
            "instructions in",
        ),
        (kernel(&folding, ""), "steps in the translation"),
    ] {
        let error = super::read_llvm(&text, &mut Vec::new()).unwrap_err();
        assert!(error.message.contains(limit), "{error}");
    }
}

#[test]
fn moving_a_variable_counts_its_bytes_and_the_depth_of_its_type() {
    let deep = format!("{}i8{}", "{ ".repeat(30), " }".repeat(30));
    for (element, size, count) in [("i8", 512, 10_000), ("i8", 1, 20_000), (&deep, 1, 1000)] {
        let copy = format!("call void @llvm.memcpy(ptr %a, ptr %a, i32 {size}, i1 false)\n");
        let text = kernel(&format!("%a = alloca [512 x {element}]\n{}", copy.repeat(count)), "");
        let error = super::read_llvm(&text, &mut Vec::new()).unwrap_err();
        assert!(error.message.contains("steps in the translation"), "{error}");
    }
}

#[test]
fn the_way_that_text_was_saved_changes_nothing() {
    let clean = Case::named("struct_indexed").read("kernel.ll");
    let printed = |text: &str| frontend::kernels(text).unwrap()[0].to_string();
    let prefixed = |prefix: fn(usize) -> String| {
        clean.lines().enumerate().map(|(n, line)| prefix(n) + line + "\n").collect::<String>()
    };
    for text in [
        format!("On Monday you wrote:\n{}\nThanks", prefixed(|_| "> > ".into())),
        prefixed(|n| format!("[12:03:{n:02}] \x1b[32mbuild\x1b[0m | ")),
        prefixed(|n| format!("{:6}\t", n + 1)),
        prefixed(|_| "+".into()),
        clean.replace("load", "\x1b[1;31mload\x1b[0m"),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', "\r"),
        clean.replace("  ", "\u{a0}\t").replace(", ", ",\u{a0}"),
        format!("It's this one, \"see\" below:\n\n```llvm\n{clean}```\nThanks\n"),
        clean.replace('\n', "  \n    ").trim_end().to_owned(),
        clean.replace(", ptr", ",\n    ptr"),
    ] {
        assert_eq!(printed(&text), printed(&clean));
    }
}

#[test]
fn library_code_has_the_place_of_its_call() {
    let call = "%y = call float @_Z3tanf(float %f)";
    let text = kernel(&format!("%f = bitcast i32 %x to float\n{call}"), "");
    let kernel = &frontend::kernels(&text).unwrap()[0];
    assert!(kernel.insts.len() > 50);
    for span in kernel.insts.iter().map(|inst| inst.origin.span) {
        assert_eq!(&text[span.start as usize..span.end as usize], call);
    }
}

/// Whatever is accepted must be valid IR. `SAMPLES` sets the number of mutants.
#[test]
fn damaged_text_is_refused_or_valid() {
    let read = |(_, folder): (_, std::path::PathBuf)| {
        std::fs::read_to_string(folder.join("kernel.ll")).unwrap()
    };
    let mut seeds: Vec<_> = folders().into_iter().map(read).collect();
    seeds.extend(files::trials().into_iter().map(|trial| trial.1));
    seeds.extend(
        ["struct_indexed", "cl2_generic", "image_zoom"]
            .map(|name| Case::named(name).read("kernel.clang14.ll")),
    );
    let mut random = fastrand::Rng::with_seed(5);
    let mut failures = Failures::default();
    let mut accepted = 0;
    for _ in 0..std::env::var("SAMPLES").map_or(1000, |count| count.parse().unwrap()) {
        let seed = &seeds[random.usize(..seeds.len())];
        let is_code = |line: &&str| {
            !line.starts_with(['!', ';'])
                && !line.starts_with("attributes")
                && !line.starts_with("declare")
        };
        let code: String = seed.split_inclusive('\n').filter(is_code).collect();
        let mut words: Vec<_> = code.split_inclusive([' ', '\n', '(', ')', ',']).collect();
        for _ in 0..random.usize(1..3) {
            // A word of the same kind gets past the parser more often.
            let at = random.usize(..words.len());
            let is_alike = |word: &&str| word.get(..1) == words[at].get(..1) && *word != words[at];
            let alike = (0..99).map(|_| words[random.usize(..words.len())]).find(is_alike);
            let odd = [
                "",
                "0 ",
                "-1 ",
                "4294967295 ",
                "undef ",
                "null ",
                "i1 ",
                "i65 ",
                "{} ",
                "é",
                "\"",
                "void ",
            ];
            words[at] =
                alike.filter(|_| random.u8(..4) > 0).unwrap_or(odd[random.usize(..odd.len())]);
        }
        let text = words.concat();
        match super::read_llvm(&text, &mut Vec::new()) {
            Err(error) => {
                assert!(text.get(error.span.start as usize..error.span.end as usize).is_some())
            }
            Ok(kernels) => {
                accepted += 1;
                failures.note(
                    "a mutant",
                    kernels.iter().try_for_each(ir::verify).map_err(|error| explain(&text, &error)),
                );
            }
        }
    }
    assert!(accepted > 0);
    failures.assert_none();
}
