//! What the items of a group do together: barriers, fences, copies and block transfers.

use super::{
    Call, Outcome,
    image::{first_that_holds, on_each},
    zero,
};
use crate::{
    frontend::opencl::{library, memory::BUFFER_FENCE, module::aligned, types::AddressSpace},
    ir::{Fence, Op, Type, Values},
    support::diagnostic::Result,
};

/// The bits of `cl_mem_fence_flags`.
const LOCAL: u32 = 1;
const GLOBAL: u32 = 2;
const IMAGE: u32 = 4;

impl Call<'_, '_> {
    pub(super) fn group(&mut self) -> Outcome {
        let op = match self.name {
            "barrier" | "work_group_barrier" => Op::Barrier(self.fence()?),
            // The lanes of a thread are always together.
            "mem_fence"
            | "read_mem_fence"
            | "write_mem_fence"
            | "atomic_work_item_fence"
            | "sub_group_barrier" => Op::Fence(self.fence()?),
            "wait_group_events" => Op::Barrier(BUFFER_FENCE),
            "get_fence" => {
                let pointer = self.pointer(0)?;
                let is_local = self.memory.points_into(self.b, AddressSpace::Local, pointer);
                let [local, global] = [LOCAL, GLOBAL].map(|flag| self.b.dword(flag));
                return Ok(Some(Values::from_slice(&[self.b.select(is_local, local, global)])));
            }
            "prefetch" => return Ok(Some(Values::new())),
            "async_work_group_copy" | "async_work_group_strided_copy" => {
                self.group_copy()?;
                return Ok(Some(zero(self.b, self.result)));
            }
            name if name.starts_with("intel_sub_group_block_") => return self.block_transfer(),
            _ => return Ok(None),
        };
        Ok(Some(self.b.emit(op, Type::U32, &[], 0)))
    }

    /// Flags that are not constant order everything.
    fn fence(&mut self) -> Result<Fence> {
        let flags = self.dword(0)?;
        let flags = self.b.known(flags).map_or(u32::MAX, |flags| flags as u32);
        let [local, global, image] = [LOCAL, GLOBAL, IMAGE].map(|flag| flags & flag != 0);
        Ok(Fence { local, global, image, lanes: self.name == "sub_group_barrier" })
    }

    /// The items share out the elements, and the wait for the event is a barrier.
    fn group_copy(&mut self) -> Result<()> {
        let size = self.argument(0)?.declared.bytes;
        if size == 0 {
            return Err(self.mismatch());
        }
        let (to, from) = (self.pointer(0)?, self.pointer(1)?);
        let count = self.dword(2)?;
        let stride = if self.name.contains("strided") { self.dword(3)? } else { self.b.dword(1) };
        let first = library::call(self.b, "get_local_linear_id", &[])?[0].lane(0);
        let step = library::call(self.b, "group_items", &[])?[0].lane(0);
        let repeat = self.b.open_loop(first, count);
        let mut indices = [repeat.index, self.b.binary(Op::Mul, repeat.index, stride)];
        if to.space != AddressSpace::Local {
            indices.reverse();
        }
        let ends = [to.advance(self.b, indices[0], size), from.advance(self.b, indices[1], size)];
        let bytes = self.b.dword(size);
        self.memory.copy(self.b, ends, bytes, aligned(size), false)?;
        self.b.close_loop(repeat, step);
        Ok(())
    }

    fn block_transfer(&mut self) -> Outcome {
        let writes = self.name.contains("_write");
        let stored =
            if writes { Some(self.number(self.arguments.len().max(1) - 1)?) } else { None };
        let (ty, results) = match &stored {
            Some(stored) => (stored.ty, 0),
            None => (self.result_type(false)?.width().unsigned(), self.result_lanes()),
        };
        let stored = stored.map(|stored| stored.values).unwrap_or_default();
        if results.max(stored.len()) > 16 {
            return Err(self.mismatch());
        }
        if self.arguments.len() - usize::from(writes) == 1 {
            let op = if writes { Op::BlockStore } else { Op::BlockLoad };
            let pointer = self.pointer(0)?;
            return Ok(Some(self.memory.access(self.b, (op, ty), pointer, &stored, results)));
        }
        let args = [&self.coordinates(1, 2)?.values[..], &stored].concat();
        let op = |bti| if writes { Op::MediaStore { bti } } else { Op::MediaLoad { bti } };
        let cases = on_each(&self.images()?, op, &args);
        Ok(Some(first_that_holds(self.b, &cases, ty, results)))
    }
}
