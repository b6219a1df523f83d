//! Finding the files that a model names. Its paths were written on another machine, most often under Windows: with
//! backslashes, the artist's own folders, any letter case, and the local code page.

use super::ModelFile;
use crate::file::{FilePath, folder_of};
use encoding_rs::{BIG5, EUC_KR, Encoding, GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};
use miette::Result;
use percent_encoding::{percent_decode_str, percent_encode_byte};
use std::{
    collections::HashMap,
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
};

/// A name is tried in each of these, and counts only if there is a file of exactly that name.
const CODE_PAGES: [&Encoding; 7] = [GBK, SHIFT_JIS, BIG5, EUC_KR, WINDOWS_1252, WINDOWS_1251, WINDOWS_1250];

/// How many of a path's last folders may lie beside the model.
const LONGEST_TAIL: usize = 32;

/// Text in which each byte that is not UTF-8 is written like `%E9`, so that different names stay different.
pub fn escape_invalid(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().copied().map(percent_encode_byte));
    }
    text
}

/// Lists each folder once, however many files are looked for in it.
#[derive(Default)]
pub struct Finder {
    /// For each folder, its entries by their [`folded`] names.
    listings: HashMap<PathBuf, HashMap<String, OsString>>,
}

impl Finder {
    /// The file that `named_in` means by `written`, or else the place where it is missing.
    pub fn find(&mut self, named_in: &FilePath, written: &str) -> Result<FilePath> {
        let written = written.trim_matches('"');
        let as_written = named_in.sibling(&with_forward_slashes(written));
        let FilePath::Disk(naming_file) = named_in else { return as_written };
        if as_written.as_ref().is_ok_and(exists) {
            return as_written;
        }
        let start = naming_file.parent().unwrap_or(Path::new(""));
        let found = spellings(written).find_map(|path| self.find_longest_tail(start, &path));
        found.map(FilePath::Disk).map_or(as_written, Ok)
    }

    /// A missing file gets a note, and is still a dependency, so that it is picked up when it appears.
    pub fn find_or_note(&mut self, named_in: &FilePath, written: &str, model: &mut ModelFile) -> Option<FilePath> {
        let found = self.find(named_in, written);
        let file = found.inspect_err(|error| model.notes.push(format!("{error}, and is skipped"))).ok()?;
        model.dependencies.push(file.clone());
        if !exists(&file) {
            model.notes.push(format!("{file} is missing, and is skipped"));
            return None;
        }
        Some(file)
    }

    /// Follows only what folders list, so a drive or a server in `path` is never opened.
    fn find_longest_tail(&mut self, start: &Path, path: &str) -> Option<PathBuf> {
        let names: Vec<&str> = path.split(['/', '\\']).filter(|name| !["", "."].contains(name)).collect();
        (names.len().saturating_sub(LONGEST_TAIL)..names.len()).find_map(|first| {
            let found = names[first..].iter().try_fold(start.to_owned(), |folder, name| self.entry(&folder, name));
            found.filter(|file| file.is_file())
        })
    }

    fn entry(&mut self, folder: &Path, name: &str) -> Option<PathBuf> {
        if name == ".." {
            return Some(folder.join(name));
        }
        let listing = self.listings.entry(folder.into()).or_insert_with(|| list(folder));
        listing.get(&folded(name.as_bytes())).map(|entry| folder.join(entry))
    }
}

fn exists(file: &FilePath) -> bool {
    match file {
        FilePath::Disk(path) => path.is_file(),
        FilePath::BuiltIn(_) => file.read().is_ok(),
    }
}

fn with_forward_slashes(written: &str) -> String {
    let path = written.replace('\\', "/");
    // Doubled after a drive letter, they would read as a network address.
    let has_drive = matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    if has_drive { path.split('/').filter(|name| !name.is_empty()).collect::<Vec<_>>().join("/") } else { path }
}

/// `written`, then with its escapes undone, then as each code page reads it.
fn spellings(written: &str) -> impl Iterator<Item = String> {
    let bytes: Vec<u8> = percent_decode_str(written).collect();
    let plain = [written.to_owned(), escape_invalid(&bytes)];
    let decode = move |page: &'static Encoding| {
        page.decode_without_bom_handling_and_without_replacement(&bytes).map(String::from)
    };
    plain.into_iter().chain(CODE_PAGES.into_iter().filter_map(decode))
}

fn folded(name: &[u8]) -> String {
    escape_invalid(name).to_lowercase()
}

fn list(folder: &Path) -> HashMap<String, OsString> {
    let entries = fs::read_dir(folder_of(&folder.join("any"))).into_iter().flatten().flatten();
    let mut names: Vec<OsString> = entries.map(|entry| entry.file_name()).collect();
    // Of names that differ only in case, the same one then wins on every machine.
    names.sort();
    names.into_iter().map(|name| (folded(name.as_encoded_bytes()), name)).collect()
}
