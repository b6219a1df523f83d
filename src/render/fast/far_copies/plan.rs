//! Decides which prototypes get an impostor, and how much room each needs.

use super::unfold::{Unfolded, unfold};
use crate::{
    render::{
        forward::order::Item,
        gpu_scene::GpuScene,
        prototypes::{Prototype, group_by},
    },
    scene::material::Material,
    shader::property::Kind,
    shader::{
        shared::{EYE_AZIMUTHS, EYE_ELEVATIONS, IMPOSTOR_VIEWS_ACROSS, Impostor},
        traits::Traits,
        variant::Pass,
    },
};
use glam::{UVec3, Vec2, Vec3Swizzles};
use std::f32::consts::TAU;

/// An impostor's 32 texels across keep up with the samples to about this size.
pub const LARGEST_SPLAT_PIXELS: f32 = 16.0;
pub const VIEWS: u32 = IMPOSTOR_VIEWS_ACROSS * IMPOSTOR_VIEWS_ACROSS;
pub const LIGHTMAP_WIDTH: u32 = 2048;

/// Every device allows images this tall.
const MOST_LIGHTMAP_ROWS: u32 = 4096;
/// 64 MiB of them.
const MOST_AVERAGES: u32 = 4 << 20;
const MOST_HEIGHT_BINS: u32 = 64;
const MOST_IMPOSTORS: usize = 48;
/// Fewer copies are cheaper to draw than to bake.
const FEWEST_COPIES: usize = 64;
const MOST_NAMED_IN_A_NOTE: usize = 3;

pub struct ImpostorPlan {
    pub prototype: usize,
    pub row: Impostor,
    pub unfolded: Unfolded,
    pub splat_pixels: f32,
    lightmap_rows: u32,
}

#[derive(Default)]
pub struct Plans {
    pub all: Vec<ImpostorPlan>,
    pub lightmap_rows: u32,
    pub averages: u32,
    /// Why some scattered prefabs stay on meshes at every distance.
    pub notes: Vec<String>,
}

impl Plans {
    /// Splats are drawn along with `items`, so only a prototype that is wholly among those can have any.
    pub fn new(scene: &GpuScene, items: &[Item]) -> Self {
        let is_worth_it =
            |prototype: &Prototype| prototype.prefab.is_some() && prototype.copies.instances.len() >= FEWEST_COPIES;
        let mut candidates: Vec<_> =
            scene.prototypes.all.iter().enumerate().filter(|(_, prototype)| is_worth_it(prototype)).collect();
        candidates.sort_by_key(|(_, prototype)| std::cmp::Reverse(prototype.copies.instances.len()));
        let mut place_of_submesh = vec![None; scene.prototypes.submeshes.len()];
        items.iter().for_each(|item| place_of_submesh[item.submesh] = Some(item.index));

        let (mut plans, mut refusals) = (Self::default(), Vec::new());
        for (index, prototype) in candidates {
            let mut submeshes: Vec<usize> = prototype.submeshes.clone().collect();
            submeshes.sort_by_key(|&submesh| place_of_submesh[submesh]);
            let planned = match place_of_submesh[submeshes[0]] {
                None => Err("the order of drawing matters to a transparent part, or to a stencil or depth test".into()),
                Some(_) => plan(scene, index, &submeshes).and_then(|plan| plans.add(plan)),
            };
            refusals.extend(planned.err().map(|why| (why, prototype.prefab.as_deref().unwrap_or_default())));
        }
        plans.notes = group_by(refusals, |(why, _)| why.clone()).iter().map(|alike| note(alike)).collect();
        plans
    }

    fn add(&mut self, mut plan: ImpostorPlan) -> Result<(), String> {
        let averages = plan.row.bins.x * plan.row.bins.z * VIEWS;
        let has_room = self.all.len() < MOST_IMPOSTORS
            && self.lightmap_rows + plan.lightmap_rows <= MOST_LIGHTMAP_ROWS
            && self.averages + averages <= MOST_AVERAGES;
        if !has_room {
            return Err("the more numerous prefabs have taken all the room for impostors; use fewer kinds".into());
        }
        (plan.row.first_row, plan.row.first_average) = (self.lightmap_rows, self.averages);
        self.lightmap_rows += plan.lightmap_rows;
        self.averages += averages;
        self.all.push(plan);
        Ok(())
    }
}

/// One for all the prefabs that share a reason.
fn note(alike: &[(String, &str)]) -> String {
    let names: Vec<_> = alike.iter().take(MOST_NAMED_IN_A_NOTE).map(|(_, prefab)| format!("`{prefab}`")).collect();
    let (names, why) = (names.join(", "), &alike[0].0);
    match alike.len() {
        1 => format!("prefab {names} stays on meshes: {why}"),
        ..=MOST_NAMED_IN_A_NOTE => format!("prefabs {names} stay on meshes: {why}"),
        count => format!("prefabs {names} and {} more stay on meshes: {why}", count - MOST_NAMED_IN_A_NOTE),
    }
}

