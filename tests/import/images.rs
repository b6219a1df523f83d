use crate::*;
use goldvale::scene::{image::Image, import::read_image};
use image::{ImageBuffer, LumaA, Rgb, RgbImage};

fn read(name: &str, bytes: impl AsRef<[u8]>) -> miette::Result<Image> {
    read_image(&Folder::new().write(name, bytes))
}

fn tga(width: u16, height: u16, descriptor: u8, pixels: &[u8]) -> Vec<u8> {
    let start = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    [&start[..], &width.to_le_bytes(), &height.to_le_bytes(), &[24, descriptor], pixels].concat()
}

/// White on the left, and black on the right.
fn jpeg() -> Vec<u8> {
    encode(RgbImage::from_fn(32, 16, |x, _| Rgb([if x < 16 { 255 } else { 0 }; 3])), ImageFormat::Jpeg)
}

#[test]
fn any_size_and_depth_loads_bottom_row_first() {
    let column = ImageBuffer::from_fn(1, 1553, |_, y| LumaA([if y == 0 { 0xffff } else { 0x8080 }, 0x4040u16]));
    let image = read("misnamed.jpg", encode(column, ImageFormat::Png)).unwrap();
    assert_eq!((image.width, image.height), (1, 1553));
    assert_eq!([image.pixels[0], image.pixels[1552]], [[128, 128, 128, 64], [255, 255, 255, 64]]);
    assert_eq!(read("wide.png", encode(RgbImage::new(16384, 1), ImageFormat::Png)).unwrap().width, 16384);
}

#[test]
fn the_tga_origin_is_honoured() {
    let (blue, red) = ([0, 0, 255, 255], [255, 0, 0, 255]);
    assert_eq!(read("up.tga", tga(1, 2, 0, &[255, 0, 0, 0, 0, 255])).unwrap().pixels, [blue, red]);
    assert_eq!(read("down.TGA", tga(1, 2, 0x20, &[255, 0, 0, 0, 0, 255])).unwrap().pixels, [red, blue]);
}

#[test]
fn exif_rotation_is_honoured() {
    let turn_clockwise = b"\xff\xe1\0\x22Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let image = read("photo.jpg", [&jpeg()[..2], turn_clockwise, &jpeg()[2..]].concat()).unwrap();
    assert_eq!((image.width, image.height), (16, 32));
    assert!(image.pixels[0][0] < 5 && image.pixels[16 * 31][0] > 250);
}

#[test]
fn faults_are_named() {
    assert_refused(read("huge.tga", tga(60000, 60000, 0, &[])), &["huge.tga", "60000×60000", "16384"]);
    assert_refused(read("hollow.tga", tga(16384, 16384, 0, &[0; 99])), &["hollow.tga", "truncated"]);
    assert_refused(read("cut.jpg", &jpeg()[..jpeg().len() - 8]), &["cut.jpg", "truncated"]);
    assert_refused(read("cut.png", &one_pixel_png([0; 4])[..45]), &["cut.png"]);
    assert_refused(read("animated.png", "GIF89a"), &["animated.png", "save it as PNG"]);
}

#[test]
fn damaged_files_never_panic() {
    let mut random = fastrand::Rng::with_seed(4);
    for (name, bytes) in [("a.jpg", jpeg()), ("a.png", one_pixel_png([9; 4])), ("a.tga", tga(2, 2, 0, &[7; 12]))] {
        for _ in 0..300 {
            if let Ok(image) = read(name, corrupt(&bytes, &[0, 1, 2, 8, 10, 16, 127, 255], &mut random)) {
                assert_eq!(image.pixels.len() as u32, image.width * image.height);
            }
        }
    }
}
