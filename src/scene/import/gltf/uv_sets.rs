//! Fits the UV sets and texture transforms of a material to a mesh's four sets, and to tiling and offset.

use glam::Affine2;

/// One of the file's UV sets under a transform. That is in glTF's UVs, where v runs downwards.
#[derive(Clone, Copy, Default)]
pub struct Mapping {
    pub set: u32,
    pub transform: Affine2,
}

impl Mapping {
    /// The part that goes into the vertices. Tiling and offset cannot rotate, so a transform that does goes there whole.
    fn for_vertices(self) -> Self {
        if rotates(self.transform) { self } else { Self { transform: Affine2::IDENTITY, ..self } }
    }

    /// The transform that leads from `stored` to this, if tiling and offset can do it.
    fn relative_to(self, stored: Self) -> Option<Affine2> {
        let is_same = self.transform == stored.transform;
        let rest = if is_same { Affine2::IDENTITY } else { self.transform * stored.transform.inverse() };
        (self.set == stored.set && rest.is_finite() && !rotates(rest)).then_some(rest)
    }
}

fn rotates(transform: Affine2) -> bool {
    transform.matrix2.x_axis.y.abs().max(transform.matrix2.y_axis.x.abs()) > 1e-6
}

/// What a mesh's `uvs` and `more_uvs` hold. Each is the file's set of that number, unless a texture needs its place.
#[derive(Clone, Copy)]
pub struct UvSets {
    pub stored: [Mapping; 4],
    is_used: [bool; 4],
}

impl Default for UvSets {
    fn default() -> Self {
        Self { stored: [0, 1, 2, 3].map(|set| Mapping { set, ..Default::default() }), is_used: [false; 4] }
    }
}

impl UvSets {
    /// Makes room for one of a material's three textures, and gives its set with the tiling and offset left to do.
    /// The first gets set 0, which is the one that every shader reads.
    pub fn place(&mut self, wanted: Mapping) -> (usize, Affine2) {
        let fit = |sets: &Self, place: usize| Some((place, wanted.relative_to(sets.stored[place])?));
        let existing = (0..4).find_map(|place| fit(self, place)).filter(|_| self.is_used[0]);
        let (place, rest) = existing.unwrap_or_else(|| {
            let place = [0, 3, 2, 1].into_iter().find(|&place| !self.is_used[place]).unwrap_or(1);
            self.stored[place] = wanted.for_vertices();
            fit(self, place).unwrap_or((place, Affine2::IDENTITY))
        });
        self.is_used[place] = true;
        (place, rest)
    }
}
