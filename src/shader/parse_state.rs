//! Reads the header's lines of render state, such as `Blend One One` and `Stencil { Ref 1 }`.

use super::{
    cursor::Cursor,
    header::{Operand, Setting, Target, parse_queue},
    property::{Kind, Property},
    state::{BlendOp, CHANNELS, Compare, Cull, Factor, Field, SWITCH, StencilOp},
};
use crate::text::{one_of, suggest};
use miette::{Result, bail, miette};

/// The words that begin such a line.
pub const STATE_WORDS: [&str; 12] = [
    "Cull",
    "ZWrite",
    "ZTest",
    "Blend",
    "BlendOp",
    "ColorMask",
    "Offset",
    "AlphaToMask",
    "Stencil",
    "Fog",
    "Queue",
    "CastShadows",
];

pub struct StateParser<'a, 'b> {
    pub cursor: &'b mut Cursor<'a>,
    pub properties: &'b [Property],
    /// The keyword of the `When` block around it.
    pub condition: Option<&'a str>,
    pub settings: &'b mut Vec<Setting>,
}

impl StateParser<'_, '_> {
    /// `word` is one of [`STATE_WORDS`], and has just been taken.
    pub fn parse(&mut self, word: &str) -> Result<()> {
        match word {
            "Cull" => self.read(&[Field::Cull], Cull::NUMBERS),
            "ZWrite" => self.read(&[Field::ZWrite], SWITCH),
            "ZTest" => self.read(&[Field::ZTest], Compare::NUMBERS),
            "AlphaToMask" => self.read(&[Field::AlphaToMask], SWITCH),
            "Fog" => self.read(&[Field::Fog], SWITCH),
            "Blend" => self.blend(),
            "BlendOp" => {
                self.read(&[Field::BlendOp(0), Field::BlendOp(1)], BlendOp::NUMBERS)?;
                if self.cursor.skip(",") { self.read(&[Field::BlendOp(1)], BlendOp::NUMBERS) } else { Ok(()) }
            }
            "ColorMask" => {
                let mask = self.operand(|cursor| color_mask(cursor.word()?))?;
                self.add(Target::State(Field::ColorMask), mask);
                Ok(())
            }
            "Offset" => {
                self.read(&[Field::OffsetFactor], &[])?;
                self.cursor.skip(",");
                self.read(&[Field::OffsetUnits], &[])
            }
            "Stencil" => self.stencil(),
            "Queue" => {
                let queue = self.operand(|cursor| queue(cursor).map(|queue| queue as f32))?;
                self.add(Target::Queue, queue);
                Ok(())
            }
            _ => {
                let is_on = self.operand(|cursor| one_of(cursor.word()?, SWITCH))?;
                self.add(Target::CastShadows, is_on);
                Ok(())
            }
        }
    }

    fn add(&mut self, target: Target, operand: Operand) {
        let condition = self.condition.map(String::from);
        self.settings.push(Setting { target, operand, condition, line: self.cursor.line() });
    }

    /// Reads one of `words`, or a number if there are none, and gives it to all of `fields`.
    fn read(&mut self, fields: &[Field], words: &[(&str, f32)]) -> Result<()> {
        let operand =
            self.operand(|cursor| if words.is_empty() { number(cursor) } else { one_of(cursor.word()?, words) })?;
        fields.iter().for_each(|&field| self.add(Target::State(field), operand));
        Ok(())
    }

    /// `[_Property]`, or else what `literal` reads.
    fn operand(&mut self, literal: impl FnOnce(&mut Cursor) -> Result<f32>) -> Result<Operand> {
        if !self.cursor.skip("[") {
            return literal(self.cursor).map(Operand::Number);
        }
        let name = self.cursor.word()?;
        self.cursor.expect("]")?;
        let floats =
            self.properties.iter().enumerate().filter(|(_, property)| matches!(property.kind, Kind::Float(..)));
        let found = floats.clone().find(|(_, property)| property.name == name);
        found.map(|(index, _)| Operand::Property(index)).ok_or_else(|| {
            let help = suggest(name, floats.map(|(_, property)| property.name.as_str()));
            miette!(help = help, "`{name}` is not a Float property declared above")
        })
    }

