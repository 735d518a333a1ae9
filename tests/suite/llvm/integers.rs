//! Integers of odd and large widths, against Rust's arithmetic.

use genplay::run::launch::{Argument, Content, Launch};

use super::{Failures, executed, kernels};

/// An operand, extended in both ways.
#[derive(Clone, Copy)]
struct Number {
    u: u128,
    s: i128,
}

/// Instructions that make `%r` from `%a` and `%b` of type `T`, and what they should give.
type Case = (&'static str, fn(Number, Number, u32) -> u128);

fn clamp_signed(number: i128, bits: u32) -> u128 {
    number.clamp(-1 << (bits - 1), (1 << (bits - 1)) - 1) as u128
}

fn overflows(number: i128, bits: u32) -> u128 {
    (clamp_signed(number, bits) != number as u128).into()
}

#[rustfmt::skip]
const ANY_WIDTH: &[Case] = &[
    ("%r = add T %a, %b", |a, b, _| a.u.wrapping_add(b.u)),
    ("%r = sub T %a, %b", |a, b, _| a.u.wrapping_sub(b.u)),
    ("%r = mul T %a, %b", |a, b, _| a.u.wrapping_mul(b.u)),
    ("%r = xor T %a, -1", |a, _, _| !a.u),
    ("%r = shl T %a, HALF", |a, _, bits| a.u << (bits / 2)),
    ("%r = lshr T %a, HALF", |a, _, bits| a.u >> (bits / 2)),
    ("%r = ashr T %a, HALF", |a, _, bits| (a.s >> (bits / 2)) as u128),
    ("%n = and T %b, HALF\n%r = ashr T %a, %n", |a, b, bits| (a.s >> (b.u as u32 & (bits / 2))) as u128),
    ("%n = and T %b, HALF\n%r = shl T %a, %n", |a, b, bits| a.u << (b.u as u32 & (bits / 2))),
    ("%c = icmp ult T %a, %b\n%r = select i1 %c, T %a, T %b", |a, b, _| a.u.min(b.u)),
    ("%c = icmp sge T %a, %b\n%r = select i1 %c, T %a, T %b", |a, b, _| a.s.max(b.s) as u128),
    ("%c = icmp ne T %a, %b\n%r = sext i1 %c to T", |a, b, _| if a.u == b.u { 0 } else { !0 }),
    ("%w = sext T %a to i200\n%h = lshr i200 %w, 60\n%r = trunc i200 %h to T", |a, _, _| (a.s >> 60) as u128),
    ("%v = bitcast T %a to <BITS x i1>\n%w = xor <BITS x i1> %v, splat (i1 true)\n%r = bitcast <BITS x i1> %w to T", |a, _, _| !a.u),
    ("store T %b, ptr addrspace(1) %p, align 1\n%r = load T, ptr addrspace(1) %p", |_, b, _| b.u),
];

#[rustfmt::skip]
const UP_TO_64: &[Case] = &[
    ("%d = or T %b, 1\n%r = udiv T %a, %d", |a, b, _| a.u / (b.u | 1)),
    ("%d = or T %b, 1\n%r = srem T %a, %d", |a, b, _| (a.s % (b.s | 1)) as u128),
    ("%r = call T @llvm.smin.T(T %a, T %b)", |a, b, _| a.s.min(b.s) as u128),
    ("%r = call T @llvm.umax.T(T %a, T %b)", |a, b, _| a.u.max(b.u)),
    ("%r = call T @llvm.abs.T(T %a, i1 false)", |a, _, _| a.s.unsigned_abs()),
    ("%r = call T @llvm.ctpop.T(T %a)", |a, _, _| a.u.count_ones().into()),
    ("%r = call T @llvm.ctlz.T(T %a, i1 false)", |a, _, bits| (a.u.leading_zeros() + bits - 128).into()),
    ("%r = call T @llvm.cttz.T(T %a, i1 false)", |a, _, bits| a.u.trailing_zeros().min(bits).into()),
    ("%r = call T @llvm.bitreverse.T(T %a)", |a, _, bits| a.u.reverse_bits() >> (128 - bits)),
    ("%r = call T @llvm.fshl.T(T %a, T %b, T %b)", |a, b, bits| (a.u << bits | b.u) << (b.u % u128::from(bits)) >> bits),
    ("%r = call T @llvm.fshr.T(T %a, T %b, T %a)", |a, b, bits| (a.u << bits | b.u) >> (a.u % u128::from(bits))),
    ("%r = call T @llvm.uadd.sat.T(T %a, T %b)", |a, b, bits| (a.u + b.u).min((1 << bits) - 1)),
    ("%r = call T @llvm.usub.sat.T(T %a, T %b)", |a, b, _| a.u.saturating_sub(b.u)),
    ("%r = call T @llvm.sadd.sat.T(T %a, T %b)", |a, b, bits| clamp_signed(a.s + b.s, bits)),
    ("%r = call T @llvm.ssub.sat.T(T %a, T %b)", |a, b, bits| clamp_signed(a.s - b.s, bits)),
    ("OVERFLOW uadd", |a, b, bits| (a.u + b.u) >> bits),
    ("OVERFLOW usub", |a, b, _| (a.u < b.u).into()),
    ("OVERFLOW umul", |a, b, bits| ((a.u * b.u) >> bits != 0).into()),
    ("OVERFLOW sadd", |a, b, bits| overflows(a.s + b.s, bits)),
    ("OVERFLOW ssub", |a, b, bits| overflows(a.s - b.s, bits)),
    ("OVERFLOW smul", |a, b, bits| overflows(a.s * b.s, bits)),
];

fn kernel(body: &str, bits: u32) -> String {
    let body = body.strip_prefix("OVERFLOW ").map_or(body.into(), |name| {
        format!(
            "%o = call {{ T, i1 }} @llvm.{name}.with.overflow.T(T %a, T %b)
             %f = extractvalue {{ T, i1 }} %o, 1
             %r = zext i1 %f to T"
        )
    });
    format!(
        "define spir_kernel void @k(ptr addrspace(1) %data) {{
          %id = call i64 @_Z13get_global_idj(i32 0)
          %p = getelementptr [2 x i128], ptr addrspace(1) %data, i64 %id
          %both = load [2 x i128], ptr addrspace(1) %p
          %x = extractvalue [2 x i128] %both, 0
          %y = extractvalue [2 x i128] %both, 1
          %a = trunc i128 %x to T
          %b = trunc i128 %y to T
          {body}
          %z = zext T %r to i128
          store i128 %z, ptr addrspace(1) %p
          ret void
        }}"
    )
    .replace("HALF", &(bits / 2).to_string())
    .replace("BITS", &bits.to_string())
    .replace('T', &format!("i{bits}"))
}

