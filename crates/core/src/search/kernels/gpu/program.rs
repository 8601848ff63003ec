//! One heuristic on the device: its tables, its index, and the shader that is compiled for them.

use std::sync::Arc;

use itertools::Itertools;
use wgpu::Buffer;

use super::{
    adapter::Adapter,
    encoding::{self, LEGEND_WORDS, NodeForm},
    fault::{Fault, Injected},
    frontier::{Frontier, WORKGROUP},
    shader::Shader,
};
use crate::{
    Shape,
    heuristic::additive::{Additive, FlatIndex},
    pdb::PatternTable,
    search::kernels::scalar::ScalarTree,
    words,
};

/// The bindings of the frontier, and the index. The tables come after them.
const OTHER_BINDINGS: usize = 4;

/// What a program depends on. It borrows nothing, so a thread that outlives the search can load it.
#[derive(Clone)]
pub struct Subject {
    shape: Shape,
    tables: Vec<Arc<PatternTable>>,
    flat_index: Arc<FlatIndex>,
    automaton: &'static [u32],
    pub form: NodeForm,
}

impl Subject {
    pub fn of(tree: &ScalarTree<Additive>) -> Result<Subject, Fault> {
        let form = NodeForm::of(tree.estimator.views(&tree.root.position));
        Ok(Subject {
            shape: tree.root.position.shape(),
            tables: tree.estimator.tables.clone(),
            flat_index: tree.estimator.flat_index.clone().expect("the batched kernel serves this tree"),
            automaton: tree.automaton.words(),
            form: form
                .ok_or_else(|| Fault::DoesNotFit("the partition has more patterns than a GPU's node holds".into()))?,
        })
    }
}

impl PartialEq for Subject {
    fn eq(&self, other: &Subject) -> bool {
        (self.shape, self.form, self.automaton.len()) == (other.shape, other.form, other.automaton.len())
            && self.tables.iter().map(|table| table.id).eq(other.tables.iter().map(|table| table.id))
    }
}

pub struct Program {
    pub subject: Subject,
    pub frontier: Frontier,
    pub shader: Shader,
    /// The legend, the automaton, and the flat index.
    index: Buffer,
    /// The first word of each table, if all were laid end to end.
    starts: Vec<usize>,
    bindings: wgpu::BindGroup,
}

impl Program {
    /// Keeps the frontier and the shader of the `last` program, if they suit this one.
    pub fn load(
        adapter: &Adapter,
        subject: Subject,
        last: Option<Program>,
        injected: Option<Injected>,
    ) -> Result<Program, Fault> {
        let form = subject.form;
        let (frontier, shader) =
            last.filter(|last| last.subject.form == form).map(|last| (last.frontier, last.shader)).unzip();
        let (flat_index, parts) = subject.flat_index.parts();
        let flat_start = LEGEND_WORDS + subject.automaton.len();
        let tables = SplitTables::upload(adapter, &subject.tables, injected)?;
        let index = adapter.storage(4 * (flat_start + flat_index.len()) as u64)?;
        adapter.write(&index, LEGEND_WORDS, subject.automaton);
        adapter.write(&index, flat_start, flat_index);
        let frontier = frontier.map_or_else(|| Frontier::new(adapter, form, injected), Ok)?;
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
        let buffers = frontier.buffers().into_iter().chain([&index]).chain(&tables.buffers).collect_vec();
        let source = Shader::source(&constants, &repeats);
        let shader = shader.filter(|shader| shader.source == source);
        let shader = shader.unwrap_or_else(|| Shader::compile(&adapter.device, source, buffers.len()));
        let bindings = shader.bind(&adapter.device, &buffers);
        adapter.check()?;
        Ok(Program { subject, frontier, shader, index, starts: tables.starts, bindings })
    }

    /// Tells the shader which tree its nodes are of.
    pub fn aim_at(&self, adapter: &Adapter, tree: &ScalarTree<Additive>) {
        let (_, parts) = self.subject.flat_index.parts();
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
            pass.set_pipeline(&self.shader.expand);
            pass.dispatch_workgroups(width / WORKGROUP, 1, 1);
            pass.set_pipeline(&self.shader.turn);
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
    fn upload(
        adapter: &Adapter,
        tables: &[Arc<PatternTable>],
        injected: Option<Injected>,
    ) -> Result<SplitTables, Fault> {
        let total: usize = tables.iter().map(|table| table.words().len()).sum();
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
        for table in tables {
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
            adapter.flush();
        }
        Ok(SplitTables { buffers, binding_words, starts })
    }
}
