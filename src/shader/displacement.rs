//! A shader's `Displacement` line: how far it moves vertices, as arithmetic on its properties.

use super::property::{Kind, Property};
use crate::text::suggest;
use exmex::{Express, FlatEx};
use miette::{Result, bail, miette};

const LONGEST_EXPRESSION: usize = 500;

pub struct Displacement {
    expression: FlatEx<f64>,
    /// The index of the property behind each of the expression's variables.
    properties: Vec<usize>,
}

impl Displacement {
    pub fn parse(text: &str, properties: &[Property]) -> Result<Self> {
        if text.len() > LONGEST_EXPRESSION {
            bail!("`Displacement` may be at most {LONGEST_EXPRESSION} characters long");
        }
        let help = "use numbers, Float and Range properties, + - * / ^, abs, min and max";
        let expression =
            exmex::parse::<f64>(text).map_err(|error| miette!(help = help, "cannot read `Displacement`: {error}"))?;
        let floats = || properties.iter().enumerate().filter(|(_, property)| matches!(property.kind, Kind::Float(..)));
        let index_of = |name: &String| {
            floats().find(|(_, property)| property.name == *name).map(|(index, _)| index).ok_or_else(|| {
                let help = suggest(name, floats().map(|(_, property)| property.name.as_str()));
                miette!(help = help, "`{name}` is not a Float or Range property")
            })
        };
        Ok(Self { properties: expression.var_names().iter().map(index_of).collect::<Result<_>>()?, expression })
    }

    pub fn evaluate(&self, value_of: impl Fn(usize) -> f32) -> Result<f32> {
        let values: Vec<f64> = self.properties.iter().map(|&index| value_of(index).into()).collect();
        match self.expression.eval(&values).map(|distance| distance.abs() as f32) {
            Ok(distance) if distance < 1e9 => Ok(distance),
            _ => bail!("with these values, the shader's `Displacement {}` has no useful bound", self.expression),
        }
    }
}
