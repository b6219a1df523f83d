//! The renderer as a library: changes, failed frames and split submissions.

use crate::common::{Folder, share_different};
use glam::{DVec3, UVec2, Vec3, Vec4};
use goldvale::{
    render::{
        Renderer, Report, Shot,
        settings::{Settings, Technique},
    },
    scene::{Light, LightId, Loader, MaterialId, ObjectId, Scene, Transform, material::Value, source},
    vulkan::{Device, Validation, ValidationLog, VulkanInstance},
};
use image::{DynamicImage, RgbImage};
use std::sync::Arc;

const YARD: &str = "[camera]\nposition = [0, 7, -9]\nrotation = [35, 0, 0]\n\
    [material.m]\nshader = 'lambert'\n[material.lit]\nshader = 'inflate'\n_VertexLight = 1\n[[light]]\nposition = [0, 2, 0]\n\
    [[object]]\nmesh = 'cube'\nmaterial = 'm'\nposition = [0, 1, -2]\n\
    [[object]]\nmesh = 'plane'\nmaterial = 'm'\nscale = 9\n\
    [[prefab.p.part]]\nmesh = 'capsule'\nmaterial = 'lit'\n[[scatter]]\nprefab = 'p'\ncount = 100\nspacing = 3";

/// Under the validation layer, which must stay silent.
fn with_device(test: impl FnOnce(&Arc<Device>)) {
    let log = Arc::new(ValidationLog::default());
    let instance = VulkanInstance::new(None, Some(Validation::Core), &log).unwrap();
    test(&Device::new(&instance, Some("lavapipe"), None).unwrap());
    drop(instance);
    assert_eq!(log.messages(), 0);
}

fn load(text: &str) -> Scene {
    let folder = Folder::with_scene(text);
    Loader::default().load(&source::find(&folder.path("scene.toml")).unwrap(), &[], None).unwrap()
}

fn renderer(device: &Arc<Device>, scene: &Scene, reference: bool) -> Renderer {
    let settings = Settings { size: UVec2::splat(96), samples: 1, reference, off: vec![], debug: Default::default() };
    Renderer::new(device, scene, settings).unwrap()
}

fn shot(scene: &Scene) -> Shot {
    Shot::new(scene.views[0].camera_at(0.0))
}

fn draw(renderer: &mut Renderer, scene: &Scene) -> (RgbImage, Report) {
    renderer.draw(&shot(scene), |commands, _| commands.submit()).unwrap();
    let report = renderer.finish().unwrap().remove(0);
    (DynamicImage::from(renderer.read_picture().unwrap()).into_rgb8(), report)
}

#[test]
fn applied_changes_give_the_picture_of_a_new_renderer_even_after_a_failed_frame() {
    with_device(|device| {
        let (mut scene, mut rng) = (load(YARD), fastrand::Rng::with_seed(10));
        let mut following = renderer(device, &scene, false);
        let mut before = draw(&mut following, &scene).0;
        let material = MaterialId(scene.materials.iter().position(|material| material.name == "m").unwrap());
        for step in 0..8 {
            let vector = Vec3::new(rng.f32(), rng.f32(), rng.f32());
            let changes = match step % 4 {
                0 => scene.set_property(material, "_MainColor", Value::Color(Vec4::from((vector, 1.0)))),
                1 => {
                    let position = 4.0 * vector.as_dvec3() - DVec3::new(2.0, 0.0, 4.0);
                    scene.set_transform(ObjectId(0), Transform { position, ..Transform::default() })
                }
                2 => scene.set_light(LightId(0), Light { position: 4.0 * vector, intensity: 3.0, ..Light::default() }),
                _ => {
                    let mut environment = scene.environment.clone();
                    environment.sun.rotation = 90.0 * vector;
                    scene.set_environment(environment)
                }
            };
            following.apply(&scene, &changes.unwrap().unwrap()).unwrap();
            if step >= 4 {
                assert!(following.draw(&shot(&scene), |_, _| miette::bail!("the window is gone")).is_err());
            }
            let after = draw(&mut following, &scene).0;
            let fresh = draw(&mut renderer(device, &scene, false), &scene).0;
            assert_eq!(share_different(&after, &fresh, 2), 0.0, "step {step}");
            assert!(share_different(&after, &before, 2) > 0.0, "step {step} changed nothing");
            before = after;
        }
    });
}

#[test]
fn a_heavy_plain_frame_is_split_and_still_whole() {
    // Nine million triangles, all behind the camera, and then one quad in front of it.
    let scene = load(
        "background = [0, 0, 0]\n[sun]\nshadow_strength = 0\n[material.m]\nshader = 'unlit_color'\n\
         [material.last]\nshader = 'unlit_color'\n[[object]]\nmesh = 'quad'\nmaterial = 'last'\nscale = 9\n\
         [[prefab.p.part]]\nmesh = 'capsule'\nmaterial = 'm'\n\
         [[scatter]]\nprefab = 'p'\ncount = 11000\nspacing = 0.1\nposition = [0, 0, -100]",
    );
    with_device(|device| {
        let (picture, report) = draw(&mut renderer(device, &scene, true), &scene);
        assert!(report.submissions > 1);
        assert_eq!(crate::center(&picture), Vec3::ONE);
    });
}

#[test]
fn occlusion_that_is_switched_on_while_frozen_culls_for_the_frozen_camera() {
    let scene = load(&format!(
        "{YARD}\n[[object]]\nmesh = 'cube'\nmaterial = 'm'\nposition = [0, 5, -6]\nscale = [400, 300, 0.1]\n\
         [view.far]\nposition = [0, 3, -160]\nrotation = [0, 0, 0]\n\
         [view.side]\nposition = [0, 50, 1]\nrotation = [90, 0, 0]"
    ));
    let camera = |name: &str| scene.views.iter().find(|view| view.name == name).unwrap().camera_at(0.0);
    let frozen = Shot { frozen: Some(camera("far")), ..Shot::new(camera("side")) };
    with_device(|device| {
        let picture_after = |renderer: &mut Renderer, shots: &[Shot]| {
            for shot in shots {
                renderer.draw(shot, |commands, _| commands.submit()).unwrap();
            }
            DynamicImage::from(renderer.read_picture().unwrap()).into_rgb8()
        };
        let mut renderer = renderer(device, &scene, false);
        let with_occlusion = renderer.settings().clone();
        let expected = picture_after(&mut renderer, &[Shot::new(camera("far")), frozen]);
        renderer.update(&scene, Settings { off: vec![Technique::Occlusion], ..with_occlusion.clone() }).unwrap();
        assert!(share_different(&picture_after(&mut renderer, &[frozen, frozen]), &expected, 2) > 0.0);
        renderer.update(&scene, with_occlusion).unwrap();
        assert_eq!(share_different(&picture_after(&mut renderer, &[frozen, frozen]), &expected, 2), 0.0);
    });
}
