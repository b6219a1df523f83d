//! Ctrl-C and SIGTERM, at the worst moment.

use crate::{common::Folder, process::Process};
use std::{fs, os::unix::process::ExitStatusExt};

fn names(folder: &Folder) -> Vec<String> {
    let entries = fs::read_dir(folder.path("")).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn an_interrupt_during_a_write_leaves_only_whole_pictures() {
    for (signal, number) in [("INT", 2), ("TERM", 15)] {
        let folder = Folder::with_scene("");
        let mut goldvale =
            Process::start(&mut folder.command("render scene.toml --size 4x4 --frames 1000000 -o f.png"));
        goldvale.wait_until("a write in progress", || {
            goldvale.freeze();
            let is_writing = names(&folder).iter().any(|name| name.starts_with('.'));
            if !is_writing {
                goldvale.signal("CONT");
            }
            is_writing
        });
        goldvale.signal(signal);
        goldvale.signal("CONT");
        assert_eq!(goldvale.status().signal(), Some(number));
        for name in names(&folder).iter().filter(|name| *name != "scene.toml") {
            assert!(name.starts_with("f-"), "{name} was left behind");
            assert_eq!(folder.picture(name).dimensions(), (4, 4));
        }
    }
}
