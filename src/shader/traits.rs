//! What a material's code depends on, and what follows from that for drawing it.

use super::flow::*;
use rspirv::dr::Module;

/// The sources that reach each output of the probe.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Traits {
    position: u32,
    varyings: u32,
    color: u32,
    discard: u32,
}

impl Traits {
    pub fn infer(probe: &Module) -> Self {
        let flow = Flow::through(probe);
        Self::from_words(
            ["outPosition", "outVaryings", "outColor", "outDiscard"].map(|name| flow.reaching(probe, name)),
        )
    }

    pub fn from_words([position, varyings, color, discard]: [u32; 4]) -> Self {
        Self { position, varyings, color, discard }
    }

    pub fn to_words(self) -> [u32; 4] {
        [self.position, self.varyings, self.color, self.discard]
    }

    pub fn moves_vertices(self) -> bool {
        self.position & (OTHER | CURVED) != 0
    }

    pub fn sets_position(self) -> bool {
        self.position != 0
    }

    pub fn discards(self) -> bool {
        self.discard & DISCARD != 0
    }

    /// What decides which pixels the surface covers.
    fn shape(self) -> u32 {
        let moved = if self.moves_vertices() { self.position & !PROJECTION } else { 0 };
        moved | if self.discards() { self.discard } else { 0 }
    }

    /// Its shadow cannot be kept from one frame to the next.
    pub fn shape_is_restless(self) -> bool {
        self.shape() & (TIME | CAMERA | VIEW | PROJECTION) != 0
    }

    pub fn reads_tangents(self) -> bool {
        (self.color | self.shape()) & TANGENT != 0
    }

    pub fn reads_point_lights(self) -> bool {
        self.color & POINT_LIGHTS != 0
    }

    pub fn reads_view(self) -> bool {
        self.color & VIEW != 0
    }

    pub fn reads_height(self) -> bool {
        self.color & HEIGHT != 0
    }

    /// Removing vertices would change its look, even from a flat surface.
    pub fn needs_vertices(self) -> bool {
        self.moves_vertices() || self.varyings & CURVED != 0
    }

    /// Why one impostor cannot stand for all its copies, if it cannot.
    pub fn why_not_bakeable(self, factors_vary: bool, heights_vary: bool) -> Option<&'static str> {
        let factors = if factors_vary { FACTORS } else { 0 };
        let reasons = [
            ((self.color | self.shape()) & TIME, "it varies with time"),
            ((self.color | self.shape()) & (CAMERA | PROJECTION), "it reads the camera's position or the screen's"),
            ((self.color | self.shape()) & GROUND, "it reads its world position"),
            (self.shape() & (HEIGHT | VIEW | ORIENTATION | LIGHT | POINT_LIGHTS | factors), "its shape varies"),
            (self.color & if factors_vary { JUMPY } else { 0 }, "its look jumps with the copy's tint or bump"),
            (self.color & if heights_vary { BANDED } else { 0 }, "its look jumps with the height"),
            (self.varyings & factors, "vert() reads the copy's tint or bump"),
        ];
        reasons.into_iter().find(|&(found, _)| found != 0).map(|(_, reason)| reason)
    }
}