    fn blend(&mut self) -> Result<()> {
        use Field::{DestinationFactor, SourceFactor};
        if self.cursor.take_if(|token| token.text.eq_ignore_ascii_case("Off")).is_some() {
            for part in [0, 1] {
                self.add(Target::State(SourceFactor(part)), Operand::Number(Factor::One as u8 as f32));
                self.add(Target::State(DestinationFactor(part)), Operand::Number(Factor::Zero as u8 as f32));
            }
            return Ok(());
        }
        self.read(&[SourceFactor(0), SourceFactor(1)], Factor::NUMBERS)?;
        if self.cursor.ahead().first().is_none_or(|next| next.line != self.cursor.line()) {
            bail!("`Blend` takes two factors, such as `SrcAlpha OneMinusSrcAlpha`, or `Off`");
        }
        self.read(&[DestinationFactor(0), DestinationFactor(1)], Factor::NUMBERS)?;
        if self.cursor.skip(",") {
            self.read(&[SourceFactor(1)], Factor::NUMBERS)?;
            self.read(&[DestinationFactor(1)], Factor::NUMBERS)?;
        }
        Ok(())
    }

    fn stencil(&mut self) -> Result<()> {
        let mut keys: Vec<(String, _, &[_])> = vec![
            ("Ref".into(), vec![Field::StencilRef], &[]),
            ("ReadMask".into(), vec![Field::StencilReadMask], &[]),
            ("WriteMask".into(), vec![Field::StencilWriteMask], &[]),
        ];
        for (suffix, faces) in [("", &[0, 1][..]), ("Front", &[0]), ("Back", &[1])] {
            let of_faces = |field: fn(usize) -> Field| faces.iter().copied().map(field).collect();
            keys.push((format!("Comp{suffix}"), of_faces(Field::StencilComp), Compare::NUMBERS));
            keys.push((format!("Pass{suffix}"), of_faces(Field::StencilPass), StencilOp::NUMBERS));
            keys.push((format!("Fail{suffix}"), of_faces(Field::StencilFail), StencilOp::NUMBERS));
            keys.push((format!("ZFail{suffix}"), of_faces(Field::StencilZFail), StencilOp::NUMBERS));
        }
        let keys: Vec<_> = keys.iter().map(|(key, fields, words)| (key.as_str(), (fields, *words))).collect();
        self.cursor.expect("{")?;
        while !self.cursor.skip("}") {
            let Some(key) = self.cursor.take() else { bail!("`Stencil` is never closed with `}}`") };
            let (fields, words) = one_of(key.text, &keys)?;
            self.read(fields, words)?;
        }
        Ok(())
    }
}

fn number(cursor: &mut Cursor) -> Result<f32> {
    let mut end = None;
    let text = cursor.text_while(|token| {
        let touches = end.replace(token.span.end).is_none_or(|end| end == token.span.start);
        touches && ![",", "}"].contains(&token.text)
    });
    text.parse()
        .ok()
        .filter(|number: &f32| number.is_finite())
        .ok_or_else(|| miette!("expected a number, not `{text}`"))
}

fn queue(cursor: &mut Cursor) -> Result<i32> {
    let mut is_first = true;
    parse_queue(cursor.text_while(|token| std::mem::take(&mut is_first) || !token.is_word() && token.text != "}"))
}

fn color_mask(word: &str) -> Result<f32> {
    let bit = |letter: char| CHANNELS.iter().find(|(channel, _)| channel.eq_ignore_ascii_case(&letter));
    let mask = if word == "0" { Some(0) } else { word.chars().try_fold(0, |mask, letter| Some(mask | bit(letter)?.1)) };
    mask.map(f32::from).ok_or_else(|| miette!(help = "use 0, or any of R, G, B and A", "unknown value `{word}`"))
}
