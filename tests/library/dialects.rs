//! Boards written in any dialect read back the same, and damage never turns one into another.

use proptest::{prelude::*, sample::Index, test_runner::RngSeed};
use taquin::{
    Board, Goal, Shape,
    formats::{BoardReader, ReadError, Record},
    study::BoardGenerator,
};

use crate::reader::Slow;

/// What goes above all boards, before each, between values, between rows, and after each board.
const CONTAINERS: [[&str; 5]; 19] = [
    ["", "", " ", "\n", "\n\n"],
    ["", "", " ", "\n", "\n"],
    ["", "", ",", "\r\n", "\r\n"],
    ["", "Board NUMBER\n", "\t", "\n", "\n"],
    ["", "ROWS COLS\n", " ", "\n", "\n"],
    ["", "NUMBER\n", " ", "\n", "\n\n"],
    ["", "| ", " | ", " |\n| ", " |\n\n"],
    ["", "", " ", "/", "\n"],
    ["", "NUMBER ", " ", "/", " 40\n"],
    ["", "[[", ", ", "], [", "]]\n"],
    ["ROWSxCOLS\n", "", " ", " ", "\n"],
    ["# ROWSxCOLS\n", "", ",", ",", "\n"],
    ["ROWSxCOLS\n", "NUMBER ", " ", " ", "\n"],
    ["ROWSxCOLS\n", "", " ", " ", " NUMBER\n"],
    ["ROWSxCOLS\n", "pNUMBER: ", " ", " ", " 33 4500 0.25 RRD\n"],
    ["name,size,board\n", "pNUMBER,ROWSxCOLS,", " ", " ", "\n"],
    ["id;first state;nodes\n", "NUMBER;", " ", "/", ";77\n"],
    ["", "{\"board\": \"", " ", "/", "\"}\n"],
    ["", "{\"rows\": ROWS, \"cols\": COLS, \"tiles\": \"", ",", ",", "\"}\n"],
];

#[derive(Clone, Debug)]
struct File {
    boards: Vec<Board>,
    container: [&'static str; 5],
    /// By board, then by row.
    values: Vec<Vec<Vec<String>>>,
}

impl File {
    fn text(&self) -> String {
        let (shape, [head, open, gap, row_end, close]) = (self.boards[0].shape(), self.container);
        let board = |(number, rows): (usize, &Vec<Vec<String>>)| {
            let rows: Vec<String> = rows.iter().map(|row| row.join(gap)).collect();
            format!("{open}{}{close}", rows.join(row_end)).replace("NUMBER", &number.to_string())
        };
        let text = format!("{head}{}", (1..).zip(&self.values).map(board).collect::<String>());
        text.replace("ROWS", &shape.rows().to_string()).replace("COLS", &shape.cols().to_string())
    }
}

/// Boards near their goal are the hard case, since a part of one is often a whole set of tiles.
fn any_file(counts: std::ops::Range<usize>) -> impl Strategy<Value = File> {
    let goals = prop::sample::select(vec![Goal::BlankFirst, Goal::BlankLast]);
    let blanks = prop::sample::select(vec!["0", "0", "-1", "_", "largest"]);
    (2..=5_usize, 2..=5_usize, goals, any::<u64>(), 1..80_u32, counts, blanks, prop::sample::select(&CONTAINERS[..]))
        .prop_map(|(rows, cols, goal, seed, walk, count, blank, container)| {
            let shape = Shape::new(rows, cols).unwrap();
            let mut generator = BoardGenerator::new(&goal.board(shape).unwrap(), seed);
            let boards: Vec<Board> = (0..count).map(|_| generator.walk(walk)).collect();
            let blank = if blank == "largest" { shape.cells().to_string() } else { blank.into() };
            let value = |&tile: &u8| if tile == 0 { blank.clone() } else { tile.to_string() };
            let rows = |board: &Board| board.tiles().chunks(cols).map(|row| row.iter().map(value).collect()).collect();
            File { values: boards.iter().map(rows).collect(), boards, container }
        })
}

fn drop_or_double<T: Clone>(items: &mut Vec<T>, at: Index, doubles: bool) {
    let at = at.index(items.len());
    if doubles { items.insert(at, items[at].clone()) } else { drop(items.remove(at)) }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: crate::truth::cases(20_000), rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..Default::default() })]

    #[test]
    fn boards_in_any_dialect_are_read_back(file in any_file(1..6)) {
        let text = file.text();
        let found: Vec<_> = BoardReader::new(text.as_bytes()).map(|read| read.map(|record| record.board)).collect();
        // A few files can be read in two ways, and are refused with a question.
        let is_ambiguous = |cause: &str| ["a board and its length", "may be a header"].iter().any(|it| cause.contains(it));
        if !found.iter().any(|read| read.as_ref().is_err_and(|fault| is_ambiguous(&fault.cause))) {
            prop_assert_eq!(found, file.boards.into_iter().map(Ok).collect::<Vec<_>>(), "{}", text);
        }
    }

}

