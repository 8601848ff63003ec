//! Files of solutions as people write them.

use proptest::{prelude::*, sample::Index, test_runner::RngSeed};
use taquin::{
    Cost, Goal, MovesOf, Notation, Solver,
    batch::{Answer, Batch, Job, Wanted},
    formats::{AnswerFormat, AnswerWriter, BoardReader, read_claims},
    judge::Judge,
};

/// The shortest solutions are DR, R, none at all, and no moves.
const BOARDS: &str = "a: 123406758\nb: 123456708\nc: 213456780\nd: 123456780\n";
const ALL_RIGHT: &str = "optimal optimal unsolvable optimal";
/// Its shortest solution is LUURDDR.
const SEVEN: &str = "413726508";

fn jobs(boards: &str, cost: Cost) -> Vec<Job> {
    BoardReader::new(boards.as_bytes()).jobs("boards", Goal::BlankLast, Some(cost)).collect()
}

fn solver() -> Solver {
    Solver::builder().heuristic("manhattan".parse().unwrap()).build()
}

fn verdicts_on(jobs: &[Job], text: &str) -> String {
    let (solver, claims) = (solver(), read_claims(text, "answers", MovesOf::Blank, jobs));
    let finding = |job: &Job| Judge::new(&solver).verdict(job, claims.get(&job.index)).unwrap().finding.name();
    jobs.iter().map(finding).collect::<Vec<_>>().join(" ")
}

fn verdicts(boards: &str, text: &str) -> String {
    verdicts_on(&jobs(boards, Cost::SingleTile), text)
}

