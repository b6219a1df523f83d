//! Numbers and colours as spreadsheets in any country write them.

use crate::scene::{color::parse_hex, import::excerpt, instance::MAX_FACTOR};
use glam::Vec3;
use miette::{Result, ensure, miette};

#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Point,
    Comma,
}

pub struct Number {
    pub value: f64,
    /// The mark that was taken as decimal.
    pub mark: Option<Mark>,
    /// Whether that mark could as well separate thousands, as in 1,234.
    pub ambiguous: bool,
}

pub fn parse_number(cell: &str) -> Result<Number> {
    let place = cell.bytes().rposition(|byte| matches!(byte, b'.' | b','));
    let mark = place.map(|place| if cell.as_bytes()[place] == b'.' { Mark::Point } else { Mark::Comma });
    let (whole, fraction) = place.map_or((cell, ""), |place| (&cell[..place], &cell[place + 1..]));
    let value = if mark == Some(Mark::Comma) { None } else { cell.parse().ok() };
    let value = value.or_else(|| parse_local(whole, mark, fraction)).filter(|value| value.is_finite());
    let value = value.ok_or_else(|| {
        miette!(help = "write a plain number, such as -1234.5, with no unit", "`{}` is not a number", excerpt(cell))
    })?;
    let ambiguous = is_group(fraction) && is_first_group(whole.trim_start_matches(['-', '+', '−']));
    Ok(Number { value, mark, ambiguous })
}

/// Allows a decimal comma, a typographic minus, and thousands separators that differ from the decimal mark.
fn parse_local(whole: &str, mark: Option<Mark>, fraction: &str) -> Option<f64> {
    let other_mark = if mark == Some(Mark::Comma) { '.' } else { ',' };
    let digits = whole.strip_prefix(['-', '−']).unwrap_or(whole);
    let mut plain = String::with_capacity(whole.len() + 1 + fraction.len());
    if digits.len() < whole.len() {
        plain.push('-');
    }
    let mut groups = digits.split([other_mark, ' ', '\u{a0}', '\u{202f}', '\'', '’']);
    let first = groups.next()?;
    plain += first;
    for group in groups {
        plain += (is_first_group(first) && is_group(group)).then_some(group)?;
    }
    plain.extend([".", fraction]);
    plain.parse().ok()
}

fn is_group(digits: &str) -> bool {
    matches!(digits.as_bytes(), [b'0'..=b'9', b'0'..=b'9', b'0'..=b'9'])
}

fn is_first_group(digits: &str) -> bool {
    digits.len() <= 3
        && !digits.is_empty()
        && !digits.starts_with('0')
        && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// `#rrggbb`, or three numbers.
pub fn parse_tint(cell: &str) -> Result<Vec3> {
    if let Some(color) = parse_hex(cell) {
        return Ok(color.truncate());
    }
    let list = cell.trim_matches(['(', ')', '[', ']']);
    // Commas separate the numbers only if spaces or semicolons do not, since they may be decimal marks.
    let tint = three_numbers(list, &[' ', ';']).or_else(|| three_numbers(list, &[','])).ok_or_else(|| {
        miette!(help = "write #rrggbb, or three numbers such as 1 0.5 0", "`{}` is not a colour", excerpt(cell))
    })?;
    ensure!(
        tint.min_element() >= 0.0 && tint.max_element() < MAX_FACTOR,
        help = "colours run from 0 to 1: divide values from 0 to 255 by 255, or write #rrggbb",
        "`{}` is out of range",
        excerpt(cell)
    );
    Ok(tint)
}

fn three_numbers(list: &str, separators: &[char]) -> Option<Vec3> {
    let words = list.split(separators).map(|word| word.trim_end_matches(',').trim()).filter(|word| !word.is_empty());
    let mut numbers = words.map(|word| parse_number(word).ok().map(|number| number.value as f32));
    let vector = Vec3::new(numbers.next()??, numbers.next()??, numbers.next()??);
    numbers.next().is_none().then_some(vector)
}
