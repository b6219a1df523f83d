//! The lists of `--reference`: every triangle of every copy, in every view, in every frame.

use super::{
    DrawLists, Plan,
    cascades::sun_cascades,
    draw_list::{DrawList, Triangles},
    light_shadows::light_views,
    list_writer::ListWriter,
    order::{DrawOrder, Item, Step},
};
use crate::{
    render::{gpu_scene::GpuScene, shadow_maps::ShadowMaps, uniforms::Moment},
    vulkan::Commands,
};
use miette::Result;
use std::sync::Arc;

pub struct PlainLists {
    order: Arc<DrawOrder>,
    shadow_maps: ShadowMaps,
    has_drawn_opaque: bool,
}

/// One instanced draw for each item: all of a scatter, or all the objects that share a mesh and its materials.
fn every_copy(scene: &GpuScene) -> impl Fn(&[Item]) -> Vec<Triangles> {
    |items| {
        let whole =
            |item: &Item| Triangles::direct(scene, item, 0, scene.instances.batches[item.batch].instances.clone());
        items.iter().map(whole).collect()
    }
}

impl PlainLists {
    pub fn new(order: Arc<DrawOrder>, shadow_maps: ShadowMaps) -> Self {
        Self { order, shadow_maps, has_drawn_opaque: false }
    }

    fn list(&self, name: &'static str, moment: &Moment, steps: &[Step]) -> DrawList {
        let mut writer = ListWriter::new(name, moment);
        for step in steps {
            let items = self.order.items_of(step);
            if step.sorting.is_by_distance() {
                writer.sorted(items, step.sorting, &mut |_| Some(0));
            } else {
                writer.instanced(items, step.sorting, &every_copy(moment.scene));
            }
        }
        writer.list
    }
}

impl DrawLists for PlainLists {
    fn plan(&mut self, moment: &Moment) -> Plan {
        self.has_drawn_opaque = false;
        let mut plan = Plan::new(moment);
        for cascade in sun_cascades(moment) {
            plan.shadow_lookups.cascades[cascade.index] = cascade.lookup;
            plan.shadow_views.push(cascade.shadow_view(moment, &self.shadow_maps.cascades));
        }
        for tile in light_views(moment, &self.shadow_maps.atlas) {
            plan.shadow_lookups.tiles.push(tile.lookup);
            plan.shadow_views.push(tile.shadow_view(moment, &self.shadow_maps.atlas));
        }
        plan
    }

    fn shadow_casters(&mut self, _: &mut Commands, moment: &Moment, _: usize) -> Result<DrawList> {
        Ok(ListWriter::casters(moment, &self.order.shadow_casters, &every_copy(moment.scene)))
    }

    fn depth_casters(&mut self, _: &mut Commands, moment: &Moment) -> Result<DrawList> {
        Ok(ListWriter::casters(moment, &self.order.depth_casters, &every_copy(moment.scene)))
    }

    fn next_opaque(&mut self, _: &mut Commands, moment: &Moment) -> Result<Option<DrawList>> {
        let is_first = !std::mem::replace(&mut self.has_drawn_opaque, true);
        Ok(is_first.then(|| self.list("Opaque", moment, &self.order.opaque)))
    }

    fn transparent(&mut self, _: &mut Commands, moment: &Moment) -> Result<DrawList> {
        Ok(self.list("Transparent", moment, &self.order.transparent))
    }
}
