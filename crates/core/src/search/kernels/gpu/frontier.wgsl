// One iteration of IDA* over zero-aware tables, as one wide frontier.
//
// A round is `expand` and then `turn`. It takes up to `width` nodes, and appends their surviving children to the other
// half of `nodes`. Nodes beyond the width go onto the stack, and a shortfall is filled from there. So every thread has
// the same work, and the order of the search is deep enough to keep the stack small.
//
// program.rs puts the constants in front. It also writes a line that has a name after a dollar sign once for each
// value of that name, because a driver keeps a node in registers only if no loop indexes it.

struct Control {
    // The host gives each batch a fresh number, and believes only a report that has it.
    batch: u32,
    width: u32,
    // At most STACK_CAPACITY.
    most_stacked: u32,
    // The nodes in the half of `nodes` that this round reads, and those on the stack.
    waiting: u32,
    stacked: u32,
    // `rounds`, `expanded` and `generated` wrap, and the host takes their differences.
    rounds: u32,
    expanded: u32,
    // Once set, it stays set: nodes were lost, and an empty frontier proves nothing.
    has_overflowed: u32,
    solved_root: u32,
    solved_trail: u32,
    // The survivors of this round so far.
    children: atomic<u32>,
    generated: atomic<u32>,
    is_solved: atomic<u32>,
}

// A pattern is one or two words of six 5-bit fields, which hold the table's cell of each label. A short pattern repeats
// its first cell in front, which changes no rank. The top two bits of the first word are the low two of its value.
// A view is its patterns, four words to a plane.
struct View {
    plane$plane: vec4<u32>,
}

// The head's words are:
//   x  the automaton's state, above four bits for the moves to try
//   y  the budget, a byte each: the blank's cell, the slack of each view, and the moves left
//   z  the number of the work unit
//   w  the trail: the first 15 moves below the unit's root, two bits each with the last lowest, under a leading 1
struct Node {
    first: View,
    second: View,
    head: vec4<u32>,
}

// A buffer holds one plane of all its nodes, then the next plane, so that neighbouring threads read neighbouring words.
@group(0) @binding(0) var<storage, read_write> control: Control;
@group(0) @binding(1) var<storage, read_write> nodes: array<vec4<u32>>;
@group(0) @binding(2) var<storage, read_write> stack: array<vec4<u32>>;
@group(0) @binding(3) var<storage, read> index: array<u32>;
@group(0) @binding(4 + $part) var<storage, read> tables$part: array<u32>;

// In its low half the workgroup's survivors, and in its high half all the children that it made.
var<workgroup> group_counts: atomic<u32>;
var<workgroup> group_start: u32;

fn load_node(at: u32) -> Node {
    var node: Node;
    node.first.plane$plane = nodes[$plane * 2u * CAPACITY + at];
    node.second.plane$plane = nodes[(PLANES + $plane) * 2u * CAPACITY + at];
    node.head = nodes[4u * PLANES * CAPACITY + at];
    return node;
}

fn store_node(at: u32, node: Node) {
    nodes[$plane * 2u * CAPACITY + at] = node.first.plane$plane;
    nodes[(PLANES + $plane) * 2u * CAPACITY + at] = node.second.plane$plane;
    nodes[4u * PLANES * CAPACITY + at] = node.head;
}

fn load_stacked(at: u32) -> Node {
    var node: Node;
    node.first.plane$plane = stack[$plane * STACK_CAPACITY + at];
    node.second.plane$plane = stack[(PLANES + $plane) * STACK_CAPACITY + at];
    node.head = stack[2u * PLANES * STACK_CAPACITY + at];
    return node;
}

fn store_stacked(at: u32, node: Node) {
    stack[$plane * STACK_CAPACITY + at] = node.first.plane$plane;
    stack[(PLANES + $plane) * STACK_CAPACITY + at] = node.second.plane$plane;
    stack[2u * PLANES * STACK_CAPACITY + at] = node.head;
}

fn word_of(view: View, at: u32) -> u32 {
    var word = 0u;
    word = select(word, view.plane$plane[at % 4u], at / 4u == $plane);
    return word;
}

fn pattern_of(view: View, number: u32) -> vec2<u32> {
    let at = number * PATTERN_WORDS;
    return vec2(word_of(view, at), select(0u, word_of(view, at + 1u), PATTERN_WORDS == 2u));
}

fn with_pattern(before: View, number: u32, pattern: vec2<u32>) -> View {
    let words = select(pattern.xxxx, pattern.xyxy, PATTERN_WORDS == 2u);
    var view: View;
    view.plane$plane = select(before.plane$plane, words, (vec4(0u, 1u, 2u, 3u) + 4u * $plane) / PATTERN_WORDS == vec4(number));
    return view;
}

// The lowest bit of each field, and of each field that a label uses.
const FIELDS = 0x02108421u;
const USED_FIELDS = vec2(FIELDS >> (5u * (6u - min(TILES, 6u))), FIELDS >> (5u * (12u - max(TILES, 6u))));

