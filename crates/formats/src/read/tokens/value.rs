//! What can stand in one cell.

use itertools::Itertools;

/// What stands in one cell.
#[derive(Clone, Copy, Hash, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    Number(u64),
    /// One letter. It may be a hex digit, or stand for the blank.
    Letter(char),
    /// `-1`, beside which 0 can be a tile.
    MinusOne,
    /// A mark for the blank, such as `_` or `null`.
    Blank,
    /// A cell that is left empty.
    Gap,
    /// `?`, which only a goal may have.
    Open,
    /// A long word with a character for each cell, such as `724506831`.
    Packed,
    /// A number that no tile has, such as `0.25`.
    Figure,
    Word,
}

impl Value {
    pub fn parse(word: &str) -> Value {
        use Value::*;
        if is_packed(word) {
            return Packed;
        }
        if word.bytes().all(|byte| byte.is_ascii_digit()) {
            return Number(word.parse().unwrap_or(u64::MAX));
        }
        let is_run_of = |marks: &str| word.chars().count() <= 3 && word.chars().all(|mark| marks.contains(mark));
        let number = word.parse::<f64>().ok().filter(|number| number.is_finite());
        match (word, number) {
            (_, Some(-1.0)) => MinusOne,
            (_, Some(number)) if word.contains(['.', '+']) && number >= 0.0 && number.fract() == 0.0 => {
                Number(number as u64)
            }
            (_, Some(_)) => Figure,
            ("N" | "n" | "null" | "None" | "nil", _) => Blank,
            _ if is_run_of("xX_.-*·□") => Blank,
            _ if word.chars().all(|mark| mark == '?') => Open,
            _ => word.parse().ok().filter(char::is_ascii_alphabetic).map_or(Word, Letter),
        }
    }

    /// The number that it is, in decimal or as one hex digit.
    pub fn number(self) -> Option<u64> {
        match self {
            Value::Number(number) => Some(number),
            Value::Letter(letter) => letter.to_digit(16).map(u64::from),
            _ => None,
        }
    }

    pub fn is_blank(self) -> bool {
        matches!(self, Value::Number(0) | Value::MinusOne | Value::Blank | Value::Gap)
    }
}

/// Whether the blank is written as such, and not as the largest number or a letter.
pub fn has_written_blank(values: impl IntoIterator<Item = Value>) -> bool {
    values.into_iter().any(Value::is_blank)
}

/// Whether a word is meant as a packed board, rightly written or not.
fn is_packed(word: &str) -> bool {
    let digits = || word.bytes().filter(u8::is_ascii_digit).count();
    let is_plain = || word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.*-".contains(&byte));
    // A packed board has one blank, and with more than ten cells it has letters.
    let is_decimal = || word.contains('.') && (word.contains('0') || word.len() > 10) && word.parse::<f64>().is_ok();
    match word.len() {
        ..8 => false,
        _ if is_decimal() => false,
        10.. if word.starts_with("0x") || word.starts_with("0X") => true,
        15..=18 => is_plain() && digits() >= 8,
        length => is_plain() && digits() + 1 >= length,
    }
}

/// One value for each character, if each is one. A number in hex may have lost the zero in front.
pub fn unpack(word: &str) -> Option<Vec<Value>> {
    let hex = word.strip_prefix("0x").or(word.strip_prefix("0X")).filter(|digits| digits.len() > 8);
    let digits = hex.map_or(word.to_owned(), |digits| format!("{:0>16}", digits.replace('_', "")));
    let values = digits.chars().map(|mark| Value::parse(mark.encode_utf8(&mut [0; 4])));
    values.map(|value| (value.number().is_some() || value == Value::Blank).then_some(value)).collect()
}

/// Whether a text is meant as one board, rightly written or not: it has four values or more, and three in four of them
/// are different tiles of a board that large.
pub fn resembles_board(text: &str) -> bool {
    const MOST_VALUES: usize = 300;
    let words = text.split(|mark: char| !mark.is_ascii_alphanumeric() && mark != '.').filter(|word| !word.is_empty());
    let values = match &words.take(MOST_VALUES).collect_vec()[..] {
        [word] if is_packed(word) => unpack(word).unwrap_or_default(),
        words => words.iter().map(|word| Value::parse(word)).filter(|&value| value != Value::Word).collect(),
    };
    let count = values.len();
    let tiles = values.iter().filter_map(|it| it.number()).filter(|&it| it <= count as u64 + 1).unique();
    (4..MOST_VALUES).contains(&count) && 4 * tiles.count() >= 3 * count
}

pub fn is_digit(mark: char) -> bool {
    mark.is_ascii_digit()
}
