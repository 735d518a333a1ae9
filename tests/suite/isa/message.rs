//! Messages and their descriptors.

use genplay::hardware::{
    isa::{
        self, Detail, Exec, Grf, Inst, Opcode, Operand, Place, Region, Type,
        message::{Access, AtomicOp, BlockSize, Cache, Lengths, Message, SamplerOp},
    },
    target::Target,
};

use super::{iga, reference};

/// Messages that the reference code lacks, with words of iga64's description of each.
#[rustfmt::skip]
const EXAMPLES: &[(Message, &str)] = {
    use Access::{Read, Write};
    &[
        (Message::Untyped { access: Read, surface: 3, simd: 8, channels: 0b101 }, "untyped surface read with xz"),
        (Message::UntypedAtomic { op: AtomicOp::PreDec, surface: 3, simd: 8, returns: false }, "decrement"),
        (Message::DwordScattered { access: Write, cache: Cache::Data, surface: 3, simd: 16 }, "dword scattering write"),
        (Message::OwordBlock { access: Write, cache: Cache::Data, surface: 3, size: BlockSize::Owords8, aligned: true }, "oword block write x8"),
        (Message::OwordBlock { access: Read, cache: Cache::Constant, surface: 0, size: BlockSize::Owords2, aligned: false }, "constant"),
        (Message::Scratch { access: Write, registers: 4, offset: 4095, per_dword: false }, "scratch block write x4"),
        (Message::A64Scattered { access: Read, simd: 8, element_bytes: 8, count: 2 }, "a64 qword gathering read"),
        (Message::A64Atomic { op: AtomicOp::CompareExchange, bytes: 8, returns: true }, "a64 atomic int64"),
        (Message::A64Block { access: Read, size: BlockSize::Owords4, aligned: false }, "oword block read x4"),
        (Message::A64Block { access: Write, size: BlockSize::Owords4, aligned: true }, "oword block write x4"),
        (Message::Typed { access: Read, surface: 3, channels: 0xf, high_slots: true }, "typed surface read (high slot group) with xyzw"),
        (Message::MediaBlock { access: Write, surface: 3 }, "media block write"),
        (Message::Sampler { op: SamplerOp::ResInfo, surface: 3, sampler: 0, simd: 16 }, "simd16 sample res info"),
        (Message::FlushSampler, "sampler cache flush"),
        (Message::OpenGateway, "gateway"),
        (Message::CloseGateway, "gateway"),
        (Message::Forward { notify: 2 }, "gateway"),
    ]
};

fn lengths(message: Message) -> Lengths {
    message.lengths(false).unwrap_or(Lengths { header: true, payload: 2, ..Lengths::default() })
}

#[test]
fn messages_come_back_from_their_descriptors() {
    for &(message, _) in EXAMPLES {
        // From Gen11, some of these codes mean other things. The compiled code covers those targets.
        for &target in Target::ALL.iter().filter(|it| it.forwards) {
            let is_a64 = format!("{message}").starts_with("A64");
            match message.send(target, lengths(message)) {
                Ok(send) => assert_eq!(
                    (send.message(target), send.lengths()),
                    (Ok(message), Some(lengths(message)))
                ),
                Err(error) => {
                    assert!(is_a64 && !target.has_absolute_addresses(), "{target}: {error}")
                }
            }
        }
    }
}

#[test]
fn iga_names_our_messages_as_we_do() {
    if !iga::is_installed() {
        return;
    }
    let register = Operand::new(Place::Grf { reg: Grf(2), offset: 0 }, Type::UD, Region::PAYLOAD);
    let mut code = Vec::new();
    for &(message, _) in EXAMPLES {
        let detail = Detail::Send(message.send(Target::Skl, lengths(message)).unwrap());
        let inst =
            Inst { detail, ..Inst::new(Opcode::Send, Exec::masked(8), register, &[register]) };
        code.extend(isa::encode(&inst, Target::Skl).unwrap().bytes());
    }
    let comments = iga::comments(&code, Target::Skl);
    assert_eq!(comments.len(), EXAMPLES.len());
    let differs = |(example, comment): (&(Message, &str), String)| {
        (!comment.contains(example.1)).then(|| format!("{}: {comment}", example.0))
    };
    reference::assert_none(&EXAMPLES.iter().zip(comments).filter_map(differs).collect::<Vec<_>>());
}

#[test]
fn every_message_of_other_compilers_has_a_name() {
    for (target, instructions) in reference::distinct(&reference::all()) {
        for bytes in instructions {
            let inst = isa::decode(bytes, target).unwrap().0;
            let Some(send) = inst.send().filter(|send| send.desc.is_some()) else { continue };
            let message = send.message(target).unwrap();
            if !matches!(message, Message::Other(_)) {
                assert_eq!(
                    message.send(target, send.lengths().unwrap()).unwrap().message(target),
                    Ok(message)
                );
            }
        }
    }
}

#[test]
fn what_a_descriptor_cannot_hold_is_an_error() {
    let one = Lengths { payload: 1, ..Lengths::default() };
    let scratch = |registers, offset| Message::Scratch {
        access: Access::Read,
        registers,
        offset,
        per_dword: false,
    };
    let cases = [
        (Message::Forward { notify: 3 }, one, "the notify field cannot hold 3 on hsw"),
        (scratch(8, 0), one, "the block size field cannot hold 8 on hsw"),
        (scratch(1, 4096), one, "the offset field cannot hold 4096 on hsw"),
        (
            Message::Barrier,
            Lengths { payload: 16, ..one },
            "the payload length field cannot hold 16 on hsw",
        ),
        (
            Message::Barrier,
            Lengths { second_payload: 1, ..one },
            "hsw cannot send a second payload of 1 registers",
        ),
    ];
    for (message, lengths, error) in cases {
        assert_eq!(message.send(Target::Hsw, lengths).unwrap_err().0, error);
    }
}
