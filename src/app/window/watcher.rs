//! Notices when a scene's files change. It watches their folders, because many editors save by
//! writing a new file and renaming it, which would end a watch on the file itself.

use crate::{app::print_aside, file::folder_of};
use miette::{Context, IntoDiagnostic, Result};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, event::ModifyKind};
use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    sync::mpsc::{Receiver, channel},
    time::{Duration, Instant, SystemTime},
};

/// A save comes as a burst of events, and the file may be half written until it is over.
const QUIET: Duration = Duration::from_millis(30);

pub struct Watcher<System = RecommendedWatcher> {
    system: System,
    events: Receiver<(Instant, Event)>,
    /// With the time that each was made, which tells it from a later folder of the same name.
    folders: HashMap<PathBuf, Option<SystemTime>>,
    entries: HashSet<PathBuf>,
    last_change: Option<Instant>,
}

impl Watcher {
    pub fn new() -> Result<Self> {
        let (sender, events) = channel();
        let forward = move |event: notify::Result<Event>| {
            if let Some(event) = event.ok().filter(|event| !matches!(event.kind, EventKind::Access(_))) {
                let _ = sender.send((Instant::now(), event));
            }
        };
        let system =
            notify::recommended_watcher(forward).into_diagnostic().wrap_err("cannot watch for changed files")?;
        Ok(Self::on(system, events))
    }
}

impl<System: notify::Watcher> Watcher<System> {
    fn on(system: System, events: Receiver<(Instant, Event)>) -> Self {
        Self { system, events, folders: HashMap::new(), entries: HashSet::new(), last_change: None }
    }

    /// Replaces the list. A file need not exist yet, and nor need its folder.
    pub fn watch<'a>(&mut self, files: impl Iterator<Item = &'a Path>) {
        let nearest_entry = |file: &Path| {
            file.ancestors().find_map(|entry| Some(folder_of(entry).canonicalize().ok()?.join(entry.file_name()?)))
        };
        // A link and its target can each be replaced.
        self.entries = files.flat_map(|file| [nearest_entry(file), file.canonicalize().ok()]).flatten().collect();
        let with_birth = |folder: &Path| (folder.to_owned(), folder.metadata().and_then(|data| data.created()).ok());
        let wanted: HashMap<_, _> = self.entries.iter().map(|entry| with_birth(folder_of(entry))).collect();

        for (folder, _) in self.folders.extract_if(|folder, birth| wanted.get(folder) != Some(birth)) {
            let _ = self.system.unwatch(&folder);
        }
        // On Windows and macOS, watching a folder again would add a second watch.
        for folder in wanted.keys().filter(|&folder| !self.folders.contains_key(folder)) {
            if let Err(error) = self.system.watch(folder, RecursiveMode::NonRecursive) {
                print_aside(format_args!("note: changes in {} will not be seen: {error}", folder.display()));
            }
        }
        self.folders = wanted;
    }

    /// A model that failed to load has not said which files it needs, so while `is_broken` any such file counts.
    pub fn has_changed(&mut self, is_broken: bool) -> bool {
        while let Ok((time, event)) = self.events.try_recv() {
            let matters = |path: &PathBuf| {
                self.entries.contains(path) || self.folders.contains_key(path) || is_broken && could_be_in_model(path)
            };
            if event.need_rescan() || event.paths.iter().any(matters) {
                self.last_change = Some(time);
            }
            self.forget_ended_watches(&event);
        }
        self.last_change.take_if(|time| time.elapsed() >= QUIET).is_some()
    }

    /// A watch ends with its folder, and not every file system keeps the time that a folder was made.
    fn forget_ended_watches(&mut self, event: &Event) {
        if matches!(event.kind, EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))) {
            for folder in event.paths.iter().filter(|&path| self.folders.remove(path).is_some()) {
                let _ = self.system.unwatch(folder);
            }
        }
    }
}

fn could_be_in_model(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    image::ImageFormat::from_extension(extension).is_some()
        || ["bin", "mtl", "psd"].iter().any(|kind| extension.eq_ignore_ascii_case(kind))
}

#[cfg(test)]
mod tests {
    use super::*;
    use notify::event::RemoveKind;

    /// Keeps every watch that it is given, as Windows and macOS do.
    struct Keeper(Vec<PathBuf>);

    impl notify::Watcher for Keeper {
        fn new<F: notify::EventHandler>(_: F, _: notify::Config) -> notify::Result<Self> {
            Ok(Self(Vec::new()))
        }

        fn watch(&mut self, folder: &Path, _: RecursiveMode) -> notify::Result<()> {
            self.0.push(folder.into());
            Ok(())
        }

        fn unwatch(&mut self, folder: &Path) -> notify::Result<()> {
            self.0.remove(self.0.iter().position(|watched| watched == folder).expect("it is watched"));
            Ok(())
        }

        fn kind() -> notify::WatcherKind {
            notify::WatcherKind::NullWatcher
        }
    }

    #[test]
    fn each_folder_in_use_has_exactly_one_watch_whatever_came_before() {
        let scratch: Vec<_> = (0..4).map(|_| tempfile::tempdir().unwrap()).collect();
        let mut folders: Vec<_> = scratch.iter().map(|folder| folder.path().canonicalize().unwrap()).collect();
        folders.sort();
        let (sender, events) = channel();
        let mut watcher = Watcher::on(Keeper(Vec::new()), events);
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let in_use: Vec<_> = folders.iter().filter(|_| random.bool()).cloned().collect();
            let files: Vec<_> = in_use.iter().flat_map(|folder| [folder.join("a"), folder.join("b")]).collect();
            watcher.watch(files.iter().map(PathBuf::as_path));
            watcher.system.0.sort();
            assert_eq!(watcher.system.0, in_use);

            let removed = &folders[random.usize(..folders.len())];
            let event = Event::new(EventKind::Remove(RemoveKind::Folder)).add_path(removed.clone());
            sender.send((Instant::now(), event)).unwrap();
            watcher.has_changed(false);
            assert!(!watcher.system.0.contains(removed));
        }
    }
}
