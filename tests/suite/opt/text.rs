//! The IR's text reads back as the function that was printed, and bad text is refused at its line.

use genplay::{
    driver::pipeline::{self, Stage},
    frontend,
    hardware::target::Target,
    ir::{Function, Op, Type, text},
    run::{
        launch::{Expected, Launch},
        sim,
    },
    support::{
        diagnostic::Severity,
        options::{Optimisation, Options},
        text::Text,
    },
};

use crate::corpus::{Case, cases, root};

fn read(text: &str) -> Function {
    frontend::kernels(text).unwrap_or_else(|error| panic!("{error}\n{text}")).remove(0)
}

fn runs_right(case: &Case, kernel: Function, target: Target, options: &Options) {
    let image = pipeline::compile_checked(kernel, target, options, &mut |_, _| {}).unwrap().image;
    let launch = Launch::from_json(&case.read("launch.json")).unwrap();
    let outcome = sim::run(&image, &launch, &Default::default()).unwrap();
    Expected::from_json(&case.read("expected.json")).unwrap().check(&outcome.buffers).unwrap();
}

/// A number that differs from case to case, so that the cases together try every choice.
fn spread(case: &Case) -> usize {
    case.name.bytes().map(usize::from).sum()
}

#[test(each = cases())]
fn every_stage_reads_back_and_one_runs(case: Case) {
    let (targets, options) = (case.targets(), Options::default());
    let target = targets[spread(&case) % targets.len()];
    let kernel = read(&case.read(["kernel.gir", "kernel.ll"][spread(&case) / 6 % 2]));
    let mut stages = vec![kernel.clone()];
    let mut keep = |_, stage: Stage| {
        if let Stage::Ir(function) = stage {
            stages.push(function.clone());
        }
    };
    pipeline::compile_observed(kernel, target, &options, &mut keep).unwrap();
    let again = |function: &Function| {
        let shown: Vec<_> = function.lines().into_iter().map(|line| line.text).collect();
        let again = read(&shown.join("\n"));
        assert_eq!(again.to_string(), function.to_string());
        assert_eq!(again.signature, function.signature);
        again
    };
    let mut stages: Vec<_> = stages.iter().map(again).collect();
    runs_right(&case, stages.swap_remove(spread(&case) % stages.len()), target, &options);
}

#[test(each = cases())]
fn runs_with_optimisations_skipped(case: Case) {
    let mut rng = fastrand::Rng::with_seed(spread(&case) as u64);
    let names = Optimisation::ALL.iter().filter(|_| rng.u8(..3) == 0).map(|it| it.name());
    let mut options = Options::default();
    options.set("skip", &names.collect::<Vec<_>>().join(",")).unwrap();
    let (kernel, target) = (read(&case.read("kernel.gir")), rng.choice(case.targets()).unwrap());
    let skip = options.skip;
    pipeline::compile_observed(kernel.clone(), target, &options, &mut |name, _| {
        assert!(
            !Optimisation::ALL.iter().any(|&it| skip.contains(it) && name.starts_with(it.name()))
        );
    })
    .unwrap();
    runs_right(&case, kernel, target, &options);
}

#[test]
fn no_two_operations_print_alike() {
    let all = Op::all(&[1, 2]);
    let texts: std::collections::BTreeSet<_> = all.iter().map(Op::to_string).collect();
    assert_eq!(texts.len(), all.len());
}

#[test]
fn the_manual_has_every_operation_and_pass() {
    let page = |name| std::fs::read_to_string(root().join("docs").join(name)).unwrap();
    let (ir, passes) = (page("ir.md"), page("passes.md"));
    for op in Op::all(&[1])
        .into_iter()
        .filter(|op| !matches!(op, Op::Collective { .. } | Op::Vote { .. }))
    {
        let mnemonic = op.to_string();
        assert!(ir.contains(&format!("`{}", mnemonic.split('.').next().unwrap())), "{mnemonic}");
    }
    for pass in genplay::driver::passes::IR {
        assert!(passes.contains(&format!("`{}`", pass.name)), "{}", pass.name);
    }
}

