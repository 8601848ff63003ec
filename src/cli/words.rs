pub use taquin::words::*;

/// One line of CSV. A leading apostrophe keeps a spreadsheet from running a field as a formula.
pub fn csv_line(fields: impl IntoIterator<Item = String>) -> String {
    let guarded = fields.into_iter().map(|field| {
        let guard = if field.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
        format!("{guard}{}", on_one_line(&field))
    });
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    writer.write_record(guarded).expect("writing to memory cannot fail");
    String::from_utf8_lossy(&writer.into_inner().expect("writing to memory cannot fail")).into_owned()
}

/// A JSON value as a CSV field: lists are spaced, and null is empty.
pub fn csv_field(value: &serde_json::Value) -> String {
    match value {
        serde_json::Value::Null => String::new(),
        serde_json::Value::String(text) => text.clone(),
        serde_json::Value::Array(items) => items.iter().map(csv_field).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}