fn why_not_bakeable(
    scene: &GpuScene,
    material: &Material,
    pass: &Pass,
    (factors_vary, heights_vary): (bool, bool),
) -> Option<&'static str> {
    let has_cube = material.shader.header.textures().any(|texture| matches!(texture.kind, Kind::Cube { .. }));
    let mirrors_skybox = scene.environment.sky.material.is_some() && pass.program.uses("unity_SpecCube0");
    let reads_screen = ["_CameraDepthTexture", "_CameraDepthNormalsTexture"].iter().any(|name| pass.program.uses(name));
    let reasons = [
        // A lightmap has one colour for each point, and an outline's pass would paint over the surface's.
        (material.variant.base_passes().count() > 1, "it has several passes"),
        // A lightmap for every 15 degrees is too coarse for a picture that is seen in a mirror.
        (pass.program.traits.reads_view() && (has_cube || mirrors_skybox), "it reflects a cube map or a skybox"),
        (reads_screen, "it reads the depth texture"),
        (pass.state.alpha_to_mask, "it uses AlphaToMask"),
        (pass.state.offset() != [0.0; 2], "it uses Offset"),
        (!pass.state.fog, "it turns fog off"),
    ];
    let of_state = reasons.into_iter().find(|&(applies, _)| applies).map(|(_, why)| why);
    of_state.or(pass.program.traits.why_not_bakeable(factors_vary, heights_vary))
}

/// Or why the prototype cannot have an impostor. `submeshes` are in drawing order.
fn plan(scene: &GpuScene, index: usize, submeshes: &[usize]) -> Result<ImpostorPlan, String> {
    if scene.environment.hdr {
        return Err("splats hold no colour above 1, and the scene is `hdr`".into());
    }
    let prototype = &scene.prototypes.all[index];
    let (spread, radius) = (&prototype.copies.whole, prototype.radius());
    let [low, high] = spread.factors;
    let heights_vary = spread.positions.size().y > 0.0 || spread.scales[0] < spread.scales[1];
    let mut traits: Vec<Traits> = Vec::new();
    for material in scene.prototypes.submeshes_of(index).iter().map(|submesh| &scene.material(submesh.material).source)
    {
        for pass in material.variant.base_passes().map(|pass| &material.variant.passes[pass]) {
            if let Some(why) = why_not_bakeable(scene, material, pass, (low != high, heights_vary)) {
                return Err(format!("shader `{}` cannot be baked, as {why}", material.shader.name));
            }
            traits.push(pass.program.traits);
        }
    }
    // Each direction to the eye needs a lightmap of its own, so those are coarser, and used later.
    let reads_view = traits.iter().any(|traits| traits.reads_view());
    let splat_pixels = LARGEST_SPLAT_PIXELS * if reads_view { 0.5 } else { 1.0 };
    let unfolded =
        unfold(scene, submeshes, radius, splat_pixels).ok_or("it has too many triangles, even simplified")?;

    let scale = (spread.scales_squared / prototype.copies.instances.len() as f32).sqrt();
    let (yaw_bins, yaws) = bins(spread.yaws, TAU / if reads_view { 16.0 } else { 32.0 });
    let [a, b] = spread.scales.map(|scale| scale * prototype.sphere.center.y);
    let [lowest, highest] = [spread.positions.low.y + a.min(b), spread.positions.high.y + a.max(b)];
    let reads_height = traits.iter().any(|traits| traits.reads_height());
    let height_step = (2.0 * radius * scale).min((highest - lowest) / 4.0).max(1e-6);
    let (height_bins, heights) = bins([lowest, if reads_height { highest } else { lowest }], height_step);
    if height_bins > MOST_HEIGHT_BINS {
        return Err("its shader reads the height, and its copies' heights differ too much".into());
    }
    let bins = UVec3::new(yaw_bins, if reads_view { EYE_AZIMUTHS * EYE_ELEVATIONS } else { 1 }, height_bins);

    let variants_across = LIGHTMAP_WIDTH / unfolded.size.x;
    let [tint_low, tint_high] = [low, high].map(|factors| scene.environment.color_space.decode(factors.truncate()));
    let size = spread.positions.size() + 2.0 * radius * scale;
    let row = Impostor {
        center: prototype.sphere.center,
        radius,
        cylinder: prototype.cylinder + prototype.displacement,
        tint_low,
        scale,
        tint_high,
        bump: 0.5 * (low.w + high.w),
        bins,
        yaws,
        heights,
        variant_size: unfolded.size,
        variants_across,
        room: (size.yzx() * size.zxy() / spread.scales_squared).extend(0.0),
        ..Default::default()
    };
    let lightmap_rows = bins.element_product().div_ceil(variants_across) * unfolded.size.y;
    Ok(ImpostorPlan { prototype: index, row, unfolded, splat_pixels, lightmap_rows })
}

/// How many evenly spaced values cover a range with no gap wider than `widest`, with the first of them and the step.
fn bins([low, high]: [f32; 2], widest: f32) -> (u32, Vec2) {
    let gaps = ((high - low) / widest - 1e-3).ceil().clamp(0.0, 1e6);
    (gaps as u32 + 1, Vec2::new(low, if gaps > 0.0 { (high - low) / gaps } else { widest }))
}