proptest! {
    #![proptest_config(ProptestConfig { cases: crate::truth::cases(2000), rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_slow_pipe_gives_what_the_file_gives_or_calls_its_answers_void(mut file in any_file(2..6), [board, row, value]: [Index; 3], doubles: bool) {
        let rows = board.get_mut(&mut file.values);
        drop_or_double(row.get_mut(rows), value, doubles);
        let text = file.text();
        let slow: Vec<_> = BoardReader::new(Slow(text.as_bytes())).collect();
        let boards = |items: &[Result<Record, ReadError>]| items.iter().flatten().map(|it| it.board.clone()).collect::<Vec<_>>();
        let is_void = slow.iter().any(|item| item.as_ref().is_err_and(|fault| fault.cause.contains("void")));
        prop_assert!(is_void || boards(&slow) == boards(&BoardReader::new(text.as_bytes()).collect::<Vec<_>>()), "{}", text);
    }

}

proptest! {
    #![proptest_config(ProptestConfig { cases: crate::truth::cases(20_000), rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..Default::default() })]

    #[test]
    fn with_one_value_row_or_line_dropped_or_doubled_every_board_is_one_that_was_written(
        mut file in any_file(3..6),
        part in prop::sample::select(vec!["value", "row", "line"]),
        [board, row, value]: [Index; 3],
        doubles: bool,
    ) {
        // Among grids two wide, the size `3 2` can stand in for a row, and the damaged file may then be a sound one.
        let has_sizes_like_rows = file.container[1].starts_with("ROWS") && file.boards[0].shape().cols() == 2;
        prop_assume!(!has_sizes_like_rows || part == "value");
        let rows = board.get_mut(&mut file.values);
        match part {
            "value" => drop_or_double(row.get_mut(rows), value, doubles),
            "row" => drop_or_double(rows, row, doubles),
            _ => {}
        }
        let text = file.text();
        let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
        // Without the line that states the shape, a file rightly means another.
        let head = lines.drain(..usize::from(!file.container[0].is_empty())).collect::<String>();
        if part == "line" {
            drop_or_double(&mut lines, row, doubles);
        }
        let text = head + &lines.concat();
        let (records, faults): (Vec<_>, Vec<_>) = BoardReader::new(text.as_bytes()).partition(Result::is_ok);
        let found: Vec<Board> = records.into_iter().flatten().map(|record| record.board).collect();
        prop_assert!(found.iter().all(|board| file.boards.contains(board)), "{:?} from\n{}", found, text);
        // A whole line can be a whole board, or a title, and then its loss leaves no trace.
        let most_lost = usize::from(part == "line");
        prop_assert!(!faults.is_empty() || found.len() + most_lost >= file.boards.len(), "no fault in\n{}", text);
        prop_assert!(!faults.is_empty() || part == "line" || found == file.boards, "no fault in\n{}", text);
    }
}
