//! Seeded random code.

use fastrand::Rng;
use genplay::{
    hardware::{abi::KernelImage, target::Target},
    run::sim::{self, Debugger, Settings, Step, Trace},
};

use super::programs::{assemble, image, launch};
use crate::corpus;

/// Has to end without a panic, whatever it finds.
fn survive(image: &KernelImage, order: Option<u64>) {
    let (launch, settings) =
        (launch(24, 2), Settings { order, step_limit: 400, ..Settings::default() });
    assert!(sim::run(image, &launch, &settings).unwrap().issued <= settings.step_limit);
    Trace::new(image, launch.clone().into(), &settings)
        .unwrap()
        .take(40)
        .for_each(|step| drop(step.to_string()));
}

#[test]
fn damaged_code_never_panics() {
    let rounds = std::env::var("ROUNDS").map_or(20, |rounds| rounds.parse().unwrap());
    let mut random = Rng::with_seed(1);
    for file in ["arithmetic", "regions", "branches", "messages", "undefined", "races"] {
        let text =
            std::fs::read_to_string(corpus::root().join(format!("tests/sim/{file}.asm"))).unwrap();
        for program in format!("\n{text}").split("\n== ").skip(1) {
            let (title, text) = program.split_once('\n').unwrap();
            let target = title.split_once("targets=").map_or("skl", |(_, list)| &list[..3]);
            let sound = assemble(text, target.parse().unwrap());
            for round in 0..rounds {
                let mut code = sound.code.clone();
                for _ in 0..random.u32(1..8) {
                    code[random.usize(..sound.code.len())] ^= 1 << random.u32(..8);
                }
                survive(&image(code, sound.target), (round % 2 == 1).then_some(round));
            }
        }
    }
}

#[test]
fn arbitrary_bytes_never_panic() {
    let mut random = Rng::with_seed(2);
    for &target in Target::ALL.iter().cycle().take(300) {
        let code = (0..random.usize(..100)).map(|_| random.u8(..)).collect();
        survive(&image(code, target), None);
    }
}

fn random_instruction(random: &mut Rng) -> String {
    let is_float = random.u8(..3) == 0;
    let opcodes: &[_] = match is_float {
        true => &["add", "mul", "cmp", "mov", "sel"],
        false => &["add", "mul", "cmp", "mov", "sel", "and", "or", "xor", "shl", "shr", "asr"],
    };
    let types: &[_] = if is_float { &["f"] } else { &["d", "ud", "d", "ud", "w", "uw", "b", "ub"] };
    let mut pick = |choices: &[&'static str]| *random.choice(choices).unwrap();
    let opcode = pick(opcodes);
    let predicate = if opcode == "sel" { "(f0.0)" } else { pick(&["", "", "(W)", "(~f0.0)"]) };
    let exec = pick(&["16|M0", "8|M0", "8|M8", "1|M0"]);
    let condition = pick(&["(eq)f0.0", "(ne)f0.0", "(lt)f0.0", "(le)f0.0", "(gt)f0.0", "(ge)f0.0"]);
    let condition = if opcode == "cmp" { condition } else { pick(&["", "", condition]) };
    let dst = format!("{}.0<{}>:{}", pick(&["r20", "r24"]), pick(&["1", "1", "2"]), pick(types));
    let mut line = format!("{predicate} {opcode} ({exec}) {condition} {dst}");
    for _ in 0..if opcode == "mov" { 1 } else { 2 } {
        let (modifier, register) =
            (pick(&["", "", "", "-", "(abs)"]), pick(&["r10", "r12", "r20", "r24"]));
        line += &format!(
            " {modifier}{register}.0<{}>:{}",
            pick(&["8;8,1", "0;1,0", "8;4,2"]),
            pick(types)
        );
    }
    line + "\n"
}

/// A message whose offsets are now and then unaligned, or outside the surface.
fn random_message(random: &mut Rng) -> String {
    let mut pick = |choices: &[&'static str]| *random.choice(choices).unwrap();
    let (mask, predicate) =
        (pick(&["0x3c", "0xfc", "0xfe", "0xff", "0x1fc"]), pick(&["", "(f0.0)"]));
    let (short_load, short_store) = ("0xA 0x04210502", "0xA 0x08030502");
    let (response, message) = match pick(&["r20", "null"]) {
        "r20" => ("r20", pick(&["LOAD_DATA", "LOAD_LOCAL", "LOAD_BYTE", short_load])),
        null => (null, pick(&["STORE_DATA", "STORE_LOCAL", "STORE_BYTE", short_store])),
    };
    format!(
        "and (16|M0) r30.0<1>:ud r10.0<8;8,1>:ud {mask}:ud
         mov (16|M0) r32.0<1>:ud r12.0<8;8,1>:ud
         {predicate} send (16|M0) {response} r30 {message}\n"
    )
}

/// A debugger takes no short cuts, and a trace takes them all.
#[test]
fn short_cuts_agree_with_the_general_path() {
    const EDGES: [u32; 8] =
        [0, 1, 31, 0x7fff_ffff, 0x8000_0000, 0xffff_ffff, 0x7f80_0000, 0x0080_0000];
    let mut random = Rng::with_seed(3);
    for target in [Target::Hsw, Target::Skl].repeat(20) {
        let mut text = format!("(W) mov (1|M0) f0.0<1>:uw {}:uw\n", random.u16(..));
        for (register, dword) in
            (10..14).flat_map(|register| (0..8).map(move |dword| (register, dword)))
        {
            let bits = if random.bool() { random.u32(..) } else { EDGES[random.usize(..8)] };
            text += &format!("(W) mov (1|M0) r{register}.{dword}<1>:ud {bits}:ud\n");
        }
        for register in (20..28).step_by(2) {
            text += &format!("(W) mov (16|M0) r{register}.0<1>:ud r10.0<8;8,1>:ud\n");
        }
        text.extend((0..60).map(|_| random_instruction(&mut random)));
        text.extend((0..12).map(|_| random_message(&mut random)));
        let (image, launch, settings) =
            (assemble(&text, target), launch(13, 1), Settings::default());
        let mut debugger = Debugger::new(&image, launch.clone().into(), &settings).unwrap();
        let state = |step: &Step| {
            let lanes = step.operands.iter().flat_map(|operand| &operand.lanes);
            (lanes.map(|lane| (lane.bits, lane.is_defined)).collect::<Vec<_>>(), step.flags)
        };
        for step in Trace::new(&image, launch.clone().into(), &settings).unwrap() {
            assert_eq!(state(&step), state(&debugger.step(0, step.step).unwrap()), "{step}");
        }
    }
}
