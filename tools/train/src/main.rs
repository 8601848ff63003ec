//! Trains the networks of the learned beam, from seeded boards that it draws itself, and writes them to a folder.

mod course;
mod learner;
mod puzzle;

use std::{env, fs, io, path::Path, process::ExitCode, thread, time::Instant};

use course::{COURSES, Course};
use learner::{Learner, weights_of};
use rand_pcg::Pcg64;

const SEED: u128 = 1;
/// A file holds the mean of the values over a lesson's second half, taken after every so many boards. The mean is much
/// less noisy than the last values are.
const BOARDS_FOR_A_SAMPLE: usize = 50;

fn train(course: &Course, folder: &Path) -> io::Result<()> {
    let (mut learner, mut random) = (Learner::new(course.metric), Pcg64::new(SEED, 0));
    let name = course.weights.file_name();
    for lesson in course.lessons {
        let (started, mut solved) = (Instant::now(), 0);
        let (mut mean, mut samples) = (learner.values().to_vec(), 0.0);
        for board in 1..=lesson.boards {
            solved += usize::from(learner.learn_from(&lesson.draw(&mut random), lesson.width, &mut random));
            if board > lesson.boards / 2 && board.is_multiple_of(BOARDS_FOR_A_SAMPLE) {
                samples += 1.0;
                for (mean, value) in mean.iter_mut().zip(learner.values()) {
                    *mean += (value - *mean) / samples;
                }
            }
        }
        fs::write(folder.join(name), weights_of(&mean))?;
        let seconds = started.elapsed().as_secs();
        println!("{name}: width {} solved {solved} of {} boards in {seconds} s", lesson.width, lesson.boards);
    }
    Ok(())
}

fn main() -> ExitCode {
    let Some(folder) = env::args_os().nth(1).filter(|folder| Path::new(folder).is_dir()) else {
        eprintln!("usage: taquin-train FOLDER, where the folder exists");
        return ExitCode::FAILURE;
    };
    let trained = thread::scope(|scope| {
        let threads = COURSES.each_ref().map(|course| scope.spawn(|| train(course, Path::new(&folder))));
        threads.into_iter().try_for_each(|thread| thread.join().expect("training does not panic"))
    });
    if let Err(error) = trained {
        eprintln!("error: cannot write to {}: {error}", folder.display());
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
