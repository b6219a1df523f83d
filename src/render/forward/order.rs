//! Render queues: the order that the scene is drawn in, as far as it is the same for any view.

use crate::{
    render::{gpu_scene::GpuScene, prototypes::Sorting},
    scene::MaterialId,
    shader::header::LAST_OPAQUE_QUEUE,
};
use miette::{Result, bail};
use std::ops::Range;

/// The CPU sorts these in every frame.
pub const MAX_TRANSPARENT_COPIES: usize = 250_000;

/// One submesh of one batch of copies.
#[derive(Clone, Copy, Debug)]
pub struct Item {
    /// In [`DrawOrder::items`].
    pub index: usize,
    pub batch: usize,
    pub submesh: usize,
    pub material: MaterialId,
}

/// Neighbouring items that are put in order in the same way.
#[derive(Clone)]
pub struct Step {
    pub sorting: Sorting,
    pub items: Range<usize>,
}

#[derive(Default)]
pub struct DrawOrder {
    pub items: Vec<Item>,
    /// Before the sky. There is at least one, though it may be empty.
    pub opaque: Vec<Step>,
    pub transparent: Vec<Step>,
    pub shadow_casters: Vec<Item>,
    /// What enters the depth texture.
    pub depth_casters: Vec<Item>,
}

impl DrawOrder {
    pub fn new(scene: &GpuScene) -> Result<Self> {
        let items = items_in_order(scene);
        check_transparent_count(scene, &items)?;
        let submesh = |item: &Item| &scene.prototypes.submeshes[item.submesh];
        let queue = |item: &Item| scene.variant(item.material).queue;
        // Where the nearest surface wins, it does so across queues too.
        let share_a_step = |a: &Item, b: &Item| {
            submesh(a).sorting == submesh(b).sorting && (queue(a) == queue(b) || submesh(a).sorting == Sorting::None)
        };

        let mut order = Self::default();
        for alike in items.chunk_by(share_a_step) {
            let first = &alike[0];
            let steps = if queue(first) <= LAST_OPAQUE_QUEUE { &mut order.opaque } else { &mut order.transparent };
            steps.push(Step { sorting: submesh(first).sorting, items: first.index..first.index + alike.len() });
        }
        if order.opaque.is_empty() {
            order.opaque.push(Step { sorting: Sorting::None, items: 0..0 });
        }
        let has_depth =
            |item: &&Item| queue(item) <= LAST_OPAQUE_QUEUE && scene.variant(item.material).caster().is_some();
        order.depth_casters = items.iter().filter(has_depth).copied().collect();
        order.shadow_casters = items.iter().filter(|item| submesh(item).casts_shadows).copied().collect();
        order.items = items;
        Ok(order)
    }

    pub fn items_of(&self, step: &Step) -> &[Item] {
        &self.items[step.items.clone()]
    }
}

fn items_in_order(scene: &GpuScene) -> Vec<Item> {
    let (prototypes, submeshes) = (&scene.prototypes.all, &scene.prototypes.submeshes);
    let mut items = Vec::new();
    for (batch, prototype) in scene.instances.batches.iter().map(|batch| &prototypes[batch.prototype]).enumerate() {
        let item = |submesh: usize| Item { index: 0, batch, submesh, material: submeshes[submesh].material };
        items.extend(prototype.submeshes.clone().map(item));
    }
    // The largest things, such as the ground, tend to be behind the others. Drawn last, less of them is shaded.
    let mut sizes = vec![0.0f32; scene.materials.len()];
    for submesh in submeshes {
        let prototype = &prototypes[submesh.prototype];
        let size = &mut sizes[submesh.material.0];
        *size = size.max(prototype.sphere.radius * prototype.copies.whole.scales[1]);
    }
    items.sort_by_key(|item| {
        let submesh = &submeshes[item.submesh];
        let page = scene.instances.batches[item.batch].page;
        let by_material = (submesh.layer, sizes[item.material.0].to_bits(), item.material, page, submesh.casts_shadows);
        // Where the order shows, ties go by the scene's.
        let tie = (submesh.sorting == Sorting::None).then_some(by_material);
        (scene.variant(item.material).queue, submesh.sorting, tie, item.submesh)
    });
    items.iter_mut().enumerate().for_each(|(index, item)| item.index = index);
    items
}

fn check_transparent_count(scene: &GpuScene, items: &[Item]) -> Result<()> {
    let mut count = 0;
    for item in items.iter().filter(|item| scene.prototypes.submeshes[item.submesh].sorting == Sorting::FarToNear) {
        count += scene.instances.batches[item.batch].instances.len();
        if count > MAX_TRANSPARENT_COPIES {
            bail!(
                help = "scatter fewer, or use the `cutout` shader, which needs no sorting",
                "with material `{}`, there are more transparent copies than the limit of {MAX_TRANSPARENT_COPIES}",
                scene.material(item.material).source.name
            );
        }
    }
    Ok(())
}
