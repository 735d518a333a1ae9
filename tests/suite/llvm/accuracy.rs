//! Measures the math functions against `tests/llvm/reference.c`, and holds them to OpenCL's bounds.
//!
//! `SAMPLES` sets the number of seeded inputs, `CASE` chooses functions, and `--nocapture` shows
//! the table.

use std::{
    f64::consts::{FRAC_PI_2, LN_2, PI},
    path::{Path, PathBuf},
    process::Command,
};

use genplay::{
    ir::{Function, Type},
    run::launch::{Argument, Content, Launch},
};

use self::Form::{Binary, Counted, Paired, Quotient, Signed, Unary};
use super::{Failures, executed, kernels, piped, worst_case::degrade};
use crate::corpus::root;

/// What a function takes after x, and what it stores.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Unary,
    Binary,
    /// Takes an `int`.
    Counted,
    /// Stores a real.
    Paired,
    /// Stores an `int`.
    Signed,
    /// Takes a real and stores an `int`.
    Quotient,
}

/// The name, the form, the bound in units of the last place, and the size of ordinary arguments.
type Row = (&'static str, Form, f64, f64);

#[rustfmt::skip]
const FUNCTIONS: &[Row] = &[
    ("acos", Unary, 4., 1.), ("acosh", Unary, 4., 4.), ("acospi", Unary, 5., 1.),
    ("asin", Unary, 4., 1.), ("asinh", Unary, 4., 4.), ("asinpi", Unary, 5., 1.),
    ("atan", Unary, 5., 4.), ("atan2", Binary, 6., 4.), ("atan2pi", Binary, 6., 4.),
    ("atanh", Unary, 5., 1.), ("atanpi", Unary, 5., 4.), ("cbrt", Unary, 2., 9.),
    ("cos", Unary, 4., 99.), ("cosh", Unary, 4., 9.), ("cospi", Unary, 4., 9.),
    ("divide", Binary, 2.5, 9.), ("erf", Unary, 16., 4.), ("erfc", Unary, 16., 28.),
    ("exp", Unary, 3., 90.), ("exp10", Unary, 3., 40.), ("exp2", Unary, 3., 130.),
    ("expm1", Unary, 3., 4.), ("hypot", Binary, 4., 9.), ("log", Unary, 3., 4.),
    ("log10", Unary, 3., 4.), ("log1p", Unary, 2., 2.), ("log2", Unary, 3., 4.),
    ("pow", Binary, 16., 9.), ("pown", Counted, 16., 4.), ("powr", Binary, 16., 9.),
    ("rootn", Counted, 16., 9.), ("rsqrt", Unary, 2., 9.), ("sin", Unary, 4., 99.),
    ("sincos", Paired, 4., 1e6), ("sinh", Unary, 4., 4.), ("sinpi", Unary, 4., 9.),
    ("sqrt", Unary, 3., 9.), ("tan", Unary, 5., 99.), ("tanh", Unary, 5., 4.),
    ("tanpi", Unary, 6., 9.), ("tgamma", Unary, 16., 40.), ("lgamma_r", Signed, 16., 40.),
    ("fdim", Binary, 0.5, 9.), ("ldexp", Counted, 0.5, 9.), ("ceil", Unary, 0., 9.),
    ("floor", Unary, 0., 9.), ("fmod", Binary, 0., 99.), ("frexp", Signed, 0., 9.),
    ("logb", Unary, 0., 9.), ("modf", Paired, 0., 9.), ("remainder", Binary, 0., 99.),
    ("remquo", Quotient, 0., 99.), ("rint", Unary, 0., 9.), ("round", Unary, 0., 9.),
    ("trunc", Unary, 0., 9.),
];

#[rustfmt::skip]
const HALF_PRECISION: &[Row] = &[
    ("half_cos", Unary, 8192., 99.), ("half_divide", Binary, 8192., 9.),
    ("half_exp", Unary, 8192., 87.), ("half_exp2", Unary, 8192., 125.),
    ("half_exp10", Unary, 8192., 37.), ("half_log", Unary, 8192., 4.),
    ("half_log2", Unary, 8192., 4.), ("half_log10", Unary, 8192., 4.),
    ("half_powr", Binary, 8192., 9.), ("half_recip", Unary, 8192., 9.),
    ("half_rsqrt", Unary, 8192., 9.), ("half_sin", Unary, 8192., 99.),
    ("half_sqrt", Unary, 8192., 9.), ("half_tan", Unary, 8192., 99.),
];

#[test]
fn math_functions_are_within_their_bounds() {
    let Some(reference) = build_reference() else { return };
    let samples = std::env::var("SAMPLES").map_or(120, |count| count.parse().unwrap());
    let filter = std::env::var("CASE").unwrap_or_default();
    let mut failures = Failures::default();
    for &row in FUNCTIONS.iter().chain(HALF_PRECISION).filter(|row| row.0.contains(&filter)) {
        let (name, _, bound, _) = row;
        let mut cells = Vec::new();
        for ty in
            [Type::F32, Type::F64].into_iter().take(2 - usize::from(name.starts_with("half_")))
        {
            let is_rounded = ty == Type::F64 && matches!(name, "sqrt" | "divide");
            let bound = if is_rounded { 0.5 } else { bound };
            for (error, input) in measure(&reference, row, ty, samples) {
                cells.push(format!("{error:.2}"));
                let why = format!("{error} units off at {input:?}, where {bound} are allowed");
                // The reference itself is a few thousandths of a double's unit off.
                let is_within = error <= bound * 1.004;
                failures.note(format!("{name}.{}", ty.name()), is_within.then_some(()).ok_or(why));
            }
        }
        println!("| `{name}` | {bound} | {} |", cells.join(" | "));
    }
    failures.assert_none();
}

fn build_reference() -> Option<PathBuf> {
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join("reference");
    let mut command = Command::new("cc");
    command.arg(root().join("tests/llvm/reference.c")).args(["-lm", "-o"]).arg(&program);
    let built = piped(&mut command, &[]);
    built.inspect_err(|why| eprintln!("skipped: the reference does not build here: {why}")).ok()?;
    Some(program)
}

/// The greatest error and its input: with an exact math unit, and for floats with the worst one.
fn measure(reference: &Path, row: Row, ty: Type, samples: usize) -> Vec<(f64, [f64; 2])> {
    let (name, form, ..) = row;
    let inputs = inputs(row, ty, samples);
    let bytes: Vec<u8> = inputs.iter().flatten().flat_map(|number| number.to_le_bytes()).collect();
    let output =
        piped(Command::new(reference).arg(name.trim_start_matches("half_")), &bytes).unwrap();
    let exact = doubles(&output);
    let worst = |kernel: &Function| {
        let results = run(kernel, &bytes);
        let errors = results.chunks(2).zip(exact.chunks(3)).map(|(got, exact)| {
            let second = match form {
                // Only three bits of C's quotient are sure.
                Quotient if (got[1] - exact[2]) % 8. != 0. || got[1] * exact[2] < 0. => {
                    f64::INFINITY
                }
                Signed if got[1] != exact[2] && !exact[2].is_nan() => f64::INFINITY,
                Paired => error(ty, got[1], exact[2], 0., 0.),
                _ => 0.,
            };
            // OpenCL gives lgamma no bound. Near its zeros, ours counts in the units of 16.
            let floor = if name == "lgamma_r" { 16. } else { 0. };
            error(ty, got[0], exact[0], exact[1], floor).max(second)
        });
        errors.zip(inputs.iter().copied()).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
    };
    let kernel = kernels(&caller(name, form, ty)).unwrap().remove(0);
    let mut found = vec![worst(&kernel)];
    // The worst unit is worked out with functions of doubles, which only the interpreter has.
    if ty == Type::F32 && std::env::var_os("TARGET").is_none() {
        let degraded = [0, 1].map(|seed| {
            let mut degraded = kernel.clone();
            degrade(&mut degraded, seed);
            if degraded.insts.len() == kernel.insts.len() { found[0] } else { worst(&degraded) }
        });
        found.extend(degraded.into_iter().chain([found[0]]).max_by(|a, b| a.0.total_cmp(&b.0)));
    }
    found
}

fn flushes() -> bool {
    std::env::var("TARGET").is_ok_and(|name| {
        !name.parse::<genplay::hardware::target::Target>().unwrap().float_denormals
    })
}

/// In units of the last place of the exact value, or of `floor` if that is larger.
fn error(ty: Type, got: f64, nearest: f64, rest: f64, floor: f64) -> f64 {
    let (digits, least, most) = match ty {
        Type::F32 => (23, f32::MIN_POSITIVE.into(), f32::MAX.into()),
        _ => (52, f64::MIN_POSITIVE, f64::MAX),
    };
    let unit = |number: f64, digits: i32| {
        libm::ldexp(1., libm::ilogb(number.abs().max(floor).clamp(least, most)) - digits)
    };
    let is_same_side = got.is_sign_negative() == nearest.is_sign_negative();
    if nearest.is_nan() || got.is_nan() {
        return if nearest.is_nan() == got.is_nan() { 0. } else { f64::INFINITY };
    }
    if nearest.abs() > most && got.is_infinite() || nearest == 0. && rest == 0. {
        return if is_same_side && (got == 0.) == (nearest == 0.) { 0. } else { f64::INFINITY };
    }
    // Gen7 flushes a float that would be denormal, also when only its error makes it so.
    if ty == Type::F32 && got == 0. && is_same_side && flushes() {
        return (nearest.abs() - least).max(0.) / unit(least, digits);
    }
    let beyond = if got.is_infinite() { got.signum() } else { 0. };
    let difference = (got.clamp(-most, most) - nearest) / unit(nearest, digits) + beyond;
    (difference - rest * libm::ldexp(1., digits - 52) * f64::from(floor == 0.)).abs()
}

/// The edges first, then seeded values of several kinds. Floats are denormal only where those are kept.
fn inputs((name, form, _, size): Row, ty: Type, samples: usize) -> Vec<[f64; 2]> {
    let fit = |number: f64| match number as f32 {
        _ if ty == Type::F64 => number,
        single if single.is_subnormal() && flushes() => 0.,
        single => single.into(),
    };
    let (least, most) = if ty == Type::F32 {
        (f32::MIN_POSITIVE.into(), f32::MAX.into())
    } else {
        (5e-324, f64::MAX)
    };
    let plain = [0., 0.5, 1., 2., 3., least, most, f64::INFINITY];
    let both_signs =
        |sizes: &[f64]| sizes.iter().flat_map(|&x| [x, -x]).chain([f64::NAN]).collect();
    let edges: Vec<f64> = both_signs(&plain);
    // The last two are the float and the double that come closest to a multiple of π/2.
    #[rustfmt::skip]
    let special: Vec<f64> = both_signs(&[
        1.5, 2.5, 10., PI, FRAC_PI_2, LN_2 / 2., 1e-20, 1e9, 131072., 1073741824., f64::MIN_POSITIVE,
        87.33654, 87.5, 103.9, 104.1, 1e-40, 88.72283, 88.72284, 89.4159, 35.04, 171.62, 183.5, 709.78, 710.47, 745.1, 1074.,
        0.49999997, 0.49999999999999994, 8388609., 4503599627370497.,
        libm::ldexp(16367173., 72), libm::ldexp(6381956970095103., 797),
    ]);
    let counts =
        [0., 1., -1., 2., -2., 3., -3., 300., -300., 16777217., i32::MAX.into(), i32::MIN.into()];
    let seconds = match form {
        Binary | Quotient => &edges[..],
        Counted => &counts,
        _ => &[0.],
    };
    let mut inputs: Vec<_> =
        edges.iter().flat_map(|&x| seconds.iter().map(move |&y| [x, y])).collect();
    inputs.extend(special.iter().map(|&x| [x, 3.]));

    let mut random = fastrand::Rng::with_seed(7);
    let number = |random: &mut fastrand::Rng| {
        let spread = random.f64() * 2. - 1.;
        fit(match random.u8(..8) {
            0 => ty.real(random.u64(..) & ty.width().mask()),
            1 => spread * libm::exp2(random.f64() * 80. - 40.),
            2 => {
                (spread * size).round() / 2.
                    + (random.f64() - 0.5) * libm::exp2(random.f64() * -40.)
            }
            3 => 1. + spread * libm::exp2(random.f64() * -30.),
            4 => spread * size * 9.,
            5 => (spread * 1e4).round() * FRAC_PI_2,
            _ => spread * size,
        })
    };
    for _ in 0..samples {
        let (x, mut y) = (number(&mut random), number(&mut random));
        if name.contains("pow") && random.bool() {
            // A power is least exact near the ends of the range.
            y = most.ln() * (random.f64() * 2. - 1.) / x.abs().ln();
        }
        inputs.push([x, if form == Counted { f64::from(y as i32) } else { y }]);
    }
    inputs.iter().map(|&[x, y]| [fit(x), if form == Counted { y } else { fit(y) }]).collect()
}

/// A kernel that takes and gives pairs of doubles, whatever the function's type.
fn caller(name: &str, form: Form, ty: Type) -> String {
    let (t, code) = if ty == Type::F32 { ("float", "f") } else { ("double", "d") };
    let (narrow, widen) =
        if ty == Type::F32 { ("fptrunc", "fpext") } else { ("bitcast", "bitcast") };
    let (codes, more) = match form {
        Unary => (String::new(), String::new()),
        Binary => (code.into(), format!(", {t} %y")),
        Counted => ("i".into(), ", i32 %n".into()),
        Paired => (format!("P{code}"), ", ptr %real".into()),
        Signed => ("Pi".into(), ", ptr %whole".into()),
        Quotient => (format!("{code}Pi"), format!(", {t} %y, ptr %whole")),
    };
    let call = match name {
        "divide" => format!("fdiv {t} %x, %y"),
        _ => format!("call {t} @_Z{}{name}{code}{codes}({t} %x{more})", name.len()),
    };
    let (stored, slot, convert) =
        if form == Paired { (t, "real", widen) } else { ("i32", "whole", "sitofp") };
    format!(
        "define spir_kernel void @measure(ptr addrspace(1) %data) {{
          %real = alloca {t}
          %whole = alloca i32
          %id = call i64 @_Z13get_global_idj(i32 0)
          %first = getelementptr [2 x double], ptr addrspace(1) %data, i64 %id, i32 0
          %second = getelementptr double, ptr addrspace(1) %first, i32 1
          %a = load double, ptr addrspace(1) %first
          %b = load double, ptr addrspace(1) %second
          %x = {narrow} double %a to {t}
          %y = {narrow} double %b to {t}
          %n = fptosi double %b to i32
          %result = {call}
          %c = {widen} {t} %result to double
          %other = load {stored}, ptr %{slot}
          %d = {convert} {stored} %other to double
          store double %c, ptr addrspace(1) %first
          store double %d, ptr addrspace(1) %second
          ret void
        }}"
    )
}

fn run(kernel: &Function, pairs: &[u8]) -> Vec<f64> {
    let run_part = |pairs: &[u8]| {
        let content = Content::Buffer(pairs.to_vec());
        let launch = Launch {
            global: vec![pairs.len() as u32 / 16],
            local: vec![64],
            args: vec![Argument { name: "data".into(), element: Default::default(), content }],
            ..Launch::default()
        };
        doubles(&executed(kernel, &launch).unwrap()[0].data)
    };
    pairs.chunks(1 << 16).flat_map(run_part).collect()
}

fn doubles(bytes: &[u8]) -> Vec<f64> {
    bytes.as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes)).collect()
}
