//! The inputs of `tests/cases/growth`, which are too large to store.

use fastrand::Rng;

pub fn input(case: &str) -> String {
    let random = &mut Rng::with_seed(1);
    match case {
        "emit_json_memory" => kernel("k", &hash_rounds(random)),
        "exits_times_variables" => kernel("k", &early_exits()),
        "irreducible_growth" => kernel("k", &random_branches(random)),
        "kernel_crowded_out" => each(1000, |n| kernel(&format!("k{n}"), &library_calls())),
        "kernels_share_table" => shared_table(random),
        "mul64_memory" => kernel("k", &products()),
        "switch_quadratic" => kernel("k", &switch_in_a_loop(random)),
        _ => panic!("{case} has no kernel.ll, and nothing makes one"),
    }
}

fn each(count: usize, line: impl FnMut(usize) -> String) -> String {
    (0..count).map(line).collect::<Vec<_>>().join("\n")
}

/// The body has the buffer `%p`, the item's place `%q` in it, and what that holds, `%v0`.
fn kernel(name: &str, body: &str) -> String {
    format!(
        "define spir_kernel void @{name}(ptr addrspace(1) %p) {{
        entry:
        %g = call i64 @_Z13get_global_idj(i32 0)
        %q = getelementptr i32, ptr addrspace(1) %p, i64 %g
        %v0 = load i32, ptr addrspace(1) %q
        {body}
        ret void\n}}"
    )
}

/// As many rotations, sums and exclusive ors as ten blocks of SHA-256 have.
fn hash_rounds(random: &mut Rng) -> String {
    const ROUNDS: usize = 7000;
    let round = |n: usize| {
        let [a, b] = [(); 2].map(|()| n.saturating_sub(random.usize(..24)));
        format!(
            "%r{n} = call i32 @llvm.fshl.i32(i32 %v{n}, i32 %v{n}, i32 {})
            %x{n} = xor i32 %r{n}, %v{a}
            %v{} = add i32 %x{n}, %v{b}",
            random.u32(1..32),
            n + 1
        )
    };
    format!("{}\nstore i32 %v{ROUNDS}, ptr addrspace(1) %q", each(ROUNDS, round))
}

fn early_exits() -> String {
    let variables = each(1000, |n| format!("%a{n} = alloca i32\nstore i32 0, ptr %a{n}"));
    let exits = each(999, |n| {
        format!(
            "b{n}:
            %c{n} = icmp ugt i32 %v0, {}
            store i32 %v0, ptr %a{n}
            br i1 %c{n}, label %end, label %b{}",
            7 * n,
            n + 1
        )
    });
    let uses = each(1000, |n| {
        format!("%x{n} = load i32, ptr %a{n}\nstore volatile i32 %x{n}, ptr addrspace(1) %q")
    });
    format!("{variables}\nbr label %b0\n{exits}\nb999:\nbr label %end\nend:\n{uses}")
}

fn random_branches(random: &mut Rng) -> String {
    let blocks = each(1000, |n| {
        format!(
            "b{n}:
            %x{n} = load volatile i32, ptr addrspace(1) %q
            %c{n} = icmp eq i32 %x{n}, {n}
            br i1 %c{n}, label %b{}, label %b{}",
            random.usize(..1000),
            n + 1
        )
    });
    format!("br label %b0\n{blocks}\nb1000:")
}

fn library_calls() -> String {
    let calls = each(10, |n| {
        format!(
            "%s{n} = call double @_Z3powdd(double %x, double %y)
            %t{n} = call double @_Z3sind(double %s{n})
            store double %t{n}, ptr addrspace(1) %p"
        )
    });
    format!("%x = load double, ptr addrspace(1) %q\n%y = load double, ptr addrspace(1) %p\n{calls}")
}

fn shared_table(random: &mut Rng) -> String {
    let elements: Vec<_> = (0..65536).map(|_| format!("i32 {}", random.i32(0..))).collect();
    let body = "%at = getelementptr i32, ptr addrspace(2) @table, i32 %v0
        %v = load i32, ptr addrspace(2) %at
        store i32 %v, ptr addrspace(1) %q";
    let kernels = each(100, |n| kernel(&format!("k{n}"), body));
    format!("@table = addrspace(2) constant [65536 x i32] [{}]\n{kernels}", elements.join(", "))
}

fn products() -> String {
    format!(
        "%x0 = load i64, ptr addrspace(1) %q
        %y = load i64, ptr addrspace(1) %p
        {}
        store i64 %x40000, ptr addrspace(1) %q",
        each(40_000, |n| format!("%x{} = mul i64 %x{n}, %y", n + 1))
    )
}

/// An interpreter of 8,000 opcodes, each of which changes one of four variables.
fn switch_in_a_loop(random: &mut Rng) -> String {
    const CASES: usize = 8000;
    let variables = each(4, |v| format!("%w{v} = phi i32 [%v0, %entry], [%next{v}, %join]"));
    let labels = each(CASES, |n| format!("i32 {n}, label %c{n}"));
    let cases = each(CASES, |n| {
        let (other, factor, own) = (random.usize(..4), random.i32(2..), n % 4);
        format!(
            "c{n}:
            %m{n} = mul i32 %w{other}, {factor}
            %r{n} = xor i32 %m{n}, %w{own}
            br label %join"
        )
    });
    let joins = each(4, |v| {
        let edge =
            |n| if n % 4 == v { format!("[%r{n}, %c{n}]") } else { format!("[%w{v}, %c{n}]") };
        format!("%next{v} = phi i32 {}", (0..CASES).map(edge).collect::<Vec<_>>().join(", "))
    });
    format!(
        "br label %head\nhead:\n{variables}
        %opcode = load volatile i32, ptr addrspace(1) %q
        switch i32 %opcode, label %out [\n{labels}\n]
        {cases}\njoin:\n{joins}\nbr label %head
        out:\nstore i32 %w0, ptr addrspace(1) %q"
    )
}
