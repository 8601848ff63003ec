//! The device's memory for waiting nodes, and the counts by which the host follows a search.

use std::{
    sync::mpsc,
    time::{Duration, Instant},
};

use bytemuck::{Pod, Zeroable, cast_slice};
use itertools::Itertools;
use wgpu::{Buffer, BufferUsages};

use super::{
    adapter::Adapter,
    encoding::NodeForm,
    fault::{Fault, Injected},
};

pub const WORKGROUP: u32 = 256;
/// On random 24-puzzles the stack peaks at about 13 times the width.
const STACK_WIDTHS: u32 = 32;
/// A device that is silent for this long has hung.
const PATIENCE: Duration = Duration::from_secs(60);
/// The same once the search is over, when somebody is waiting for its end.
const LAST_PATIENCE: Duration = Duration::from_secs(3);

/// The same fields as `Control` in the shader, which explains them.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Control {
    pub batch: u32,
    pub width: u32,
    pub most_stacked: u32,
    pub waiting: u32,
    pub stacked: u32,
    pub rounds: u32,
    pub expanded: u32,
    pub has_overflowed: u32,
    pub solved_root: u32,
    pub solved_trail: u32,
    pub children: u32,
    pub generated: u32,
    pub is_solved: u32,
}

const CONTROL_BYTES: u64 = size_of::<Control>() as u64;

pub struct Frontier {
    /// The most nodes that a round expands.
    pub width: u32,
    /// The most children that a round can make.
    pub capacity: u32,
    pub stack_capacity: u32,
    control: Buffer,
    nodes: Buffer,
    stack: Buffer,
    /// The host's copy of `control`.
    report: Buffer,
}

impl Frontier {
    /// The widest that the device has room for.
    pub fn new(adapter: &Adapter, form: NodeForm, injected: Option<Injected>) -> Result<Frontier, Fault> {
        let node_bytes = 16 * form.planes() as u64;
        let fitting = adapter.binding_bytes / node_bytes / u64::from(STACK_WIDTHS);
        let mut width = 1 << fitting.clamp(WORKGROUP.into(), adapter.width.into()).ilog2();
        loop {
            match Frontier::of_width(adapter, width, node_bytes, injected) {
                Err(Fault::DoesNotFit(_)) if width > WORKGROUP => width /= 2,
                result => return result,
            }
        }
    }

    fn of_width(adapter: &Adapter, width: u32, node_bytes: u64, injected: Option<Injected>) -> Result<Frontier, Fault> {
        let stack_capacity = STACK_WIDTHS * width;
        let stack_bytes = match injected {
            Some(Injected::FailedAllocation) => 1 << 60,
            Some(Injected::LittleMemory) if width > 8 * WORKGROUP => 1 << 60,
            _ => u64::from(stack_capacity) * node_bytes,
        };
        let capacity = 4 * width;
        Ok(Frontier {
            width,
            capacity,
            stack_capacity,
            control: adapter.storage(CONTROL_BYTES)?,
            nodes: adapter.storage(2 * u64::from(capacity) * node_bytes)?,
            stack: adapter.storage(stack_bytes)?,
            report: adapter.buffer(CONTROL_BYTES, BufferUsages::MAP_READ | BufferUsages::COPY_DST)?,
        })
    }

    /// In the order of their bindings.
    pub fn buffers(&self) -> [&Buffer; 3] {
        [&self.control, &self.nodes, &self.stack]
    }

    /// Empties the frontier, and stacks the roots with the first on top.
    pub fn start(
        &self,
        adapter: &Adapter,
        roots: &[Vec<u32>],
        (batch, width): (u32, u32),
        most_stacked: u32,
    ) -> Result<Control, Fault> {
        if roots.len() > self.stack_capacity as usize {
            return Err(Fault::FullStack);
        }
        for plane in 0..roots.first().map_or(0, Vec::len) / 4 {
            let words = roots.iter().rev().flat_map(|root| &root[4 * plane..][..4]).copied().collect_vec();
            adapter.write(&self.stack, 4 * plane * self.stack_capacity as usize, &words);
        }
        let control = Control {
            batch,
            width,
            most_stacked: most_stacked.min(self.stack_capacity),
            stacked: roots.len() as u32,
            ..Control::default()
        };
        adapter.write(&self.control, 0, cast_slice(&[control]));
        Ok(control)
    }

    /// Sends the commands, and after them a copy of the counts into the report.
    pub fn submit(&self, adapter: &Adapter, mut commands: wgpu::CommandEncoder) -> Result<(), Fault> {
        commands.copy_buffer_to_buffer(&self.control, 0, &self.report, 0, CONTROL_BYTES);
        adapter.queue.submit([commands.finish()]);
        adapter.check()
    }

    /// Waits for what was sent, and reads the report.
    pub fn read(&self, adapter: &Adapter, mut is_wanted: impl FnMut() -> bool) -> Result<Control, Fault> {
        let (sender, mapped) = mpsc::channel();
        let started = Instant::now();
        self.report.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
        loop {
            match adapter.device.poll(wgpu::PollType::Wait { submission_index: None, timeout: Some(LAST_PATIENCE) }) {
                Err(wgpu::PollError::Timeout) if started.elapsed() < PATIENCE && is_wanted() => {}
                result => break result.map(drop)?,
            }
        }
        adapter.check()?;
        mapped.recv_timeout(LAST_PATIENCE)??;
        let control = bytemuck::pod_read_unaligned(&self.report.get_mapped_range(..)?);
        self.report.unmap();
        Ok(control)
    }
}
