// Numbers that the accelerators' Rust needs too. build.rs turns each line into a constant in src/shader/shared.rs.
#ifndef FAST_CONSTANTS_GLSL
#define FAST_CONSTANTS_GLSL

// Copies are sorted into classes by their size on the screen, largest first, and each class has a level of detail.
const uint SIZE_CLASS_COUNT = 16;
const float SIZE_CLASS_RATIO = 1.6;
const float SMALLEST_CLASS_PIXELS = 2.0;
// Stands in a draw slot that is for a level of detail, not for one copy.
const uint EVERY_COPY = 0xffffffff;

const uint PYRAMID_TEXEL_PIXELS = 4;

// An impostor's shape is seen from this many azimuths, and as many elevations.
const uint IMPOSTOR_VIEWS_ACROSS = 32;
const uint IMPOSTOR_TILE_TEXELS = 32;
const uint EYE_AZIMUTHS = 24;
const uint EYE_ELEVATIONS = 9;
const uint LIGHTMAP_CELL_LOCATION = 5;
// Room for the clusters of large splats that several workgroups share.
const uint SPARE_WORKGROUPS = 16384;

#endif
