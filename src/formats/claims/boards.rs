//! Solutions that show the board after each move.

use std::{
    collections::VecDeque,
    io::{self, Cursor, Read},
    sync::Arc,
};

use parking_lot::Mutex;

use super::{Written, phrases, source::Source};
use crate::{
    Board, Error,
    batch::Job,
    formats::{BoardParser, BoardReader},
    judge::{Body, Solution, Steps},
};

enum Item {
    Board(Board),
    /// Something that the reader of boards refused. It matters only if it leaves a gap in a sequence.
    Fault(Error),
    NoSolution(Body),
    Length(usize),
}

type Items = VecDeque<(u64, Item)>;

/// Hands the lines on to a reader of boards, and notes what their words say on the way.
struct Listener {
    source: Source,
    line: u64,
    text: Cursor<String>,
    said: Arc<Mutex<Items>>,
}

impl Read for Listener {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.text.position() == self.text.get_ref().len() as u64
            && let Some((line, text)) = self.source.next()
        {
            let said =
                phrases::no_solution(&text).map(Item::NoSolution).or(phrases::stated_length(&text).map(Item::Length));
            self.said.lock().extend(said.map(|item| (line, item)));
            // Comments are left out of the source, and their lines must still count.
            let comments = "#\n".repeat((line - std::mem::replace(&mut self.line, line) - 1) as usize);
            self.text = Cursor::new(format!("{comments}{text}\n"));
        }
        self.text.read(buffer)
    }
}

/// What the boards among a file's first lines show.
pub(super) struct Survey {
    /// One of them is the start or the goal of a job.
    pub has_a_job: bool,
    /// And one follows from the board above it by a move.
    pub has_a_move: bool,
}

pub(super) struct BoardSequences {
    boards: BoardReader<Listener>,
    said: Arc<Mutex<Items>>,
    ahead: Items,
}

fn parser(jobs: &[Job]) -> BoardParser {
    BoardParser::new(None, jobs.iter().flat_map(|job| &job.task).any(|task| !task.board().is_whole_set()))
}

impl BoardSequences {
    pub fn survey(source: &Source, jobs: &[Job]) -> Survey {
        let text: String = source.ahead.iter().take(2000).flat_map(|(_, line)| [line, "\n"]).collect();
        let boards: Vec<Board> =
            parser(jobs).apply(BoardReader::new(text.as_bytes())).flatten().map(|it| it.board).collect();
        let mut tasks = jobs.iter().flat_map(|job| &job.task).filter(|task| task.problem.is_solvable()).take(2);
        let has_a_job = tasks.any(|task| boards.iter().any(|it| it == task.board() || task.problem.is_goal(it)));
        let is_a_job = |board: &Board| jobs.iter().flat_map(|job| &job.task).any(|task| task.board() == board);
        let is_a_move = |pair: &[Board]| pair[0].move_to(&pair[1]).is_some() && !is_a_job(&pair[1]);
        Survey { has_a_job, has_a_move: has_a_job && boards.windows(2).any(is_a_move) }
    }

    pub fn new(source: Source, jobs: &[Job]) -> BoardSequences {
        let said = Arc::default();
        let listener = Listener { source, line: 0, text: Cursor::default(), said: Arc::clone(&said) };
        BoardSequences { boards: parser(jobs).apply(BoardReader::new(listener)), said, ahead: Items::new() }
    }

    /// Brings the next board into view, behind the phrases above it.
    fn peek(&mut self) -> Option<&(u64, Item)> {
        if self.ahead.is_empty() {
            let next = self.boards.next().map(|read| match read {
                Ok(record) => (record.line, Item::Board(record.board)),
                Err(fault) => (fault.line, Item::Fault(Error::invalid(fault.cause))),
            });
            let mut said = self.said.lock();
            let above = said.partition_point(|(line, _)| next.as_ref().is_none_or(|next| *line <= next.0));
            self.ahead.extend(said.drain(..above).chain(next));
        }
        self.ahead.front()
    }

    /// The claim for `job`, which ends where that for `next_job` begins.
    pub fn next(&mut self, job: Option<&Job>, next_job: Option<&Job>) -> Option<Written> {
        let [task, next_task] = [job, next_job].map(|job| job.and_then(|job| job.task.as_ref().ok()));
        let (mut boards, mut stated_length, mut no_solution) = (Vec::<Board>::new(), None, None);
        let (mut first_line, mut fault) = (None, None);
        while no_solution.is_none()
            && let Some((_, item)) = self.peek()
        {
            let has_arrived = boards.last().is_some_and(|last| task.is_some_and(|task| task.problem.is_goal(last)));
            let belongs = match item {
                // A path that only passes through the next job's board goes on.
                Item::Board(board) => boards.last().is_none_or(|last| {
                    next_task.is_none_or(|next| next.board() != board) || !has_arrived && last.move_to(board).is_some()
                }),
                Item::NoSolution(_) => boards.len() <= 1 && !has_arrived,
                Item::Length(_) => stated_length.is_none(),
                Item::Fault(_) => true,
            };
            let Some((line, item)) = belongs.then(|| self.ahead.pop_front()).flatten() else { break };
            match item {
                Item::Fault(cause) => fault = fault.or(Some((line, cause))),
                Item::Board(board) => boards.push(board),
                Item::NoSolution(body) => no_solution = Some(body),
                Item::Length(length) => stated_length = Some(length),
            }
            first_line = first_line
                .or(Some(line).filter(|_| !boards.is_empty() || no_solution.is_some() || stated_length.is_some()));
        }
        let line = first_line?;
        boards.dedup();
        let shows_start = boards.first().zip(task).is_some_and(|(first, task)| first == task.board());
        let solution = Solution { stated_length, ..Steps::Boards(boards.split_off(shows_start.into())).into() };
        Some(match (no_solution, fault) {
            (Some(body), _) => Written::new(line, Ok(body)),
            (_, Some((line, fault))) if task.is_some_and(|task| !crate::judge::reaches_goal(task, &solution.steps)) => {
                Written::new(line, Err(fault))
            }
            _ => Written::new(line, Ok(Body::Solution(solution))),
        })
    }
}
