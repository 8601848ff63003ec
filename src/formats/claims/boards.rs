//! Solutions that show the board after each move.

use super::phrases;
use crate::{
    Board, Result,
    batch::Job,
    formats::{BoardParser, BoardReader},
    judge::{Body, Solution, Steps},
};

enum Item {
    Board(Board),
    NoSolution(Body),
    Length(usize),
}

/// The line and the claim for each job in turn, or `None` unless the text shows one of the jobs' own boards or goals.
pub(super) fn read(text: &str, lines: &[(u64, &str)], jobs: &[Job]) -> Option<Vec<(u64, Result<Body>)>> {
    let has_twins = jobs.iter().flat_map(|job| &job.task).any(|task| !task.board().is_whole_set());
    // A board that cannot be read leaves a gap in the sequence, which the replay then finds.
    let records = BoardParser::new(None, has_twins).apply(BoardReader::new(text.as_bytes())).flatten();
    let mut items: Vec<(u64, Item)> = records.map(|record| (record.line, Item::Board(record.board))).collect();
    let mut tasks = jobs.iter().flat_map(|job| &job.task).filter(|task| task.problem.is_solvable()).take(2);
    tasks.find(|task| {
        items.iter().any(|(_, item)| matches!(item, Item::Board(it) if it == task.board() || task.problem.is_goal(it)))
    })?;
    let said = |line: &str| {
        phrases::no_solution(line).map(Item::NoSolution).or(phrases::stated_length(line).map(Item::Length))
    };
    items.extend(lines.iter().filter_map(|&(number, line)| Some((number, said(line)?))));
    items.sort_by_key(|&(line, _)| line);

    let mut items = items.into_iter().peekable();
    let mut claims = Vec::new();
    while let Some(&(line, _)) = items.peek() {
        let task_at = |at: usize| jobs.get(at).and_then(|job| job.task.as_ref().ok());
        let (task, next_task) = (task_at(claims.len()), task_at(claims.len() + 1));
        let (mut boards, mut stated_length, mut no_solution) = (Vec::<Board>::new(), None, None);
        // A solution ends where the next job's begins. A path that only passes through that job's board goes on.
        while let Some((_, item)) = items.next_if(|(_, item)| {
            let has_arrived = boards.last().is_some_and(|last| task.is_some_and(|task| task.problem.is_goal(last)));
            match item {
                _ if no_solution.is_some() => false,
                Item::Board(board) => boards.last().is_none_or(|last| {
                    next_task.is_none_or(|next| next.board() != board) || !has_arrived && last.move_to(board).is_some()
                }),
                Item::NoSolution(_) => boards.len() <= 1 && !has_arrived,
                Item::Length(_) => stated_length.is_none(),
            }
        }) {
            match item {
                Item::Board(board) => boards.push(board),
                Item::NoSolution(body) => no_solution = Some(body),
                Item::Length(length) => stated_length = Some(length),
            }
        }
        boards.dedup();
        let shows_start = boards.first().zip(task).is_some_and(|(first, task)| first == task.board());
        let steps = Steps::Boards(boards.split_off(shows_start.into()));
        claims.push((
            line,
            Ok(no_solution.unwrap_or(Body::Solution(Solution { steps, stated_length, is_called_optimal: false }))),
        ));
    }
    Some(claims)
}
