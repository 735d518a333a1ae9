//! Pointers that are made from integers.

use genplay::{
    driver::pipeline,
    hardware::target::Target,
    ir::{Op, Width},
    run::launch::{Argument, Buffer, Content, Expected, Launch},
};

use super::{Failures, Trial, kernels};

/// Ways from the integer `%x`, which lies at `%p`, through a pointer and back to `%p`.
const JOURNEYS: &[&str] = &[
    "%q = inttoptr INT %x to PTR
     %y = ptrtoint PTR %q to INT
     store INT %y, ptr addrspace(1) %p",
    "%q = load PTR, ptr addrspace(1) %p
     store volatile PTR %q, ptr addrspace(1) %p",
    "%union = alloca PTR
     call void @llvm.memcpy(ptr %union, ptr addrspace(1) %p, i32 BYTES, i1 false)
     call void @llvm.memcpy(ptr addrspace(1) %p, ptr %union, i32 BYTES, i1 false)",
    "%q = inttoptr INT %x to PTR
     %is_null = icmp eq PTR %q, null
     %r = select i1 %is_null, PTR null, PTR %q
     %wide = addrspacecast PTR %r to ptr addrspace(4)
     store ptr addrspace(4) %wide, ptr addrspace(1) %p",
];

#[test]
fn any_integer_comes_back_from_being_a_pointer() {
    let mut random = fastrand::Rng::with_seed(7);
    let edges = [0, 1, 2, 3, 4, 0xff, 0x100, 0x101, 0x5107_0002, 1 << 29, 1 << 31, !0 >> 1, !0u32];
    let mut dwords: Vec<u32> =
        edges.iter().flat_map(|&a| edges.map(|b| [a, b])).flatten().collect();
    dwords.resize_with(512, || random.u32(..));
    let data: Vec<u8> = dwords.iter().flat_map(|dword| dword.to_le_bytes()).collect();
    let (name, element) = ("data".to_owned(), Default::default());
    let mut failures = Failures::default();
    for (triple, bytes) in [("spir", 4), ("spir64", 8)] {
        let content = Content::Buffer(data.clone());
        let launch = Launch {
            kernel: "k".into(),
            global: vec![(data.len() / bytes) as u32],
            local: vec![16],
            args: vec![Argument { name: name.clone(), element, content }],
            ..Launch::default()
        };
        let unchanged = Buffer { name: name.clone(), element, data: data.clone() };
        let trial = Trial { launch, expected: Expected::exactly(&[unchanged]) };
        for (journey, space) in JOURNEYS.iter().flat_map(|it| [0, 1, 3].map(|space| (it, space))) {
            let text = format!(
                "target triple = \"{triple}\"
                 define spir_kernel void @k(ptr addrspace(1) %data) {{
                   %id = call INT @_Z13get_global_idj(i32 0)
                   %p = getelementptr INT, ptr addrspace(1) %data, INT %id
                   %x = load INT, ptr addrspace(1) %p
                   {journey}
                   ret void
                 }}"
            )
            .replace("INT", &format!("i{}", bytes * 8))
            .replace("BYTES", &bytes.to_string())
            .replace("PTR", &format!("ptr addrspace({space})"));
            failures.note(&text, trial.run(&text, &[Target::Ivb, Target::Skl]));
        }
    }
    failures.assert_none();
}

fn accessing(body: &str) -> String {
    format!(
        "define spir_kernel void @k(ptr addrspace(1) %p, i64 %x) {{
           {body}
           %q = inttoptr i64 %address to ptr addrspace(1)
           %a = load i32, ptr addrspace(1) %q
           %b = atomicrmw add ptr addrspace(1) %q, i32 %a monotonic
           store i32 %b, ptr addrspace(1) %q
           ret void
         }}"
    )
}

#[test]
fn an_address_that_only_the_optimiser_finds_fixed_compiles() {
    for tag in [0, 0xff, 0x100, 0x101, 0x201, u32::MAX] {
        let address = u64::from(tag) << 32 | 4096;
        let text =
            accessing(&format!("%zero = sub i64 %x, %x\n%address = add i64 %zero, {address}"));
        for &target in Target::ALL {
            let kernel = kernels(&text).unwrap().remove(0);
            pipeline::compile_checked(kernel, target, &Default::default(), &mut |_, _| {}).unwrap();
        }
    }
}

#[test]
fn lowering_lets_no_dword_address_be_absolute() {
    let mut kernel = kernels(&accessing("%address = add i64 %x, 0")).unwrap().remove(0);
    let load = kernel.insts.position(|inst| matches!(inst.op, Op::Load(_))).unwrap();
    kernel.insts[load].args[1] = kernel.constant(0, Width::Dword);
    for surface in [0xff, 0x1ff, 0xffff_ffff] {
        kernel.insts[load].args[0] = kernel.constant(surface, Width::Dword);
        let refusal = pipeline::compile_checked(
            kernel.clone(),
            Target::Skl,
            &Default::default(),
            &mut |_, _| {},
        );
        assert!(refusal.unwrap_err().message.contains("which is no surface"));
    }
}
