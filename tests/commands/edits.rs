//! Building a scene in code, and changing one without loading it again.

use crate::common::Folder;
use fastrand::Rng;
use glam::{DVec3, Vec3, Vec4, dvec3, vec3};
use goldvale::{
    file::FilePath,
    scene::{
        Assets, Change, Hierarchy, Light, Loader, LocalRenderer, MaterialId, ObjectId, RendererId, Scene, SceneBuilder,
        Transform,
        edit::Edit,
        material::{Material, Value},
    },
};

/// Far from the world's origin, with parents after their children, and materials that are made from others.
const SCENE: &str = "
camera.position = [500000, 2, -9]
fog = { color = '#808080', end = 90 }
light = [{ position = [500000, 1, 0] }, { type = 'spot', shadows = true }]
view.side.look_at = [500000, 0, 0]
material.wood = { shader = 'lambert', _MainTex = { gradient = ['#000000', '#ffffff'] } }
material.puff.shader = 'inflate'
material.'wood#fade'._MainTex = { gradient = ['#ff0000'] }
prefab.pair.part = [
    { mesh = 'cube', material = 'wood', shader = 'unlit_texture', position = [1, 0, 0] },
    { mesh = 'model.obj', rotation = [0, 30, 0] },
]
object = [
    { name = 'hand', parent = 'arm', mesh = 'sphere', material = 'puff', scale = [1, 2, 3] },
    { name = 'arm', parent = 'body', prefab = 'pair', shader = 'rim_light', position = [0, 1, 0] },
    { name = 'body', position = [500000, 0, 0], rotation = [10, 20, 30] },
    { parent = 'body', mesh = 'cube', material = ['wood', 'puff'], shader = 'fade' },
    { mesh = 'model.obj' },
]
scatter = [{ prefab = 'pair', count = 9 }]
";
const TRIANGLE: &str = "v 0 0 0\nv 1.1 0 0\nv 0 1.3 0.7\nf 1 2 3\n";

fn project() -> (Folder, FilePath) {
    let folder = Folder::with_scene(SCENE);
    folder.write("model.obj", TRIANGLE);
    let file = FilePath::Disk(folder.path("scene.toml"));
    (folder, file)
}

fn edit(text: &str) -> Edit {
    text.parse().unwrap()
}

