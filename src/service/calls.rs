//! What each call answers.

use parking_lot::Mutex;
use serde_json::{Value, json};

use super::request::{Request, moves_on, text_of};
use crate::{
    Board, Error, Goal, Move, Problem, Result, Shape, Solver, Status,
    batch::{Answer, Batch, Job, Sink, Task, Wanted},
    formats::{AnswerFormat, ComparisonReport, TableStyle, json_number, read_claims, svg, verdict_json},
    judge::Judge,
    play::{Coach, Game},
    study::{Accuracy, BoardGenerator, Comparison, Difficulty, Distinct, Entrant},
};

const LONGEST_WALK: u32 = 10_000_000;

pub(super) struct Call<'a> {
    pub request: Request,
    pub solver: &'a Solver,
}

/// Turns each answer into a value. A bad board ends the work.
struct Values<F>(Vec<Value>, F);

impl<F: FnMut(&Answer, &Task) -> Result<Value> + Send> Sink<Answer> for Values<F> {
    type Error = Error;

    fn take(&mut self, answer: Answer) -> Result<()> {
        let value = self.1(&answer, task_of(&answer.job)?).map_err(|error| error.at(place(&answer.job)))?;
        self.0.push(value);
        Ok(())
    }
}

/// Boards that were handed over count from 0, as lists do.
fn place(job: &Job) -> String {
    if job.source.is_empty() { format!("board {}", job.index - 1) } else { job.place() }
}

fn task_of(job: &Job) -> Result<&Task> {
    job.task.as_ref().map_err(|error| error.clone().at(place(job)))
}

fn rows(board: &Board) -> Value {
    board.tiles().chunks(board.shape().cols()).collect()
}

