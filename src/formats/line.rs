//! Splits one line of text into words, values and rows.

use std::ops::Range;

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

    fn parse(word: &str) -> Option<Value> {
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

#[derive(Clone, Debug)]
pub(super) struct Cell {
    pub value: Value,
    /// Its field in a delimited line, or else its characters: what lines up from row to row.
    pub columns: Range<usize>,
    /// As written, for a name or for unpacking.
    pub text: Range<usize>,
}

/// A line that holds values.
#[derive(Clone, Debug, Default)]
pub(super) struct Data {
    pub line: u64,
    pub text: String,
    /// The words before the values, or else after them.
    pub name: Option<String>,
    /// A word among the values.
    pub stray: Option<String>,
    pub rows: Vec<Vec<Cell>>,
}

pub(super) enum Line {
    Empty,
    /// A comment or a rule of a frame.
    Ignored,
    Words(String),
    Data(Data),
}

const DELIMITERS: [char; 4] = ['|', ';', ',', '\t'];

fn normalised(raw: &str) -> String {
    let comment = ["#", "//", "%"].iter().filter_map(|mark| raw.find(mark)).min();
    let plain = |mark: char| match mark {
        '−' | '–' | '—' | '‐' | '‑' => '-',
        '│' | '┃' | '║' | '&' => '|',
        '，' => ',',
        '０'..='９' => char::from(b'0' + (mark as u32 - '０' as u32) as u8),
        '"' | '\'' | '“' | '”' | '\\' | '=' | '→' | '\u{feff}' | '\u{200b}' | '\u{1a}' => ' ',
        _ if mark.is_whitespace() && mark != '\t' => ' ',
        _ => mark,
    };
    raw[..comment.unwrap_or(raw.len())].chars().map(plain).collect::<String>().replace("->", " /")
}

impl Line {
    pub fn parse(line: u64, raw: &str) -> Line {
        let text = normalised(raw);
        if !text.contains(char::is_alphanumeric) {
            let is_empty =
                raw.chars().all(|mark| mark.is_whitespace() || ",;/\"\u{feff}".contains(mark)) && !raw.contains("//");
            return if is_empty { Line::Empty } else { Line::Ignored };
        }
        let mut rows: Vec<Vec<Token>> = split_rows(&text).into_iter().map(|row| tokens(&text, row)).collect();
        let is_packed_row = text.trim().chars().all(|mark| mark.is_ascii_digit() || "._*".contains(mark));
        let mut has_packed = false;
        for token in rows.iter_mut().flatten().filter(|token| is_packed_row || is_packed(&text[token.text.clone()])) {
            token.value.get_or_insert(Value::Number(u64::MAX));
            has_packed = true;
        }
        let all = || rows.iter().flatten().filter(|token| token.value != Some(Value::Empty));
        let words = all().filter(|token| token.value.is_none()).count();
        let numbers = all().filter(|token| matches!(token.value, Some(Value::Number(_)))).count();
        let starts_with_word = all().next().is_some_and(|token| token.value.is_none());
        let is_title = words > 0 && (numbers <= words.min(8) || starts_with_word && numbers <= 2);
        if !has_packed && (is_title || numbers == 0 && all().count() == 1) {
            return Line::Words(
                raw.trim_matches(|mark: char| mark.is_whitespace() || ",;:\"".contains(mark)).to_owned(),
            );
        }
        Line::Data(Data::from_tokens(line, text, rows))
    }
}

struct Token {
    /// None for a word.
    value: Option<Value>,
    columns: Range<usize>,
    text: Range<usize>,
}

fn range_in(whole: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

/// Rows end at slashes and closing brackets, or at a delimiter whose fields each hold several values.
fn split_rows(text: &str) -> Vec<Range<usize>> {
    let has_content = |row: &&str| row.contains(char::is_alphanumeric);
    let values = |field: &str| {
        field.split(|mark: char| !mark.is_alphanumeric() && !"_.*".contains(mark)).filter(|it| !it.is_empty()).count()
    };
    let is_numbering = |at: usize| text[at..].starts_with(')') && !text[..at].contains('(');
    let mut ends: Vec<usize> =
        text.match_indices(['/', ']', ')', '}']).map(|(at, _)| at).filter(|&at| !is_numbering(at)).collect();
    if ends.is_empty() || text.split(['/', ']', ')', '}']).filter(|row| values(row) >= 2).count() < 2 {
        let parts_rows = |&delimiter: &char| {
            let counts: Vec<usize> = text.split(delimiter).filter(has_content).map(values).collect();
            counts.iter().filter(|&&count| count >= 2).count() >= 2
                && counts[1..counts.len() - 1].iter().all(|&count| count >= 2)
        };
        let delimiter = DELIMITERS.into_iter().filter(|&it| text.contains(it)).find(parts_rows);
        ends = delimiter.map_or(Vec::new(), |it| text.match_indices(it).map(|(at, _)| at).collect());
    }
    let starts = std::iter::once(0).chain(ends.iter().map(|end| end + 1));
    let rows = starts.zip(ends.iter().copied().chain([text.len()])).map(|(start, end)| &text[start..end]);
    // What comes before a row's opening bracket only parts it from the last row.
    let opened =
        rows.map(|row| row.find(['[', '(', '{']).filter(|&at| !has_content(&&row[..at])).map_or(row, |at| &row[at..]));
    opened.filter(has_content).map(|row| range_in(text, row)).collect()
}

fn tokens(text: &str, row: Range<usize>) -> Vec<Token> {
    let row = &text[row];
    let delimiter = DELIMITERS.into_iter().find(|&it| row.contains(it));
    let row = if delimiter == Some('|') {
        row.trim().strip_prefix('|').map_or(row, |it| it.trim_end_matches('|'))
    } else {
        row
    };
    let mut tokens = Vec::new();
    for (number, field) in row.split(|mark| Some(mark) == delimiter).enumerate() {
        let before = tokens.len();
        for word in
            field.split(|mark: char| " \t,;|/[](){}<>".contains(mark)).filter(|word| !word.is_empty()).flat_map(parts)
        {
            let text_range = range_in(text, word);
            let columns = if delimiter.is_some() { number..number + 1 } else { range_in(row, word) };
            let value = if word.ends_with(':') { None } else { Value::parse(word) };
            tokens.push(Token { value, columns, text: text_range });
        }
        if tokens.len() == before {
            tokens.push(Token { value: Some(Value::Empty), columns: number..number + 1, text: range_in(text, field) });
        }
    }
    tokens
}

/// `name:7` is two words, and `1-2-3-4` is four values.
fn parts(word: &str) -> Vec<&str> {
    let joins_values = |mark: &char| word.split(*mark).filter(|part| part.parse::<u8>().is_ok()).count() >= 4;
    match ['-', '.', ':', '_'].into_iter().filter(|_| word.len() >= 7).find(joins_values) {
        Some(mark) => word.split(mark).filter(|part| !part.is_empty()).collect(),
        None if word.matches(':').count() == 1 => word.split_inclusive(':').collect(),
        None => vec![word],
    }
}

/// Whether a word is meant as a board with one character for each cell.
fn is_packed(word: &str) -> bool {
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

impl Data {
    fn from_tokens(line: u64, text: String, rows: Vec<Vec<Token>>) -> Data {
        let written = |token: &Token| &text[token.text.clone()];
        let tokens: Vec<&Token> = rows.iter().flatten().filter(|token| token.value != Some(Value::Empty)).collect();
        // A number with a colon after it is a word, and so is everything before it.
        let after_label = tokens.iter().rposition(|token| written(token).ends_with(':')).filter(|&at| at <= 3);
        let first = after_label.map(|at| at + 1).or(tokens.iter().position(|token| token.value.is_some())).unwrap_or(0);
        let end = (first..tokens.len()).find(|&at| tokens[at].value.is_none()).unwrap_or(tokens.len());
        let span = |tokens: &[&Token]| Some(tokens.first()?.text.start..tokens.last()?.text.end);
        let (before, after) = (span(&tokens[..first]), span(&tokens[end..]));
        let stray = after.as_ref().map(|_| written(tokens[end]).to_owned());
        let kept = before.as_ref().map_or(0, |it| it.end)..after.as_ref().map_or(usize::MAX, |it| it.start);
        let has_more_values = tokens[end..].iter().filter(|token| token.value.is_some()).count() > 3;
        let name = before.or(after.filter(|_| !has_more_values)).map(|it| text[it].trim_end_matches(':').to_owned());
        let cell = |token: Token| Some(Cell { value: token.value?, columns: token.columns, text: token.text });
        let cells = |row: Vec<Token>| {
            row.into_iter().filter(|it| kept.contains(&it.text.start)).filter_map(cell).collect::<Vec<_>>()
        };
        let rows = rows.into_iter().map(cells).filter(|row| !row.is_empty()).collect();
        // Values after a word would be lost, so such a line is no board.
        Data { line, name, stray, rows: if has_more_values { Vec::new() } else { rows }, text }
    }

    /// Every cell that is not empty.
    pub fn filled(&self) -> impl Iterator<Item = &Cell> {
        self.rows.iter().flatten().filter(|cell| cell.value != Value::Empty)
    }

    pub fn values(&self) -> Vec<Value> {
        self.filled().map(|cell| cell.value).collect()
    }

    pub fn width(&self) -> usize {
        self.filled().count()
    }

    pub fn written(&self, cell: &Cell) -> &str {
        &self.text[cell.text.clone()]
    }
}
