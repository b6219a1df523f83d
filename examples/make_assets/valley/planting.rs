//! Places the props, as nodes that share a few meshes. They thin out with distance from the square.

use super::{
    at_height,
    fields::{Plot, TILE_SIZE, Use, grid},
    hills::{KNOLLS, knoll_height},
    is_flat_land,
    props::{self, FENCE_LENGTH, FOLIAGE, WOOD_RADIUS},
    river,
};
use crate::{Result, glb::Glb};
use fastrand::Rng;
use glam::{Vec2, vec2};
use std::f32::consts::TAU;

/// Besides those on the knolls.
const WINDMILLS: [Vec2; 3] = [vec2(-16.0, 46.0), vec2(100.0, 128.0), vec2(-95.0, 20.0)];
const BRIDGES_AT_Z: [f32; 3] = [30.0, 105.0, -70.0];

struct Planter {
    file: Glb,
    random: Rng,
    /// What houses must keep away from.
    obstacles: Vec<Vec2>,
    broadleaves: Vec<usize>,
    poplars: Vec<usize>,
    woods: Vec<usize>,
    haystack: usize,
    fence: usize,
}

/// Returns the places that are taken.
pub fn write() -> Result<Vec<Vec2>> {
    let (mut file, mut random) = (Glb::default(), Rng::with_seed(7));
    let broadleaves = FOLIAGE.map(|color| props::broadleaf(color, &mut random));
    let woods = [props::wood(&mut random), props::wood(&mut random)];
    let mut add_all = |meshes: &[_]| meshes.iter().map(|mesh| file.add_mesh(mesh)).collect::<Result<Vec<_>>>();
    let mut planter = Planter {
        broadleaves: add_all(&broadleaves)?,
        poplars: add_all(&[2, 3, 4].map(|color| props::poplar(FOLIAGE[color])))?,
        woods: add_all(&woods)?,
        haystack: file.add_mesh(&props::haystack())?,
        fence: file.add_mesh(&props::fence())?,
        obstacles: Vec::new(),
        file,
        random,
    };
    Plot::all().for_each(|plot| planter.plant_plot(&plot));
    planter.plant_river_banks();
    planter.plant_knolls();
    planter.build_landmarks()?;
    planter.file.save("countryside")?;
    Ok(planter.obstacles)
}

impl Planter {
    /// On the ground, turned any way, and between 0.8 and 1.25 times `size`.
    fn stand(&mut self, mesh: usize, place: Vec2, size: f32) {
        let (yaw, scale) = (TAU * self.random.f32(), size * (0.8 + 0.45 * self.random.f32()));
        self.file.place(mesh, at_height(place, knoll_height(place).max(0.0)), yaw, scale);
    }

    fn plant_tree(&mut self, place: Vec2, poplar_share: f32) {
        let kinds = if self.random.f32() < poplar_share { &self.poplars } else { &self.broadleaves };
        let mesh = kinds[self.random.u32(..kinds.len() as u32) as usize];
        if river::distance(place) > 0.8 * river::HALF_WIDTH {
            self.stand(mesh, place, 0.9 + place.length() / 800.0);
            self.obstacles.push(place);
        }
    }

    fn somewhere_in(&mut self, plot: &Plot) -> Vec2 {
        plot.place(0.08 + 0.84 * vec2(self.random.f32(), self.random.f32()))
    }

    fn plant_plot(&mut self, plot: &Plot) {
        let distance = plot.place(Vec2::splat(0.5)).length();
        let trees = match plot.usage {
            Use::Hamlet if distance < 200.0 => 4,
            Use::Hamlet | Use::Meadow => 2,
            _ => 0,
        };
        for _ in 0..trees {
            let place = self.somewhere_in(plot);
            self.plant_tree(place, 0.2);
        }
        match plot.usage {
            Use::Wood => self.plant_wood(plot),
            Use::Stubble if distance < 180.0 => self.stack_hay(plot),
            Use::Wheat if (70.0..330.0).contains(&distance) && self.random.f32() < 0.25 => self.plant_avenue(plot),
            _ => {}
        }
        if plot.usage == Use::Square {
            self.adorn_square(plot);
        }
        if distance < 55.0 && !matches!(plot.usage, Use::Hamlet | Use::Square) {
            self.fence_in(plot);
        }
    }

