//! `[[scatter]]`: copies of a prefab, from a grid or a CSV file.

use super::{
    assets::Assets,
    copies::Copies,
    grid::{Grid, Mask, random},
    import::read_placements,
    instance::{Instance, MAX_COPIES, MAX_FACTOR},
    reader::{Fields, Node},
};
use crate::file::FilePath;
use glam::{DVec2, DVec3, FloatExt, Vec3, Vec3Swizzles};
use miette::{Result, miette};
use rayon::prelude::*;
use std::sync::Arc;

pub const KEYS: [&str; 14] = [
    "prefab", "count", "file", "position", "spacing", "yaw_step", "seed", "jitter", "yaw", "scale", "tint", "bump",
    "clear", "mask",
];
const MOST_CLEARINGS: usize = 1000;

enum Places {
    Grid(Grid),
    File(FilePath),
}

/// What sets one copy apart from the next. Each pair is a range to pick from.
#[derive(Debug)]
struct Variation {
    seed: u64,
    jitter: f32,
    yaw_step: f64,
    yaw: [f32; 2],
    scale: [f32; 2],
    tint: [Vec3; 2],
    bump: [f32; 2],
}

pub struct Recipe<'a> {
    table: Node<'a>,
    /// From the scene's origin.
    position: DVec3,
    origin: DVec3,
    places: Places,
    variation: Variation,
    /// Differs whenever the copies would.
    fingerprint: String,
}

impl<'a> Recipe<'a> {
    pub fn read(table: &Fields<'a>, origin: DVec3, assets: &mut Assets) -> Result<Self> {
        let factor = Node::between(-MAX_FACTOR, MAX_FACTOR);
        let tint = |node: Node<'a>| {
            if node.is_number() { Node::between(0.0, MAX_FACTOR)(node).map(Vec3::splat) } else { node.rgb() }
        };
        let variation = Variation {
            seed: table.or("seed", 0, |node| node.whole(1_000_000_000))? as u64,
            jitter: table.or("jitter", 0.0, Node::not_negative)?,
            yaw_step: table.or("yaw_step", 0.0, Node::number)?,
            yaw: table.or("yaw", [0.0; 2], |node| read_range(node, Node::float))?,
            scale: table.or("scale", [1.0; 2], |node| read_range(node, Node::positive))?,
            tint: table.or("tint", [Vec3::ONE; 2], |node| read_range(node, tint))?,
            bump: table.or("bump", [1.0; 2], |node| read_range(node, factor))?,
        };
        let position = table.or("position", DVec3::ZERO, Node::vector)?;
        let mut fingerprint = format!("{origin} {position} {variation:?}");
        let mut watch = |file: FilePath| fingerprint += &format!(" {file:?} {:?}", file.stamp());
        let places = match table.either("count", "file")? {
            None => return Err(table.table.blame(miette!("a scatter needs `count` or `file`"))),
            Some(node) if node.key.eq_ignore_ascii_case("file") => {
                if let Some(key) = ["spacing", "clear", "mask"].iter().find_map(|key| table.get(key)) {
                    return Err(key.blame(miette!(
                        "`{}` belongs to a grid, and this scatter's places come from a file",
                        key.key
                    )));
                }
                watch(node.path()?);
                assets.other_files.push(node.path()?);
                Places::File(node.path()?)
            }
            Some(count) => {
                let mask = table.optional("mask", |node| {
                    let details = node.is_table().then(|| node.fields(&["file", "size"])).transpose()?;
                    let file = details.as_ref().map_or(Ok(node), |details| details.require("file"))?;
                    watch(file.path()?);
                    let size =
                        details.and_then(|details| details.get("size")).map(|size| read_range(size, Node::positive));
                    let image = assets.images.get(&file.path()?).map_err(|error| file.blame(error))?;
                    Ok(Mask { image, size: size.transpose()?.map(|size| glam::Vec2::from(size).as_dvec2()) })
                })?;
                let grid = Grid {
                    count: count.whole(MAX_COPIES)?,
                    center: position.xz(),
                    spacing: table.or("spacing", 3.0, |node| node.positive().and(node.number()))?,
                    seed: variation.seed,
                    clearings: table.or("clear", Vec::new(), read_clearings)?,
                    mask,
                };
                let mask_size = grid.mask.as_ref().map(|mask| mask.size);
                fingerprint += &format!(" {} {} {:?} {mask_size:?}", grid.count, grid.spacing, grid.clearings);
                Places::Grid(grid)
            }
        };
        Ok(Self { table: table.table, position: position - origin, origin, places, variation, fingerprint })
    }

    fn too_many(&self) -> miette::Report {
        self.table.blame(miette!("the scatters hold more copies than the limit of {MAX_COPIES}"))
    }

    fn instances(&self) -> Result<Vec<Instance>> {
        match &self.places {
            Places::Grid(grid) => grid.fill(|index, place| {
                let position = (place - self.origin.xz()).extend(self.position.y).xzy();
                self.variation.apply(index, Instance::new(position.as_vec3(), 0.0, 1.0, Vec3::ONE, 1.0))
            }),
            Places::File(file) => read_placements(file, self.position).map(|mut instances| {
                instances
                    .par_iter_mut()
                    .enumerate()
                    .for_each(|(index, copy)| *copy = self.variation.apply(index, *copy));
                instances
            }),
        }
        .map_err(|error| self.table.blame(error))
    }
}

