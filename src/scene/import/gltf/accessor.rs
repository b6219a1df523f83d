//! Typed views of a glTF buffer. Everything is checked on opening, so that reading cannot fail.

use super::document::{Document, look_up, slice, valid};
use crate::scene::import::within;
use gltf::json::{self, Index, accessor::ComponentType};
use miette::{Result, ensure, miette};
use std::{borrow::Cow, ops::RangeInclusive};

pub struct Accessor<'a> {
    pub count: usize,
    pub components: usize,
    normalized: bool,
    /// Without these, every element is zero.
    dense: Option<Elements<'a>>,
    /// The elements that are replaced, in rising order, and their values.
    sparse: Option<(Vec<u32>, Elements<'a>)>,
}

impl<'a> Accessor<'a> {
    pub fn open(document: &'a Document, index: Index<json::Accessor>, widths: RangeInclusive<usize>) -> Result<Self> {
        let accessor = look_up(&document.root.accessors, index, "accessor")?;
        Self::check(document, accessor, widths).map_err(|error| within(format!("accessor {index}"), error))
    }

    /// Over numbers that were unpacked from elsewhere.
    pub fn of_floats(numbers: &[f32], components: usize) -> Self {
        Self::owning(numbers.iter().map(|number| number.to_le_bytes()).collect(), ComponentType::F32, components)
    }

    pub fn of_integers(numbers: &[u32]) -> Self {
        Self::owning(numbers.iter().map(|number| number.to_le_bytes()).collect(), ComponentType::U32, 1)
    }

    fn owning(numbers: Vec<[u8; 4]>, component_type: ComponentType, components: usize) -> Self {
        let count = numbers.len() / components;
        let dense = Elements { bytes: numbers.into_flattened().into(), stride: 4 * components, component_type };
        Self { count, components, normalized: false, dense: Some(dense), sparse: None }
    }

    fn check(document: &'a Document, accessor: &json::Accessor, widths: RangeInclusive<usize>) -> Result<Self> {
        let components = valid(accessor.type_, "type")?.multiplicity();
        ensure!(widths.contains(&components), "its elements have {components} components, not {}", widths.start());
        let component_type = valid(accessor.component_type, "component type")?.0;
        let count = u32::try_from(accessor.count.0).map_err(|_| miette!("it claims {} elements", accessor.count.0))?;
        let offset = accessor.byte_offset.unwrap_or_default().0;
        let elements = |view, offset, count| Elements::open(document, view, offset, count, component_type, components);
        let dense = accessor.buffer_view.map(|view| elements(view, offset, count.into())).transpose()?;
        let mut sparse = None;
        if let Some(json::accessor::sparse::Sparse { count, indices, values, .. }) = &accessor.sparse {
            let index_type = valid(indices.component_type, "type of sparse indices")?.0;
            let indices = Elements::open(document, indices.buffer_view, indices.byte_offset.0, count.0, index_type, 1)?;
            let replaced: Vec<u32> = (0..count.0 as usize).map(|place| indices.number(place, 0) as u32).collect();
            ensure!(
                replaced.is_sorted() && replaced.last().is_none_or(|&last| u64::from(last) < accessor.count.0),
                "its sparse indices are out of order or out of range"
            );
            sparse = Some((replaced, elements(values.buffer_view, values.byte_offset.0, count.0)?));
        }
        Ok(Self { count: count as usize, components, normalized: accessor.normalized, dense, sparse })
    }

    /// How many elements the file really holds, which for a sparse accessor may be far fewer than `count`.
    pub fn stored_count(&self) -> usize {
        if self.dense.is_some() { self.count } else { self.sparse.as_ref().map_or(0, |(replaced, _)| replaced.len()) }
    }

    /// Element `index`, which is below `count`, padded with zeros.
    pub fn floats<const N: usize>(&self, index: u32) -> [f32; N] {
        let mut floats = [0.0; N];
        if let Some((elements, place)) = self.find(index) {
            for (component, float) in floats.iter_mut().enumerate().take(self.components) {
                let number = elements.number(place, component) as f32;
                *float = if self.normalized { normalize(number, elements.component_type) } else { number };
            }
        }
        floats
    }

    /// A negative number comes out too large to be an index.
    pub fn integer(&self, index: u32) -> u32 {
        self.find(index).map_or(0, |(elements, place)| elements.number(place, 0) as i64 as u32)
    }

    fn find(&self, index: u32) -> Option<(&Elements<'a>, usize)> {
        let sparse = self.sparse.as_ref();
        let replacement = sparse.and_then(|(replaced, values)| Some((values, replaced.binary_search(&index).ok()?)));
        replacement.or(self.dense.as_ref().map(|dense| (dense, index as usize)))
    }
}

fn normalize(number: f32, component_type: ComponentType) -> f32 {
    match component_type {
        ComponentType::I8 => (number / 127.0).max(-1.0),
        ComponentType::U8 => number / 255.0,
        ComponentType::I16 => (number / 32767.0).max(-1.0),
        ComponentType::U16 => number / 65535.0,
        ComponentType::U32 | ComponentType::F32 => number,
    }
}

struct Elements<'a> {
    bytes: Cow<'a, [u8]>,
    stride: usize,
    component_type: ComponentType,
}

impl<'a> Elements<'a> {
    fn open(
        document: &'a Document,
        view: Index<json::buffer::View>,
        offset: u64,
        count: u64,
        component_type: ComponentType,
        components: usize,
    ) -> Result<Self> {
        let size = component_type.size() * components;
        let stride = look_up(&document.root.buffer_views, view, "buffer view")?.byte_stride;
        let stride = stride.map(|stride| stride.0).filter(|&stride| stride > 0).unwrap_or(size);
        ensure!(stride >= size, "the stride of buffer view {view} is less than an element's {size} bytes");
        let length =
            count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride as u64).saturating_add(size as u64));
        let bytes = slice(document.view_bytes(view)?, offset, length)
            .ok_or_else(|| miette!("its {count} elements run past the end of buffer view {view}"))?;
        Ok(Self { bytes: bytes.into(), stride, component_type })
    }

    /// An `f64` holds every component type exactly.
    fn number(&self, place: usize, component: usize) -> f64 {
        let bytes = &self.bytes[place * self.stride + component * self.component_type.size()..];
        match self.component_type {
            ComponentType::I8 => bytes[0].cast_signed().into(),
            ComponentType::U8 => bytes[0].into(),
            ComponentType::I16 => i16::from_le_bytes(bytes.as_chunks().0[0]).into(),
            ComponentType::U16 => u16::from_le_bytes(bytes.as_chunks().0[0]).into(),
            ComponentType::U32 => u32::from_le_bytes(bytes.as_chunks().0[0]).into(),
            ComponentType::F32 => f32::from_le_bytes(bytes.as_chunks().0[0]).into(),
        }
    }
}
