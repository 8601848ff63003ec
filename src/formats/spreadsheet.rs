//! CSV that a spreadsheet can open safely.

use serde_json::Value;

/// Whether a spreadsheet would run this field as a formula, now or once its apostrophes were taken off.
fn needs_guard(field: &str) -> bool {
    field.trim_start_matches('\'').trim_start().starts_with(['=', '+', '-', '@'])
}

/// One record. A line break stays, in quotes, and every other control character becomes a space. Then a leading
/// apostrophe goes before whatever would be a formula.
pub(super) fn csv_line(fields: impl IntoIterator<Item = String>) -> String {
    let guarded = fields.into_iter().map(|field| {
        let field = field.replace(|mark: char| mark.is_control() && mark != '\n', " ");
        if needs_guard(&field) { format!("'{field}") } else { field }
    });
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    writer.write_record(guarded).expect("writing to memory cannot fail");
    String::from_utf8_lossy(&writer.into_inner().expect("writing to memory cannot fail")).into_owned()
}

/// A field as it was before [`csv_line`] guarded it.
pub(super) fn unguarded(field: &str) -> &str {
    field.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(field)
}

/// A JSON value as a CSV field: lists are spaced, and null is empty.
pub(super) fn csv_field(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(csv_field).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}
