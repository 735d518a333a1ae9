//! How a launch's work-items fall into groups and threads.

use std::array;

use crate::run::launch::Launch;

/// The range of a launch, padded to three dimensions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Geometry {
    pub dimensions: u32,
    pub global: [u32; 3],
    /// As enqueued. The last group of a dimension is smaller where this does not divide `global`.
    pub local: [u32; 3],
    pub offset: [u32; 3],
    pub groups: [u32; 3],
    /// Local ids run as the hardware likes, and not always with x fastest.
    pub walks_freely: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Group {
    pub id: [u32; 3],
    pub size: [u32; 3],
    /// The dimensions, from the one that varies fastest.
    pub walk: [usize; 3],
}

impl Geometry {
    /// The launch must be valid, as `Memory::bind` checks.
    pub fn new(launch: &Launch) -> Self {
        let padded = |sizes: &[u32], rest| array::from_fn(|axis| *sizes.get(axis).unwrap_or(&rest));
        let (global, local) = (padded(&launch.global, 1), padded(&launch.local, 1));
        Self {
            dimensions: launch.global.len() as u32,
            global,
            local,
            offset: padded(&launch.offset, 0),
            groups: array::from_fn(|axis| global[axis].div_ceil(local[axis])),
            walks_freely: false,
        }
    }

    pub fn group_count(&self) -> u32 {
        self.groups.iter().product()
    }

    /// The global id of a group's item, such as "3" or "(3, 1)".
    pub fn name_item(&self, group: Group, item: u32) -> String {
        let local = group.local_id(item);
        let id = |axis: usize| {
            u64::from(self.offset[axis])
                + u64::from(group.id[axis] * self.local[axis] + local[axis])
        };
        let ids: Vec<_> = (0..self.dimensions as usize).map(|axis| id(axis).to_string()).collect();
        if ids.len() == 1 { ids.concat() } else { format!("({})", ids.join(", ")) }
    }

    /// The group with this linear index. Group 0 is as large as any.
    pub fn group(&self, index: u32) -> Group {
        let id = unflatten(index, self.groups);
        let size =
            |axis: usize| self.local[axis].min(self.global[axis] - id[axis] * self.local[axis]);
        let in_order = Group { id, size: array::from_fn(size), walk: [0, 1, 2] };
        let mut others =
            [[0, 1, 2], [0, 2, 1], [1, 2, 0]].into_iter().map(|walk| Group { walk, ..in_order });
        others.find(|it| self.walks_freely && it.has_hardware_ids()).unwrap_or(in_order)
    }
}

impl Group {
    pub fn items(&self) -> u32 {
        self.size.iter().product()
    }

    pub fn threads(&self, simd: u32) -> u32 {
        self.items().div_ceil(simd)
    }

    /// A bit for each lane of the thread that holds a real item.
    pub fn dispatch_mask(&self, thread: u32, simd: u32) -> u32 {
        u32::MAX >> (32 - (self.items() - thread * simd).min(simd))
    }

    /// The local id of the item with this linear index: thread × width + lane.
    pub fn local_id(&self, item: u32) -> [u32; 3] {
        let mut id = [0; 3];
        self.walk
            .into_iter()
            .zip(unflatten(item, self.walk.map(|axis| self.size[axis])))
            .for_each(|(axis, place)| id[axis] = place);
        id
    }

    /// Those of this item and the next ones along one axis, which need no further division.
    pub fn local_ids_from(self, item: u32, axis: usize) -> impl Iterator<Item = u32> {
        let faster = self.walk.into_iter().take_while(|&other| other != axis);
        let (run, size) = (faster.map(|other| self.size[other]).product::<u32>(), self.size[axis]);
        let next = move |&(id, place): &(u32, u32)| match place + 1 < run {
            true => Some((id, place + 1)),
            false => Some((if id + 1 < size { id + 1 } else { 0 }, 0)),
        };
        std::iter::successors(Some((item / run % size, item % run)), next).map(|(id, _)| id)
    }

    /// Xe-HPG makes the local ids itself, if only the side that varies slowest is no power of two.
    pub fn has_hardware_ids(&self) -> bool {
        self.walk[..2].iter().all(|&axis| self.size[axis].is_power_of_two())
    }
}

/// The place of a linear index in a box, x fastest.
fn unflatten(index: u32, [width, height, _]: [u32; 3]) -> [u32; 3] {
    [index % width, index / width % height, index / width / height]
}

/// The lanes that are on in a mask, lowest first.
pub fn lanes_of(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}
