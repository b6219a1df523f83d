//! The constants and structs that Rust shares with GLSL. They are written and explained there, and `build.rs` makes
//! these twins: the constants from the two `constants.glsl` files, and the structs from the compiled shaders.

include!(concat!(env!("OUT_DIR"), "/shared.rs"));
