use crate::*;
use goldvale::scene::{
    image::Image,
    import::{Content, IMAGE_EXTENSIONS, read_image, read_image_of},
};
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
    assert_refused(read("drawing.svg", "<svg/>"), &["drawing.svg", "save it as PNG"]);
}

#[test]
fn damaged_files_never_panic() {
    let mut random = fastrand::Rng::with_seed(4);
    let others = [("a.jpg", jpeg()), ("a.png", one_pixel_png([9; 4])), ("a.tga", tga(2, 2, 0, &[7; 12]))];
    for (name, bytes) in column_in_each_format().into_iter().chain(others) {
        for _ in 0..300 {
            if let Ok(image) = read(name, corrupt(&bytes, &[0, 1, 2, 8, 10, 16, 127, 255], &mut random)) {
                assert_eq!(image.pixels.len() as u32, image.width * image.height);
            }
        }
    }
}

/// Red above blue, as the file's rows run.
const COLUMN: [[u8; 4]; 2] = [[255, 0, 0, 255], [0, 0, 255, 255]];

/// `format` is the pixel format: flags, four letters, bits for a pixel, and a mask for each channel.
fn dds(width: u32, height: u32, format: [u32; 7], data: &[u8]) -> Vec<u8> {
    let words = [&[124, 0x1007, height, width][..], &[0; 14], &[32], &format, &[0x1000, 0, 0, 0, 0]].concat();
    [b"DDS ", bytemuck::cast_slice(&words), data].concat()
}

fn packed_dds(code: &[u8; 4], block: &[u8]) -> Vec<u8> {
    dds(4, 4, [4, u32::from_le_bytes(*code), 0, 0, 0, 0, 0], block)
}

/// One pixel wide, in RGB, with no layers. `data` starts with the kind of compression.
fn psd(height: u8, channels: u8, depth: u8, data: &[u8]) -> Vec<u8> {
    let sizes = [0, channels, 0, 0, 0, height, 0, 0, 0, 1, 0, depth, 0, 3];
    [&b"8BPS\0\x01\0\0\0\0\0\0"[..], &sizes, &[0; 12], data].concat()
}

fn column_in_each_format() -> Vec<(&'static str, Vec<u8>)> {
    let column = DynamicImage::from(RgbaImage::from_raw(1, 2, COLUMN.concat()).unwrap());
    let run_lengths = [&[0, 1][..], &[0, 2].repeat(6), &[0, 255, 0, 0, 0, 0, 0, 0, 0, 0, 0, 255]].concat();
    vec![
        ("a.bmp", encode(column.clone(), ImageFormat::Bmp)),
        ("a.gif", encode(column.clone(), ImageFormat::Gif)),
        ("a.tif", encode(column.to_rgb16(), ImageFormat::Tiff)),
        ("a.webp", encode(column.clone(), ImageFormat::WebP)),
        ("a.hdr", encode(column.to_rgb32f(), ImageFormat::Hdr)),
        ("a.exr", encode(column.to_rgba32f(), ImageFormat::OpenExr)),
        ("a.dds", dds(1, 2, [0x40, 0, 32, 0xff0000, 0xff00, 0xff, 0], &[0, 0, 255, 0, 255, 0, 0, 0])),
        ("raw.psd", psd(2, 3, 8, &[0, 0, 255, 0, 0, 0, 0, 255])),
        ("deep.psd", psd(2, 3, 16, &[0, 0, 255, 255, 0, 0, 0, 0, 0, 0, 0, 0, 255, 255])),
        ("packed.psd", psd(2, 3, 8, &run_lengths)),
    ]
}

#[test]
fn every_format_loads_bottom_row_first_whatever_its_name() {
    for (name, bytes) in column_in_each_format() {
        assert!(IMAGE_EXTENSIONS.contains(&name.split_once('.').unwrap().1));
        assert_eq!(read("misnamed.png", &bytes).unwrap().pixels, [COLUMN[1], COLUMN[0]], "{name}");
        assert_refused(read(name, &bytes[..bytes.len() * 2 / 3]), &[name]);
    }
}

#[test]
fn floats_are_linear_light_unless_they_are_data() {
    let floats = ImageBuffer::from_pixel(1, 1, Rgb([0.216f32, 7.0, -1.0]));
    let folder = Folder::new();
    let file = folder.write("sky.exr", encode(floats, ImageFormat::OpenExr));
    assert_eq!(read_image(&file).unwrap().pixels, [[128, 255, 0, 255]]);
    assert_eq!(read_image_of(Content::Data, &file).unwrap().pixels, [[55, 255, 0, 255]]);
}

#[test]
fn packed_dds_blocks_unpack_and_two_channel_normals_get_their_z() {
    let green = packed_dds(b"DXT1", &[0xe0, 0x07, 0, 0, 0, 0, 0, 0]);
    assert_eq!(read("a.dds", green).unwrap().pixels, [[0, 255, 0, 255]; 16]);
    // x = 0.6 and y = 0, so z = 0.8.
    let normals = packed_dds(b"ATI2", &[204, 0, 0, 0, 0, 0, 0, 0, 128, 0, 0, 0, 0, 0, 0, 0]);
    assert_eq!(read("a.dds", normals).unwrap().pixels, [[204, 128, 229, 255]; 16]);
}

#[test]
fn a_radiance_file_may_name_any_program_in_its_first_line() {
    let bytes = b"#?RGBE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\0\0\x81";
    assert_eq!(read("a.hdr", bytes).unwrap().pixels, [[255, 0, 0, 255]]);
}
