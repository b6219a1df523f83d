// An impostor lets a far copy be drawn without triangles. It has two halves:
//   the shape: small pictures of the prefab from 1024 directions, whose texels name a lightmap texel;
//   the lightmap: every triangle unfolded and shaded by its real material.
// Only the lightmap depends on the sun. It has a variant for each yaw and, if the material reads
// them, for each direction to the eye and each height.
#ifndef IMPOSTOR_GLSL
#define IMPOSTOR_GLSL
#include "noise.glsl"
#include "instance.glsl"
#include "fast/constants.glsl"

const uint TILE = IMPOSTOR_TILE_TEXELS;
const uint VIEWS_ACROSS = IMPOSTOR_VIEWS_ACROSS;
const uint VIEWS = VIEWS_ACROSS * VIEWS_ACROSS;
const float HORIZON_ROW = 11.0;     // most rows go to the views from above
const float EYE_STEP = 2.0 * PI / EYE_AZIMUTHS;

struct Impostor {
    vec3 center;                    // the prototype's bounds
    float radius;
    vec3 tintLow;
    float scale;                    // typical of the copies, like `bump`
    vec3 tintHigh;
    float bump;
    uvec3 bins;                     // how many yaws, eye directions and heights
    uint firstAverage;
    vec2 yaws;                      // the first and the step, like `heights`
    vec2 heights;
    uvec2 variantSize;
    vec2 lightmapSize;
    uint firstRow;
    uint variantsAcross;
    vec2 cylinder;
    vec4 room;                      // the area of each side of the whole scatter, over its copies' squared scales
};

vec3 directionAt(float azimuth, float elevation) {
    return vec3(sin(azimuth) * cos(elevation), sin(elevation), cos(azimuth) * cos(elevation));
}

vec2 anglesOf(vec3 direction) {
    // atan(0, 0) is undefined, and straight up is a direction like any other.
    return vec2(atan(direction.x, direction.z + 1e-12), asin(clamp(direction.y, -1.0, 1.0)));
}

// The rows crowd towards the horizon, where a degree changes most what can be seen of a roof.
float rowsOnSide(float side) {
    return side < 0.0 ? HORIZON_ROW : VIEWS_ACROSS - 1.0 - HORIZON_ROW;
}

// `dither` picks between the two nearest rows, so that over many copies they blend with no rings.
uint nearestView(vec2 angles, float dither) {
    float row = HORIZON_ROW + sign(angles.y) * sqrt(abs(angles.y) / (0.5 * PI)) * rowsOnSide(angles.y);
    uint column = uint(int(round(angles.x / (2.0 * PI) * VIEWS_ACROSS))) % VIEWS_ACROSS;
    return min(uint(row + dither), VIEWS_ACROSS - 1) * VIEWS_ACROSS + column;
}

uvec2 tileCorner(uint view) {
    return TILE * uvec2(view % VIEWS_ACROSS, view / VIEWS_ACROSS);
}

struct ImpostorView {
    mat3 axes;                      // right, down, and towards the eye
    vec2 extent;                    // half the tile's width and height, in the prefab's units
};

ImpostorView impostorView(Impostor impostor, uint view, float yaw) {
    float row = float(view / VIEWS_ACROSS) - HORIZON_ROW;
    float t = row / rowsOnSide(row);
    float azimuth = yaw + (view % VIEWS_ACROSS) * (2.0 * PI / VIEWS_ACROSS), elevation = 0.5 * PI * t * abs(t);
    vec3 toEye = directionAt(azimuth, elevation), right = vec3(-cos(azimuth), 0, sin(azimuth));
    float halfHeight = impostor.cylinder.y * abs(cos(elevation)) + impostor.cylinder.x * abs(toEye.y);
    vec2 extent = vec2(impostor.cylinder.x, min(halfHeight, impostor.radius));
    return ImpostorView(mat3(right, cross(toEye, right), toEye), max(extent, 1e-4 * impostor.radius));
}

// 0 is kept for "nothing here".
uint packShape(uvec2 texel, float nearness) {
    return texel.x | texel.y << 10 | uint(1.0 + saturate(nearness) * 4094.0) << 20;
}

uvec2 shapeTexel(uint shape) {
    return uvec2(shape, shape >> 10) & 1023;
}

// From -1 to 1, in radii.
float shapeNearness(uint shape) {
    return float(shape >> 20) / 2048.0 - 1.0;
}

// From 30 degrees below the horizon to straight up, in steps of 15 degrees both ways.
vec3 eyeOfBin(uint bin) {
    return directionAt((bin % EYE_AZIMUTHS) * EYE_STEP, (bin / EYE_AZIMUTHS - 2.0) * EYE_STEP);
}

uint eyeBin(Impostor impostor, vec2 angles, vec2 dither) {
    vec2 bin = angles / EYE_STEP + vec2(EYE_AZIMUTHS, 2) + dither;
    uint row = uint(clamp(bin.y, 0.0, EYE_ELEVATIONS - 1.0));
    return impostor.bins.y > 1 ? row * EYE_AZIMUTHS + uint(bin.x) % EYE_AZIMUTHS : 0;
}

// The yaw bin and the height bin.
uvec2 placeBins(Impostor impostor, float yaw, float centerHeight, vec2 dither) {
    vec2 bins = max(vec2(yaw - impostor.yaws.x, centerHeight - impostor.heights.x), 0.0);
    return min(uvec2(bins / vec2(impostor.yaws.y, impostor.heights.y) + dither), impostor.bins.xz - 1);
}

uint variantOf(Impostor impostor, uvec2 place, uint eye) {
    return place.x + impostor.bins.x * (eye + impostor.bins.y * place.y);
}

uvec3 variantBins(Impostor impostor, uint variant) {
    uvec3 count = impostor.bins;
    return uvec3(variant % count.x, variant / count.x % count.y, variant / (count.x * count.y));
}

uvec2 variantCorner(Impostor impostor, uint variant) {
    uvec2 place = uvec2(variant % impostor.variantsAcross, variant / impostor.variantsAcross);
    return place * impostor.variantSize + uvec2(0, impostor.firstRow);
}

uint averageIndex(Impostor impostor, uvec2 place, uint view) {
    return impostor.firstAverage + (place.x + impostor.bins.x * place.y) * VIEWS + view;
}

// A look may be brighter than white, because a darker tint can bring it back into range.
const float BRIGHTEST_LOOK = 4.0;

uint packLook(vec3 color) {
    uvec3 bits = uvec3(sqrt(saturate(color / BRIGHTEST_LOOK)) * 1023.0 + 0.5);
    return bits.r | bits.g << 10 | bits.b << 20;
}

vec3 unpackLook(uint look) {
    vec3 root = vec3(uvec3(look, look >> 10, look >> 20) & 1023) / 1023.0;
    return root * root * BRIGHTEST_LOOK;
}

#endif
