//! Numbers and users' text, made fit to print.

use std::time::Duration;

/// `1,234,567`
pub fn grouped(number: u64) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// `1 move` or `2 moves`
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

pub fn bytes(bytes: u64) -> String {
    match bytes as f64 {
        bytes if bytes < 1e6 => format!("{:.0} kB", bytes / 1e3),
        bytes if bytes < 1e9 => format!("{:.1} MB", bytes / 1e6),
        bytes => format!("{:.2} GB", bytes / 1e9),
    }
}

pub fn duration(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds if seconds < 1.0 => format!("{:.0} ms", seconds * 1e3),
        seconds if seconds < 120.0 => format!("{seconds:.1} s"),
        seconds if seconds < 7200.0 => format!("{:.0} min", seconds / 60.0),
        seconds if seconds < 172_800.0 => format!("{:.0} h", seconds / 3600.0),
        seconds => format!("{:.0} days", seconds / 86_400.0),
    }
}

/// Without the control characters that would break a line or steer a terminal.
pub fn on_one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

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