/// Fails with every text whose verdicts differ.
#[track_caller]
fn expect<'a>(boards: &str, cases: impl IntoIterator<Item = (&'a str, &'a str)>) {
    let found = cases.into_iter().map(|(text, expected)| (text, expected, verdicts(boards, text)));
    let wrong: Vec<_> = found.filter(|(_, expected, found)| found != expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn right_answers_are_found_right_in_every_form() {
    let texts = [
        "DR\nR\nunsolvable\n0\n",
        "↓ →\n→\n-1\n[]\n",
        "5U-8L\n8L\nno solution\n-\n",
        "5 8\n8\nimpossible\n0\n",
        "2 DR\n1 R\nunsolvable\n0\n",
        "2\nDR\n1\nR\n-1\n0\n",
        "DR (2 moves)\nR (1 move)\nunsolvable\n0 moves\n",
        "Solved in 2 moves: DR\nSolved in 1 moves: R\nNot solvable.\nSolved in 0 moves:\n",
        "Name: Lulu\n20231234\nDR\nR\nunsolvable\n0\nTotal moves: 3\nThanks for reading\n",
        "4: 0\n3: unsolvable\n2: R\n1: DR\n",
        "0) DR\n1) R\n2) none\n3) []\n",
        "Q1) DR\nQ2) R\nQ4) None\nQ3) Unsolvable (odd parity)\nTotal moves: 3\n",
        "(2) R\n(1) DR\n(3) This puzzle is unsolvable.\n(4) -\n",
        "1 DR\n2 R\n3 unsolvable\n4 -\n",
        "2,R\n1,DR\n3,-1\n4,-\n",
        "d: -\nb: R\na: DR\nc: unsolvable\n",
        "| board | length | moves |\n|---|---|---|\n| 2 | 1 | R |\n| 1 | 2 | `DR` |\n| 3 | - | unsolvable |\n| 4 | 0 | |\n",
        "## Board 1\n1. Down\n2. Right\n## Board 2\n1. Right\n## Board 3\nNo solution\n## Board 4\n0 moves\n",
        "Puzzle 2\nMoves: right\nTime: 0.1\nPuzzle 1\nSOLVED\nMoves: down -> right\nPuzzle 4\nLength: 0\nPuzzle 3\nNo solution.\n",
        "Move 5 Up\nMove 8 Left\n\nMove 8 Left\n\nunsolvable\n\n0\n",
        "Results of my solver\nSolution found!\nDR\nnodes: 4\nSolution found!\nR\nunsolvable\n0\n",
        "index,length,moves,status\n2,1,R,optimal\n1,2,DR,optimal\n3,,,unsolvable\n4,0,,optimal\n",
        "Homework 3\nname;solution\nb;R\na;DR\nc;unsolvable\nd;\n",
        "Board 1\nUU fails, so:\n\\boxed{DR}\nBoard 2\n<answer>R</answer>\nBoard 3\nAnswer: unsolvable\nBoard 4\n\\boxed{0}\n",
    ];
    expect(BOARDS, texts.map(|text| (text, ALL_RIGHT)));
    assert_eq!(verdicts("123456780\n123456708\n", "0\nR\n"), "optimal optimal");
}

#[test]
fn a_fault_goes_to_an_answer_that_a_key_or_an_equal_count_ties_to_its_board() {
    expect(
        BOARDS,
        [
            ("1: DR\n3: unsolvable\n", "optimal missing unsolvable missing"),
            ("DR\nno idea\nunsolvable\n0\n", "optimal invalid unsolvable optimal"),
            ("5D 8L\nL\nunsolvable\n0\n", "illegal misses-goal unsolvable optimal"),
            ("DR (3 moves)\nunsolvable\nL\nL\n", "false-claim false-claim misses-goal misses-goal"),
            ("DR\ntimed out\nNo solution found\n0\n", "optimal missing invalid optimal"),
            ("", "missing missing missing missing"),
        ],
    );
}

#[test]
fn an_answer_whose_board_or_moves_are_in_doubt_is_never_blamed() {
    expect(
        BOARDS,
        [
            ("DR\nunsolvable\n0\n", "optimal invalid invalid invalid"),
            ("R\nunsolvable\n0\n", "invalid invalid invalid invalid"),
            ("DR\n\nunsolvable\n0\n", "optimal invalid invalid invalid"),
            ("1: DR\n2: L\n2: R\n", "optimal invalid invalid invalid"),
            ("1: DR\n2: L\n7: R\n", "optimal invalid invalid invalid"),
            ("1: DR\nLRR\n3: unsolvable\n", "optimal invalid unsolvable invalid"),
            ("1: (DR)2\n2: R'\n3: []\n4: (1,1) (2,1)\n", "invalid invalid invalid invalid"),
            ("id,moves\n1,\"DR\n2,R\n", "invalid invalid invalid invalid"),
            ("I could not do it.", "invalid invalid invalid invalid"),
        ],
    );
    assert_eq!(verdicts("2: 123406758\n1: 123456708\n", "1: DR\n2: R\n"), "invalid invalid");
}

#[test]
fn a_reply_gets_the_same_verdict_alone_and_in_a_record() {
    let replies = [
        ("The answer is LUURDDR.", "optimal"),
        ("The answer is LUURDDR, which takes 7 moves.", "optimal"),
        ("<answer>\n```\nL U U R D D R\n```\n</answer>", "optimal"),
        ("**Final Answer:** Left, Up, Up, Right, Down, Down, Right", "optimal"),
        ("A first try:\nRRUU\nThat fails, so:\n$\\boxed{\\text{L, U, U, R, D, D, R}}$", "optimal"),
        ("\\[ \\boxed{L \\rightarrow U \\rightarrow U \\to R \\to D \\to D \\to R} \\]", "optimal"),
        ("\\boxed{LUURDDR}\nI hope that this answer is helpful.", "optimal"),
        ("<think>maybe\nRRUU\n</think>\nLUURDDR", "optimal"),
        ("It looks unsolvable, but it is not.\nAnswer: LUURDDR", "optimal"),
        ("RRUU\nNo, I would rather play LUURDDR here.", "optimal"),
        ("Here it is:\n```text\n5 7 4 1 2 5 8\n```\n", "optimal"),
        ("1. Left\n2. Up\n3. Up\n4. Right\n5. Down\n6. Down\n7. Right\nThat is 7 moves.", "optimal"),
        ("LUUR\nDDR\n7", "optimal"),
        ("LU2RD2R.", "optimal"),
        ("LUURDDR works, but shorter is\n\\boxed{LUURD}", "misses-goal"),
        ("RRUU\nThat was wrong, as I now see.\nLUURD", "misses-goal"),
        ("Answer: unsolvable", "false-claim"),
        ("I ran out of time, no solution found", "missing"),
        ("<think>Let me try\nRRUU", "invalid"),
        ("LUURD\nThe answer is LUURDQR", "invalid"),
        ("Left\nUp\nUp\nRihgt\nDown\nDown\nRight", "invalid"),
        ("\\boxed{7}", "invalid"),
        ("It is impossible to say.", "invalid"),
    ];
    expect(SEVEN, replies);
    let records = replies.map(|(reply, verdict)| (serde_json::json!({ "solution": reply }).to_string(), verdict));
    expect(SEVEN, records.iter().map(|(record, verdict)| (record.as_str(), *verdict)));
    expect("213456780", [("I ran out of time, no solution found", "invalid"), ("Timeout\nNo solution", "invalid")]);
}

#[test]
fn a_count_of_multi_tile_moves_is_no_false_claim() {
    let jobs = jobs("123456078", Cost::MultiTile);
    let found = ["R2 (1 move)", "RR (2 moves)", "RR (3 moves)"].map(|text| verdicts_on(&jobs, text));
    assert_eq!(found, ["optimal", "optimal", "false-claim"]);
}

#[test]
fn whatever_solve_writes_is_judged_right() {
    let boards = "3: 123456708\n1: 213456780\n5: 123456780\n2: 867254301\n4: 123456708\n";
    for cost in [Cost::SingleTile, Cost::MultiTile, Cost::Heavy].into_iter().take(crate::truth::cases(3) as usize) {
        for (&format, wanted) in
            AnswerFormat::ALL.iter().flat_map(|it| [(it, Wanted::FirstMoves), (it, Wanted::List(3))])
        {
            let (jobs, mut answers) = (jobs(boards, cost.clone()), Vec::<Answer>::new());
            Batch::new(&solver(), wanted).solve(jobs.clone().into_iter(), &mut answers).unwrap();
            for (&notation, &moves_of) in
                Notation::ALL.iter().flat_map(|it| MovesOf::ALL.iter().map(move |of| (it, of)))
            {
                let mut writer = AnswerWriter::new(format, wanted).notation(notation).moves_of(moves_of);
                let text: String = answers.iter().map(|answer| writer.next_text(answer)).collect();
                assert_eq!(verdicts_on(&jobs, &text), "optimal unsolvable optimal optimal optimal", "{text}");
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: crate::truth::cases(500), rng_seed: RngSeed::Fixed(28), failure_persistence: None, ..Default::default() })]

    #[test]
    fn right_answers_are_never_blamed_whatever_line_is_added_or_lost(
        key in prop::sample::select(vec!["", "N: ", "QN) ", "Board N\n"]),
        added in prop::sample::select(vec!["", "Name: Lulu", "Thanks for reading", "Total moves: 4", "Problem 2: tiles", "12", "Time limit exceeded"]),
        place: Index,
        lost: Option<Index>,
    ) {
        let answers = ["DR", "R", "unsolvable", "0"];
        let mut lines: Vec<String> = (1..).zip(answers).map(|(n, it)| key.replace('N', &n.to_string()) + it).collect();
        let lost = lost.filter(|_| added.is_empty()).map(|at| at.index(4));
        match lost {
            Some(at) => drop(lines.remove(at)),
            None => lines.insert(place.index(5), added.into()),
        }
        let found = verdicts(BOARDS, &lines.join("\n"));
        for (at, (found, right)) in found.split(' ').zip(ALL_RIGHT.split(' ')).enumerate() {
            prop_assert!(found == right || found == "invalid" || lost == Some(at) && found == "missing", "{found} in {lines:?}");
        }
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
