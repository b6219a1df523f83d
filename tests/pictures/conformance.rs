//! The scenes of `tests/conformance`, whose expected pictures come from an independent ray caster.

use crate::common::{Folder, printed, project_file};

fn check(options: &str) {
    let files = std::fs::read_dir(project_file("tests/conformance")).unwrap().map(|entry| entry.unwrap().path());
    let scenes: Vec<_> = files.filter(|path| path.extension().is_some_and(|extension| extension == "toml")).collect();
    assert_eq!(scenes.len(), 21);
    let folder = Folder::new();
    for scene in scenes {
        let mut command = folder.command(&format!("render -o out.png --msaa 1 {options}"));
        printed(command.arg("--expect").arg(scene.with_extension("expected.png")).arg(scene).output().unwrap(), 0);
    }
}

#[test]
fn every_scene_matches() {
    check("");
}

#[test]
fn every_scene_matches_the_plain_way() {
    check("--reference");
}