impl Call<'_> {
    pub fn answer(mut self, name: &str, coach: &Mutex<Option<(Problem, Coach)>>) -> Result<Value> {
        match name {
            "solve" => self.solve(),
            "solve_file" => self.solve_file(),
            "distances" => self.label(Wanted::One),
            "label" => self.label(Wanted::FirstMoves),
            "estimate" => self.estimate(),
            "read" => self.request.jobs()?.map(|job| Ok(describe(&job, task_of(&job)?))).collect(),
            "check" => self.check(),
            "generate" => self.generate(),
            "compare" => self.compare(),
            "score" => self.score(),
            "picture" => self.picture(),
            "hint" => self.hint(&mut coach.lock()),
            _ => Err(Error::invalid(format!("there is no call `{name}`"))),
        }
    }

    pub fn only_task(&mut self) -> Result<(Job, Task)> {
        let job = self.request.jobs()?.next().ok_or_else(|| Error::invalid("there is no board"))?;
        Ok((job.clone(), job.task?))
    }

    fn each_answer(
        mut self,
        wanted: Wanted,
        value: impl FnMut(&Answer, &Task) -> Result<Value> + Send,
    ) -> Result<Value> {
        let mut values = Values(Vec::new(), value);
        Batch::new(self.solver, wanted).solve(self.request.jobs()?, &mut values)?;
        Ok(values.0.into())
    }

    /// The records of JSON Lines, with the numbers of the tiles that slide.
    fn solve(self) -> Result<Value> {
        let (writer, wanted) = (self.request.writer(AnswerFormat::Jsonl)?, self.request.wanted());
        if writer.format() != AnswerFormat::Jsonl {
            return Err(Error::invalid("only solving a file takes a format"));
        }
        self.each_answer(wanted, |answer, task| {
            let mut record = writer.record(answer);
            record["tiles"] = json!(answer.outcome.moves().map(|moves| task.board().tiles_slid(moves)));
            Ok(record)
        })
    }

    /// What the command would write, in which a bad board is a record like any other.
    fn solve_file(mut self) -> Result<Value> {
        let (mut writer, mut answers) = (self.request.writer(AnswerFormat::Csv)?, Vec::new());
        Batch::new(self.solver, self.request.wanted()).solve(self.request.jobs()?, &mut answers)?;
        let text: String = answers.iter().map(|answer| writer.next_text(answer)).collect();
        let errors: Vec<String> = answers.iter().filter_map(|answer| Some(answer.job.fault()?.to_string())).collect();
        Ok(json!({ "text": text, "boards": answers.len(), "summary": writer.tally().to_string(), "errors": errors }))
    }

    /// Each board's distance, which is -1 if it is unsolvable, and the letters of its optimal first moves.
    fn label(self, wanted: Wanted) -> Result<Value> {
        let moves_of = self.request.moves_of()?;
        self.each_answer(wanted, |Answer { outcome, first_moves, .. }, _| match (outcome.status(), outcome.limit()) {
            (Status::Unsolvable, _) => Ok(json!([-1, ""])),
            (Status::Optimal, None) => Ok(json!([
                outcome.cost().map(json_number),
                moves_of.letters(first_moves.as_deref().unwrap_or_default())
            ])),
            _ => Err(Error::new(
                crate::ErrorKind::OutOfTime,
                "the search ended before its proof, so there is no label; solving gives the bounds",
            )),
        })
    }

    fn estimate(mut self) -> Result<Value> {
        let estimate = |job: Job, _: &_| {
            let task = task_of(&job)?;
            if task.problem.is_solvable() {
                task.search(self.solver).cost_estimate().map(json_number)
            } else {
                Ok(json!(-1))
            }
        };
        let mut values = Vec::new();
        self.solver.in_order(self.request.jobs()?, estimate, &mut values)?;
        Ok(values.into())
    }

    fn check(mut self) -> Result<Value> {
        let ((job, _), moves_of) = (self.only_task()?, self.request.moves_of()?);
        let written = text_of(&self.request.solution).filter(|text| !text.trim().is_empty());
        let line = written.map_or("-".into(), |text| text.replace('"', "'"));
        let claims = read_claims(&line, "solution", moves_of, std::slice::from_ref(&job));
        Ok(verdict_json(&Judge::new(self.solver).verdict(&job, claims.get(&1))?, moves_of))
    }

    fn generate(self) -> Result<Value> {
        let Request { number, seed, walk, ref length, distinct, ref solver, .. } = self.request;
        let goal = self.solver.goal().board(solver.shape()?.map_or(Shape::new(4, 4), Ok)?)?;
        let difficulty = text_of(length)
            .map(|text| text.trim_matches(['[', ']']).replace(',', "-").parse::<Difficulty>())
            .transpose()?;
        let time_limit = solver.time_limit()?;
        let difficulty = difficulty.map(|difficulty| time_limit.into_iter().fold(difficulty, Difficulty::time_limit));
        let (mut generator, mut seen) = (BoardGenerator::new(&goal, seed.unwrap_or_default()), Distinct::default());
        let mut draw = || match (walk, &difficulty) {
            _ if self.solver.engine.is_cancelled() => Err(Error::cancelled()),
            (Some(moves @ ..=LONGEST_WALK), None) => Ok(generator.walk(moves)),
            (Some(_), _) => Err(Error::invalid("a walk has up to 10,000,000 moves, and cannot go with a length")),
            (None, Some(difficulty)) => generator.of_difficulty(difficulty, self.solver, &|_| {}),
            (None, None) => Ok(generator.uniform()),
        };
        (0..number.unwrap_or(1)).map(|_| Ok(rows(&if distinct { seen.next(&mut draw)? } else { draw()? }))).collect()
    }

    fn compare(mut self) -> Result<Value> {
        let jobs: Vec<Job> = self.request.jobs()?.collect();
        jobs.iter().try_for_each(|job| task_of(job).map(drop))?;
        if !jobs.iter().any(|job| job.solvable_task().is_some()) {
            return Err(Error::invalid("no board can reach the goal"));
        }
        let entrant = |name: &String| Entrant::prepare(&name.parse()?, self.solver.to_builder(), &jobs);
        let (entrants, mut rows) =
            (self.request.heuristics.iter().map(entrant).collect::<Result<Vec<_>>>()?, Vec::new());
        let (comparison, report) = (
            Comparison::run(&entrants, &jobs, true, &mut rows)?,
            ComparisonReport::new(&entrants, 0, &self.request.heuristics),
        );
        let mut answer = json!({ "rows": rows.iter().map(|row| report.record(row)).collect::<Value>() });
        TableStyle::ALL.iter().for_each(|&style| answer[style.name()] = report.tables(&comparison, style).into());
        Ok(answer)
    }

    fn score(self) -> Result<Value> {
        let Request { values, distances, .. } = self.request;
        if values.len() != distances.len() {
            return Err(Error::invalid(format!("there are {} values for {} boards", values.len(), distances.len())));
        }
        let pairs: Vec<(f64, f64)> =
            values.into_iter().zip(distances).filter(|&(_, distance)| distance >= 0.0).collect();
        Ok(json!({ "overall": Accuracy::of(&pairs), "by_depth": Accuracy::by_depth(&pairs) }))
    }

    fn picture(mut self) -> Result<Value> {
        let problem = self.only_task()?.1.problem;
        let moves = moves_on(problem.board(), &self.request.solution, self.request.moves_of()?)?;
        Ok(Value::String(match self.request.picture.as_deref().unwrap_or("board") {
            "board" => svg::problem(&problem),
            "animation" => svg::problem_animation(&problem, &moves)?,
            "strip" => svg::problem_strip(&problem, &moves)?,
            other => return Err(Error::invalid(format!("picture: `{other}` is not one of board, animation, strip"))),
        }))
    }

    /// The coach's advice for a game that began at the board, and whose moves so far are the request's solution.
    fn hint(mut self, kept: &mut Option<(Problem, Coach)>) -> Result<Value> {
        let (problem, moves_of) = (self.only_task()?.1.problem, self.request.moves_of()?);
        if !problem.is_solvable() {
            return Err(Error::invalid(format!("this board is unsolvable: {}", problem.solvability())));
        }
        kept.take_if(|(known, _)| known.rules != problem.rules || known.cost() != problem.cost());
        let (coach, mut game) =
            (&mut kept.get_or_insert_with(|| (problem.clone(), Coach::default())).1, Game::new(problem.clone()));
        let path = moves_on(problem.board(), &self.request.solution, moves_of)?;
        problem.board().after(&path)?;
        path.iter().for_each(|&step| game.slide(step));
        for (board, known) in [(game.start(), None), (game.board(), coach.fallback(&game))] {
            if coach.advice(board).is_none() {
                let here = problem.restarted_at(board)?;
                let search =
                    known.iter().fold(self.solver.search_problem(&here), |search, known| search.known_solution(known));
                coach.learn(
                    &here,
                    &Coach::time_limit(&here)
                        .into_iter()
                        .fold(search, |search, limit| search.time_limit(limit))
                        .solve()?,
                );
            }
        }
        let advice = |board: &Board| {
            coach.advice(board).map(|advice| {
                let turn: Vec<Move> = advice.next.iter().flat_map(|&step| vec![step; advice.run]).collect();
                json!({ "next": moves_of.letters(&turn), "cost": json_number(advice.cost), "lower_bound": json_number(advice.lower_bound), "proved": advice.is_proved() })
            })
        };
        Ok(
            json!({ "now": advice(game.board()), "start": advice(game.start()), "spent": json_number(game.cost()), "lost": coach.lost_by_last_turn(&game) }),
        )
    }
}

/// A board as it was read. `classes` is by cell, and a board meets the goal where each cell's class is the `wanted` one.
fn describe(job: &Job, task: &Task) -> Value {
    let (problem, board) = (&task.problem, task.board());
    json!({
        "board": rows(board),
        "goal": if let Goal::Board(goal) = problem.goal() { rows(goal) } else { problem.goal().to_string().into() },
        "name": job.name,
        "length": task.claimed_length,
        "solvable": problem.is_solvable(),
        "reason": problem.solvability(),
        "classes": board.tiles().iter().map(|&tile| problem.class_of(tile)).collect::<Vec<_>>(),
        "wanted": problem.rules.wanted,
    })
}
