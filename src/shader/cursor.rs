//! Steps through the tokens of a material's file.

use super::scan::Token;
use miette::{Result, bail};

pub struct Cursor<'a> {
    /// The file without its comments.
    bare: &'a str,
    tokens: &'a [Token<'a>],
    next: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(bare: &'a str, tokens: &'a [Token<'a>]) -> Self {
        Self { bare, tokens, next: 0 }
    }

    /// The tokens that are still to come.
    pub fn ahead(&self) -> &'a [Token<'a>] {
        &self.tokens[self.next..]
    }

    /// Of the last token taken, which is where a mistake is blamed.
    pub fn line(&self) -> usize {
        self.tokens[..self.next].last().map_or(1, |token| token.line)
    }

    pub fn take(&mut self) -> Option<&'a Token<'a>> {
        self.tokens.get(self.next).inspect(|_| self.next += 1)
    }

    pub fn take_if(&mut self, is_wanted: impl Fn(&Token) -> bool) -> Option<&'a Token<'a>> {
        self.ahead().first().filter(|token| is_wanted(token)).and_then(|_| self.take())
    }

    /// Returns whether `text` came next.
    pub fn skip(&mut self, text: &str) -> bool {
        self.take_if(|token| token.text == text).is_some()
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if !self.skip(text) {
            bail!("expected `{text}` next");
        }
        Ok(())
    }

    /// The next token, without its quotes, if it is on this line.
    pub fn word(&mut self) -> Result<&'a str> {
        let line = self.line();
        let Some(token) = self.take_if(|token| token.line == line && token.text != "}") else {
            bail!("a value is missing at the end of this line")
        };
        Ok(token.text.trim_matches('"'))
    }

    /// Takes tokens from this line for as long as they are wanted, and gives their text.
    pub fn text_while(&mut self, mut is_wanted: impl FnMut(&Token) -> bool) -> &'a str {
        let line = self.ahead().first().map(|token| token.line);
        let count = self.ahead().iter().take_while(|token| Some(token.line) == line && is_wanted(token)).count();
        let taken = &self.ahead()[..count];
        self.next += count;
        taken.first().zip(taken.last()).map_or("", |(first, last)| &self.bare[first.span.start..last.span.end])
    }

    /// Up to the end of this line, or to the brace that closes the block around it.
    pub fn rest_of_line(&mut self) -> &'a str {
        let mut depth = 0;
        self.text_while(|token| {
            depth += i32::from(token.text == "{") - i32::from(token.text == "}");
            depth >= 0
        })
    }
}
