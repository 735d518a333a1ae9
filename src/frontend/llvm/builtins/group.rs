//! What the items of a group do together: barriers, fences, collectives, and block transfers.

use super::{Call, Outcome};
use crate::{
    frontend::llvm::{
        library::Lanes,
        syntax::Space,
        translate::{BUFFER_FENCE, Translator},
    },
    ir::{Combine, Fence, Fold, Op, Scope, Type, Values},
    support::diagnostic::Result,
};

/// The bits of `cl_mem_fence_flags`.
const LOCAL: u32 = 1;
const GLOBAL: u32 = 2;
const IMAGE: u32 = 4;

fn collective(name: &str) -> Option<Op> {
    let (scope, rest) = name.split_once("_group_")?;
    let (fold, combine) = rest.rsplit_once('_')?;
    Some(Op::Collective {
        scope: match scope {
            "work" => Scope::Workgroup,
            "sub" | "intel_sub" => Scope::Subgroup,
            _ => return None,
        },
        fold: match fold {
            "reduce" => Fold::Reduce,
            "scan_inclusive" => Fold::Inclusive,
            "scan_exclusive" => Fold::Exclusive,
            _ => return None,
        },
        combine: match combine {
            "add" => Combine::Add,
            "min" => Combine::Min,
            "max" => Combine::Max,
            _ => return None,
        },
    })
}

impl Translator<'_> {
    pub(super) fn group(&mut self, call: &Call<'_>) -> Outcome {
        if let Some(op) = collective(call.name) {
            let Lanes { ty, values } = self.number_operand(call, 0)?;
            return Ok(Some(
                values.iter().map(|&value| self.builder.op(op, ty, &[value])).collect(),
            ));
        }
        let op = match call.name {
            "barrier" | "work_group_barrier" => Op::Barrier(self.fence(call)?),
            // The lanes of a thread are always together.
            "mem_fence"
            | "read_mem_fence"
            | "write_mem_fence"
            | "atomic_work_item_fence"
            | "sub_group_barrier" => Op::Fence(self.fence(call)?),
            "wait_group_events" => Op::Barrier(BUFFER_FENCE),
            "get_fence" => {
                let pointer = self.pointer_operand(call, 0)?;
                let is_local = self.points_into(Space::Local, pointer);
                let [local, global] = [LOCAL, GLOBAL].map(|flag| self.builder.dword(flag));
                return Ok(Some(Values::from_slice(&[self
                    .builder
                    .select(is_local, local, global)])));
            }
            "prefetch" => return Ok(Some(Values::new())),
            "async_work_group_copy" | "async_work_group_strided_copy" => {
                self.group_copy(call)?;
                return Ok(Some(self.zero(call.ty)));
            }
            name if name.starts_with("intel_sub_group_block_") => return self.block_transfer(call),
            _ => return Ok(None),
        };
        Ok(Some(self.builder.emit(op, Type::U32, &[], 0)))
    }

    /// Flags that are not constant order everything.
    fn fence(&mut self, call: &Call<'_>) -> Result<Fence> {
        let flags = self.dword_operand(call, 0)?;
        let flags = self.builder.known(flags).map_or(u32::MAX, |flags| flags as u32);
        let [local, global, image] = [LOCAL, GLOBAL, IMAGE].map(|flag| flags & flag != 0);
        Ok(Fence { local, global, image })
    }

    /// The items share out the elements, and the wait for the event is a barrier.
    fn group_copy(&mut self, call: &Call<'_>) -> Result<()> {
        let element = call.parameters.first().filter(|element| element.bytes > 0);
        let element = element.ok_or_else(|| self.mismatch(call))?;
        let size = element.bytes * element.lanes.next_power_of_two();
        let (to, from) = (self.pointer_operand(call, 0)?, self.pointer_operand(call, 1)?);
        let count = self.dword_operand(call, 2)?;
        let stride = if call.name.contains("strided") {
            self.dword_operand(call, 3)?
        } else {
            self.builder.dword(1)
        };
        let first = self.call_library("get_local_linear_id", &[])?[0].lane(0);
        let step = self.call_library("group_items", &[])?[0].lane(0);
        let repeat = self.builder.open_loop(first, count);
        let mut indices = [repeat.index, self.builder.binary(Op::Mul, repeat.index, stride)];
        if self.builder.known(to.surface) != Some(crate::hardware::abi::surface::LOCAL.into()) {
            indices.reverse();
        }
        let (to, from) = (self.advance(to, indices[0], size), self.advance(from, indices[1], size));
        let bytes = self.builder.dword(size);
        self.copy_memory(to, from, bytes, size, false)?;
        self.builder.close_loop(repeat, step);
        Ok(())
    }

    fn block_transfer(&mut self, call: &Call<'_>) -> Outcome {
        let writes = call.name.contains("_write");
        let stored = if writes {
            Some(self.number_operand(call, call.operands.len().max(1) - 1)?)
        } else {
            None
        };
        let (ty, results) = match &stored {
            Some(stored) => (stored.ty, 0),
            None => (self.result_width(call)?.unsigned(), self.types.lanes(call.ty).0),
        };
        let stored = stored.map(|stored| stored.values).unwrap_or_default();
        if results.max(stored.len()) > 16 {
            return Err(self.mismatch(call));
        }
        let pointer = self.pointer_operand(call, 0)?;
        if call.operands.len() - usize::from(writes) == 1 {
            let op = if writes { Op::BlockStore } else { Op::BlockLoad };
            return Ok(Some(self.access(op, ty, pointer, &stored, results)));
        }
        let args = [&self.coordinates(call, 1, 2)?.values[..], &stored].concat();
        let op = |bti| if writes { Op::MediaStore { bti } } else { Op::MediaLoad { bti } };
        let cases: Vec<_> =
            self.images(pointer)?.into_iter().map(|image| (image.is_it, op(image.bti))).collect();
        Ok(Some(self.first_that_holds(&cases, ty, &args, results)))
    }
}
