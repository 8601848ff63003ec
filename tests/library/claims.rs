//! Files of solutions as people write them.

use taquin::{
    Goal, MovesOf, Solver,
    batch::Job,
    formats::{BoardReader, read_claims},
    judge::Judge,
};

/// The shortest solutions are DR, R, none at all, and no moves.
const BOARDS: &str = "a: 123406758\nb: 123456708\nc: 213456780\nd: 123456780\n";

fn verdicts(boards: &str, text: &str) -> String {
    let solver = Solver::builder().heuristic("manhattan".parse().unwrap()).build();
    let jobs: Vec<Job> = BoardReader::new(boards.as_bytes()).jobs("boards", Goal::BlankLast, None).collect();
    let claims = read_claims(text, "answers", MovesOf::Blank, &jobs);
    let finding = |job: &Job| Judge::new(&solver).verdict(job, claims.get(&job.index)).unwrap().finding.name();
    jobs.iter().map(finding).collect::<Vec<_>>().join(" ")
}

#[test]
fn right_answers_are_found_right_in_every_dialect() {
    for text in [
        "DR\nR\nunsolvable\n0\n",
        "DR\nR\nunsolvable\n\n",
        "↓ →\n→\n-1\n[]\n",
        "5U-8L\n8L\nno solution\n-\n",
        "5 8\n8\nimpossible\n0\n",
        "2 DR\n1 R\nunsolvable\n0\n",
        "2\nDR\n1\nR\n-1\n0\n",
        "DR (2 moves)\nR (1 move)\nunsolvable\n0 moves\n",
        "4: 0\n3: unsolvable\n2: R\n1: DR\n",
        "0) DR\n1) R\n2) none\n3) []\n",
        "1 DR\n2 R\n3 unsolvable\n4 -\n",
        "d: -\nb: R\na: DR\nc: unsolvable\n",
        "Puzzle 2\nMoves: right\nTime: 0.1\nPuzzle 1\nSOLVED\nMoves: down -> right\nPuzzle 4\nLength: 0\nPuzzle 3\nNo solution.\n",
        "Move 5 Up\nMove 8 Left\n\nMove 8 Left\n\nunsolvable\n\n0\n",
        "Results of my solver\nSolution found!\nDR\nnodes: 4\nSolution found!\nR\nunsolvable\n0\n",
        "index,length,moves,status\n2,1,R,optimal\n1,2,DR,optimal\n3,,,unsolvable\n4,0,,optimal\n",
        "name;solution\nb;R\na;DR\nc;unsolvable\nd;\n",
        "Let me think about it.\n```\nUU\n```\nThat was wrong.\n<answer>\nDR\nR\nunsolvable\n0\n</answer>\n",
    ] {
        assert_eq!(verdicts(BOARDS, text), "optimal optimal unsolvable optimal", "{text}");
    }
}

#[test]
fn a_fault_in_one_answer_stays_with_its_board() {
    for (text, expected) in [
        ("1: DR\n3: unsolvable\n", "optimal missing unsolvable missing"),
        ("1: DR\n2: R\n2: L\n", "optimal invalid missing missing"),
        ("DR\nno idea\nunsolvable\n0\n", "optimal invalid unsolvable optimal"),
        ("DR\n\nunsolvable\n0\n", "optimal missing unsolvable optimal"),
        ("(DR)2\nR'\nunsolvable\n0\n", "invalid invalid unsolvable optimal"),
        ("(1,1) (2,1)\n77 8\nunsolvable\n0\n", "invalid invalid unsolvable optimal"),
        ("5D 8L\nL\nunsolvable\n0\n", "illegal misses-goal unsolvable optimal"),
        ("", "missing missing missing missing"),
    ] {
        assert_eq!(verdicts(BOARDS, text), expected, "{text}");
    }
}

#[test]
fn one_answer_is_taken_from_prose() {
    for text in [
        "First I would try going to the left of the board.\nUL\nNo, that does not work at all here.\n**Answer: D R**\n",
        "The blank is in the middle, so the answer is down, right",
        "Here it is:\n```text\n5 8\n```\n",
    ] {
        assert_eq!(verdicts("123406758", text), "optimal", "{text}");
    }
}

#[test]
fn moves_are_read_rightly_or_refused() {
    let letters = |text: &str| MovesOf::Blank.parse(text).ok().map(|moves| MovesOf::Blank.letters(&moves));
    for text in ["R2D", "2R D", "R 2, D", "['right', 'right', 'down']", "R → R → D", "→→↓", "2R1D"] {
        assert_eq!(letters(text).as_deref(), Some("RRD"), "{text}");
    }
    for text in ["(RD)2", "2(RD)", "R'D", "R'D'", "R2 3", "R-2", "R2 3D", "R99999999999999999999"] {
        assert_eq!(letters(text), None, "{text}");
    }
}
