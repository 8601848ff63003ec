//! `frontier.wgsl`, compiled for one form of node.

use itertools::Itertools;
use wgpu::{Buffer, ComputePipeline, Device};

const WRITTEN_BINDINGS: u32 = 3;

pub struct Shader {
    pub source: String,
    pub expand: ComputePipeline,
    pub turn: ComputePipeline,
    /// Whether it has been through a trial at the frontier's full width.
    pub is_tried: bool,
    group: wgpu::BindGroupLayout,
}

impl Shader {
    /// The text, with its constants in front. A line that names a repeat is written once for each of its values.
    pub fn source(constants: &[(&str, usize)], repeats: &[(&str, usize)]) -> String {
        let mut text: String = constants.iter().map(|(name, value)| format!("const {name} = {value}u;\n")).collect();
        for line in include_str!("frontier.wgsl").split_inclusive('\n') {
            match repeats.iter().find(|(name, _)| line.contains(name)) {
                Some(&(name, count)) => text.extend((0..count).map(|value| line.replace(name, &value.to_string()))),
                None => text += line,
            }
        }
        text
    }

    pub fn compile(device: &Device, source: String, bindings: usize) -> Shader {
        let slot = |binding| {
            let ty = wgpu::BufferBindingType::Storage { read_only: binding >= WRITTEN_BINDINGS };
            let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
            wgpu::BindGroupLayoutEntry { binding, visibility: wgpu::ShaderStages::COMPUTE, ty, count: None }
        };
        let slots = (0..bindings as u32).map(slot).collect_vec();
        let group = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &slots });
        let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(&group)], ..Default::default() };
        let layout = device.create_pipeline_layout(&layout);
        let text = wgpu::ShaderSource::Wgsl(source.as_str().into());
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source: text });
        let [expand, turn] = ["expand", "turn"].map(|name| {
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: Some(&layout),
                module: &module,
                entry_point: Some(name),
                compilation_options: Default::default(),
                cache: None,
            })
        });
        Shader { source, expand, turn, is_tried: false, group }
    }

    /// Binds the buffers in order.
    pub fn bind(&self, device: &Device, buffers: &[&Buffer]) -> wgpu::BindGroup {
        let entries = (0..)
            .zip(buffers)
            .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() })
            .collect_vec();
        device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &self.group, entries: &entries })
    }
}
