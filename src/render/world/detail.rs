//! Levels of detail: for each band, the fewest triangles that stay within a fraction of a pixel of the mesh.

use super::{
    geometry::Placed,
    hidden_faces::{Solid, visible_triangles},
};
use crate::render::tables::{BANDS, band_pixels};
use glam::{Vec3, Vec4};
use meshopt::{SimplifyOptions as Options, VertexDataAdapter};

const ERROR_PIXELS: f32 = 0.4;
/// A level that saves less is not worth its memory.
const MOST_TRIANGLES_KEPT: f32 = 0.85;
/// Each leaf of a tree is too small to matter, and yet together they are the tree.
const LEAST_AREA_KEPT: f32 = 0.7;
/// A shader that bends or lights each vertex keeps this many triangles for each pixel of the model's square.
const TRIANGLES_PER_PIXEL: f32 = 2.0;

/// The first band that uses it, and its indices.
pub type Level = (usize, Vec<u32>);

/// Band 0 is always the whole mesh, because only there can the camera be inside the model.
pub fn levels(placed: &Placed, solids: &[Solid], model_radius: f32, needs_vertices: bool) -> Vec<Level> {
    let (positions, whole) = (placed.positions(), placed.triangles());
    let mut current = visible_triangles(placed, &positions, &whole, solids);
    let mut levels = vec![(0, whole.into_flattened())];
    if current.len() < levels[0].1.len() {
        levels.push((1, current.clone()));
    }
    let Ok(vertices) = VertexDataAdapter::new(bytemuck::cast_slice(&positions), size_of::<Vec3>(), 0) else {
        return levels;
    };
    let area = |indices: &[u32]| -> f32 {
        let corners =
            indices.as_chunks().0.iter().map(|triangle: &[u32; 3]| triangle.map(|index| positions[index as usize]));
        corners.map(|[a, b, c]| f64::from((b - a).cross(c - a).length())).sum::<f64>() as f32
    };
    let (least_area, attributes) = (LEAST_AREA_KEPT * area(&current), attributes(placed));
    let unlocked = vec![false; positions.len()];
    // Permissive lets it cross hard edges and UV seams, at the price that the attributes put on that.
    let mut options = Options::ErrorAbsolute | Options::Permissive | Options::Sparse;
    options.set(Options::Regularize, needs_vertices);

    // Each level is made from the one before, which is quick, so their errors add up, as independent ones do.
    let mut error_squared = 0.0;
    for band in 1..BANDS {
        let pixels = band_pixels(band);
        let fewest_indices = if needs_vertices { 3 * (TRIANGLES_PER_PIXEL * pixels * pixels) as usize } else { 0 };
        if fewest_indices as f32 >= MOST_TRIANGLES_KEPT * current.len() as f32 {
            continue;
        }
        let (allowed, mut error) = ((ERROR_PIXELS * 2.0 * model_radius / pixels).powi(2) - error_squared, 0.0);
        let mut simpler = meshopt::simplify_with_attributes_and_locks(
            &current,
            &vertices,
            attributes.as_flattened(),
            &[1.0; ATTRIBUTES],
            size_of::<[f32; ATTRIBUTES]>(),
            &unlocked,
            fewest_indices,
            allowed.max(0.0).sqrt(),
            options,
            Some(&mut error),
        );
        if simpler.len() as f32 <= MOST_TRIANGLES_KEPT * current.len() as f32 && area(&simpler) >= least_area {
            meshopt::optimize_vertex_cache_in_place(&mut simpler, positions.len());
            levels.push((band, simpler.clone()));
            (current, error_squared) = (simpler, error_squared + error * error);
        }
    }
    levels
}

const ATTRIBUTES: usize = 8;

/// The normal, UV and colour, each scaled by how much an error in it shows.
fn attributes(placed: &Placed) -> Vec<[f32; ATTRIBUTES]> {
    let mesh = &placed.mesh;
    let repeats = mesh.uvs.iter().fold(1.0f32, |most, uv| most.max((*uv - mesh.uvs[0]).abs().max_element()));
    let of_vertex = |index: usize| {
        let (normal, uv) = (0.1 * mesh.normals[index], 0.3 * mesh.uvs[index] / repeats);
        let color = 0.5 * mesh.colors.get(index).unwrap_or(&Vec4::ONE);
        [normal.x, normal.y, normal.z, uv.x, uv.y, color.x, color.y, color.z]
    };
    (0..mesh.positions.len()).map(of_vertex).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::primitives::primitive;
    use glam::Mat4;
    use std::sync::Arc;

    fn placed(name: &str, transform: Mat4, part: usize) -> Placed {
        Placed::new(&Arc::new(primitive(name).unwrap()), transform, part)
    }

    #[test]
    fn a_sphere_loses_triangles_but_stays_within_a_pixel() {
        let sphere = placed("sphere", Mat4::IDENTITY, 0);
        let levels = levels(&sphere, &[], 0.5, false);
        assert!(levels[levels.len() - 1].1.len() < 3 * 80);
        for (band, indices) in &levels[1..] {
            for triangle in indices.as_chunks::<3>().0 {
                let center = triangle.iter().map(|&index| sphere.mesh.positions[index as usize]).sum::<Vec3>() / 3.0;
                // The primitive's own flat faces are up to 0.005 inside the true sphere.
                assert!((0.495 - center.length()) * band_pixels(*band) < 1.0, "band {band}");
            }
        }
    }

    #[test]
    fn a_plane_keeps_its_vertices_for_a_shader_that_needs_them() {
        let plane = placed("plane", Mat4::IDENTITY, 0);
        assert!(levels(&plane, &[], 7.1, false)[1].1.len() <= 3 * 4);
        assert!(band_pixels(levels(&plane, &[], 7.1, true)[1].0) < 10.0);
    }

    #[test]
    fn only_faces_inside_or_against_another_solid_are_removed() {
        let roof = Solid::new(&placed("cube", Mat4::from_scale(Vec3::new(2.0, 1.0, 2.0)), 0)).unwrap();
        let visible = |height: f32| {
            let chimney = placed("cube", Mat4::from_translation(Vec3::Y * height), 1);
            visible_triangles(&chimney, &chimney.positions(), &chimney.triangles(), std::slice::from_ref(&roof)).len()
                / 3
        };
        // Apart; standing on it; half sunk; and level with it, where its top and bottom still show.
        assert_eq!([1.1, 1.0, 0.5, 0.0].map(visible), [12, 10, 10, 4]);
        assert!(Solid::new(&placed("plane", Mat4::IDENTITY, 0)).is_none());
    }
}
