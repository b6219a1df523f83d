//! Just enough reading of GLSL to tell code from comments and quotes, and the top level from what is nested.

use std::{collections::HashSet, ops::Range};

/// A word, a number, quoted text, a whole preprocessor line, or one other character.
#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    /// Its bytes in the file.
    pub span: Range<usize>,
    /// The first is 1.
    pub line: usize,
}

fn is_word_character(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

impl Token<'_> {
    pub fn is_word(&self) -> bool {
        self.text.starts_with(|letter: char| letter.is_ascii_alphabetic() || letter == '_')
    }

    /// What it does to the depth of nesting.
    pub fn nesting(&self) -> i32 {
        match self.text {
            "{" | "(" | "[" => 1,
            "}" | ")" | "]" => -1,
            _ => 0,
        }
    }
}

/// `text` with a space for each byte of its comments, so that every offset and line number holds.
pub fn without_comments(text: &str) -> String {
    let mut bare = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(start) = rest.find(['/', '"']) {
        bare += &rest[..start];
        rest = &rest[start..];
        let comment_length = if rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else if let Some(inside) = rest.strip_prefix("/*") {
            inside.find("*/").map_or(rest.len(), |end| end + 4)
        } else {
            let length = quoted_length(rest).unwrap_or(1);
            bare += &rest[..length];
            rest = &rest[length..];
            continue;
        };
        bare.extend(rest[..comment_length].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
        rest = &rest[comment_length..];
    }
    bare + rest
}

/// With both quotes, if `text` starts with one that is closed on the same line.
fn quoted_length(text: &str) -> Option<usize> {
    let inside = text.strip_prefix('"')?;
    inside.find(['"', '\n']).filter(|&end| inside[end..].starts_with('"')).map(|end| end + 2)
}

/// To the end of the line, or of the last line that a backslash joins to it.
fn directive_length(text: &str) -> usize {
    let mut line_ends = text.match_indices('\n').map(|(end, _)| end);
    line_ends.find(|&end| !text[..end].trim_end_matches('\r').ends_with('\\')).unwrap_or(text.len())
}

/// `bare` has no comments.
pub fn tokens(bare: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut start, mut line) = (Vec::new(), 0, 1);
    while let Some(first) = bare[start..].chars().next() {
        let rest = &bare[start..];
        let length = match first {
            '#' => directive_length(rest),
            '"' => quoted_length(rest).unwrap_or(1),
            _ if is_word_character(first) => rest.find(|letter| !is_word_character(letter)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let text = &rest[..length];
        if !first.is_whitespace() {
            tokens.push(Token { text, span: start..start + length, line });
        }
        line += text.matches('\n').count();
        start += length;
    }
    tokens
}

/// The words in `text`, such as a line of code.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter| !is_word_character(letter)).filter(|word| !word.is_empty())
}

/// The names that some GLSL uses.
#[derive(Clone, Default)]
pub struct Names {
    pub mentioned: HashSet<String>,
    /// Its functions, structs and global variables.
    pub declared: HashSet<String>,
    pub macros: HashSet<String>,
    /// What it writes in quotes after `#include`.
    pub includes: Vec<String>,
}

impl Names {
    pub fn of(text: &str) -> Self {
        let bare = without_comments(text);
        let tokens = tokens(&bare);
        let mut names = Self { mentioned: words(&bare).map(String::from).collect(), ..Self::default() };
        let mut depth = 0;
        for (index, token) in tokens.iter().enumerate() {
            match token.text.strip_prefix('#').map(|directive| (words(directive).next(), directive)) {
                Some((Some("define"), directive)) => names.macros.extend(words(directive).nth(1).map(String::from)),
                Some((Some("include"), directive)) => {
                    names.includes.extend(directive.split(['"', '<', '>']).nth(1).map(String::from))
                }
                _ => {}
            }
            // At the top level, a name that is being declared stands between its type and some punctuation.
            let follows_type = index > 0 && tokens[index - 1].is_word();
            let ends_declarator = tokens.get(index + 1).is_some_and(|next| !next.is_word());
            if depth == 0 && token.is_word() && follows_type && ends_declarator {
                names.declared.insert(token.text.into());
            }
            depth += token.nesting();
        }
        names
    }

    pub fn add(&mut self, other: Self) {
        self.mentioned.extend(other.mentioned);
        self.declared.extend(other.declared);
        self.macros.extend(other.macros);
    }

    /// Whether the code uses `name`, and expects someone else to define it.
    pub fn needs(&self, name: &str) -> bool {
        self.mentioned.contains(name) && !self.declared.contains(name) && !self.macros.contains(name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn removing_comments_keeps_every_offset_and_line_and_leaves_quotes_alone() {
        assert_eq!(without_comments("a\"//\"/*é\n*/b// c"), "a\"//\"    \n  b    ");
        let pieces = ["/", "*", "//", "/*", "*/", "\"", "\n", "é", "法", "#", "\\", "a", " "];
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let text: String = (0..rng.usize(..20)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
            let bare = without_comments(&text);
            assert!(bare.match_indices('\n').eq(text.match_indices('\n')) && bare.len() == text.len(), "{text:?}");
            for token in tokens(&bare) {
                assert_eq!(token.line, 1 + text[..token.span.start].matches('\n').count(), "{text:?}");
            }
        }
    }

    #[test]
    fn only_top_level_names_count_as_declared() {
        let names = Names::of("#define A 1\nstruct B { vec4 c; };\nconst float d = e;\nvec3 f(float g) { int h; }");
        assert_eq!(names.declared, ["B", "d", "f"].map(String::from).into());
        assert!(names.needs("e") && !names.needs("A") && !names.needs("unseen"));
    }
}
