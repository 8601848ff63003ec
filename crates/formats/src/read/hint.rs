//! Notices boards that are unsolvable as they were read, and would be solvable if read in another way.

use std::sync::Arc;

use taquin_core::{
    Board, Cost, Error, Goal, Problem, Remedy, Wording,
    batch::{Job, Task},
};

use super::{
    dialect::{BlankSpelling, LineLayout, from_columns},
    record::{ReadError, Record},
};

/// Another way to read a file.
#[derive(Clone, Debug)]
enum Alternative {
    Goal(Goal),
    ByColumns,
}

impl Alternative {
    fn suits(&self, task: &Task) -> bool {
        let board = task.board();
        let cost = task.problem.cost();
        let problem = match self {
            Alternative::Goal(goal) => Problem::new(board, goal, cost),
            Alternative::ByColumns => {
                task.problem.restarted_at(&board.rearranged(from_columns(board.shape(), board.tiles())))
            }
        };
        problem.is_ok_and(|problem| problem.is_solvable())
    }

    fn remedy(&self) -> Remedy {
        match self {
            Alternative::Goal(goal) => Remedy::UseGoal(goal.to_string()),
            Alternative::ByColumns => Remedy::UseLayout(LineLayout::Columns.name()),
        }
    }
}

/// The error for a record whose title speaks of positions. Public files have that title over both layouts.
pub(super) fn both_readings(record: &Record, default_goal: &Goal) -> ReadError {
    let as_positions = |board: &Board| {
        let cells = board.tiles().len();
        let lowered = if record.blank == BlankSpelling::Largest { cells - 1 } else { 0 };
        let cell_of = |&tile: &u8| ((usize::from(tile) + lowered) % cells) as u8;
        let cells = Board::new(board.shape(), board.tiles().iter().map(cell_of).collect::<Vec<_>>()).ok()?;
        Some(board.rearranged(cells.cells_by_tile()))
    };
    let is_solvable =
        |board: &Board, goal: &Goal| Problem::new(board, goal, &Cost::SingleTile).is_ok_and(|it| it.is_solvable());
    let goal = record.goal.as_ref().unwrap_or(default_goal);
    let goal_by_positions = match &record.goal {
        Some(Goal::Board(own)) => as_positions(own).map_or(goal.clone(), Goal::Board),
        _ => goal.clone(),
    };
    let by_positions = as_positions(&record.board).is_some_and(|board| is_solvable(&board, &goal_by_positions));
    let solvable = match (is_solvable(&record.board, goal), by_positions) {
        (true, true) => "both readings are",
        (true, false) => "only the first reading is",
        (false, true) => "only the second reading is",
        (false, false) => "neither reading is",
    };
    let cause =
        format!("under this title the values may be each cell's tile, or each tile's cell; {solvable} solvable");
    ReadError::on_line(record.line, &Error::invalid(cause).with_remedy(Remedy::ChooseRowsOrPositions))
}

/// Counts how a file's boards would fare if they counted their tiles from 0, with the highest value for the blank.
#[derive(Clone, Debug, Default)]
struct HighestAsBlank {
    boards: u64,
    unsolvable: u64,
    unsolvable_under_it: u64,
    highest: usize,
}

impl HighestAsBlank {
    fn add(&mut self, task: &Task) {
        // A reading that has failed this often is dropped, so that a sound file does not pay for it.
        if self.unsolvable_under_it > 10 + self.boards / 10 {
            return;
        }
        let board = task.board();
        let cells = task.board().tiles().len();
        let renumbered = board.tiles().iter().map(|&tile| ((usize::from(tile) + 1) % cells) as u8);
        let problem =
            Board::new(board.shape(), renumbered.collect::<Vec<_>>()).map(|it| task.problem.restarted_at(&it));
        self.boards += 1;
        self.unsolvable += u64::from(!task.problem.is_solvable());
        self.unsolvable_under_it += u64::from(task.has_own_goal || !problem.flatten().is_ok_and(|it| it.is_solvable()));
        self.highest = cells - 1;
    }

