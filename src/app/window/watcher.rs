//! Notices when a scene's files change. It watches their folders, because many editors save by
//! writing a new file and renaming it, which would end a watch on the file itself.

use crate::{file::folder_of, scene::import::IMAGE_EXTENSIONS};
use miette::{Context, IntoDiagnostic, Result};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};
use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::mpsc::{Receiver, channel},
    time::{Duration, Instant},
};

/// A save comes as a burst of events, and the file may be half written until it is over.
const QUIET: Duration = Duration::from_millis(30);

pub struct Watcher {
    watcher: RecommendedWatcher,
    events: Receiver<(Instant, Event)>,
    folders: HashSet<PathBuf>,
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
        let watcher =
            notify::recommended_watcher(forward).into_diagnostic().wrap_err("cannot watch for changed files")?;
        Ok(Self { watcher, events, folders: HashSet::new(), entries: HashSet::new(), last_change: None })
    }

    /// Replaces the list. A file need not exist yet, and nor need its folder.
    pub fn watch<'a>(&mut self, files: impl Iterator<Item = &'a Path>) {
        let nearest_entry = |file: &Path| {
            file.ancestors().find_map(|entry| Some(folder_of(entry).canonicalize().ok()?.join(entry.file_name()?)))
        };
        // A link and its target can each be replaced.
        self.entries = files.flat_map(|file| [nearest_entry(file), file.canonicalize().ok()]).flatten().collect();
        let folders: HashSet<PathBuf> = self.entries.iter().map(|entry| folder_of(entry).into()).collect();
        for folder in self.folders.difference(&folders) {
            let _ = self.watcher.unwatch(folder);
        }
        for folder in &folders {
            if let Err(error) = self.watcher.watch(folder, RecursiveMode::NonRecursive) {
                eprintln!("note: changes in {} will not be seen: {error}", folder.display());
            }
        }
        self.folders = folders;
    }

    /// A model that failed to load has not said which files it needs, so while `is_broken` any such file counts.
    pub fn has_changed(&mut self, is_broken: bool) -> bool {
        let could_mend = |path: &PathBuf| {
            let extension = path.extension().unwrap_or_default();
            is_broken && IMAGE_EXTENSIONS.iter().chain(&["bin", "mtl"]).any(|kind| extension.eq_ignore_ascii_case(kind))
        };
        for (time, event) in self.events.try_iter() {
            if event.need_rescan()
                || event
                    .paths
                    .iter()
                    .any(|path| self.entries.contains(path) || self.folders.contains(path) || could_mend(path))
            {
                self.last_change = Some(time);
            }
        }
        self.last_change.take_if(|time| time.elapsed() >= QUIET).is_some()
    }
}
