//! A camera's matrices. World space is Unity's; this is the one place where Y is flipped for Vulkan.

use super::tables::View;
use crate::scene::{
    camera::{Camera, Lens, rotation_from_euler},
    mesh::Bounds,
};
use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};

/// For [`View::kept`]: a rectangle that nothing fits inside.
pub const NOTHING_KEPT: Vec4 = Vec4::new(1e30, 1e30, -1e30, -1e30);

pub struct Projection {
    pub view: View,
    pub relative_to_view: Mat4,
    pub clip_to_relative: Mat4,
    pub forward: Vec3,
    pub is_perspective: bool,
    pub depth_from_distance: Vec2,
}

impl Projection {
    pub fn new(camera: &Camera, size: UVec2) -> Self {
        let (near, far, size) = (camera.near, camera.far, size.as_vec2());
        // Z is reversed, 1 at the near plane and 0 at the far one, because floats are densest near 0,
        // which is just where perspective crowds the depths together.
        let (zoom, depth, is_perspective) = match camera.lens {
            Lens::Perspective(fov) => (1.0 / (0.5 * fov).to_radians().tan(), Vec2::new(-near, near * far), true),
            Lens::Orthographic(half_height) => (1.0 / half_height, Vec2::new(far, -1.0), false),
        };
        let depth = depth / (far - near);
        let (x, y) = (Vec4::X * zoom * size.y / size.x, Vec4::NEG_Y * zoom);
        let (constant, falling) = (Vec4::new(0.0, 0.0, depth.x, 1.0), Vec4::Z * depth.y);
        let (view_to_clip, clip_to_view) = if is_perspective {
            // Clip w is the depth itself, and far more precise than what z would give.
            (
                Mat4::from_cols(x, y, constant, falling),
                Mat4::from_cols(Vec4::X / x.x, Vec4::Y / y.y, Vec4::ZERO, Vec4::Z),
            )
        } else {
            let view_to_clip = Mat4::from_cols(x, y, falling, constant);
            (view_to_clip, view_to_clip.as_dmat4().inverse().as_mat4())
        };
        let view_to_relative = Mat4::from_quat(rotation_from_euler(camera.rotation));
        let relative_to_view = view_to_relative.transpose();
        Self {
            view: view_through(view_to_clip * relative_to_view, camera.position, 0.5 * size.y * zoom),
            relative_to_view,
            clip_to_relative: view_to_relative * clip_to_view,
            forward: view_to_relative.z_axis.truncate(),
            is_perspective,
            depth_from_distance: depth,
        }
    }

    /// Of all that is in view up to `depth`, and a little more, for what is sampled just past the picture's edge.
    pub fn corners_to(&self, depth: f32) -> [Vec3; 8] {
        Bounds { low: Vec3::new(-1.05, -1.05, 0.0), high: Vec3::new(1.05, 1.05, depth) }.corners().map(|corner| {
            let across = self.clip_to_relative.transform_vector3(corner.with_z(0.0));
            self.view.position + self.forward * corner.z + across * if self.is_perspective { corner.z } else { 1.0 }
        })
    }
}

/// The planes are what −w ≤ x ≤ w, −w ≤ y ≤ w and 0 ≤ z ≤ w say before projection. The near plane comes last.
pub fn view_through(relative_to_clip: Mat4, position: Vec3, pixels_per_unit: f32) -> View {
    let [x, y, z, w] = [0, 1, 2, 3].map(|row| relative_to_clip.row(row));
    View {
        relative_to_clip,
        planes: [w + x, w - x, w + y, w - y, z, w - z],
        kept: NOTHING_KEPT,
        position,
        pixels_per_unit,
    }
}
