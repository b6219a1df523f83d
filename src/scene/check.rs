//! What a scene refuses, said so that a front end can point at the line to blame.

use super::ids::ObjectId;
use glam::Vec3;
use miette::{Report, miette};

pub const LARGEST_NUMBER: f64 = 1e9;

#[derive(Debug)]
pub struct Mistake {
    /// Which one, when several objects were handed over at once.
    pub object: Option<ObjectId>,
    /// The value to blame, by its name in the manual, such as `range` or `sun.bias`. Empty for the thing as a whole.
    pub field: &'static str,
    pub cause: Report,
}

pub type Checked<T = ()> = Result<T, Mistake>;

impl Mistake {
    pub(super) fn new(field: &'static str, cause: Report) -> Self {
        Self { object: None, field, cause }
    }

    pub(super) fn of(self, object: ObjectId) -> Self {
        Self { object: Some(object), ..self }
    }

    pub(super) fn expected(field: &'static str, wanted: &str, found: impl std::fmt::Display) -> Self {
        let name = field.rsplit('.').next().unwrap_or(field);
        Self::new(field, miette!("`{name}` must be {wanted}, not {found}"))
    }
}

impl From<Report> for Mistake {
    fn from(cause: Report) -> Self {
        Self::new("", cause)
    }
}

impl From<Mistake> for Report {
    fn from(mistake: Mistake) -> Self {
        mistake.cause
    }
}

pub fn between(field: &'static str, number: f32, low: f32, high: f32) -> Checked {
    if (low..=high).contains(&number) {
        return Ok(());
    }
    Err(Mistake::expected(field, &format!("from {low} to {high}"), number))
}

pub fn positive(field: &'static str, number: f32) -> Checked {
    if number >= 1e-9 { finite(field, &[number]) } else { Err(Mistake::expected(field, "above 0", number)) }
}

pub fn not_negative(field: &'static str, number: f32) -> Checked {
    if number >= 0.0 { finite(field, &[number]) } else { Err(Mistake::expected(field, "0 or more", number)) }
}

pub fn color(field: &'static str, color: Vec3) -> Checked {
    color.to_array().into_iter().try_for_each(|channel| not_negative(field, channel))
}

pub fn finite(field: &'static str, numbers: &[f32]) -> Checked {
    match numbers.iter().find(|number| !number.is_finite()) {
        Some(number) => Err(Mistake::expected(field, "finite", number)),
        None => Ok(()),
    }
}

pub fn over_limit(what: &str, limit: usize) -> Mistake {
    miette!("there are more {what} than the limit of {limit}").into()
}

/// `list[index]`, or a mistake if the id is from some other scene.
pub fn listed<'a, T>(what: &'static str, list: &'a [T], index: usize) -> Checked<&'a T> {
    list.get(index).ok_or_else(|| Mistake::new(what, miette!("there is no {what} with the id {index}")))
}
