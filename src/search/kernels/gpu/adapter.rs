//! An open device: what it can hold, and whether anything has gone wrong on it.

use std::{
    path::Path,
    sync::{Arc, OnceLock},
};

use wgpu::{Buffer, BufferUsages, DeviceType};

use super::fault::Fault;

pub(super) struct Adapter {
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

impl Adapter {
    /// Opens the strongest adapter, or says why there is none.
    pub fn open(accepts_software: bool) -> Result<Adapter, String> {
        // On Linux a real GPU has one of these. Without one, merely loading Mesa's drivers would print complaints.
        let has_hardware =
            ["/dev/dri", "/dev/nvidiactl", "/dev/dxg", "/dev/mali0"].iter().any(|it| Path::new(it).exists());
        if cfg!(target_os = "linux") && !accepts_software && !has_hardware {
            return Err("this machine has no GPU".into());
        }
        // Validation layers and debug labels are for those who develop wgpu programs, and they print.
        let flags = wgpu::InstanceFlags::empty();
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            flags,
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        });
        let width = |adapter: &wgpu::Adapter| match adapter.get_info().device_type {
            DeviceType::DiscreteGpu => Some(1 << 20),
            DeviceType::IntegratedGpu | DeviceType::VirtualGpu => Some(1 << 17),
            DeviceType::Cpu | DeviceType::Other => accepts_software.then_some(1 << 13),
        };
        let adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::PRIMARY));
        let usable = adapters.into_iter().rev().filter_map(|adapter| Some((width(&adapter)?, adapter)));
        let (width, adapter) =
            usable.max_by_key(|(width, _)| *width).ok_or("no GPU with a Vulkan, Metal or DX12 driver was found")?;

        let limits = adapter.limits();
        let wanted = wgpu::DeviceDescriptor { required_limits: limits.clone(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&wanted))
            .map_err(|cause| format!("cannot open {}: {cause}", adapter.get_info().name))?;

        let trouble = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (trouble.clone(), trouble.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            on_error.get_or_init(|| error.to_string().split_whitespace().collect::<Vec<_>>().join(" "));
        }));
        device.set_device_lost_callback(move |_, _| _ = on_loss.set("the device was lost".into()));
        Ok(Adapter {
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

    pub fn buffer(&self, size: u64, usage: BufferUsages) -> Result<Buffer, Fault> {
        let buffer =
            self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
        self.check().map(|()| buffer)
    }

    /// A buffer that shaders use, and that the host can fill and copy from.
    pub fn storage(&self, size: u64) -> Result<Buffer, Fault> {
        self.buffer(size, BufferUsages::STORAGE | BufferUsages::COPY_DST | BufferUsages::COPY_SRC)
    }

    /// Fills a buffer from word number `start` on.
    pub fn write(&self, buffer: &Buffer, start: usize, words: &[u32]) {
        self.queue.write_buffer(buffer, 4 * start as u64, bytemuck::cast_slice(words));
    }
}
