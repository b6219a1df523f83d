//! Works out the two uniform blocks of `glsl/include/frame.glsl`.

use super::{
    cascades::{DEPTH_PER_UV, relative_to_sun},
    frame::Frame,
    passes::splats::LARGEST_SPLAT_PIXELS,
    settings::DebugView,
    tables::{Engine, UnityPerFrame},
    view::Projection,
};
use crate::scene::{
    camera::rotation_from_euler,
    color::ColorSpace,
    environment::{Ambient, Falloff},
};
use glam::{Mat4, Vec2, Vec3, Vec4};

pub fn unity_per_frame(frame: &Frame) -> UnityPerFrame {
    let environment = &frame.world.environment;
    let decode = |color: Vec3| environment.color_space.decode(color);
    let camera = (frame.world.origin + frame.shot.camera.position.as_dvec3()).as_vec3();
    let size = frame.targets.desc.size.as_vec2();
    let mirror_z = Mat4::from_scale(Vec3::new(1.0, 1.0, -1.0));
    let Ambient { sky, equator, ground } = environment.ambient;
    let mut uniforms = UnityPerFrame {
        unity_matrix_v: mirror_z * frame.projection.relative_to_view * Mat4::from_translation(-camera),
        time: frame.shot.seconds * Vec4::new(0.05, 1.0, 2.0, 3.0),
        screen_params: Vec4::from((size, 1.0 + size.recip())),
        world_space_light_pos0: (rotation_from_euler(frame.sun.rotation) * Vec3::NEG_Z).extend(0.0),
        light_color0: decode(frame.sun.color * frame.sun.intensity).extend(1.0),
        unity_lightmodel_ambient: decode(sky).extend(1.0),
        unity_sh: harmonics(decode(sky), decode(equator), decode(ground)).map(|term| term.extend(0.0)),
        unity_fog_color: environment.fog.map_or(Vec4::ZERO, |fog| decode(fog.color).extend(1.0)),
        unity_fog_params: match environment.fog.map(|fog| fog.falloff) {
            None => Vec4::Z,
            Some(Falloff::Density(density)) => Vec4::Z.with_x(density),
            Some(Falloff::Linear { start, end }) => Vec4::new(0.0, -1.0, end, 0.0) / (end - start),
        },
        world_space_camera_pos: camera,
        unity_color_space_is_linear: f32::from(environment.color_space == ColorSpace::Linear),
        ..Default::default()
    };
    for (index, light) in frame.world.lights.iter().take(4).enumerate() {
        let (color, falloff) = (decode(light.color * light.intensity), 25.0 / (light.range * light.range));
        uniforms.unity_light_position[index] =
            (light.position.as_dvec3() + frame.world.origin).as_vec3().extend(falloff);
        // Where it has faded to one 8-bit step.
        uniforms.unity_light_color[index] = color.extend((255.0 * color.max_element() / falloff).sqrt());
    }
    uniforms
}

/// The gradient's irradiance/π, as the coefficients of 1, y and y².
///
/// The gradient is `equator` plus a multiple of max(y, 0) and one of max(−y, 0). In Legendre polynomials
/// max(±y, 0) begins 1/4 ± P₁/2 + 5·P₂/16, and the cosine lobe scales those bands by 1, 2/3 and 1/4.
fn harmonics(sky: Vec3, equator: Vec3, ground: Vec3) -> [Vec3; 3] {
    let (even, odd) = (sky + ground - 2.0 * equator, sky - ground);
    let second_band = even * (5.0 / 64.0);
    [equator + even / 4.0 - 0.5 * second_band, odd / 3.0, 1.5 * second_band]
}

pub fn engine(frame: &Frame) -> Engine {
    let (environment, projection) = (&frame.world.environment, &frame.projection);
    let culling =
        frame.shot.frozen.map_or(projection.view, |camera| Projection::new(&camera, frame.targets.desc.size).view);
    let [first, second, third, fourth] = frame.cascades.each_ref().map(|cascade| cascade.view);
    let background = if frame.settings.debug == DebugView::Shaded { environment.background } else { Some(Vec3::ZERO) };
    Engine {
        views: [projection.view, culling, first, second, third, fourth],
        clip_to_relative: projection.clip_to_relative,
        relative_to_sun: relative_to_sun(&frame.sun),
        clip_to_sun: relative_to_sun(&frame.sun) * projection.clip_to_relative,
        cascade_lookup: frame.cascades.each_ref().map(|cascade| cascade.lookup),
        cascade_ends: frame.cascades.each_ref().map(|cascade| cascade.end).into(),
        sky_zenith: environment.color_space.decode(environment.sky.zenith).extend(environment.sky.clouds),
        sky_horizon: environment
            .color_space
            .decode(background.unwrap_or(environment.sky.horizon))
            .extend(background.is_none().into()),
        origin: frame.world.origin.as_vec3(),
        shadow_strength: frame.sun.shadow_strength,
        camera_forward: projection.forward,
        perspective: projection.is_perspective.into(),
        splat_range: splat_range(frame),
        depth_from_distance: projection.depth_from_distance,
        caster_bias: Vec2::new(frame.sun.normal_bias, frame.sun.bias),
        shadow_depth_per_uv: DEPTH_PER_UV,
        count_copies: frame.shot.count_copies.into(),
    }
}

/// Splats have only 14 bits of depth, so those are spent where splats can be.
fn splat_range(frame: &Frame) -> Vec2 {
    let (camera, impostors) = (&frame.shot.camera, &frame.world.impostors);
    let depths = impostors.bounds.corners().map(|corner| (corner - camera.position).dot(frame.projection.forward));
    let mut near = depths.into_iter().fold(camera.far, f32::min).max(camera.near);
    if frame.projection.is_perspective && frame.shot.frozen.is_none() {
        near = near.max(2.0 * impostors.smallest_radius * frame.projection.view.pixels_per_unit / LARGEST_SPLAT_PIXELS);
    }
    Vec2::new(near, depths.into_iter().fold(0.0, f32::max).min(camera.far).max(1.01 * near))
}