    /// Half of all boards are solvable under any reading, so a few show nothing.
    fn is_likely(&self) -> bool {
        let has_many = self.unsolvable >= 3 && 2 * self.unsolvable > self.boards || self.unsolvable >= 10;
        has_many && 10 * self.unsolvable_under_it <= self.unsolvable
    }
}

/// Watches jobs go by, and names every other reading that would suit a file in which no board is solvable.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct ReadingHint {
    is_goal_chosen: bool,
    wording: Wording,
    source: Option<Arc<str>>,
    /// The readings that suit every board of the file so far.
    suited: Vec<Alternative>,
    /// How many boards it has had, while none of them is solvable.
    unsolvable: Option<u64>,
    /// Its second board, while every second board is that one, as a goal that follows each start would be.
    second: Option<Board>,
    highest_as_blank: HighestAsBlank,
}

impl ReadingHint {
    /// A user who has chosen the goal gets no hints of other goals.
    pub fn new(is_goal_chosen: bool, wording: Wording) -> Self {
        let (source, suited, unsolvable, second, highest_as_blank) = Default::default();
        ReadingHint { is_goal_chosen, wording, source, suited, unsolvable, second, highest_as_blank }
    }

    /// Takes account of the next job. If that starts another file, gives the hint for the last one.
    pub fn add(&mut self, job: &Job) -> Option<String> {
        let task = job.task.as_ref().ok()?;
        let mut hint = None;
        if self.source.as_ref() != Some(&job.source) {
            hint = self.finish();
            self.source = Some(job.source.clone());
            let all = [Alternative::Goal(Goal::BlankFirst), Alternative::Goal(Goal::Snail), Alternative::ByColumns];
            self.suited = all.into_iter().filter(|_| !self.is_goal_chosen).collect();
            self.unsolvable = Some(0).filter(|_| !self.is_goal_chosen);
        }
        self.highest_as_blank.add(task);
        self.unsolvable =
            self.unsolvable.filter(|_| !task.has_own_goal && !task.problem.is_solvable()).map(|it| it + 1);
        self.suited.retain(|alternative| self.unsolvable.is_some() && alternative.suits(task));
        match self.unsolvable {
            Some(2) => self.second = Some(task.board().clone()),
            Some(count) if count % 2 == 0 => drop(self.second.take_if(|second| second != task.board())),
            _ => {}
        }
        hint
    }

    /// Whether the file so far is due a hint.
    pub fn is_likely(&self) -> bool {
        !self.suited.is_empty()
    }

    /// The hint for the last file, if it is due one.
    pub fn finish(&mut self) -> Option<String> {
        let counted = std::mem::take(&mut self.highest_as_blank);
        let blank = counted.is_likely().then_some(Remedy::UseBlank(counted.highest));
        // Two boards that cannot reach the goal can reach each other, so any even count of them would do as pairs.
        let is_even = self.unsolvable.take().is_some_and(|count| count % 2 == 0);
        let in_pairs = is_even && (self.second.take().is_some() || self.suited.is_empty());
        let remedies = in_pairs
            .then_some(Remedy::UsePairs)
            .into_iter()
            .chain(self.suited.drain(..).map(|it| it.remedy()))
            .chain(blank);
        let remedies: Vec<String> = remedies.map(|remedy| (self.wording)(&remedy)).collect();
        let source = self.source.take().filter(|_| !remedies.is_empty())?;
        let remedies = remedies.join(", or with ");
        Some(if counted.unsolvable == counted.boards || !counted.is_likely() {
            format!("no board in {source} can reach the goal as it was read; all could with {remedies}")
        } else {
            let unsolvable = counted.unsolvable;
            let boards = counted.boards;
            format!("{unsolvable} of the {boards} boards in {source} cannot reach the goal, and could with {remedies}")
        })
    }
}
