//! What each call answers.

use std::slice;

use itertools::{Itertools, chain};
use serde_json::{Value, json};
use taquin_core::{bail, ensure, error};

use super::{
    input::{Boards, moves_on, text_of},
    options::*,
    request::Request,
};
use crate::{
    Adapters, Board, Error, Goal, Limit, MovesOf, Problem, Result, Status,
    batch::{Answer, Batch, Job, Sink, Task, Wanted},
    formats::{
        AnswerFormat, AnswerWriter, ComparisonReport, ReadingHint, TableStyle, json_number, read_claims, verdict_json,
    },
    judge::Judge,
    play::{Advice, Coach, Game},
    study::{Accuracy, Comparison, Entrant, Recipe},
};

/// Hands each answer to a function, and reports how many there have been.
struct Each<F, R> {
    take: F,
    answered: u64,
    report: R,
}

impl<F: FnMut(Answer) -> Result<()> + Send, R: Fn(Value) + Send> Sink<Answer> for Each<F, R> {
    type Error = Error;

    fn take(&mut self, answer: Answer) -> Result<()> {
        self.answered += 1;
        (self.take)(answer)
    }

    fn tick(&mut self) -> Result<()> {
        (self.report)(json!({ "answered": self.answered }));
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

impl Request<'_> {
    pub fn answer(&mut self, call: &str) -> Result<Value> {
        match call {
            "solve" => self.solve(),
            "search_with" => self.search_with(),
            "solve_file" => self.solve_file(),
            "distances" => self.label(Wanted::One),
            "label" => self.label(Wanted::FirstMoves),
            "estimate" => self.estimate(),
            "read" => self.read(),
            "check" => self.check(),
            "picture" => self.picture(),
            "hint" => self.hint(),
            "generate" => self.generate(),
            "compare" => self.compare(),
            "score" => self.score(),
            "devices" => self.devices(),
            _ => bail!("there is no call `{call}`"),
        }
    }

    fn each_answer(
        &mut self,
        boards: Boards,
        wanted: Wanted,
        take: impl FnMut(Answer) -> Result<()> + Send,
    ) -> Result<()> {
        let mut sink = Each { take, answered: 0, report: self.attachments.reporter() };
        Batch::new(&self.take_solver()?, wanted).solve(boards.jobs, &mut sink)
    }

    /// A value for each answer. A bad board ends the work.
    fn values(
        &mut self,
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

    fn devices(&mut self) -> Result<Value> {
        let Adapters { names, chosen, .. } = self.take_solver()?.adapters();
        Ok(json!({ "in_use": chosen.as_ref().ok().map(|&at| &names[at]), "why_none": chosen.err(), "adapters": names }))
    }

    fn read(&mut self) -> Result<Value> {
        let jobs = self.take_boards()?.jobs;
        self.refuse_the_rest()?;
        jobs.map(|job| Ok(describe(&job, task_of(&job)?))).collect()
    }

    fn solve(&mut self) -> Result<Value> {
        let writing = self.take()?;
        let boards = self.take_boards_to_solve()?;
        self.records(boards, writing)
    }

    fn search_with(&mut self) -> Result<Value> {
        let boards = self.take_boards()?;
        self.guiding = Some(self.take()?);
        self.records(boards, Writing::default())
    }

    /// The records of JSON Lines, with the numbers of the tiles that slide.
    fn records(&mut self, boards: Boards, writing: Writing) -> Result<Value> {
        self.tracing = self.take()?;
        let writer = writing.writer(AnswerFormat::Jsonl, boards.moves_of)?;
        self.values(boards, writing.wanted()?, |answer, task| {
            let mut record = writer.record(answer);
            record["tiles"] = json!(answer.outcome.moves().map(|moves| task.board().tiles_slid(moves)));
            Ok(record)
        })
    }

    /// What the command would write and say, in which a bad board is a record like any other.
    fn solve_file(&mut self) -> Result<Value> {
        let boards = self.take_boards_to_solve()?;
        self.tracing = self.take()?;
        let writing: Writing = self.take()?;
        let formats: Formats = self.take()?;
        let report = self.attachments.reporter();
        let writer = |format| writing.writer(format, boards.moves_of);
        let mut reporters: Vec<AnswerWriter> =
            formats.progress_formats.into_iter().map(writer).collect::<Result<_>>()?;
        let mut writer = writer(formats.format.unwrap_or(AnswerFormat::Csv))?;
        let mut hint = ReadingHint::new(!self.puzzle.goal.is_null(), ToString::to_string);
        let mut text = String::new();
        let mut errors = Vec::new();
        let mut warnings = Vec::new();
        self.each_answer(boards, writing.wanted()?, |answer| {
            let job = &answer.job;
            text += &writer.next_text(&answer);
            let contradiction = answer.contradiction().map(|it| format!("{}: {it}", job.place()));
            let said = chain(job.note.as_ref().map(Error::to_string), contradiction).collect_vec();
            if !reporters.is_empty() {
                let texts: Value = reporters.iter_mut().map(|it| (it.format().name(), it.next_text(&answer))).collect();
                report(json!({ "texts": texts, "record": writer.record(&answer), "warnings": said }));
            }
            errors.extend(job.fault().map(|fault| fault.to_string()));
            warnings.extend(chain(said, hint.add(job)));
            Ok(())
        })?;
        warnings.extend(hint.finish());
        let tally = writer.tally();
        Ok(
            json!({ "text": text, "boards": tally.boards(), "summary": tally.to_string(), "errors": errors, "warnings": warnings }),
        )
    }

    /// Each board's distance, which is -1 if it is unsolvable, and the letters of its optimal first moves.
    fn label(&mut self, wanted: Wanted) -> Result<Value> {
        let boards = self.take_boards_to_solve()?;
        let moves_of = boards.moves_of;
        self.values(boards, wanted, |Answer { outcome, first_moves, .. }, _| {
            match (outcome.status(), outcome.limit()) {
                (Status::Unsolvable, _) => Ok(json!([-1, ""])),
                (Status::Optimal, None) => Ok(json!([
                    outcome.cost().map(json_number),
                    moves_of.letters(first_moves.as_deref().unwrap_or_default())
                ])),
                (_, Some(Limit::Cancelled)) => Err(Error::cancelled()),
                _ => Err(error!(
                    OutOfTime,
                    "the search ended before its proof, so there is no label; solving gives the bounds"
                )),
            }
        })
    }

    fn estimate(&mut self) -> Result<Value> {
        let jobs = self.take_boards()?.jobs;
        let solver = &self.take_solver()?;
        let estimate = |job: Job, _: &_| {
            let task = task_of(&job)?;
            if task.problem.is_solvable() {
                task.search(solver).cost_estimate().map(json_number)
            } else {
                Ok(json!(-1))
            }
        };
        let mut values = Vec::new();
        solver.in_order(jobs, estimate, &mut values)?;
        Ok(values.into())
    }

    /// The request's one board, its solution, and whose direction the letters of that give.
    fn take_attempt(&mut self) -> Result<(Job, Problem, Value, MovesOf)> {
        let boards = self.take_boards()?;
        let moves_of = boards.moves_of;
        let (job, task) = boards.only_task()?;
        Ok((job, task.problem, self.take::<Solution>()?.solution, moves_of))
    }

    /// The solution is read as the command reads a file of one.
    fn check(&mut self) -> Result<Value> {
        let (job, _, solution, moves_of) = self.take_attempt()?;
        let solver = &self.take_solver()?;
        let text = text_of(&solution).filter(|text| !text.trim().is_empty()).unwrap_or("-".into());
        let claims = read_claims(&text, "solution", moves_of, slice::from_ref(&job));
        Ok(verdict_json(&Judge::new(solver).verdict(&job, claims.get(&1))?, moves_of))
    }

    fn generate(&mut self) -> Result<Value> {
        let Generation { number: count, seed, walk, length, per_length, unsolvable, distinct } = self.take()?;
        let solver = &self.take_solver()?;
        let length =
            text_of(&length).map(|text| text.trim_matches(['[', ']']).replace(',', "-").parse()).transpose()?;
        let shape = self.puzzle.shape_or_usual()?;
        let recipe = Recipe { count, walk, length, per_length, unsolvable, distinct };
        recipe.boards(shape, seed.unwrap_or_default(), solver, &|_| {})?.map(|made| Ok(rows(&made?.0))).collect()
    }

    fn compare(&mut self) -> Result<Value> {
        let jobs = self.take_boards()?.jobs.collect_vec();
        let Entrants { heuristics, labels, weights } = &self.take()?;
        self.tracing = self.take()?;
        // An entrant may bring the algorithm that the other options go with.
        let solver = self.take_unchecked_solver()?;
        jobs.iter().try_for_each(|job| task_of(job).map(drop))?;
        ensure!(jobs.iter().any(|job| job.solvable_task().is_some()), "no board can reach the goal");
        // The caller answers its functions one at a time, and no entrant's clock should run while it waits for that.
        let has_functions = self.attachments.entrants.iter().any(|own| own.guide.is_some() || own.priority.is_some());
        let builder = solver.to_builder().threads(if has_functions { 1 } else { solver.threads() });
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
        for &style in TableStyle::ALL {
            answer[style.name()] = report.tables(&comparison, style).into();
        }
        Ok(answer)
    }

    fn picture(&mut self) -> Result<Value> {
        let (_, problem, solution, moves_of) = self.take_attempt()?;
        let Drawing { picture } = self.take()?;
        self.refuse_the_rest()?;
        Ok(picture.draw(&problem, &moves_on(problem.board(), &solution, moves_of)?)?.into())
    }

    /// The coach's advice for a game that began at the board, and whose moves so far are the `solution`.
    fn hint(&mut self) -> Result<Value> {
        let (_, problem, solution, moves_of) = self.take_attempt()?;
        let LastTurn { last_turn } = self.take()?;
        let solver = &self.take_solver()?;
        let mut kept = self.service.coach.lock();
        problem.check_solvable()?;
        kept.take_if(|(known, _)| known.rules() != problem.rules() || known.cost() != problem.cost());
        let coach = &mut kept.get_or_insert_with(|| (problem.clone(), Coach::default())).1;
        let mut game = Game::new(problem.clone());
        let path = moves_on(problem.board(), &solution, moves_of)?;
        problem.board().after(&path)?;
        let (earlier, last) = path.split_at(path.len().saturating_sub(last_turn.unwrap_or(1)));
        for &step in earlier {
            game.slide(step);
        }
        game.take_turn(last.to_vec());
        for _ in 0..Coach::MOST_WANTED {
            let Some((board, known)) = coach.wanted(&game) else { break };
            let here = problem.restarted_at(&board)?;
            coach.learn(&here, &Coach::search(solver, &here, known.as_deref()).solve()?);
        }
        let described = |advice: Advice| {
            let turn = advice.next.map_or(Vec::new(), |step| vec![step; advice.run]);
            json!({ "next": moves_of.letters(&turn), "cost": json_number(advice.cost), "lower_bound": json_number(advice.lower_bound), "proved": advice.is_proved() })
        };
        let now = coach.advice_in(&game).map(described);
        let start = coach.advice(game.start()).map(described);
        Ok(
            json!({ "now": now, "start": start, "spent": json_number(game.cost()), "lost": coach.lost_by_last_turn(&game).map(json_number) }),
        )
    }

    fn score(&mut self) -> Result<Value> {
        let Score { values, distances } = self.take()?;
        self.refuse_the_rest()?;
        ensure!(values.len() == distances.len(), "there are {} values for {} boards", values.len(), distances.len());
        let pairs = values.into_iter().zip(distances).filter(|&(_, distance)| distance >= 0.0).collect_vec();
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
        "classes": board.tiles().iter().map(|&tile| problem.class_of(tile)).collect_vec(),
        "wanted": problem.rules().wanted,
    })
}
