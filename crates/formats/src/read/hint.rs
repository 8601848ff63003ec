//! Notices boards that are unsolvable as they were read, and would be solvable if read in another way.

use std::{mem, sync::Arc};

use itertools::{Itertools, chain};
use taquin_core::{
    Board, Cost, Goal, Problem, Remedy, Wording,
    batch::{Job, Task},
    invalid,
};

use super::{
    dialect::{BlankSpelling, from_columns},
    record::{ReadError, Record},
};

/// Whether the task would be solvable after a remedy that names another goal, or else the layout by columns.
fn is_mended_by(task: &Task, remedy: &Remedy) -> bool {
    let board = task.board();
    let problem = match remedy {
        Remedy::UseGoal(name) => Problem::new(board, &Goal::named(name).unwrap_or_default(), task.problem.cost()),
        _ => task.problem.restarted_at(&board.rearranged(from_columns(board.shape(), board.tiles()))),
    };
    problem.is_ok_and(|problem| problem.is_solvable())
}

/// The error for a record whose title speaks of positions. Public files have that title over both layouts.
pub fn both_readings(record: &Record, default_goal: &Goal) -> ReadError {
    let as_positions = |board: &Board| {
        let cells = board.tiles().len();
        let lowered = if record.blank == BlankSpelling::Largest { cells - 1 } else { 0 };
        let cell_of = |&tile: &u8| ((usize::from(tile) + lowered) % cells) as u8;
        let cells = Board::new(board.shape(), board.tiles().iter().map(cell_of).collect_vec()).ok()?;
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
        invalid!("under this title the values may be each cell's tile, or each tile's cell; {solvable} solvable");
    ReadError::on_line(record.line, &cause.with_remedy(Remedy::ChooseRowsOrPositions))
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
        let cells = board.tiles().len();
        let renumbered = board.tiles().iter().map(|&tile| ((usize::from(tile) + 1) % cells) as u8);
        let problem = Board::new(board.shape(), renumbered.collect_vec()).map(|it| task.problem.restarted_at(&it));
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
    suited: Vec<Remedy>,
    /// How many boards the file has had, while none of them is solvable.
    unsolvable: Option<u64>,
    /// The file's second board, while every second board is that one, as a goal that follows each start would be.
    second: Option<Board>,
    highest_as_blank: HighestAsBlank,
}

impl ReadingHint {
    /// A user who has chosen the goal gets no hints of other goals.
    pub fn new(is_goal_chosen: bool, wording: Wording) -> Self {
        ReadingHint {
            is_goal_chosen,
            wording,
            source: None,
            suited: Vec::new(),
            unsolvable: None,
            second: None,
            highest_as_blank: HighestAsBlank::default(),
        }
    }

    /// Takes account of the next job. If that starts another file, gives the hint for the last one.
    pub fn add(&mut self, job: &Job) -> Option<String> {
        let task = job.task.as_ref().ok()?;
        let mut hint = None;
        if self.source.as_ref() != Some(&job.source) {
            hint = self.finish();
            self.source = Some(job.source.clone());
            self.suited = vec![
                Remedy::UseGoal("blank-first".into()),
                Remedy::UseGoal("snail".into()),
                Remedy::UseLayout("columns"),
            ];
            self.unsolvable = Some(0).filter(|_| !self.is_goal_chosen);
        }
        self.highest_as_blank.add(task);
        self.unsolvable =
            self.unsolvable.filter(|_| !task.has_own_goal && !task.problem.is_solvable()).map(|it| it + 1);
        self.suited.retain(|remedy| self.unsolvable.is_some() && is_mended_by(task, remedy));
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
        let counted = mem::take(&mut self.highest_as_blank);
        let blank = counted.is_likely().then_some(Remedy::UseBlank(counted.highest));
        // Two boards that cannot reach the goal can reach each other, so any even count of them would do as pairs.
        let is_even = self.unsolvable.take().is_some_and(|count| count % 2 == 0);
        let in_pairs = is_even && (self.second.take().is_some() || self.suited.is_empty());
        let remedies = chain!(in_pairs.then_some(Remedy::UsePairs), self.suited.drain(..), blank);
        let remedies = remedies.map(|remedy| (self.wording)(&remedy)).join(", or with ");
        let source = self.source.take().filter(|_| !remedies.is_empty())?;
        let HighestAsBlank { boards, unsolvable, .. } = counted;
        Some(if unsolvable == boards || !counted.is_likely() {
            format!("no board in {source} can reach the goal as it was read; all could with {remedies}")
        } else {
            format!("{unsolvable} of the {boards} boards in {source} cannot reach the goal, and could with {remedies}")
        })
    }
}