fn random_edit(scene: &Scene, rng: &mut Rng) -> Edit {
    let number = 0.01 + 0.9 * rng.f64();
    let three = format!("{},{},{}", 0.1 + rng.f64(), 0.1 + rng.f64(), 0.1 + rng.f64());
    let (object, light) = (rng.usize(..scene.objects.len()), rng.usize(..scene.lights.len()));
    let material = &scene.materials[rng.usize(..scene.materials.len())];
    let index = rng.usize(..material.values.len());
    let property = format!("material.'{}'.{}", material.name, material.shader.header.properties[index].name);
    let mut pick = |keys: &[&'static str]| keys[rng.usize(..keys.len())];
    edit(&match pick(&["object", "object", "material", "material", "material", "light", "number", "three"]) {
        "object" => format!("object.{object}.{}={three}", pick(&["position", "rotation", "Scale"])),
        "light" => format!("light.{light}.{}={three}", pick(&["position", "rotation", "color"])),
        "number" => {
            let keys = ["sun.intensity", "sky.clouds", "fog.start", "fog.density", "camera.near", "light.0.range"];
            format!("{}={number}", pick(&keys))
        }
        "three" => {
            let keys = ["ambient.sky", "ambient.equator", "fog.color", "sky.horizon", "background", "camera.rotation"];
            format!("{}={three}", pick(&keys))
        }
        _ => match material.values[index] {
            Value::Color(_) => format!("{property}={three}"),
            Value::Vector(_) => format!("{property}={three},{number}"),
            Value::Float(_) => format!("{property}={number}"),
            Value::Texture(_) => format!("material.wood._MainTex.{}={number},2", pick(&["tiling", "offset"])),
        },
    })
}

#[test]
fn an_edited_value_needs_no_load_and_gives_what_a_load_gives() {
    let ((_folder, file), mut loader, mut rng) = (project(), Loader::default(), Rng::with_seed(5));
    let mut followers = 0;
    for round in 0..150 {
        let shader = (round % 5 == 0).then_some("lambert");
        let (mut scene, mut edits) = (loader.load(&file, &[], shader).unwrap(), Vec::new());
        for _ in 0..rng.usize(1..10) {
            let (before, edit) = (scene.clone(), random_edit(&scene, &mut rng));
            // Fog has a density or a start, and giving both on the command line is a mistake.
            if edits.iter().any(|earlier: &Edit| earlier.path[0] == "fog") && edit.path[0] == "fog" {
                continue;
            }
            let mut changes = loader.edit(&mut scene, &edit).unwrap_or_else(|| panic!("{edit:?} took a load"));
            changes.sort();
            followers += usize::from(matches!(changes[..], [Change::Material(_), _, ..]));
            assert_eq!(Some(changes), scene.changes_since(&before), "{edit:?}");
            edits.push(edit);
        }
        let loaded = loader.load(&file, &edits, shader).unwrap();
        assert_eq!(loaded.changes_since(&scene), Some(Vec::new()), "{edits:?}");
        assert_eq!(loaded.objects, scene.objects);
        assert!(loaded.materials.iter().zip(&scene.materials).all(|(a, b)| a.displacement == b.displacement));
    }
    assert!(followers > 10, "only {followers} edits reached a material made from another");
}

#[test]
fn a_change_of_structure_takes_a_load_and_leaves_the_scene_alone() {
    let ((_folder, file), mut loader) = (project(), Loader::default());
    for text in [
        "color_space=linear",
        "hdr=true",
        "sky.material=wood",
        "camera.position=0,0,0",
        "light.0.type=spot",
        "light.1.shadows=false",
        "effect=[{material='wood'}]",
        "material.puff.cull=off",
        "material.wood.shader=fade",
        "material.wood._MainTex.wrap=mirror",
        "object.2.scale=-1,1,1",
        "object.0.mesh=cube",
        "object.0.cast_shadows=false",
        "scatter.0.count=10",
        "prefab.pair.part.0.position=2,0,0",
    ] {
        let before = loader.load(&file, &[], None).unwrap();
        let mut scene = before.clone();
        assert_eq!(loader.edit(&mut scene, &edit(text)), None, "{text}");
        assert_eq!(scene.changes_since(&before), Some(Vec::new()), "{text}");
        assert_eq!(loader.load(&file, &[edit(text)], None).unwrap().changes_since(&before), None, "{text}");
    }
}

#[test]
fn a_wrong_edit_leaves_the_scene_alone_and_a_load_explains_it() {
    let ((_folder, file), mut loader) = (project(), Loader::default());
    for text in ["sun.bias=-1", "sun.bais=1", "light.1.angle=200", "light.2.range=1", "object.2.scale=1e9"] {
        let before = loader.load(&file, &[], None).unwrap();
        let mut scene = before.clone();
        assert_eq!(loader.edit(&mut scene, &edit(text)), None, "{text}");
        assert_eq!((scene.changes_since(&before), &scene.objects), (Some(Vec::new()), &before.objects), "{text}");
        assert!(loader.load(&file, &[edit(text)], None).is_err(), "{text}");
    }
}

#[test]
fn a_model_opens_as_the_scene_that_saving_it_would_write() {
    let ((folder, _), mut loader) = (project(), Loader::default());
    let file = FilePath::Disk(folder.path("model.obj"));
    let mut scene = loader.load(&file, &[], None).unwrap();
    let edits = [edit("ambient.sky=1,0,0"), edit("object.0.rotation=0,90,0"), edit("camera.fov=20")];
    edits.iter().for_each(|edit| assert_eq!(loader.edit(&mut scene, edit).unwrap().len(), 1));
    assert_eq!(loader.load(&file, &edits, None).unwrap().changes_since(&scene), Some(Vec::new()));
}

#[test]
fn a_scene_built_in_code_places_children_within_their_parents() {
    let mut assets = Assets::default();
    let mut builder = SceneBuilder::new(&mut assets, dvec3(1e6, 0.0, 0.0));
    let lambert = builder.assets.built_in_shader("lambert").unwrap();
    let material = Material::new("red".into(), lambert, builder.assets).unwrap();
    let red = builder.add_material(material).unwrap();
    let cube = LocalRenderer::new(builder.assets.primitive("cube").unwrap(), vec![red]);
    let turned =
        Transform { position: dvec3(1e6, 0.0, 0.25), rotation: dvec3(0.0, 90.0, 0.0), scale: DVec3::splat(2.0) };
    // Twice, because the second hierarchy's ids must be moved past the first's.
    for _ in 0..2 {
        let mut hierarchy = Hierarchy::default();
        let parent = hierarchy.add_object("parent", None, turned);
        let child = hierarchy.add_object("child", Some(parent), Transform { position: DVec3::Z, ..Default::default() });
        hierarchy.add_renderer(child, cube.clone()).unwrap();
        builder.add_objects(hierarchy).unwrap();
    }
    let mut scene = builder.finish().unwrap();

    // Turning by 90° about Y takes +Z to +X.
    let place = |scene: &Scene, index| scene[RendererId(index)].transform.transform_point3(Vec3::ZERO);
    assert!(place(&scene, 1).abs_diff_eq(vec3(2.0, 0.0, 0.25), 1e-6));
    let changes = scene.set_transform(ObjectId(2), Transform { rotation: DVec3::ZERO, ..turned }).unwrap();
    assert_eq!(changes, Some(vec![Change::Moved(RendererId(1))]));
    assert!(place(&scene, 1).abs_diff_eq(vec3(0.0, 0.0, 2.25), 1e-6));
    assert_eq!(scene[RendererId(1)].object, Some(ObjectId(3)));

    let changes = scene.set_property(red, "_MainColor", Value::Color(Vec4::X)).unwrap();
    assert_eq!(changes, Some(vec![Change::Material(red)]));
    assert!(scene.set_property(red, "_MainColor", Value::Float(1.0)).is_err());
}

#[test]
fn the_builder_says_which_object_and_which_value_is_wrong() {
    let mut assets = Assets::default();
    let mut builder = SceneBuilder::new(&mut assets, DVec3::ZERO);
    assert_eq!(builder.add_light(Light { range: f32::NAN, ..Light::default() }).unwrap_err().field, "range");
    let cube = LocalRenderer::new(builder.assets.primitive("cube").unwrap(), vec![MaterialId(0)]);
    for (parent, field) in [(Some(ObjectId(1)), "parent"), (Some(ObjectId(2)), "parent"), (None, "material")] {
        let mut hierarchy = Hierarchy::default();
        hierarchy.add_object("fine", None, Transform::default());
        let wrong = hierarchy.add_object("wrong", parent, Transform::default());
        hierarchy.add_renderer(wrong, cube.clone()).unwrap();
        let mistake = builder.add_objects(hierarchy).unwrap_err();
        assert_eq!((mistake.object, mistake.field), (Some(wrong), field));
    }
    let added = (0..5000).take_while(|_| builder.add_light(Light::default()).is_ok()).count();
    assert_eq!((added, builder.finish().unwrap().objects.len()), (4096, 0));
}
