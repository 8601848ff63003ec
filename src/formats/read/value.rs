//! What can stand in one cell, and whether some values are meant as a board.

/// What stands in one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Value {
    Number(u64),
    /// A to F.
    Letter(u64),
    /// `-1`, after which 0 can be a tile.
    MinusOne,
    Blank,
    /// Nothing between two delimiters: the blank if there is no other, and padding if there is.
    Empty,
}

impl Value {
    pub fn number(self) -> Option<u64> {
        if let Value::Number(number) | Value::Letter(number) = self { Some(number) } else { None }
    }

    pub fn parse(word: &str) -> Option<Value> {
        if word.bytes().all(|byte| byte.is_ascii_digit()) {
            return Some(Value::Number(word.parse().unwrap_or(u64::MAX)));
        }
        let is_run_of = |marks: &str| word.chars().count() <= 3 && word.chars().all(|mark| marks.contains(mark));
        match (word, word.parse::<f64>()) {
            (_, Ok(-1.0)) => Some(Value::MinusOne),
            (_, Ok(number)) if word.contains(['.', '+']) && number >= 0.0 && number.fract() == 0.0 => {
                Some(Value::Number(number as u64))
            }
            ("N" | "n" | "null" | "None" | "nil", _) => Some(Value::Blank),
            _ if is_run_of("xX_.-*·□") => Some(Value::Blank),
            _ => u64::from_str_radix(word, 16).ok().filter(|_| word.len() == 1).map(Value::Letter),
        }
    }
}

/// Whether the blank is written as such, and not as the largest number.
pub(super) fn has_written_blank(values: &[Value]) -> bool {
    values.iter().any(|value| matches!(value, Value::Number(0) | Value::MinusOne | Value::Blank | Value::Empty))
}

/// Whether a word is meant as a packed board, which has one character for each cell.
pub(super) fn is_packed(word: &str) -> bool {
    let digits = word.bytes().filter(u8::is_ascii_digit).count();
    let is_hex = word.len() >= 15 && digits >= 8 && word.len() <= 18;
    let is_plain = word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.*-".contains(&byte));
    word.starts_with("0x") && word.len() > 9
        || is_plain && (is_hex || digits >= 7 && word.len() <= digits + 1 && word.len() >= 8)
}

/// One value for each character. A number in hex may have lost the zero in front.
pub(super) fn unpack(word: &str) -> Option<Vec<Value>> {
    let hex = word.strip_prefix("0x").or(word.strip_prefix("0X")).filter(|digits| digits.len() > 8);
    let digits = hex.map_or(word.to_owned(), |digits| format!("{:0>16}", digits.replace('_', "")));
    digits.chars().map(|mark| Value::parse(mark.encode_utf8(&mut [0; 4]))).collect()
}

/// Whether a field is meant as one board, rightly written or not: it has four numbers or more, and three in four of
/// them are different tiles of a board that large.
pub(super) fn resembles_board(field: &str) -> bool {
    const MOST_VALUES: usize = 300;
    let words = field.split(|mark: char| !mark.is_ascii_alphanumeric() && mark != '.').filter(|word| !word.is_empty());
    let values = match &words.take(MOST_VALUES).collect::<Vec<_>>()[..] {
        [word] if is_packed(word) => unpack(word).unwrap_or_default(),
        words => words.iter().filter_map(|word| Value::parse(word)).collect(),
    };
    let count = values.len();
    let mut tiles: Vec<u64> = values.iter().filter_map(|it| it.number()).filter(|&it| it <= count as u64 + 1).collect();
    tiles.sort_unstable();
    tiles.dedup();
    (4..MOST_VALUES).contains(&count) && 4 * tiles.len() >= 3 * count
}
