//! Triangle meshes in Unity's conventions: left-handed, and (a, b, c) faces along (b−a)×(c−a).

use glam::{Mat4, Vec2, Vec3, Vec4};

pub const MAX_TRIANGLES: usize = 30_000_000;

/// Every list has one entry per vertex, except those that say they may be empty.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub name: String,
    pub indices: Vec<u32>,
    pub positions: Vec<Vec3>,
    /// Of length 1.
    pub normals: Vec<Vec3>,
    /// The set that the base colour uses.
    pub uvs: Vec<Vec2>,
    /// UV sets 1 to 3. Each is empty if the file has none.
    pub more_uvs: [Vec<Vec2>; 3],
    /// As a colour is written in a scene file, so not linear. Empty means white.
    pub colors: Vec<Vec4>,
    /// The bitangent is (normal × xyz)·w. Empty until a shader needs them: see `import::with_tangents`.
    pub tangents: Vec<Vec4>,
}

impl Mesh {
    pub fn bounds(&self) -> Bounds {
        self.positions.iter().copied().collect()
    }
}

/// A box along the axes. The default is empty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub low: Vec3,
    pub high: Vec3,
}

impl Default for Bounds {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Bounds {
    pub const EMPTY: Self = Self { low: Vec3::MAX, high: Vec3::MIN };

    pub fn center(self) -> Vec3 {
        0.5 * (self.low + self.high)
    }

    pub fn size(self) -> Vec3 {
        self.high - self.low
    }

    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn grown(self, margin: Vec3) -> Self {
        Self { low: self.low - margin, high: self.high + margin }
    }

    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|n| Vec3::select(glam::BVec3::new(n & 1 > 0, n & 2 > 0, n & 4 > 0), self.high, self.low))
    }

    pub fn transformed(self, transform: Mat4) -> Self {
        self.corners().into_iter().map(|corner| transform.transform_point3(corner)).collect()
    }

    pub fn distance_to(self, point: Vec3) -> f32 {
        (self.low - point).max(point - self.high).max(Vec3::ZERO).length()
    }
}

impl FromIterator<Vec3> for Bounds {
    fn from_iter<I: IntoIterator<Item = Vec3>>(points: I) -> Self {
        points.into_iter().fold(Self::default(), |bounds, point| bounds.union(Self { low: point, high: point }))
    }
}

/// The bits of `numbers`, with −0 made +0 so that the two weld.
pub fn weld_key<const N: usize>(numbers: [f32; N]) -> [u32; N] {
    numbers.map(|number| (number + 0.0).to_bits())
}
