//! Divides a file into answers.
//!
//! Records and reports have their own structure. In other text, an answer runs from its key to the next. Without keys
//! it is a line, or a paragraph where empty lines part them.

use std::{mem, sync::LazyLock};

use regex_lite::Regex;
use taquin_core::{MovesOf, Result};

use super::{
    line::{Said, pattern},
    records::Records,
    report,
    source::{Source, Span},
    ties::{Roster, fingerprint},
};
use crate::BoardParser;

/// One answer, before it is read.
pub struct Piece {
    pub span: Span,
    /// The number or the name of its board, where the file gives one.
    pub key: Option<Box<str>>,
    /// Stands for the board that it says that it answers.
    pub board: Option<u64>,
}

impl Piece {
    pub fn without_key(span: Span) -> Piece {
        Piece { span, key: None, board: None }
    }
}

pub enum Container {
    Records(Records),
    Report,
    /// Text in which each answer starts with its key.
    Keyed,
    Plain,
}

pub struct Cut {
    pub container: Container,
    pub pieces: Vec<Piece>,
    /// A line that may answer a board of its own, though it has no key.
    pub stray_line: Option<u64>,
}

/// `3:`, `3)`, `3.`, `Q3)`, `(3)`, `Board 3`, or a table's first cell.
static KEY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) ^ (?:-\s)? [\s\#*|>]* (?:
          (q|question|board|puzzle|case|test|test\scase|problem|instance) [\s\#_]* (\d+) \b (?:\s\(.*\):)? [\s*]* [:.)=|,]?
        | (solution\s|answer\s|) \(? (\d+) [\ *]* (?: [:)|] | \.(\D|$) | [,;\t]\s*([^\d\s]) ) )",
    )
});

/// The start of a line that says which board it answers.
struct Key<'a> {
    /// The word before the number, or `name`. A file keeps to one style, so the numbers of steps are no keys.
    style: String,
    text: &'a str,
    rest: &'a str,
}

fn key_of<'a>(line: &'a str, roster: &Roster) -> Option<Key<'a>> {
    let bare = line.trim_start_matches(['#', '*', '|', ' ']);
    let (name, rest) = bare.split_once([':', ',', ';', '\t', '|']).unwrap_or((bare, ""));
    let name = name.trim_end_matches(['*', ' ']);
    let may_be_moves = name == line && MovesOf::Blank.parse(name).is_ok();
    if roster.is_name(name) && name.contains(char::is_alphabetic) && !may_be_moves {
        return Some(Key { style: "name".into(), text: name, rest });
    }
    let found = KEY.captures(line)?;
    let (word, number) = found.get(1).zip(found.get(2)).or(found.get(3).zip(found.get(4)))?;
    let end = found.get(5).or(found.get(6)).map_or(found[0].len(), |next| next.start());
    Some(Key { style: word.as_str().to_lowercase(), text: number.as_str(), rest: &line[end..] })
}

/// An answer's text without the key that it starts with.
pub fn without_key(text: &str, roster: &Roster) -> String {
    let (first, others) = text.split_once('\n').unwrap_or((text, ""));
    format!("{}\n{others}", key_of(first.trim(), roster).map_or(first, |key| key.rest))
}

pub fn cut(source: &mut Source, roster: &Roster, moves_of: MovesOf) -> Result<Cut> {
    let mut style = None;
    let mut structure = None;
    for (span, line) in source.lines()? {
        let key = key_of(&line, roster).filter(|key| roster.may_have(key.text));
        structure = Records::starting_at(&line, span.line).map(Container::Records);
        if structure.is_none() && report::is_heading(&line) {
            structure = Some(Container::Report);
        }
        if structure.is_some() || key.is_some() || roster.count() == 1 && Said::of(&line, moves_of).is_answer() {
            style = key.map(|key| key.style);
            break;
        }
    }
    let (pieces, container) = match (structure, style) {
        (Some(Container::Records(records)), _) => (records.pieces(source)?, Container::Records(records)),
        (Some(container), _) => (report::pieces(source)?, container),

        (None, Some(style)) if roster.count() != 1 || !style.is_empty() => {
            return by_keys(source, &style, roster, moves_of);
        }
        _ if roster.count() == 1 => (whole_file(source)?, Container::Plain),
        _ => (by_paragraphs_or_lines(source, moves_of)?, Container::Plain),
    };
    Ok(Cut { container, pieces, stray_line: None })
}