const SMALL: &str = "kernel k(out: global 2, n: 4 bytes)
b0:
  %twice = add.s32 @n, @n
  v1 = lt.s32 %twice, -5
  branch v1, b1, b2(7)
b1:
  v2 = convert.s32.to.f32 %twice
  v3 = mul.f32 v2, 0.1
  jump b2(v3)
b2(v4: dword):
  store.align4.u32 @out[0], v4
  return
";

#[test]
fn text_as_people_save_it_reads_the_same() {
    let clean = read(SMALL).to_string();
    for text in [
        format!("\u{feff}{}", SMALL.replace('\n', "\r\n")),
        SMALL.replace('\n', "\r"),
        SMALL.replace(' ', "\u{a0}"),
        SMALL.replace("  ", "\t").replace(", ", ",").replace('\n', " // why\n\n"),
        format!("Try this:\n```\n{SMALL}```\n"),
        SMALL.lines().map(|line| format!("> > {line}\n")).collect(),
        SMALL.lines().map(|line| format!("\x1b[32m{line}\x1b[0m\n")).collect(),
    ] {
        assert_eq!(read(&text).to_string(), clean);
    }
    assert!(!text::recognises("kernel void k(global int *a) {}"));
}

#[test]
fn odd_names_and_constants_read_back() {
    let mut kernel = read(SMALL);
    kernel.signature.name = "a \"b\" // c\n".into();
    kernel.signature.arguments.iter_mut().for_each(|it| it.name = "same".into());
    let product = kernel.insts.position(|inst| inst.op == Op::Mul).unwrap();
    for bits in [0x7fc0_0001, 0x8000_0000, 1, 0xff80_0000, 0x7f7f_ffff] {
        kernel.insts[product].args[1] = kernel.constant(bits, Type::F32.width());
        let again = read(&kernel.to_string());
        assert_eq!(again.signature, kernel.signature);
        assert_eq!(again.as_constant(again.insts[product].args[1]), Some(bits));
    }
}

#[test]
fn faults_are_named_at_their_line() {
    for (old, new, line, message) in [
        ("@n, @n", "@n", 3, "the number of arguments must be 2"),
        ("@n, @n", "@n, @m", 3, "`@m` is not defined"),
        ("@n, @n", "@n, @n+4", 3, "@n+4 is not something that this kernel is given"),
        ("add.s32", "add", 3, "needs a type"),
        ("add.s32", "ad.s32", 3, "there is no operation `ad.s32`"),
        ("add.s32", "mad.s32", 3, "does not exist for this type"),
        ("-5", "1.5", 4, "`1.5` is not a s32"),
        ("-5", "4294967296", 4, "is not a s32"),
        ("0.1", "1e39", 8, "`1e39` is not a f32"),
        ("branch v1", "branch %twice", 5, "the condition is not a bool"),
        ("b2(7)", "b2", 5, "does not fit the parameters"),
        ("b2(7)", "b2(v3)", 5, "v3 is not defined on every path here"),
        ("b2(7)", "b9", 5, "the label of a block"),
        ("v2 =", "v1 =", 7, "defined twice"),
        ("v2, 0.1", "v1, 0.1", 8, "v1 cannot be a bool here"),
        ("  jump b2(v3)\n", "", 6, "must end in"),
        ("@out[0]", "@n[0]", 11, "a global argument"),
        ("@out[0]", "constant[0]", 11, "cannot be written"),
        ("align4", "align3", 11, "not a power of two"),
        ("global 2", "global 254", 1, "a binding"),
        ("b0:", "  private 70000 bytes\nb0:", 2, "past the limit"),
    ] {
        let text = Text::new(SMALL.replace(old, new));
        let error = frontend::kernels(&text.string).unwrap_err();
        assert_eq!(
            (error.severity, text.line_of(error.span)),
            (Severity::Error, Some(line)),
            "{error}"
        );
        assert!(error.message.contains(message), "{error}");
    }
}
