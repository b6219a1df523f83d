//! Cutting polygons into triangles.

use glam::{DVec2, DVec3};

/// Appends triangles, as places in `outline`, that face the way the polygon does.
pub fn triangulate(outline: &[DVec3], triangles: &mut Vec<[usize; 3]>) {
    let fan = (2..outline.len()).map(|last| [0, last - 1, last]);
    let area = |[a, b, c]: [usize; 3]| (outline[b] - outline[a]).cross(outline[c] - outline[a]);
    // Signed areas add up to the polygon's, whatever its shape. If none is negative, the fan has no overlaps.
    let normal = fan.clone().map(area).sum::<DVec3>().normalize_or_zero();
    let faces_forward = |triangle| area(triangle).dot(normal) >= 0.0;
    if fan.clone().all(faces_forward) {
        return triangles.extend(fan);
    }
    let (across, up) = normal.any_orthonormal_pair();
    let flattened = outline.iter().map(|point| DVec2::new(point.dot(across), point.dot(up)).to_array());
    let mut corners: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(flattened, &[], &mut corners);
    let face_forward = |&[a, b, c]: &[usize; 3]| if faces_forward([a, b, c]) { [a, b, c] } else { [a, c, b] };
    triangles.extend(corners.as_chunks().0.iter().map(face_forward));
}