#[test]
fn integers_of_any_width_compute_as_rust_does() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut failures = Failures::default();
    for bits in [1, 2, 4, 8, 13, 16, 24, 32, 33, 64, 65, 96, 127, 128] {
        let mask = u128::MAX >> (128 - bits);
        let number =
            |raw: u128| Number { u: raw & mask, s: (raw << (128 - bits)) as i128 >> (128 - bits) };
        let edges = [0, 1, mask, mask >> 1, mask ^ mask >> 1];
        let mut pairs: Vec<_> = edges.iter().flat_map(|&a| edges.map(|b| [a, b])).collect();
        pairs.extend(
            (0..23).map(|_| [random.u128(..), (random.u128(..) & mask) >> random.u32(..bits)]),
        );
        let content =
            Content::Buffer(pairs.iter().flatten().flat_map(|raw| raw.to_le_bytes()).collect());
        let launch = Launch {
            global: vec![pairs.len() as u32],
            local: vec![16],
            args: vec![Argument { name: "data".into(), element: Default::default(), content }],
            ..Launch::default()
        };
        for (body, expect) in ANY_WIDTH.iter().chain(UP_TO_64.iter().filter(|_| bits <= 64)) {
            let outcome = kernels(&kernel(body, bits)).and_then(|kernels| {
                let buffers = executed(&kernels[0], &launch)?;
                for (&[a, b], bytes) in pairs.iter().zip(buffers[0].data.chunks(32)) {
                    let got = u128::from_le_bytes(bytes[..16].try_into().unwrap());
                    if got != expect(number(a), number(b), bits) & mask {
                        return Err(format!("{got:#x} from {a:#x} and {b:#x}"));
                    }
                }
                Ok(())
            });
            failures.note(format!("i{bits}, {body}"), outcome);
        }
    }
    failures.assert_none();
}
