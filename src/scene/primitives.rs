//! Unity's six primitive meshes, with its sizes and UVs.

use super::mesh::Mesh;
use glam::{Vec2, Vec3, vec2, vec3};
use std::f32::consts::{FRAC_PI_2, PI, TAU};

pub const NAMES: [&str; 6] = ["cube", "quad", "plane", "cylinder", "sphere", "capsule"];

pub fn primitive(name: &str) -> Option<Mesh> {
    let mut mesh = Mesh { name: name.into(), ..Mesh::default() };
    match name {
        "cube" => {
            let (x, y, z) = (Vec3::X, Vec3::Y, Vec3::Z);
            for (u, v) in [(z, y), (-z, y), (-x, -z), (-x, z), (-x, y), (-x, -y)] {
                mesh.add_sheet(0.5 * v.cross(u), u, v, 1);
            }
        }
        "quad" => mesh.add_sheet(Vec3::ZERO, Vec3::X, Vec3::Y, 1),
        "plane" => mesh.add_sheet(Vec3::ZERO, -10.0 * Vec3::X, -10.0 * Vec3::Z, 10),
        "cylinder" => {
            mesh.add_lathe(20, 0.0, |turn| 2.0 * turn, &[(0.0, -1.0, 0.0), (0.0, 1.0, 1.0)]);
            mesh.add_cap(20, 1.0);
            mesh.add_cap(20, -1.0);
        }
        "sphere" => {
            let rings = (0..=17).map(|ring| ring as f32 / 17.0).map(|v| ((v - 0.5) * PI, 0.0, v));
            mesh.add_lathe(24, -0.5, |turn| 0.5 + turn, &rings.collect::<Vec<_>>());
        }
        "capsule" => {
            let below = (0..=6).map(|ring| ((ring as f32 / 6.0 - 1.0) * FRAC_PI_2, -0.5));
            let above = (0..=7).map(|ring| (ring as f32 / 7.0 * FRAC_PI_2, 0.5));
            let rings = below.chain(above).map(|(latitude, y)| (latitude, y, (y + 0.5 * latitude.sin() + 1.0) / 2.0));
            mesh.add_lathe(32, 0.0, |turn| turn, &rings.collect::<Vec<_>>());
        }
        _ => return None,
    }
    Some(mesh)
}

impl Mesh {
    fn add_vertex(&mut self, position: Vec3, normal: Vec3, tangent: Vec3, uv: Vec2) {
        self.positions.push(position);
        self.normals.push(normal);
        self.tangents.push(tangent.extend(-1.0));
        self.uvs.push(uv);
    }

    /// Joins the last vertices, which were added row by row with u along the rows. A pole's empty triangles are left out.
    fn join_grid(&mut self, columns: u32, rows: u32) {
        let first = self.positions.len() as u32 - (columns + 1) * (rows + 1);
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
            let below = first + row * (columns + 1) + column;
            let above = below + columns + 1;
            for triangle in [[below, above, above + 1], [below, above + 1, below + 1]] {
                let [a, b, c] = triangle.map(|vertex| self.positions[vertex as usize]);
                if (b - a).cross(c - a).length() > 1e-6 {
                    self.indices.extend(triangle);
                }
            }
        }
    }

    fn add_sheet(&mut self, center: Vec3, along_u: Vec3, along_v: Vec3, cells: u32) {
        let normal = along_v.cross(along_u).normalize();
        for index in 0..(cells + 1) * (cells + 1) {
            let uv = vec2((index % (cells + 1)) as f32, (index / (cells + 1)) as f32) / cells as f32;
            self.add_vertex(center + along_u * (uv.x - 0.5) + along_v * (uv.y - 0.5), normal, along_u.normalize(), uv);
        }
        self.join_grid(cells, cells);
    }

    /// Each ring is a latitude on a sphere of radius 0.5, that sphere's height, and v. The seam is at `first_turn`.
    fn add_lathe(&mut self, sides: u32, first_turn: f32, u_at: impl Fn(f32) -> f32, rings: &[(f32, f32, f32)]) {
        for &(latitude, y, v) in rings {
            // Exactly 0 at the poles, so that their vertices coincide.
            let radius = latitude.cos().max(0.0);
            for side in 0..=sides {
                let (sin, cos) = ((first_turn + (side % sides) as f32 / sides as f32) * TAU).sin_cos();
                let normal = vec3(cos * radius, latitude.sin(), sin * radius);
                let uv = vec2(u_at(first_turn + side as f32 / sides as f32), v);
                self.add_vertex(0.5 * normal + y * Vec3::Y, normal, vec3(-sin, 0.0, cos), uv);
            }
        }
        self.join_grid(sides, rings.len() as u32 - 1);
    }

    fn add_cap(&mut self, sides: u32, y: f32) {
        let center = self.positions.len() as u32;
        let rim = (0..sides).map(|side| 0.5 * Vec2::from_angle(side as f32 / sides as f32 * TAU));
        for point in [Vec2::ZERO].into_iter().chain(rim) {
            self.add_vertex(vec3(point.x, y, point.y), y * Vec3::Y, -y * Vec3::X, 0.5 + vec2(-y * point.x, -point.y));
        }
        for side in 0..sides {
            let (this, next) = (center + 1 + side, center + 1 + (side + 1) % sides);
            self.indices.extend(if y > 0.0 { [center, next, this] } else { [center, this, next] });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn primitives_have_unitys_sizes_face_outwards_and_have_tangents_along_u() {
        let sizes = [[1.0, 1.0, 1.0], [1.0, 1.0, 0.0], [10.0, 0.0, 10.0], [1.0, 2.0, 1.0], [1.0; 3], [1.0, 2.0, 1.0]];
        for ((name, triangles), size) in NAMES.into_iter().zip([12, 2, 200, 80, 768, 832]).zip(sizes) {
            let mesh = primitive(name).unwrap();
            assert_eq!(mesh.indices.len(), 3 * triangles, "{name}");
            assert!(mesh.bounds().size().abs_diff_eq(size.into(), 0.01), "{name}");
            for &triangle in mesh.indices.as_chunks::<3>().0 {
                let [a, b, c] = triangle.map(|vertex| mesh.positions[vertex as usize]);
                let [uv_a, uv_b, uv_c] = triangle.map(|vertex| mesh.uvs[vertex as usize]);
                let (normal, tangent) = (mesh.normals[triangle[0] as usize], mesh.tangents[triangle[0] as usize]);
                assert!((b - a).cross(c - a).normalize().dot(normal) > 0.9, "{name}");
                let (ab, ac) = (uv_b - uv_a, uv_c - uv_a);
                let along_u = ((b - a) * ac.y - (c - a) * ab.y) / ab.perp_dot(ac);
                assert!(along_u.normalize().dot(tangent.truncate()) > 0.9, "{name}");
                assert_eq!(ab.perp_dot(ac).signum(), tangent.w, "{name}");
            }
        }
    }
}
