//! The line syntax that OBJ and MTL files share.

use crate::{
    file::FilePath,
    scene::import::{excerpt, paths::escape_invalid, with_line_feeds},
    text::TextFile,
};
use miette::{Result, ensure, miette};
use std::str::FromStr;

/// Calls `handle` with each line's keyword and the rest of it, and points its errors at that line.
pub fn for_each_statement(file: &FilePath, mut handle: impl FnMut(&str, &str) -> Result<()>) -> Result<()> {
    let source = with_line_feeds(read_keeping_names(file)?);
    let mut start = 0;
    let mut continued = String::new();
    for line in source.text.split_inclusive('\n') {
        let span = start..start + line.len();
        start = span.end;
        let mut statement = line.trim_ascii();
        if statement.starts_with('#') {
            continue;
        }
        if let Some(unfinished) = statement.strip_suffix('\\').filter(|_| !gives_a_name(statement)) {
            continued.extend([unfinished, " "]);
            continue;
        }
        if !continued.is_empty() {
            continued += statement;
            statement = &continued;
        }
        let (keyword, rest) = split_word(statement);
        handle(keyword, rest).map_err(|error| source.locate(span, &error))?;
        continued.clear();
    }
    Ok(())
}

/// Exporters write names in the machine's own code page, and the OBJ file's must still match the library's.
fn read_keeping_names(file: &FilePath) -> Result<TextFile> {
    let bytes = file.read()?;
    let text = match encoding_rs::Encoding::for_bom(&bytes) {
        Some((encoding, _)) => encoding.decode(&bytes).0.into_owned(),
        None => escape_invalid(&bytes),
    };
    Ok(TextFile { name: file.to_string(), text })
}

/// In GBK, Big5 and Shift JIS a name's last byte can be that of a backslash, which then does not continue the line.
fn gives_a_name(statement: &str) -> bool {
    ["usemtl", "newmtl", "g", "o"].contains(&split_word(statement).0)
}

/// The first word, and what follows it.
pub fn split_word(text: &str) -> (&str, &str) {
    text.split_once([' ', '\t']).map_or((text, ""), |(word, rest)| (word, rest.trim_ascii_start()))
}

/// The words before any comment.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_ascii_whitespace().take_while(|word| !word.starts_with('#'))
}

/// The first `N` numbers padded with zeros, and how many there were. They may be infinite or NaN.
pub fn numbers<T: Copy + Default + FromStr, const N: usize>(text: &str, at_least: usize) -> Result<([T; N], usize)> {
    let (mut numbers, mut count) = ([T::default(); N], 0);
    for (number, word) in numbers.iter_mut().zip(words(text)) {
        let help = "write numbers like -1.5";
        *number = word.parse().map_err(|_| miette!(help = help, "`{}` is not a number", excerpt(word)))?;
        count += 1;
    }
    ensure!(count >= at_least, "this line has {count} numbers, and needs {at_least}");
    Ok((numbers, count))
}

/// The same for numbers that must fit in 32 bits, even if `T` has more.
pub fn finite_numbers<T, const N: usize>(text: &str, at_least: usize) -> Result<([T; N], usize)>
where
    T: Copy + Default + FromStr + Into<f64>,
{
    let (numbers, count) = numbers::<T, N>(text, at_least)?;
    ensure!(numbers.iter().all(|&number| (number.into() as f32).is_finite()), "a value is infinite or not a number");
    Ok((numbers, count))
}
