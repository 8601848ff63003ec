//! What each call answers.

use parking_lot::Mutex;
use serde_json::{Value, json};
use taquin_core::words;

use super::{
    attachments::Attachments,
    input::{Boards, Puzzle, moves_on, text_of},
    request::{Call, Entrants, Formats, Generation, Score, Writing},
};
use crate::{
    Adapters, Board, Error, Goal, Move, Problem, Result, Solver, Status,
    batch::{Answer, Batch, Job, Sink, Task, Wanted},
    formats::{
        AnswerFormat, AnswerWriter, ComparisonReport, ReadingHint, TableStyle, json_number, read_claims, svg,
        verdict_json,
    },
    judge::Judge,
    play::{Advice, Coach, Game},
    study::{Accuracy, Comparison, Entrant, Recipe},
};

/// What every call has.
pub(super) struct Caller<'a> {
    pub solver: &'a Solver,
    pub puzzle: &'a Puzzle,
    pub attachments: &'a Attachments,
}

/// Hands each answer to a function, and reports how many there have been.
struct Each<'a, F> {
    take: F,
    answered: u64,
    attachments: &'a Attachments,
}

impl<F: FnMut(Answer) -> Result<()> + Send> Sink<Answer> for Each<'_, F> {
    type Error = Error;

    fn take(&mut self, answer: Answer) -> Result<()> {
        self.answered += 1;
        (self.take)(answer)
    }

    fn tick(&mut self) -> Result<()> {
        self.attachments.report(|| json!({ "answered": self.answered }));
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

fn only_task(boards: Boards, puzzle: &Puzzle) -> Result<(Job, Task)> {
    let mut jobs = boards.jobs(puzzle)?;
    match (jobs.next(), jobs.next()) {
        (Some(job), None) => Ok((job.clone(), job.task?)),
        _ => Err(Error::invalid("this call takes one board")),
    }
}

impl Caller<'_> {
    pub fn answer(&self, call: Call, coach: &Mutex<Option<(Problem, Coach)>>) -> Result<Value> {
        match call {
            Call::Solve(boards, writing) => self.solve(boards, &writing),
            Call::SolveFile(boards, writing, formats) => self.solve_file(boards, &writing, formats),
            Call::Label(boards, wanted) => self.label(boards, wanted),
            Call::Estimate(boards) => self.estimate(boards),
            Call::Read(boards) => boards.jobs(self.puzzle)?.map(|job| Ok(describe(&job, task_of(&job)?))).collect(),
            Call::Check(boards, given) => self.check(boards, &given.solution),
            Call::Picture(boards, given, kind) => self.picture(boards, &given.solution, kind.picture.as_deref()),
            Call::Hint(boards, given, turn) => {
                self.hint(boards, &given.solution, turn.last_turn.unwrap_or(1), &mut coach.lock())
            }
            Call::Generate(generation) => self.generate(generation),
            Call::Compare(boards, entrants) => self.compare(boards, &entrants),
            Call::Score(score) => score.figures(),
            Call::Devices => {
                let Adapters { names, chosen, .. } = self.solver.adapters();
                Ok(
                    json!({ "in_use": chosen.as_ref().ok().map(|&at| &names[at]), "why_none": chosen.err(), "adapters": names }),
                )
            }
            Call::Table => Err(Error::invalid("a table is no JSON; use pattern_values")),
        }
    }

    fn each_answer(&self, boards: Boards, wanted: Wanted, take: impl FnMut(Answer) -> Result<()> + Send) -> Result<()> {
        let mut sink = Each { take, answered: 0, attachments: self.attachments };
        Batch::new(self.solver, wanted).solve(boards.jobs(self.puzzle)?, &mut sink)
    }

    /// A value for each answer. A bad board ends the work.
    fn values(
        &self,
        boards: Boards,
        wanted: Wanted,
        value: impl Fn(&Answer, &Task) -> Result<Value> + Sync,
    ) -> Result<Value> {
        let mut values = Vec::new();
        self.each_answer(boards, wanted, |answer| {
            values.push(value(&answer, task_of(&answer.job)?).map_err(|error| error.at(place(&answer.job)))?);
            Ok(())
        })?;
        Ok(values.into())
    }

    /// The records of JSON Lines, with the numbers of the tiles that slide.
    fn solve(&self, boards: Boards, writing: &Writing) -> Result<Value> {
        let writer = writing.writer(AnswerFormat::Jsonl, boards.moves_of)?;
        self.values(boards, writing.wanted()?, |answer, task| {
            let mut record = writer.record(answer);
            record["tiles"] = json!(answer.outcome.moves().map(|moves| task.board().tiles_slid(moves)));
            Ok(record)
        })
    }

    /// What the command would write and say, in which a bad board is a record like any other.
    fn solve_file(&self, boards: Boards, writing: &Writing, formats: Formats) -> Result<Value> {
        let writer = |format| writing.writer(format, boards.moves_of);
        let mut reporters: Vec<AnswerWriter> =
            formats.progress_formats.into_iter().map(writer).collect::<Result<_>>()?;
        let mut writer = writer(formats.format.unwrap_or(AnswerFormat::Csv))?;
        let mut hint = ReadingHint::new(self.puzzle.has_goal(), ToString::to_string);
        let mut text = String::new();
        let mut errors = Vec::new();
        let mut warnings = Vec::new();
        self.each_answer(boards, writing.wanted()?, |answer| {
            let job = &answer.job;
            text += &writer.next_text(&answer);
            let error = job.fault().map(|fault| fault.to_string());
            let contradiction = answer.contradiction();
            let said: Vec<String> = job
                .note
                .iter()
                .map(ToString::to_string)
                .chain(contradiction.map(|it| format!("{}: {it}", job.place())))
                .collect();
            if !reporters.is_empty() {
                let texts: Value = reporters.iter_mut().map(|it| (it.format().name(), it.next_text(&answer))).collect();
                self.attachments
                    .report(|| json!({ "texts": texts, "record": writer.record(&answer), "warnings": said }));
            }
            errors.extend(error);
            warnings.extend(said.into_iter().chain(hint.add(job)));
            Ok(())
        })?;
        warnings.extend(hint.finish());
        let tally = writer.tally();
        Ok(
            json!({ "text": text, "boards": tally.boards(), "summary": tally.to_string(), "errors": errors, "warnings": warnings }),
        )
    }

    /// Each board's distance, which is -1 if it is unsolvable, and the letters of its optimal first moves.
    fn label(&self, boards: Boards, wanted: Wanted) -> Result<Value> {
        let moves_of = boards.moves_of;
        self.values(boards, wanted, |Answer { outcome, first_moves, .. }, _| {
            match (outcome.status(), outcome.limit()) {
                (Status::Unsolvable, _) => Ok(json!([-1, ""])),
                (Status::Optimal, None) => Ok(json!([
                    outcome.cost().map(json_number),
                    moves_of.letters(first_moves.as_deref().unwrap_or_default())
                ])),
                (_, Some(crate::Limit::Cancelled)) => Err(Error::cancelled()),
                _ => Err(Error::new(
                    crate::ErrorKind::OutOfTime,
                    "the search ended before its proof, so there is no label; solving gives the bounds",
                )),
            }
        })
    }

    fn estimate(&self, boards: Boards) -> Result<Value> {
        let estimate = |job: Job, _: &_| {
            let task = task_of(&job)?;
            if task.problem.is_solvable() {
                task.search(self.solver).cost_estimate().map(json_number)
            } else {
                Ok(json!(-1))
            }
        };
        let mut values = Vec::new();
        self.solver.in_order(boards.jobs(self.puzzle)?, estimate, &mut values)?;
        Ok(values.into())
    }

    /// The solution is read as the command reads a file of one.
    fn check(&self, boards: Boards, solution: &Value) -> Result<Value> {
        let moves_of = boards.moves_of;
        let (job, _) = only_task(boards, self.puzzle)?;
        let text = text_of(solution).filter(|text| !text.trim().is_empty()).unwrap_or("-".into());
        let claims = read_claims(&text, "solution", moves_of, std::slice::from_ref(&job));
        Ok(verdict_json(&Judge::new(self.solver).verdict(&job, claims.get(&1))?, moves_of))
    }

    fn generate(&self, generation: Generation) -> Result<Value> {
        let Generation {
            number: count,
            seed,
            walk,
            length,
            per_length,
            unsolvable: is_unsolvable,
            distinct: is_distinct,
        } = generation;
        let length =
            text_of(&length).map(|text| text.trim_matches(['[', ']']).replace(',', "-").parse()).transpose()?;
        let shape = self.puzzle.shape_or_usual()?;
        let time_limit = self.solver.limits().time;
        let recipe = Recipe { count, walk, length, per_length, is_unsolvable, is_distinct, time_limit };
        recipe.boards(shape, seed.unwrap_or_default(), self.solver, &|_| {})?.map(|made| Ok(rows(&made?.0))).collect()
    }

    fn compare(&self, boards: Boards, Entrants { heuristics, labels, weights }: &Entrants) -> Result<Value> {
        let jobs: Vec<Job> = boards.jobs(self.puzzle)?.collect();
        jobs.iter().try_for_each(|job| task_of(job).map(drop))?;
        if !jobs.iter().any(|job| job.solvable_task().is_some()) {
            return Err(Error::invalid("no board can reach the goal"));
        }
        // The caller answers its functions one at a time, and no entrant's clock should run while it waits for that.
        let has_functions = self.attachments.entrants.iter().any(|own| own.guide.is_some() || own.priority.is_some());
        let builder = self.solver.to_builder().threads(if has_functions { 1 } else { self.solver.threads() });
        let mut entrants = Vec::new();
        for (place, text) in heuristics.iter().enumerate() {
            let own = self.attachments.entrants.get(place).cloned().unwrap_or_default();
            let label = labels.get(place).and_then(Option::as_ref);
            let configuration = own.configure(text.parse()?);
            let configuration = label.map_or(configuration.clone(), |label| configuration.labelled(label));
            for swept in configuration.sweep(weights) {
                entrants.push(Entrant::prepare(&swept, builder.clone(), &jobs)?);
            }
        }
        let mut rows = Vec::new();
        let comparison = Comparison::run(&entrants, &jobs, true, &mut rows)?;
        let report = ComparisonReport::new(&entrants, 0, heuristics);
        let mut answer = json!({ "rows": rows.iter().map(|row| report.record(row)).collect::<Value>() });
        for &style in TableStyle::ALL.iter() {
            answer[style.name()] = report.tables(&comparison, style).into();
        }
        Ok(answer)
    }

    fn picture(&self, boards: Boards, solution: &Value, kind: Option<&str>) -> Result<Value> {
        let moves_of = boards.moves_of;
        let problem = only_task(boards, self.puzzle)?.1.problem;
        let moves = moves_on(problem.board(), solution, moves_of)?;
        let kind = words::named(kind.unwrap_or("board"), &["board", "animation", "strip"], |name| name);
        Ok(Value::String(match kind.map_err(|error| error.at("picture"))? {
            "board" => svg::problem(&problem),
            "animation" => svg::problem_animation(&problem, &moves)?,
            _ => svg::problem_strip(&problem, &moves)?,
        }))
    }

    /// The coach's advice for a game that began at the board, and whose moves so far are the `solution`.
    fn hint(
        &self,
        boards: Boards,
        solution: &Value,
        last_turn: usize,
        kept: &mut Option<(Problem, Coach)>,
    ) -> Result<Value> {
        let moves_of = boards.moves_of;
        let problem = only_task(boards, self.puzzle)?.1.problem;
        if !problem.is_solvable() {
            return Err(Error::invalid(format!("this board is unsolvable: {}", problem.solvability())));
        }
        kept.take_if(|(known, _)| known.rules() != problem.rules() || known.cost() != problem.cost());
        let coach = &mut kept.get_or_insert_with(|| (problem.clone(), Coach::default())).1;
        let mut game = Game::new(problem.clone());
        let path = moves_on(problem.board(), solution, moves_of)?;
        problem.board().after(&path)?;
        let (earlier, last) = path.split_at(path.len().saturating_sub(last_turn));
        for &step in earlier.iter() {
            game.slide(step);
        }
        game.take_turn(last.to_vec());
        for _ in 0..Coach::MOST_WANTED {
            let Some((board, known)) = coach.wanted(&game) else { break };
            let here = problem.restarted_at(&board)?;
            coach.learn(&here, &Coach::search(self.solver, &here, known.as_deref()).solve()?);
        }
        let described = |advice: Advice| {
            let turn: Vec<Move> = advice.next.iter().flat_map(|&step| vec![step; advice.run]).collect();
            let cost = json_number(advice.cost);
            let lower_bound = json_number(advice.lower_bound);
            json!({ "next": moves_of.letters(&turn), "cost": cost, "lower_bound": lower_bound, "proved": advice.is_proved() })
        };
        let now = coach.advice_in(&game).map(described);
        let start = coach.advice(game.start()).map(described);
        Ok(
            json!({ "now": now, "start": start, "spent": json_number(game.cost()), "lost": coach.lost_by_last_turn(&game).map(json_number) }),
        )
    }
}

impl Score {
    fn figures(self) -> Result<Value> {
        let Score { values, distances } = self;
        if values.len() != distances.len() {
            return Err(Error::invalid(format!("there are {} values for {} boards", values.len(), distances.len())));
        }
        let pairs: Vec<(f64, f64)> =
            values.into_iter().zip(distances).filter(|&(_, distance)| distance >= 0.0).collect();
        Ok(json!({ "overall": Accuracy::of(&pairs), "by_depth": Accuracy::by_depth(&pairs) }))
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
        "wanted": problem.rules().wanted,
    })
}
