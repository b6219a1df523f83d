//! The scene file that a model gets when edits to it are saved.

use super::edit::{list, number};
use crate::scene::model_stage::ModelStage;
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, Value};

/// Reading it gives the scene that [`ModelStage::build`] does.
pub fn scene_for(stage: &ModelStage) -> DocumentMut {
    let camera = [
        ("position", Value::from_iter(stage.position.to_array())),
        ("look_at", Value::from_iter(stage.look_at.to_array())),
        ("fov", number(stage.fov)),
        ("near", number(stage.near)),
        ("far", number(stage.far)),
    ];
    let sun = [
        ("rotation", list(stage.sun.rotation.as_ref())),
        ("color", list(stage.sun.color.as_ref())),
        ("intensity", number(stage.sun.intensity)),
        ("shadow_distance", number(stage.sun.shadow_distance)),
    ];
    let object = Table::from_iter([("mesh", stage.model_name())]);

    let mut scene = DocumentMut::new();
    scene["camera"] = Item::Table(Table::from_iter(camera));
    scene["sun"] = Item::Table(Table::from_iter(sun));
    scene["ambient"] = Item::Table(Table::from_iter([("sky", list(stage.ambient.as_ref()))]));
    scene["object"] = Item::ArrayOfTables(ArrayOfTables::from_iter([object]));
    scene
}
