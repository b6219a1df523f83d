//! Surfaces whose drawing order matters: by queue, then far to near. The CPU sorts them in every frame,
//! which is why their number has a limit of its own.

use super::{
    forward::{Start, attachments, bind_material},
    sky::Area,
};
use crate::{
    render::{
        frame::Frame,
        settings::Technique,
        tables::{BANDS, CAMERA, Draw, band_pixels},
        world::{roles::Role, sorted::Surface},
    },
    scene::mesh::Bounds,
    vulkan::{Commands, Load, Rendering, Use},
};
use glam::{UVec2, Vec3};
use miette::Result;

/// A surface with its band.
type Visible<'a> = (&'a Surface, usize);

pub fn record(frame: &Frame, commands: &mut Commands, visible: &[Visible]) -> Result<()> {
    let sorted = &frame.world.sorted;
    commands.prepare([sorted.instances.used_as(Use::TransferWrite)]);
    commands.write(&sorted.instances, 0, &visible.iter().map(|(surface, _)| surface.instance).collect::<Vec<_>>())?;
    commands.prepare([
        sorted.instances.used_as(Use::GraphicsRead),
        frame.world.shadow_map.image.used_as(Use::GraphicsRead),
    ]);
    commands.render(attachments(frame, Start::Keep), |commands| draw(frame, commands, visible, Role::Forward));

    if frame.has_splats() {
        commands.labelled("Over the splats", |commands| {
            commands.prepare([frame.targets.splat_cover.used_as(Use::GraphicsRead)]);
            let rendering =
                Rendering { color: Some(frame.targets.splat_layer.attachment(Load::Keep)), ..Default::default() };
            commands.render(rendering, |commands| draw(frame, commands, visible, Role::OverSplats));
        });
    }
    Ok(())
}

pub fn in_drawing_order<'a>(frame: &Frame<'a>) -> Vec<Visible<'a>> {
    let (projection, view) = (&frame.projection, &frame.projection.view);
    let (culls, simplifies) = (frame.settings.uses(Technique::Frustum), frame.settings.uses(Technique::Lod));
    let planes = view.planes.map(|plane| plane / plane.truncate().length());
    let band_sizes: [f32; BANDS] = std::array::from_fn(band_pixels);
    let measure = |surface: &'a Surface| {
        let center = surface.center - view.position;
        if culls && planes.iter().any(|plane| plane.dot(center.extend(1.0)) < -surface.radius) {
            return None;
        }
        let depth = center.dot(projection.forward);
        let (distance, nearest) =
            if projection.is_perspective { (center.length(), depth - surface.radius) } else { (depth, 1.0) };
        let pixels = 2.0 * surface.radius * view.pixels_per_unit / nearest.max(1e-9);
        let band = band_sizes.iter().rposition(|&size| simplifies && size >= pixels).unwrap_or(0);
        Some((distance, surface, band))
    };
    let mut visible: Vec<_> = frame.world.sorted.surfaces.iter().filter_map(measure).collect();
    // A stable sort: at equal distances the scene's order holds, in every frame.
    visible.sort_by(|a, b| a.1.queue.cmp(&b.1.queue).then(b.0.total_cmp(&a.0)));
    visible.into_iter().map(|(_, surface, band)| (surface, band)).collect()
}

/// A rectangle around them all.
pub fn area_covered(frame: &Frame, visible: &[Visible]) -> Area {
    let (view, size) = (&frame.projection.view, frame.targets.desc.size);
    let around =
        |(surface, _): &Visible| Bounds::from_iter([surface.center - view.position]).grown(Vec3::splat(surface.radius));
    let Some(bounds) = visible.iter().map(around).reduce(Bounds::union) else { return Area::default() };
    let corners = bounds.corners().map(|corner| view.relative_to_clip * corner.extend(1.0));
    if corners.iter().any(|corner| corner.w <= 0.0) {
        return [UVec2::ZERO, size];
    }
    let on_screen: Bounds = corners.into_iter().map(|corner| corner.truncate() / corner.w).collect();
    let to_pixels = |ndc: Vec3| (0.5 + 0.5 * ndc.truncate()) * size.as_vec2();
    [to_pixels(on_screen.low).floor(), to_pixels(on_screen.high).ceil()].map(|corner| corner.as_uvec2().min(size))
}

/// Neighbours in the order that share their triangles become one instanced draw.
fn draw(frame: &Frame, commands: &mut Commands, visible: &[Visible], role: Role) {
    let world = frame.world;
    world.meshes.bind(commands);
    let mut first = 0;
    for run in visible.chunk_by(|a, b| a.0.material == b.0.material) {
        let material = run[0].0.material;
        commands.labelled(&world.materials[material].name, |commands| {
            bind_material(frame, commands, material, role, &world.sorted.set, &Draw { view: CAMERA, culled: 0 });
            for alike in run.chunk_by(|a, b| (a.0.piece, a.1) == (b.0.piece, b.1)) {
                let (piece, end) = (&world.meshes.pieces[alike[0].0.piece], first + alike.len() as u32);
                commands.draw_indexed(piece.band(alike[0].1), piece.first_vertex, first..end);
                first = end;
            }
        });
    }
}
