//! The line syntax that OBJ and MTL files share.

use crate::{
    file::FilePath,
    scene::import::{excerpt, read_lines},
};
use miette::{Result, ensure, miette};

/// Calls `handle` with each line's keyword and the rest of it, and points its errors at that line.
pub fn for_each_statement(file: &FilePath, mut handle: impl FnMut(&str, &str) -> Result<()>) -> Result<()> {
    let source = read_lines(file)?;
    let mut start = 0;
    let mut continued = String::new();
    for line in source.text.split_inclusive('\n') {
        let span = start..start + line.len();
        start = span.end;
        let mut statement = line.trim();
        if statement.starts_with('#') {
            continue;
        }
        if let Some(unfinished) = statement.strip_suffix('\\') {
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

/// The first word, and what follows it.
pub fn split_word(text: &str) -> (&str, &str) {
    text.split_once([' ', '\t']).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// The words before any comment.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_ascii_whitespace().take_while(|word| !word.starts_with('#'))
}

/// The first `N` numbers padded with zeros, and how many there were. They may be infinite or NaN.
pub fn numbers<const N: usize>(text: &str, at_least: usize) -> Result<([f32; N], usize)> {
    let (mut numbers, mut count) = ([0.0; N], 0);
    for (number, word) in numbers.iter_mut().zip(words(text)) {
        let help = "write numbers like -1.5";
        *number = word.parse().map_err(|_| miette!(help = help, "`{}` is not a number", excerpt(word)))?;
        count += 1;
    }
    ensure!(count >= at_least, "this line has {count} numbers, and needs {at_least}");
    Ok((numbers, count))
}

pub fn finite_numbers<const N: usize>(text: &str, at_least: usize) -> Result<([f32; N], usize)> {
    let (numbers, count) = numbers(text, at_least)?;
    ensure!(numbers.iter().all(|number| number.is_finite()), "a value is infinite or not a number");
    Ok((numbers, count))
}

/// The file that `written` means. Exporters leave backslashes, and folders of the artist's own machine, in such paths.
pub fn find_file(named_in: &FilePath, written: &str) -> Result<FilePath> {
    let path = written.trim_matches('"').replace('\\', "/");
    let as_written = named_in.sibling(&path)?;
    let alongside = named_in.sibling(path.rsplit('/').next().unwrap_or_default())?;
    Ok(if !exists(&as_written) && exists(&alongside) { alongside } else { as_written })
}

pub fn exists(file: &FilePath) -> bool {
    match file {
        FilePath::Disk(path) => path.is_file(),
        FilePath::BuiltIn(_) => file.read().is_ok(),
    }
}
