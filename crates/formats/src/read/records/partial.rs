//! Goals with open cells, written `?`.

use itertools::Itertools;
use taquin_core::{PartialBoard, Remedy, Result, Shape, bail, ensure, invalid};

use crate::read::{
    dialect::{ReadingRules, from_columns},
    tokens::Value,
};

/// Reads rows that end at slashes, semicolons, closing brackets or line ends.
pub fn partial_goal(text: &str, rules: ReadingRules) -> Result<PartialBoard> {
    let cell = |word: &str| match (Value::parse(word), Value::parse(word).number().map(u8::try_from)) {
        (Value::Open, _) => Ok(None),
        (value, _) if value.is_blank() => Ok(Some(0)),
        (_, Some(Ok(tile))) => Ok(Some(tile)),
        _ => Err(invalid!("`{}` in the goal is no tile, blank or ?", word.escape_debug())),
    };
    ensure!(rules.blank.is_none(), "a goal with `?` does not show how its tiles count, so its blank must be 0");
    // A run such as `????` is that many cells.
    let text = text.replace('?', " ? ");
    let words = |row: &'_ str| {
        row.split(|mark: char| mark.is_whitespace() || ",|[(\"'".contains(mark))
            .filter(|it| !it.is_empty())
            .map(cell)
            .collect()
    };
    let mut rows: Vec<Vec<Option<u8>>> = text.split(['/', ';', ']', ')', '\n']).map(words).try_collect()?;
    rows.retain(|row| !row.is_empty());
    let cells = rows.concat();
    let shape = match &rows[..] {
        [_] => rules.shape_of(cells.len()).ok_or_else(|| match rules.required {
            Some(shape) => invalid!("a {shape} goal has {} cells, not {}", shape.cells(), cells.len()),
            None => invalid!("the goal's {} cells make no square", cells.len()).with_remedy(Remedy::GiveSize),
        })?,
        _ if !rows.iter().map(Vec::len).all_equal() => bail!("the goal's rows differ in length"),
        _ if rules.by_columns => Shape::new(rows[0].len(), rows.len())?,
        _ => Shape::new(rows.len(), rows[0].len())?,
    };
    rules.check_shape("goal", shape)?;
    if !rules.has_twins
        && let Some(tile) = cells.iter().flatten().filter(|&&tile| tile > 0).duplicates().next()
    {
        return Err(invalid!("tile {tile} appears twice in the goal").with_remedy(Remedy::AllowTwins));
    }
    PartialBoard::new(shape, if rules.by_columns { from_columns(shape, &cells) } else { cells })
}
