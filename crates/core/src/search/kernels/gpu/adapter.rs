//! An open device: what it can hold, and whether anything has gone wrong on it.

use std::{
    cmp::Reverse,
    path::Path,
    sync::{Arc, OnceLock},
};

use bytemuck::cast_slice;
use itertools::Itertools;
use wgpu::{Buffer, BufferUsages, DeviceType, ErrorFilter};

use super::{
    fault::Fault,
    request::{AdapterRequest, Adapters},
};
use crate::words;

pub struct Adapter {
    pub name: String,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The most bytes that a shader can see of one buffer.
    pub binding_bytes: u64,
    pub most_bindings: usize,
    /// The frontier's width that keeps this kind of device busy, with rounds of well under a millisecond.
    pub width: u32,
    /// wgpu reports errors and the loss of the device through callbacks. This is the first that it reported.
    trouble: Arc<OnceLock<String>>,
}

const SOFTWARE_WIDTH: u32 = 1 << 13;

/// The width for an adapter, and the word for its kind.
fn kind(adapter: &wgpu::Adapter) -> (u32, &'static str) {
    match adapter.get_info().device_type {
        DeviceType::DiscreteGpu => (1 << 20, "discrete"),
        DeviceType::IntegratedGpu => (1 << 17, "integrated"),
        DeviceType::VirtualGpu => (1 << 17, "virtual"),
        DeviceType::Cpu | DeviceType::Other => (SOFTWARE_WIDTH, "software"),
    }
}

/// The machine's adapters, strongest first, and the one that is wished for.
pub fn find(request: &AdapterRequest) -> (Vec<wgpu::Adapter>, Adapters) {
    // Validation layers and debug labels are for those who develop wgpu programs, and they print.
    let flags = wgpu::InstanceFlags::empty();
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        flags,
        // Some drivers page and never refuse memory, so wgpu is to refuse what is past the budget that they report.
        memory_budget_thresholds: wgpu::MemoryBudgetThresholds {
            for_resource_creation: Some(90),
            for_device_loss: None,
        },
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let mut found = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::PRIMARY));
    found.sort_by_cached_key(|adapter| Reverse(kind(adapter).0));
    let name = |adapter: &wgpu::Adapter| {
        format!("{} ({}, {:?})", adapter.get_info().name, kind(adapter).1, adapter.get_info().backend)
    };
    let names = found.iter().map(name).collect_vec();
    let hardware = found.iter().filter(|adapter| kind(adapter).0 > SOFTWARE_WIDTH).count();
    let chosen = request.choose(&names, hardware).map_err(|cause| match hardware {
        0 if has_device_file() => format!(
            "{cause}; a GPU needs the Vulkan loader (libvulkan1) and its maker's Vulkan driver, and in an NVIDIA \
             container the `graphics` capability"
        ),
        _ => cause,
    });
    (found, Adapters { names, chosen })
}

/// On Linux a real GPU has one of these.
fn has_device_file() -> bool {
    ["/dev/dri", "/dev/nvidiactl", "/dev/dxg", "/dev/mali0"].iter().any(|it| Path::new(it).exists())
}

impl Adapter {
    /// Opens the adapter that is wished for, or says why there is none.
    pub fn open(request: &AdapterRequest) -> Result<Adapter, String> {
        // Without a GPU, merely loading Mesa's drivers would print complaints.
        if cfg!(target_os = "linux") && !request.accepts_software && request.adapter.is_none() && !has_device_file() {
            return Err("this machine has no GPU".into());
        }
        let (found, Adapters { mut names, chosen }) = find(request);
        let (adapter, name) = chosen.map(|place| (&found[place], names.swap_remove(place)))?;
        let (width, _) = kind(adapter);

        let limits = adapter.limits();
        let wanted = wgpu::DeviceDescriptor { required_limits: limits.clone(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&wanted))
            .map_err(|cause| format!("cannot open {name}: {cause}"))?;

        let trouble = Arc::new(OnceLock::new());
        let on_error = trouble.clone();
        let on_loss = trouble.clone();
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            on_error.get_or_init(|| error.to_string().split_whitespace().join(" "));
        }));
        device.set_device_lost_callback(move |_, _| _ = on_loss.set("the device was lost".into()));
        Ok(Adapter {
            name,
            device,
            queue,
            binding_bytes: limits.max_storage_buffer_binding_size.min(limits.max_buffer_size),
            most_bindings: limits.max_storage_buffers_per_shader_stage as usize,
            width,
            trouble,
        })
    }

    /// Fails if anything has gone wrong since the device was opened.
    pub fn check(&self) -> Result<(), Fault> {
        self.trouble.get().map_or(Ok(()), |cause| Err(Fault::Broken(cause.clone())))
    }

    /// A refusal is caught here, so that it does not count as trouble with the device.
    pub fn buffer(&self, size: u64, usage: BufferUsages) -> Result<Buffer, Fault> {
        let scopes = [ErrorFilter::Validation, ErrorFilter::OutOfMemory].map(|it| self.device.push_error_scope(it));
        let buffer =
            self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
        let refusals = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).count();
        self.check()?;
        if refusals > 0 {
            return Err(Fault::DoesNotFit(format!("the GPU has no room for {} more", words::bytes(size))));
        }
        Ok(buffer)
    }

    /// A buffer that shaders use, and that the host can fill and copy from.
    pub fn storage(&self, size: u64) -> Result<Buffer, Fault> {
        self.buffer(size, BufferUsages::STORAGE | BufferUsages::COPY_DST | BufferUsages::COPY_SRC)
    }

    /// Waits for all that has been written, which frees the copies that the driver holds until then.
    pub fn flush(&self) {
        self.queue.submit([]);
        let _ = self.device.poll(wgpu::PollType::wait_indefinitely());
    }

    /// Fills a buffer from word number `start` on.
    pub fn write(&self, buffer: &Buffer, start: usize, words: &[u32]) {
        self.queue.write_buffer(buffer, 4 * start as u64, cast_slice(words));
    }
}
