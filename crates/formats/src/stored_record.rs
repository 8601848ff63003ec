//! Records with named fields, as Taquin stores them: a line of JSON Lines, or a row of CSV under a header.

use std::io::{self, BufRead};

use serde_json::Value;
use taquin_core::{Result, ensure, invalid};

use crate::spreadsheet::{csv_field, csv_fields};

/// How a file writes its records.
pub enum RecordFormat {
    Jsonl,
    Csv { delimiter: u8, titles: Vec<String> },
}

impl RecordFormat {
    /// CSV under this header.
    pub fn csv(header: &str, delimiter: u8) -> RecordFormat {
        let titles = csv_fields(header, delimiter).iter().map(|title| title.trim().into()).collect();
        RecordFormat::Csv { delimiter, titles }
    }

    pub fn is_csv(&self) -> bool {
        matches!(self, RecordFormat::Csv { .. })
    }

    /// Reads one record's text, and tells whether a line break ended it. In CSV, an odd number of quotes means that a
    /// field goes on past the line.
    pub fn read(&self, reader: &mut impl BufRead) -> io::Result<(String, bool)> {
        let (mut record, mut quotes) = (Vec::new(), 0);
        loop {
            let start = record.len();
            reader.read_until(b'\n', &mut record)?;
            quotes += record[start..].iter().filter(|&&byte| self.is_csv() && byte == b'"').count();
            let has_ended = record[start..].ends_with(b"\n");
            if !has_ended || quotes % 2 == 0 {
                return Ok((String::from_utf8_lossy(&record).into_owned(), has_ended));
            }
        }
    }

    pub fn parse(&self, text: &str) -> Result<StoredRecord> {
        let RecordFormat::Csv { delimiter, titles } = self else {
            return serde_json::from_str(text).map(StoredRecord).map_err(|_| invalid!("this is not a line of JSON"));
        };
        let fields = csv_fields(text, *delimiter);
        ensure!(
            fields.iter().skip(titles.len()).all(|field| field.trim().is_empty()),
            "this row has {} columns, and the header has {}",
            fields.len(),
            titles.len()
        );
        Ok(StoredRecord(titles.iter().cloned().zip(fields.iter().map(|field| field.trim())).collect()))
    }
}

/// A record's fields, which read alike in both formats.
#[derive(Default)]
pub struct StoredRecord(pub Value);

impl StoredRecord {
    /// A field as CSV would have it, which is empty if it is missing.
    pub fn text(&self, name: &str) -> String {
        csv_field(&self.0[name])
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        self.text(name).parse().ok()
    }

    /// Whether the field is there, be it empty.
    pub fn has(&self, name: &str) -> bool {
        self.0.get(name).is_some()
    }
}
