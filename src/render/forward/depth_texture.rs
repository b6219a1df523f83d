//! `_CameraDepthTexture` and `_CameraDepthNormalsTexture`: the opaque queues' caster passes, seen from the camera.

use super::draw_list::{DrawList, Drawer, constants_for};
use crate::{
    render::{pipelines::Purpose, targets::bottom_row_first, view::Area},
    vulkan::{Commands, Image, Load, Rendering},
};
use miette::Result;

/// As Unity has the sky: facing the camera, on the far plane.
const NOTHING: [f32; 4] = [0.5, 0.5, 1.0, 1.0];

pub fn record(
    commands: &mut Commands,
    drawer: &mut Drawer,
    depth: &Image,
    depth_normals: Option<&Image>,
    casters: &DrawList,
) -> Result<()> {
    let camera = &drawer.moment.projection;
    let rendering = Rendering {
        color: depth_normals.map(|image| image.attachment(Load::Clear(NOTHING))),
        depth: Some(depth.attachment(Load::Clear([0.0; 4]))),
        viewport: Some(bottom_row_first(camera.size)),
        area: None,
    };
    let seen = (Purpose::DepthTexture, constants_for(&camera.view));
    drawer.upload(commands, casters)?;
    commands.render(rendering, |commands| drawer.record(commands, &casters.draws, seen, Area::whole(camera.size)))
}