// The lowest bit of every field that holds `cell`. Adding 15 to a field's low four bits carries into the fifth unless
// they are all 0, and never into the next field.
fn fields_holding(pattern: vec2<u32>, cell: u32) -> vec2<u32> {
    let differences = pattern ^ vec2(cell * FIELDS);
    let low = vec2(15u * FIELDS);
    return (~(((differences & low) + low) | differences) >> vec2(4u)) & USED_FIELDS;
}

fn cell_of(pattern: vec2<u32>, label: u32) -> u32 {
    return (select(pattern.x, pattern.y, label >= 6u) >> (5u * (label % 6u))) & 31u;
}

// A board's cell in the table of each pattern of a view, a byte each.
fn table_cells(view: u32, cell: u32) -> vec2<u32> {
    let at = TABLE_CELLS + 2u * (32u * view + cell);
    return vec2(index[at], index[at + 1u]);
}

fn byte_of(bytes: vec2<u32>, at: u32) -> u32 {
    return (select(bytes.x, bytes.y, at >= 4u) >> (8u * (at % 4u))) & 255u;
}

// The factorials of 0 to 7, in 16 bits each.
fn factorial(n: u32) -> u32 {
    let is_second_pair = (n & 2u) != 0u;
    let pair = select(select(0x00010001u, 0x00060002u, is_second_pair), select(0x00780018u, 0x13b002d0u, is_second_pair), n >= 4u);
    return (pair >> (16u * (n & 1u))) & 0xffffu;
}

// What a label adds to the rank, as in pdb/index/order.rs.
fn rank_part(occupied: u32, smaller: u32, cell: u32) -> u32 {
    return countOneBits((smaller >> 1u) >> cell) * factorial(countOneBits((occupied >> 1u) >> cell));
}

// As in heuristic/additive/flat_index.rs.
fn cohort_of(occupied: u32, blank: u32, high_start: u32) -> u32 {
    var record: vec2<u32>;
    if IS_DIRECT == 1u {
        let word = index[RECORDS + occupied];
        record = vec2(word & 0xffffu, word >> 16u);
    } else {
        let place = index[LOW + (occupied & ((1u << LOW_BITS) - 1u))] + index[HIGH + high_start + (occupied >> LOW_BITS)];
        record = vec2(index[RECORDS + 2u * place], index[RECORDS + 2u * place + 1u]);
    }
    return record.x + ((index[REGION_MAPS + record.y + blank / 8u] >> (4u * (blank % 8u))) & 15u);
}

fn table_word(address: u32) -> u32 {
    var word = 0u;
    if address >> BINDING_BITS == $part { word = tables$part[address & ((1u << BINDING_BITS) - 1u)]; }
    return word;
}

// What a move changes in one view.
struct Change {
    number: u32,
    pattern: vec2<u32>,
    // 1 if the pattern's value rose, and 0 if it fell.
    rise: u32,
}

// Moves the tile in the cell `source` to the cell `blank`, and looks its pattern up.
fn look_up(patterns: View, view: u32, source: u32, blank: u32) -> Change {
    let sources = table_cells(view, source);
    var number = 0u;
    var pattern = vec2(0u);
    if any(fields_holding(pattern_of(patterns, $pattern), byte_of(sources, $pattern)) != vec2(0u)) { number = $pattern; pattern = pattern_of(patterns, $pattern); }
    let vacated = byte_of(sources, number);
    pattern ^= fields_holding(pattern, vacated) * (vacated ^ byte_of(table_cells(view, blank), number));

    var occupied = 0u;
    occupied |= 1u << cell_of(pattern, $label);
    var smaller = 0u;
    var rank = 0u;
    rank += rank_part(occupied, smaller, cell_of(pattern, $label)); smaller |= 1u << cell_of(pattern, $label);

    // The table's first word, the words in its rows, and where its part of the index starts.
    let facts = PATTERN_FACTS + 4u * (8u * view + number);
    let cohort = cohort_of(occupied, vacated, index[facts + 2u]);
    let bit = (table_word(index[facts] + rank * index[facts + 1u] + cohort / 32u) >> (cohort % 32u)) & 1u;

    // The table holds bit 1 of the value. If that differs from bit 1 of a value that rose, the value fell.
    let raised = pattern.x + (1u << 30u);
    let fell = bit ^ (raised >> 31u);
    return Change(number, vec2(raised ^ (fell << 31u), pattern.y), fell ^ 1u);
}

struct Child {
    is_kept: bool,
    first: Change,
    second: Change,
    head: vec4<u32>,
}

fn view_of(node: Node, view: u32) -> View {
    var chosen: View;
    chosen.plane$plane = select(node.first.plane$plane, node.second.plane$plane, view == 1u);
    return chosen;
}

fn either(change: Change, other: Change, takes_other: bool) -> Change {
    return Change(
        select(change.number, other.number, takes_other),
        select(change.pattern, other.pattern, takes_other),
        select(change.rise, other.rise, takes_other),
    );
}

