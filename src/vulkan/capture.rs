//! RenderDoc captures, made from inside the program.

use crate::file::folder_of;
use miette::{Result, miette};
use renderdoc::{CaptureOption, InputButton, OverlayBits, RenderDoc, V141};
use std::{
    path::{Path, PathBuf},
    ptr::null,
};

pub struct Capturer(RenderDoc<V141>);

impl Capturer {
    pub const LAYER: &str = "VK_LAYER_RENDERDOC_Capture";
    const SWITCH: &str = "ENABLE_VULKAN_RENDERDOC_CAPTURE";

    /// Has the loader put RenderDoc's layer into the next instance, as RenderDoc's own launcher does.
    /// Call it before starting any thread.
    pub fn request() {
        // SAFETY: no other thread is reading the environment yet.
        unsafe { std::env::set_var(Self::SWITCH, "1") };
    }

    pub fn is_requested() -> bool {
        std::env::var_os(Self::SWITCH).is_some_and(|value| value == "1")
    }

    /// Finds the RenderDoc that the instance has loaded.
    pub fn attach() -> Result<Self> {
        let mut api = RenderDoc::<V141>::new().map_err(|_| {
            let remedy = if cfg!(target_os = "macos") {
                "there is no RenderDoc for macOS; use Xcode's Metal capture, or another system"
            } else {
                "install it from https://renderdoc.org, or with `apt install renderdoc`"
            };
            miette!(help = remedy, "capturing needs RenderDoc, and its Vulkan layer was not found")
        })?;
        // F12 is handled here, so that the captured frame can redraw its shadows.
        api.set_capture_keys::<InputButton>(&[]);
        api.mask_overlay_bits(OverlayBits::NONE, OverlayBits::NONE);
        // RenderDoc would silence the validation layer, and then --validate could never fail.
        api.set_capture_option_u32(CaptureOption::DebugOutputMute, 0);
        Ok(Self(api))
    }

    /// Captures what `frame` submits: into exactly `file`, or else where RenderDoc keeps its captures.
    /// Returns the frame's own result, and where the capture went.
    pub fn capture<T>(&mut self, file: Option<&Path>, frame: impl FnOnce() -> T) -> (T, Result<PathBuf>) {
        // RenderDoc picks its own file name, so let it write into a scratch folder beside the wanted one.
        let cannot_write =
            |error| miette!("cannot write {}: {error}", file.unwrap_or(Path::new("the capture")).display());
        let scratch = match file.map(|file| tempfile::tempdir_in(folder_of(file))).transpose() {
            Ok(scratch) => scratch,
            Err(error) => return (frame(), Err(cannot_write(error))),
        };
        if let Some(scratch) = &scratch {
            self.0.set_capture_file_path_template(scratch.path().join("frame"));
        }
        let index = self.0.get_num_captures();
        self.unvalidated(|api| api.start_frame_capture(null(), null()));
        let result = frame();
        self.unvalidated(|api| api.end_frame_capture(null(), null()));
        let written = match (self.0.get_capture(index), file) {
            (None, _) => Err(miette!("RenderDoc made no capture")),
            (Some((written, _)), None) => Ok(written),
            (Some((written, _)), Some(file)) => {
                std::fs::rename(written, file).map(|()| file.into()).map_err(cannot_write)
            }
        };
        (result, written)
    }

    /// RenderDoc makes Vulkan calls of its own to save a frame, and they are not all valid.
    fn unvalidated(&mut self, call: impl FnOnce(&mut RenderDoc<V141>)) {
        self.0.set_capture_option_u32(CaptureOption::DebugOutputMute, 1);
        call(&mut self.0);
        self.0.set_capture_option_u32(CaptureOption::DebugOutputMute, 0);
    }
}
