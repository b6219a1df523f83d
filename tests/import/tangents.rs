use crate::*;
use bevy_mikktspace::{Geometry, TangentSpace};
use glam::{Vec2, Vec4};
use goldvale::scene::import::with_tangents;

struct Reference<'a> {
    mesh: &'a Mesh,
    corner_tangents: Vec<Vec4>,
}

impl Reference<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.mesh.indices[3 * face + corner] as usize
    }
}

impl Geometry for Reference<'_> {
    fn num_faces(&self) -> usize {
        self.mesh.indices.len() / 3
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.positions[self.vertex(face, corner)].into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.normals[self.vertex(face, corner)].into()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        self.mesh.uvs[self.vertex(face, corner)].into()
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        self.corner_tangents[3 * face + corner] = space.unwrap_or_default().tangent_encoded().into();
    }
}

pub fn assert_matches_mikktspace(mesh: &Mesh) {
    let mut reference = Reference { mesh, corner_tangents: vec![Vec4::ZERO; mesh.indices.len()] };
    bevy_mikktspace::generate_tangents(&mut reference).unwrap();
    let ours = with_tangents(mesh);
    assert_eq!(corners(&ours, &ours.positions), corners(mesh, &mesh.positions));
    for (tangent, expected) in corners(&ours, &ours.tangents).into_iter().zip(reference.corner_tangents) {
        assert_near(tangent, expected.to_array());
    }
}

/// A bumpy sheet that faces −Z.
fn sheet(side: u32, random: &mut fastrand::Rng, uv: impl Fn(Vec2) -> Vec2) -> Mesh {
    let mut jitter = || Vec3::new(random.f32(), random.f32(), random.f32()) * 0.3;
    let cells = || (0..side * side).map(|index| Vec3::new((index % side) as f32, (index / side) as f32, 0.0));
    let positions: Vec<Vec3> = cells().map(|cell| cell + jitter()).collect();
    let quads = (0..side * (side - 1)).filter(|index| index % side < side - 1);
    Mesh {
        indices: quads.flat_map(|at| [at, at + side, at + 1, at + 1, at + side, at + side + 1]).collect(),
        normals: cells().map(|_| (jitter() - Vec3::Z).normalize()).collect(),
        uvs: positions.iter().map(|position| uv(position.truncate())).collect(),
        positions,
        ..Default::default()
    }
}

#[test]
fn the_bitangent_points_along_v() {
    let mesh = with_tangents(&sheet(3, &mut fastrand::Rng::with_seed(7), |point| point));
    assert_eq!(mesh.positions.len(), 9);
    for (normal, tangent) in mesh.normals.iter().zip(&mesh.tangents) {
        assert!(tangent.x > 0.8 && normal.cross(tangent.truncate()).y * tangent.w > 0.8);
    }
}

#[test]
fn mirrored_torn_and_unwelded_meshes_match_the_reference() {
    let mut random = fastrand::Rng::with_seed(8);
    for _ in 0..20 {
        let mut mesh = sheet(10, &mut random, |point| Vec2::new((point.x - 4.0).abs(), (point.y + point.x).sin()));
        mesh.indices = mesh.indices.chunks(3).filter(|_| random.f32() < 0.8).flatten().copied().collect();
        assert_matches_mikktspace(&mesh);
        assert_matches_mikktspace(&Mesh {
            indices: (0..mesh.indices.len() as u32).collect(),
            positions: corners(&mesh, &mesh.positions),
            normals: corners(&mesh, &mesh.normals),
            uvs: corners(&mesh, &mesh.uvs),
            ..Default::default()
        });
    }
}

#[test]
fn degenerate_meshes_still_get_perpendicular_tangents() {
    let mut random = fastrand::Rng::with_seed(9);
    for uv_scale in [0.0, 1e-30, 0.3, 1e30] {
        let mut mesh = sheet(8, &mut random, |point| (point / 2.0).floor() * uv_scale);
        mesh.indices.extend((0..300).map(|_| random.u32(..20)));
        let mesh = with_tangents(&mesh);
        assert_eq!(mesh.tangents.len(), mesh.normals.len());
        for (normal, tangent) in mesh.normals.iter().zip(&mesh.tangents) {
            assert_near(
                [tangent.truncate().length(), tangent.truncate().dot(*normal), tangent.w.abs()],
                [1.0, 0.0, 1.0],
            );
        }
    }
    assert!(with_tangents(&Mesh::default()).tangents.is_empty());
}