fn slack(budget: u32, view: u32) -> u32 {
    return (budget >> (8u + 8u * view)) & 255u;
}

// The child that the lowest of a set of moves makes, if it is within the bound.
fn child_of(node: Node, moves: u32) -> Child {
    var child: Child;
    if moves == 0u { return child; }
    let step = firstTrailingBit(moves);
    let budget = node.head.y;
    let blank = budget & 255u;
    // Up, left, right, down.
    let stride = select(COLS, 1u, step == 1u || step == 2u);
    let source = select(blank - stride, blank + stride, step >= 2u);

    // The view with less slack is likelier to prune, and then the other is never read.
    let tighter = u32(slack(budget, 1u) < slack(budget, 0u));
    let earlier = look_up(view_of(node, tighter), tighter, source, blank);
    if earlier.rise > slack(budget, tighter) { return child; }
    let later = look_up(view_of(node, tighter ^ 1u), tighter ^ 1u, source, blank);
    if later.rise > slack(budget, tighter ^ 1u) { return child; }

    child.is_kept = true;
    child.first = either(earlier, later, tighter == 1u);
    child.second = either(later, earlier, tighter == 1u);
    let spent = budget - blank + source - (child.first.rise << 8u) - (child.second.rise << 16u) - (1u << 24u);
    let pruning = index[AUTOMATON + 4u * (node.head.x >> 4u) + step] & (index[LEGAL_MOVES + source] | ~15u);
    let trail = select(node.head.w, (node.head.w << 2u) | step, node.head.w < (1u << 30u));
    child.head = vec4(pruning, spent, node.head.z, trail);

    // The first view's sum is the moves left less twice its slack, and it is 0 only at the goal.
    if spent >> 24u == 2u * slack(spent, 0u) {
        if atomicExchange(&control.is_solved, 1u) == 0u {
            control.solved_root = node.head.z;
            control.solved_trail = trail;
        }
    }
    return child;
}

// Returns the place for the next child.
fn append(at: u32, parent: Node, child: Child) -> u32 {
    if !child.is_kept { return at; }
    let first = with_pattern(parent.first, child.first.number, child.first.pattern);
    store_node(at, Node(first, with_pattern(parent.second, child.second.number, child.second.pattern), child.head));
    return at + 1u;
}

fn without_lowest(moves: u32) -> u32 {
    return moves & (moves - 1u);
}

@compute @workgroup_size(WORKGROUP)
fn expand(@builtin(global_invocation_id) id: vec3<u32>, @builtin(local_invocation_index) place_in_group: u32) {
    // Some drivers do not zero a workgroup's memory.
    if place_in_group == 0u { atomicStore(&group_counts, 0u); }
    workgroupBarrier();

    let waiting = control.waiting;
    let stacked = control.stacked;
    let width = control.width;
    let parents = (control.rounds % 2u) * CAPACITY;
    // A thread that gets no node has one with no moves.
    var node: Node;
    if id.x < waiting {
        node = load_node(parents + id.x);
    } else if id.x - waiting < stacked {
        node = load_stacked(stacked - 1u - (id.x - waiting));
    }
    // A round either takes from the stack or adds to it, never both. `turn` notices what does not fit.
    for (var surplus = id.x; width + surplus < waiting && stacked + surplus < STACK_CAPACITY; surplus += width) {
        store_stacked(stacked + surplus, load_node(parents + width + surplus));
    }

    let moves = node.head.x & 15u;
    let a = child_of(node, moves);
    let b = child_of(node, without_lowest(moves));
    let c = child_of(node, without_lowest(without_lowest(moves)));
    let d = child_of(node, without_lowest(without_lowest(without_lowest(moves))));

    // A workgroup claims room for all its children with one add to the device's count.
    let kept = u32(a.is_kept) + u32(b.is_kept) + u32(c.is_kept) + u32(d.is_kept);
    let offset = atomicAdd(&group_counts, kept | (countOneBits(moves) << 16u)) & 0xffffu;
    workgroupBarrier();
    if place_in_group == 0u {
        let counts = atomicLoad(&group_counts);
        if counts != 0u {
            group_start = atomicAdd(&control.children, counts & 0xffffu);
            atomicAdd(&control.generated, counts >> 16u);
        }
    }
    workgroupBarrier();
    var at = CAPACITY - parents + group_start + offset;
    at = append(at, node, a);
    at = append(at, node, b);
    at = append(at, node, c);
    at = append(at, node, d);
}

@compute @workgroup_size(1)
fn turn() {
    let total = control.waiting + control.stacked;
    let taken = min(total, control.width);
    control.expanded += taken;
    control.stacked = total - taken;
    control.waiting = atomicExchange(&control.children, 0u);
    control.rounds += 1u;
    if control.stacked > control.most_stacked { control.has_overflowed = 1u; }
    // The search is over either way, so the rounds that are already submitted get nothing to do.
    if control.has_overflowed != 0u || atomicLoad(&control.is_solved) != 0u {
        control.stacked = 0u;
        control.waiting = 0u;
    }
}
