//! CSV that a spreadsheet can open safely.

use std::io::Read;

use itertools::Itertools;
use serde_json::Value;

/// The marks that start a formula, with their full-width forms.
const FORMULA_MARKS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
/// A spreadsheet that is set to another delimiter starts a cell after each of these, even inside quotes.
const OTHER_DELIMITERS: [char; 2] = [';', '\n'];

/// Whether a spreadsheet would run this cell as a formula, now or once its apostrophes were taken off.
fn needs_guard(cell: &str) -> bool {
    cell.trim_start_matches('\'')
        .trim_start_matches(|it: char| it.is_whitespace() || it == '"')
        .starts_with(FORMULA_MARKS)
}

/// One record. A line break stays, in quotes, and every other control character becomes a space. Then a leading
/// apostrophe goes before whatever would be a formula.
pub fn csv_line(fields: impl IntoIterator<Item = String>) -> String {
    let guarded = fields.into_iter().map(|field| {
        let field = field.replace(|mark: char| mark.is_control() && mark != '\n', " ");
        let guard = |cell: &str| if needs_guard(cell) { format!("'{cell}") } else { cell.to_owned() };
        field.split_inclusive(OTHER_DELIMITERS).map(guard).collect::<String>()
    });
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    writer.write_record(guarded).expect("writing to memory cannot fail");
    String::from_utf8_lossy(&writer.into_inner().expect("writing to memory cannot fail")).into_owned()
}

/// A field as it was before [`csv_line`] guarded it.
pub fn unguarded(field: &str) -> String {
    let cells = field.split_inclusive(OTHER_DELIMITERS);
    cells.map(|cell| cell.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(cell)).collect()
}

/// The fields of one record, unguarded.
pub fn csv_fields(record: &str, delimiter: u8) -> Vec<String> {
    csv_record(&mut csv_reader(record.as_bytes(), delimiter))
        .unwrap_or_default()
        .iter()
        .map(|field| unguarded(field))
        .collect()
}

/// A JSON value as a CSV field: lists are spaced, and null is empty.
pub fn csv_field(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(csv_field).join(" "),
        other => other.to_string(),
    }
}

pub fn csv_reader<R: Read>(input: R, delimiter: u8) -> csv::Reader<R> {
    csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .buffer_capacity(256)
        .from_reader(input)
}

/// The fields of the next record.
pub fn csv_record(reader: &mut csv::Reader<impl Read>) -> Option<Vec<String>> {
    Some(reader.records().next()?.ok()?.iter().map(str::to_owned).collect())
}
