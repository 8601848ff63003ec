//! One heuristic on the device: its tables, its index, and the shader that is compiled for them.

use wgpu::{Buffer, ComputePipeline};

use super::{
    adapter::Adapter,
    encoding::{self, LEGEND_WORDS, NodeForm},
    fault::{Fault, Injected},
    frontier::{Frontier, WORKGROUP},
};
use crate::{Shape, heuristic::additive::Additive, pdb::TableId, search::kernels::scalar::ScalarTree, words};

/// The bindings of the frontier, and the index. The tables come after them.
const OTHER_BINDINGS: usize = 4;

/// What a program depends on.
#[derive(PartialEq, Eq)]
pub(super) struct Subject {
    shape: Shape,
    tables: Vec<TableId>,
    pub form: NodeForm,
}

impl Subject {
    pub fn of(tree: &ScalarTree<Additive>) -> Result<Subject, Fault> {
        let form = NodeForm::of(tree.estimator.views(&tree.root.position));
        let form =
            form.ok_or_else(|| Fault::DoesNotFit("the partition has more patterns than a GPU's node holds".into()))?;
        let tables = tree.estimator.tables.iter().map(|table| table.id()).collect();
        Ok(Subject { shape: tree.root.position.shape(), tables, form })
    }
}

pub(super) struct Program {
    pub subject: Subject,
    pub frontier: Frontier,
    /// The legend, the automaton, and the flat index.
    index: Buffer,
    /// The first word of each table, if all were laid end to end.
    starts: Vec<usize>,
    expand: ComputePipeline,
    turn: ComputePipeline,
    bindings: wgpu::BindGroup,
}

impl Program {
    pub fn load(
        adapter: &Adapter,
        subject: Subject,
        tree: &ScalarTree<Additive>,
        injected: Option<Injected>,
    ) -> Result<Program, Fault> {
        let additive = tree.estimator;
        let form = subject.form;
        let (flat_index, parts) = additive.flat_index.as_ref().expect("the batched kernel serves this tree").parts();
        let flat_start = LEGEND_WORDS + tree.automaton.words().len();
        let tables = SplitTables::upload(adapter, additive, injected)?;
        let index = adapter.storage(4 * (flat_start + flat_index.len()) as u64)?;
        adapter.write(&index, LEGEND_WORDS, tree.automaton.words());
        adapter.write(&index, flat_start, flat_index);
        let frontier = Frontier::new(adapter, form, injected)?;

        let constants = [
            ("WORKGROUP", WORKGROUP as usize),
            ("CAPACITY", frontier.capacity as usize),
            ("STACK_CAPACITY", frontier.stack_capacity as usize),
            ("COLS", subject.shape.cols()),
            ("TILES", form.tiles),
            ("PATTERN_WORDS", form.words_in_a_pattern()),
            ("PLANES", form.planes_in_a_view()),
            ("BINDING_BITS", tables.binding_words.ilog2() as usize),
            ("TABLE_CELLS", encoding::TABLE_CELLS),
            ("PATTERN_FACTS", encoding::PATTERN_FACTS),
            ("LEGAL_MOVES", encoding::LEGAL_MOVES),
            ("AUTOMATON", LEGEND_WORDS),
            ("RECORDS", flat_start + parts.records.start),
            ("REGION_MAPS", flat_start + parts.region_maps.start),
            ("LOW", flat_start + parts.low.start),
            ("HIGH", flat_start + parts.high.start),
            ("LOW_BITS", parts.low_bits as usize),
            ("IS_DIRECT", parts.is_direct.into()),
        ];
        let repeats = [
            ("$plane", form.planes_in_a_view()),
            ("$pattern", form.patterns),
            ("$label", form.tiles),
            ("$part", tables.buffers.len()),
        ];
        let buffers: Vec<&Buffer> = frontier.buffers().into_iter().chain([&index]).chain(&tables.buffers).collect();
        let ([expand, turn], bindings) = compile(&adapter.device, &shader(&constants, &repeats), &buffers);
        adapter.check()?;
        Ok(Program { subject, frontier, index, starts: tables.starts, expand, turn, bindings })
    }

    /// Tells the shader which tree its nodes are of.
    pub fn aim_at(&self, adapter: &Adapter, tree: &ScalarTree<Additive>) {
        let (_, parts) = tree.estimator.flat_index.as_ref().expect("the batched kernel serves this tree").parts();
        adapter.write(
            &self.index,
            0,
            &encoding::legend(tree.estimator, &tree.root.position, &self.starts, &parts.high_starts),
        );
    }