impl Variation {
    fn apply(&self, index: usize, copy: Instance) -> Instance {
        let chance = |purpose| random(self.seed, index as u64, purpose);
        let pick = |[low, high]: [f32; 2], purpose| if low == high { low } else { low.lerp(high, chance(purpose)) };
        let jitter = [-self.jitter, self.jitter];
        let factors = copy.factors();
        Instance::new(
            copy.position + Vec3::new(pick(jitter, 0), 0.0, pick(jitter, 1)),
            f64::from(copy.yaw).to_degrees() + index as f64 * self.yaw_step + f64::from(pick(self.yaw, 2)),
            copy.scale * pick(self.scale, 3),
            factors.truncate() * self.tint[0].lerp(self.tint[1], chance(4)),
            factors.w * pick(self.bump, 5),
        )
    }
}

/// `[low, high]`, or one value for both.
fn read_range<'a, T: Copy>(node: Node<'a>, read: impl Fn(Node<'a>) -> Result<T>) -> Result<[T; 2]> {
    match node.is_list().then(|| node.list()).transpose()?.as_deref() {
        Some(&[low, high]) => Ok([read(low)?, read(high)?]),
        _ => Ok([read(node)?; 2]),
    }
}

fn read_clearings(node: Node) -> Result<Vec<[DVec2; 2]>> {
    let mut rectangles = node.list()?;
    if rectangles.first().is_some_and(Node::is_number) {
        rectangles = vec![node];
    }
    if rectangles.len() > MOST_CLEARINGS {
        return Err(
            node.blame(miette!(help = "use a `mask`", "there are more clearings than the limit of {MOST_CLEARINGS}"))
        );
    }
    let read = |rectangle: Node| {
        let [x0, z0, x1, z1] =
            rectangle.numbers().map_err(|_| rectangle.expected("rectangles, each [x0, z0, x1, z1]"))?;
        Ok([DVec2::new(x0.min(x1), z0.min(z1)), DVec2::new(x0.max(x1), z0.max(z1))])
    };
    rectangles.into_iter().map(read).collect()
}

/// Refuses too many copies on grids before any is made.
pub fn check_count<'r>(recipes: impl IntoIterator<Item = &'r Recipe<'r>>) -> Result<()> {
    let mut total = 0;
    for recipe in recipes {
        total += if let Places::Grid(grid) = &recipe.places { grid.count } else { 0 };
        if total > MAX_COPIES {
            return Err(recipe.too_many());
        }
    }
    Ok(())
}

/// The copies of all the scatters of one prefab, which are the same `Arc` until a recipe changes.
/// `others` is how many copies the scene has already.
pub fn make_copies(recipes: &[Recipe], others: usize, assets: &mut Assets) -> Result<Arc<Copies>> {
    assets.copies.get(recipes.iter().map(|recipe| recipe.fingerprint.as_str()).collect(), || {
        let mut instances = Vec::new();
        for recipe in recipes {
            let more = recipe.instances()?;
            if others + instances.len() + more.len() > MAX_COPIES {
                return Err(recipe.too_many());
            }
            if instances.is_empty() { instances = more } else { instances.extend(more) }
        }
        Ok(Arc::new(Copies::new(instances)))
    })
}
