//! Tables for the terminal, Markdown and LaTeX. The first column is text, and the rest are figures.

use std::iter;

use itertools::Itertools;
use taquin_core::choice;

use super::provenance::Provenance;

choice! {
    /// A form for the tables of a comparison.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum TableStyle {
        /// Columns for a terminal.
        #[default]
        Text,
        /// Markdown.
        Markdown,
        /// A LaTeX `table`.
        Latex,
    }
}

pub struct Table {
    pub heads: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub caption: String,
}

impl TableStyle {
    fn escaped(self, text: &str) -> String {
        let escape = |mark: char| match (self, mark) {
            (TableStyle::Markdown, '<') => "&lt;".into(),
            (TableStyle::Markdown, '&') => "&amp;".into(),
            (TableStyle::Markdown, '|' | '*' | '_' | '`' | '[' | '\\') => format!("\\{mark}"),
            (TableStyle::Latex, '%' | '&' | '_' | '#' | '$' | '{' | '}') => format!("\\{mark}"),
            (TableStyle::Latex, '\\' | '^' | '~' | '<' | '>' | '|') => format!("\\texttt{{\\char{}}}", mark as u32),
            _ => mark.to_string(),
        };
        text.chars().map(escape).collect()
    }
}

impl Table {
    fn render(&self, style: TableStyle, label: &str) -> String {
        let lines = iter::once(&self.heads).chain(&self.rows);
        let cells: Vec<Vec<String>> = lines.map(|line| line.iter().map(|cell| style.escaped(cell)).collect()).collect();
        let widths = (0..self.heads.len())
            .map(|col| cells.iter().map(|line| line[col].chars().count()).max().unwrap_or(0))
            .collect_vec();
        let [start, gap, end] = match style {
            TableStyle::Text => ["", "  ", "\n"],
            TableStyle::Markdown => ["| ", " | ", " |\n"],
            TableStyle::Latex => ["", " & ", " \\\\\n"],
        };
        let line = |cells: &Vec<String>| {
            let mut padded = cells.iter().zip(&widths).enumerate().map(|(col, (cell, &width))| {
                if col == 0 { format!("{cell:<width$}") } else { format!("{cell:>width$}") }
            });
            format!("{start}{}{end}", padded.join(gap))
        };
        let head = line(&cells[0]);
        let body = cells[1..].iter().map(line).join("");
        let caption = style.escaped(&self.caption);
        let figures = widths.len() - 1;
        match style {
            TableStyle::Text => format!("{head}{body}\n{}\n", caption.replace(". ", ".\n")),
            TableStyle::Markdown => format!("{head}|---|{}\n{body}\n{caption}\n", "--:|".repeat(figures)),
            TableStyle::Latex => format!(
                "\\begin{{table}}\n\\begin{{tabular}}{{l{}}}\n\\hline\n{head}\\hline\n{body}\\hline\n\\end{{tabular}}\n\\caption{{{caption}}}\n\\label{{{label}}}\n\\end{{table}}\n",
                "r".repeat(figures)
            ),
        }
    }
}

pub fn document(tables: &[Table], provenance: &Provenance, style: TableStyle, label: &str) -> String {
    let footer = provenance.lines().map(|line| match style {
        TableStyle::Text => format!("{line}\n"),
        TableStyle::Markdown => format!("- {}\n", style.escaped(&line)),
        TableStyle::Latex => format!("% {line}\n"),
    });
    let label = |number: usize| if number == 0 { label.to_owned() } else { format!("{label}-forecast-{number}") };
    tables.iter().enumerate().map(|(number, table)| table.render(style, &label(number)) + "\n").chain(footer).collect()
}