    /// The commands for this many rounds of a frontier of this width.
    pub fn rounds(&self, adapter: &Adapter, rounds: u32, width: u32) -> wgpu::CommandEncoder {
        let mut commands = adapter.device.create_command_encoder(&Default::default());
        let mut pass = commands.begin_compute_pass(&Default::default());
        pass.set_bind_group(0, &self.bindings, &[]);
        for _ in 0..rounds {
            pass.set_pipeline(&self.expand);
            pass.dispatch_workgroups(width / WORKGROUP, 1, 1);
            pass.set_pipeline(&self.turn);
            pass.dispatch_workgroups(1, 1, 1);
        }
        drop(pass);
        commands
    }
}

/// The tables' words as they are in their files, laid end to end and cut into buffers that the device can bind.
struct SplitTables {
    buffers: Vec<Buffer>,
    /// A power of two.
    binding_words: usize,
    starts: Vec<usize>,
}

impl SplitTables {
    fn upload(adapter: &Adapter, additive: &Additive, injected: Option<Injected>) -> Result<SplitTables, Fault> {
        let total: usize = additive.tables.iter().map(|table| table.words().len()).sum();
        let binding_words = match injected {
            Some(Injected::SmallBindings) => 1 << (total / 2).ilog2(),
            _ => 1 << (adapter.binding_bytes / 4).min(1 << 28).ilog2(),
        };
        let count = total.div_ceil(binding_words);
        if OTHER_BINDINGS + count > adapter.most_bindings || u32::try_from(total).is_err() {
            return Err(Fault::DoesNotFit(format!("the GPU cannot bind {} of tables", words::bytes(4 * total as u64))));
        }
        let sizes = (0..count).map(|part| 4 * binding_words.min(total - part * binding_words) as u64);
        let buffers = sizes.map(|size| adapter.storage(size)).collect::<Result<Vec<_>, _>>()?;
        let (mut starts, mut end) = (Vec::new(), 0);
        for table in &additive.tables {
            starts.push(end);
            let mut rest = table.words();
            while !rest.is_empty() {
                let piece;
                (piece, rest) = rest.split_at(rest.len().min(binding_words - end % binding_words));
                if injected != Some(Injected::WrongTables) {
                    adapter.write(&buffers[end / binding_words], end % binding_words, piece);
                }
                end += piece.len();
            }
        }
        Ok(SplitTables { buffers, binding_words, starts })
    }
}

/// The shader's text, with its constants in front. A line that names a repeat is written once for each of its values.
fn shader(constants: &[(&str, usize)], repeats: &[(&str, usize)]) -> String {
    let mut text: String = constants.iter().map(|(name, value)| format!("const {name} = {value}u;\n")).collect();
    for line in include_str!("frontier.wgsl").split_inclusive('\n') {
        match repeats.iter().find(|(name, _)| line.contains(name)) {
            Some(&(name, count)) => text.extend((0..count).map(|value| line.replace(name, &value.to_string()))),
            None => text += line,
        }
    }
    text
}

/// Compiles the two entry points, and binds the buffers in order.
fn compile(device: &wgpu::Device, source: &str, buffers: &[&Buffer]) -> ([ComputePipeline; 2], wgpu::BindGroup) {
    const WRITTEN_BINDINGS: u32 = 3;
    let slot = |binding| {
        let ty = wgpu::BufferBindingType::Storage { read_only: binding >= WRITTEN_BINDINGS };
        let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        wgpu::BindGroupLayoutEntry { binding, visibility: wgpu::ShaderStages::COMPUTE, ty, count: None }
    };
    let slots: Vec<_> = (0..buffers.len() as u32).map(slot).collect();
    let group = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &slots });
    let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(&group)], ..Default::default() };
    let layout = device.create_pipeline_layout(&layout);
    let source = wgpu::ShaderSource::Wgsl(source.into());
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let pipelines = ["expand", "turn"].map(|name| {
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&layout),
            module: &module,
            entry_point: Some(name),
            compilation_options: Default::default(),
            cache: None,
        })
    });
    let bound = (0..)
        .zip(buffers)
        .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() });
    let entries: Vec<_> = bound.collect();
    (pipelines, device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &group, entries: &entries }))
}
