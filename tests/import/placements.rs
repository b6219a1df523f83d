use crate::*;
use glam::DVec3;
use goldvale::scene::{import::read_placements, instance::Instance};

fn read(text: impl AsRef<[u8]>) -> miette::Result<Vec<Instance>> {
    read_placements(&Folder::new().write("trees.csv", text), DVec3::ZERO)
}

#[test]
fn every_column_is_read_and_empty_cells_are_defaults() {
    let rows = read("x,y,z,yaw,scale,tint,bump\n1,2,3,-90,0.5,#ff0033,2\n4,,6,,,,\n").unwrap();
    assert_near(rows[0].position, [1.0, 2.0, 3.0]);
    assert_near([rows[0].yaw.to_degrees(), rows[0].scale], [270.0, 0.5]);
    assert_near(rows[0].factors(), [1.0, 0.0, 0.2, 2.0]);
    assert_eq!(rows[1], Instance::new(Vec3::new(4.0, 0.0, 6.0), 0.0, 1.0, Vec3::ONE, 1.0));
}

#[test]
fn every_dialect_gives_the_same_placement() {
    let expected = [Instance::new(Vec3::new(1.5, 0.0, -2000.25), 0.0, 1.0, Vec3::new(1.0, 0.5, 0.0), 1.0)];
    for text in [
        "x,z,tint\n1.5,-2000.25,1 0.5 0",
        "sep=;\r\nx;z;tint\r\n1,5;-2000,25;1 0,5 0\r\n;;\r\n",
        "\u{feff}Tint\t Z (m) \tX\r1,0.5,0\t-2.00025e3\t+1.5\r",
        "Trees, 2024\n\nid,\"x\",note,z,tint,\n\n7,\"1,5\",\"tall,\nold\",\"-2,000.25\",\"(1, 0.5, 0)\"\n",
        "x;z;tint\n1,5;−2 000,25;\"1;0,5;0\"",
    ] {
        assert_eq!(read(text).unwrap(), expected, "{text}");
        let utf16 = "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes);
        assert_eq!(read(utf16.collect::<Vec<_>>()).unwrap(), expected, "{text}");
    }
}

#[test]
fn the_rest_of_the_file_settles_what_a_mark_means() {
    for text in ["x,z\n1.234,5", "x;z\n1,234;5", "x;z\n1.234;0.5", "x\tz\n1,234\t0,5"] {
        assert_near([read(text).unwrap()[0].position.x], [1.234]);
    }
    for text in ["x;z\n1.234;5", "x;z\n1.234;0,5", "x,z\n\"1,234\",5", "x\tz\n1,234\t5"] {
        assert_refused(read(text), &["trees.csv:2:", "`x`", "ambiguous"]);
    }
}

#[test]
fn map_coordinates_keep_their_precision() {
    let folder = Folder::new();
    let rows = read_placements(&folder.write("map.csv", "x,z\n500000.01,6000000.02"), DVec3::new(-5e5, 0.0, -6e6));
    assert_near(rows.unwrap()[0].position, [0.01, 0.0, 0.02]);
}

#[test]
fn faults_name_their_line_and_column() {
    for (row, phrases) in [
        ("1,north,1,", ["`z`", "`north` is not a number"]),
        ("NaN,1,1,", ["`x`", "not a number"]),
        ("1e60,1,1,", ["`x`", "too large"]),
        (",1,1,", ["`x`", "empty"]),
        ("1,1", ["`scale`", "ends"]),
        ("1,1,0,", ["`scale`", "above 0"]),
        ("1,1,1,255 128 0", ["`tint`", "by 255"]),
        ("1,1,1,red", ["`tint`", "#rrggbb"]),
        ("1,5,2,5,1,", ["6 cells", "decimal comma"]),
        ("1,1,1,\"", ["quote", "never closed"]),
    ] {
        let text = format!("x,z,scale,tint\r\n0,0,1,\r\n\r\n{row}\r\n0,0,1,\r\n");
        assert_refused(read(text), &["trees.csv:4:", phrases[0], phrases[1]]);
    }
    assert_refused(read("Title\nx,z,X\n"), &["trees.csv:2:", "second `x`"]);
    assert_refused(read("name,x,z\noak,1,2\nTotal,1,2\n,,\n"), &["trees.csv:3:", "totals"]);
    assert_refused(read("x,y\n1,2\n"), &["trees.csv", "`z`"]);
}

#[test]
fn long_files_keep_their_order_even_with_line_breaks_in_cells() {
    let mut random = fastrand::Rng::with_seed(5);
    for note in ["plain", "\"one\n8,8,two\n9,9,three\n\""] {
        let points: Vec<_> = (0..40_000).map(|_| Vec3::new(random.f32() * 1e4, 0.0, -random.f32())).collect();
        let rows: String = points.iter().map(|point| format!("{},{},{note}\n", point.x, point.z)).collect();
        let placed = read(format!("x,z,note\n{rows}")).unwrap();
        assert!(placed.iter().map(|instance| instance.position).eq(points));
    }
}

#[test]
fn damaged_files_never_panic() {
    let mut random = fastrand::Rng::with_seed(6);
    let text = "é\nx;z;tint;scale\n1,5;−2.000,5;1 0 1;2\n3;4;#102030;\n";
    for _ in 0..1000 {
        let rows = read(corrupt(text.as_bytes(), b"09.,;e-\"\r\n \xff", &mut random)).unwrap_or_default();
        assert!(rows.iter().all(|row| row.position.is_finite() && row.scale > 0.0));
    }
}
