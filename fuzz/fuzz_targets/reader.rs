//! The reader must never panic, and whatever it gives must be a board that reads back as itself.
#![no_main]

use taquin::{Board, Shape, formats::BoardReader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let sized = BoardReader::new(bytes).size(Shape::new(2, 3).unwrap()).in_pairs();
    for record in BoardReader::new(bytes).chain(sized).flatten() {
        assert_eq!(record.board.to_string().parse::<Board>().unwrap(), record.board);
    }
});
