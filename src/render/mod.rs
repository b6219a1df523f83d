//! Draws a scene into an image. The window and the headless commands share all of this.
//!
//! [`frame`] is the frame in order. Its passes are in `forward/`, and draw lists. `forward/plain.rs` writes the simple
//! lists of `--reference`, and `fast/` writes better ones. The other files here put the scene on the GPU.

mod built;
mod changes;
mod displacement;
mod fast;
mod forward;
pub mod frame;
mod frame_set;
mod geometry;
mod gpu;
mod gpu_scene;
mod instances;
mod materials;
mod meshes;
pub mod painter;
pub mod pipeline_state;
mod pipelines;
mod pixel_lights;
mod programs;
mod prototypes;
mod renderer;
pub mod settings;
mod shadow_maps;
mod shot;
mod targets;
mod textures;
mod uniforms;
mod uploads;
mod vertex;
mod vertex_lights;
mod view;

pub use {
    fast::CopyCounts,
    renderer::{FRAMES_IN_FLIGHT, Renderer, Report},
    shot::Shot,
    targets::sample_counts,
};
