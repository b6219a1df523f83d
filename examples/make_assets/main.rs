//! Makes the textures and meshes of the built-in scenes. Every run writes the same bytes.
//!
//! From the repository's root: `cargo run --release --example make_assets`

mod animals;
mod color;
mod cottage;
mod glb;
mod mesh;
mod noise;
mod sculpt;
mod textures;
mod valley;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const TEXTURES: &str = "assets/textures";
const MESHES: &str = "assets/meshes";

fn main() -> Result {
    if !std::path::Path::new("assets").is_dir() {
        return Err("there is no `assets` folder here; run this from the repository's root".into());
    }
    std::fs::create_dir_all(TEXTURES)?;
    std::fs::create_dir_all(MESHES)?;
    textures::write_all()?;
    animals::write_all()?;
    cottage::write_all()?;
    valley::write_all()
}