    /// The near side stays open to the camera.
    fn adorn_square(&mut self, plot: &Plot) {
        for (mesh, share) in [(0, vec2(0.2, 0.95)), (1, vec2(0.94, 0.92))] {
            self.stand(self.broadleaves[mesh], plot.place(share), 1.15);
        }
        for share in [vec2(0.92, 0.08), vec2(0.84, 0.06), vec2(0.94, 0.17)] {
            self.stand(self.haystack, plot.place(share), 1.0);
        }
    }

    /// Woods are large enough to be seen in the next tiles too.
    fn plant_wood(&mut self, plot: &Plot) {
        let middle = plot.place(Vec2::splat(0.5));
        for place in grid(1).map(|tile| middle + tile.as_vec2() * TILE_SIZE) {
            if is_flat_land(place) && river::distance(place) > river::HALF_WIDTH + WOOD_RADIUS {
                let mesh = self.woods[usize::from(self.random.bool())];
                self.stand(mesh, place, 0.9 * plot.depth(middle) / WOOD_RADIUS);
            }
        }
    }

    fn plant_avenue(&mut self, plot: &Plot) {
        let (runs_along_x, poplar_share) = (self.random.bool(), self.random.f32().round());
        for step in 0..6 {
            let along = (step as f32 + 0.5) / 6.0;
            let share = if runs_along_x { vec2(along, 0.96) } else { vec2(0.04, along) };
            self.plant_tree(plot.place(share), poplar_share);
        }
    }

    fn stack_hay(&mut self, plot: &Plot) {
        for cell in grid(1) {
            let jitter = 0.1 * (vec2(self.random.f32(), self.random.f32()) - 0.5);
            let place = plot.place(0.5 + 0.3 * cell.as_vec2() + jitter);
            if is_flat_land(place) {
                self.stand(self.haystack, place, 1.0);
            }
        }
    }

    fn fence_in(&mut self, plot: &Plot) {
        for side in 0..4 {
            let (start, end) = (plot.corners[side], plot.corners[(side + 1) % 4]);
            let pieces = (start.distance(end) / FENCE_LENGTH).round();
            let stride = (end - start) / pieces;
            for place in (0..pieces as u8).map(|piece| start + stride * f32::from(piece)) {
                if is_flat_land(place + stride / 2.0) {
                    let yaw = stride.x.atan2(stride.y);
                    self.file.place(self.fence, at_height(place, 0.0), yaw, stride.length() / FENCE_LENGTH);
                }
            }
        }
    }

    fn plant_river_banks(&mut self) {
        for _ in 0..170 {
            let z = TILE_SIZE * (self.random.f32() - 0.5);
            let bank = if self.random.bool() { river::HALF_WIDTH } else { -river::HALF_WIDTH };
            if BRIDGES_AT_Z.iter().all(|bridge| (z - bridge).abs() > 3.0) {
                self.plant_tree(river::middle(z) + river::across(z) * bank, 0.45);
            }
        }
    }

    /// The tops stay bare, for the windmills and the view.
    fn plant_knolls(&mut self) {
        for knoll in &KNOLLS {
            for _ in 0..(2.2 * knoll.radius) as u32 {
                let reach = knoll.radius * (0.3 + 0.65 * self.random.f32().sqrt());
                let place = knoll.center + Vec2::from_angle(TAU * self.random.f32()) * reach;
                self.plant_tree(place, 0.15);
            }
        }
    }

    fn build_landmarks(&mut self) -> Result {
        let windmill = self.file.add_mesh(&props::windmill())?;
        for place in KNOLLS.iter().map(|knoll| knoll.center).chain(WINDMILLS) {
            let height = knoll_height(place).max(0.0);
            self.file.place(windmill, at_height(place, height), 0.7, 1.0 + height / 40.0);
            self.obstacles.extend(grid(1).map(|offset| place + 1.5 * offset.as_vec2()));
        }
        let bridge = self.file.add_mesh(&props::bridge(river::HALF_WIDTH))?;
        for z in BRIDGES_AT_Z {
            self.file.place(bridge, at_height(river::middle(z), 0.0), -river::across(z).to_angle(), 1.0);
        }
        Ok(())
    }
}
