//! One file for each pass, and the pipelines of those that need no material.

pub mod bake;
pub mod cull;
pub mod forward;
pub mod pyramid;
pub mod resolve;
pub mod shadows;
pub mod sky;
pub mod splats;
pub mod transparent;

use super::{
    layouts::Layouts,
    settings::{DebugView, Settings, Technique},
};
use crate::{
    memo::Memo,
    scene::{Scene, color::ColorSpace},
    shader::{multisampled_spirv, spirv},
    vulkan::Pipeline,
};
use miette::Result;
use std::{collections::HashMap, ops::Index, sync::Arc};

/// By the shader's file name, and the attachments that it is made for.
pub type Cache = Memo<(&'static str, u32, ColorSpace), Arc<Pipeline>>;

const CULLING: [&str; 4] = ["cull_clusters.comp", "cull_copies.comp", "list_copies.comp", "write_draws.comp"];
const PYRAMID: [&str; 2] = ["pyramid_base.comp", "pyramid_reduce.comp"];
const SPLATS: [&str; 5] =
    ["measure_silhouettes.comp", "average_looks.comp", "splat_samples.comp", "splat_areas.comp", "gather_splats.comp"];

/// By the name of the shader in `glsl/passes/`.
pub struct Pipelines(HashMap<&'static str, Arc<Pipeline>>);

impl Pipelines {
    /// Only those that this scene and these settings can use.
    pub fn new(layouts: &Layouts, cache: &mut Cache, scene: &Scene, settings: &Settings) -> Result<Self> {
        let wanted: [(&[&str], bool); 6] = [
            (&SPLATS, settings.uses(Technique::Splats) && !scene.scatters.is_empty()),
            (&CULLING, !settings.reference),
            (&PYRAMID, settings.uses(Technique::Occlusion)),
            (&["sky.frag"], scene.materials.iter().any(|material| !material.variant.is_opaque())),
            (&["show_shadow_map.comp"], settings.debug == DebugView::ShadowMap),
            (&["resolve.comp"], true),
        ];
        let names = wanted.into_iter().filter(|&(_, is_wanted)| is_wanted).flat_map(|(names, _)| names);
        let keys: Vec<_> = names.map(|&name| (name, settings.samples, scene.environment.color_space)).collect();
        let pipelines = cache.get_all(&keys, |&(name, samples, color_space)| {
            let layout = if PYRAMID.contains(&name) { &layouts.pyramid } else { &layouts.passes };
            Ok(Arc::new(match name {
                "sky.frag" => sky::pipeline(layout, samples, color_space)?,
                _ => Pipeline::compute(
                    name,
                    layout,
                    if samples > 1 { multisampled_spirv(name) } else { spirv(name) },
                    &[],
                )?,
            }))
        })?;
        cache.sweep();
        Ok(Self(keys.iter().map(|key| key.0).zip(pipelines).collect()))
    }
}

impl Index<&str> for Pipelines {
    type Output = Pipeline;

    fn index(&self, name: &str) -> &Pipeline {
        &self.0[name]
    }
}