fn whole_file(source: &mut Source) -> Result<Vec<Piece>> {
    let last = source.lines()?.filter(|(_, line)| !line.is_empty()).last();
    Ok(Vec::from_iter(last.map(|(last, _)| Piece::without_key(Span { line: 1, bytes: 0..last.bytes.end }))))
}

fn by_keys(source: &mut Source, style: &str, roster: &Roster, moves_of: MovesOf) -> Result<Cut> {
    let mut pieces = Vec::<Piece>::new();
    let mut stray_line = None;
    let mut awaits_answer = false;
    for (span, line) in source.lines()? {
        let key = key_of(&line, roster).filter(|key| key.style == style);
        let said = Said::of(key.as_ref().map_or(&line, |key| key.rest.trim()), moves_of);
        if let Some(key) = key {
            // `solve` writes each board after its key.
            let board = key.rest.contains('/').then(|| BoardParser::default().board(key.rest).ok()).flatten();
            let board = board.map(|board| fingerprint(board.tiles()));
            pieces.push(Piece { span: span.clone(), key: Some(key.text.into()), board });
            awaits_answer = true;
        }
        if pieces.is_empty() && (said.has_directions() || matches!(said, Said::Unsolvable)) {
            // This line is an answer with no key, which has no board and so puts the others in doubt.
            pieces.push(Piece::without_key(span.clone()));
        } else if said.is_answer() && !said.is_one_move() && !mem::take(&mut awaits_answer) {
            stray_line.get_or_insert(span.line);
        }
        if let Some(piece) = pieces.last_mut() {
            piece.span.bytes.end = span.bytes.end;
        }
    }
    Ok(Cut { container: Container::Keyed, pieces, stray_line })
}

fn by_paragraphs_or_lines(source: &mut Source, moves_of: MovesOf) -> Result<Vec<Piece>> {
    // Each span comes with whether it holds an answer.
    let mut lines = Vec::<(Span, bool)>::new();
    let mut paragraphs = Vec::<(Span, bool)>::new();
    let mut above = String::new();
    for (span, line) in source.lines()? {
        let said = Said::of(&line, moves_of);
        match paragraphs.last_mut() {
            _ if line.is_empty() => {}
            Some((paragraph, has_answer)) if !above.is_empty() => {
                paragraph.bytes.end = span.bytes.end;
                *has_answer |= said.is_answer();
            }
            _ => paragraphs.push((span.clone(), said.is_answer())),
        }
        // A number that counts the moves just below it is their length, and no answer of its own.
        if said.has_directions() && said.solution().is_some_and(|moves| above.parse() == Ok(moves.steps.count())) {
            lines.pop();
        }
        if !matches!(said, Said::Remark | Said::Length(_)) {
            lines.push((span, said.is_answer()));
        }
        above = line;
    }
    let answers = match without_titles(&paragraphs) {
        [] => return whole_file(source),
        [_] => without_titles(&lines),
        several => several,
    };
    Ok(answers.iter().map(|(span, _)| Piece::without_key(span.clone())).collect())
}

/// Whatever reads as no answer is a title at the top and the bottom, and an answer in between.
fn without_titles(spans: &[(Span, bool)]) -> &[(Span, bool)] {
    let start = spans.iter().position(|&(_, has_answer)| has_answer).unwrap_or(0);
    let end = spans.iter().rposition(|&(_, has_answer)| has_answer).map_or(0, |last| last + 1);
    &spans[start..end]
}
