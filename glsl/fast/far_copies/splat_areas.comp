#version 460
// Draws a copy of about a pixel as a rectangle of the same area and average colour. It counts for exactly
// as much as it covers, so far copies neither vanish nor sparkle.
#include "splat.glsl"
#include "splat_samples.glsl"
#include "fast/depth.glsl"

layout(set = 1, binding = 11) readonly buffer Silhouettes { vec4 silhouettes[]; };
layout(set = 1, binding = 12) readonly buffer Averages { uvec4 averages[]; };
// For each pixel: which of 32 points are covered; the nearest depth; red and green; blue and weight.
layout(set = 1, binding = 13) buffer SplatAreas { uint splatAreas[]; };

const uint MOST_WEIGHT = 1024;

// The 32 points each have a column and a row to themselves. Point 4a + b is in column 4a + b and
// row 8b + a, so the points before any column or row make a mask that needs no table.
uint leftOf(int column) {
    return column >= 32 ? ~0u : (1u << max(column, 0)) - 1;
}

uint above(int row) {
    row = clamp(row, 0, 32);
    return 0x11111111u * ((1u << row / 8) - 1) | (0x11111111u << row / 8) & leftOf(4 * (row % 8));
}

bool isHidden(vec3 point) {
    vec4 clip = engine.cameraRelativeToClip * vec4(point, 1);
    vec2 place = clamp((0.5 + 0.5 * clip.xy / clip.w) * _ScreenParams.xy, vec2(-4), _ScreenParams.xy + 4.0);
    vec2 pixel = clamp(floor(place), vec2(0), _ScreenParams.xy - 1.0);
    return clip.z / clip.w < dot(surfaceAt(ivec2(pixel)), vec3(place - pixel - 0.5, 1));
}

void main() {
    Splat splat;
    if (!findSplat(splat)) return;
    // An average is all or nothing. A copy that is partly sunk, or under something, needs its samples tested.
    if (isHidden(splat.foot)) {
        drawSamples(splat);
        return;
    }
    vec3 silhouette = silhouettes[splat.impostor * VIEWS + splat.view].xyz;
    float area = silhouette.z * abs(determinant(splat.tileToPixels));
    vec2 extent = min(splat.extent * sqrt(area / max(splat.extent.x * splat.extent.y, 1e-30)), LARGEST_DRAWN);
    vec2 center = splat.pixel + splat.tileToPixels * silhouette.xy;
    // In 32nds of a pixel.
    ivec2 low = ivec2(round(32.0 * max(center - extent, 0.0)));
    ivec2 high = ivec2(round(32.0 * min(center + extent, _ScreenParams.xy)));

    // It is shadowed or not as a whole, as seen from its sunny side.
    vec3 sunnySide = splat.center + 0.75 * length(splat.axes[2]) * _WorldSpaceLightPos0.xyz;
    uvec4 looks = averages[averageIndex(impostors[splat.impostor], splat.place, splat.view)];
    vec3 color = saturate(splatColor(splat, looks, sunnySide)) * AREA_COLOR_SCALE;
    float depth = dot(splat.center + 0.5 * splat.axes[2], engine.cameraForward);
    for (int y = low.y / 32; 32 * y < high.y; y++) {
        uint rows = above(high.y - 32 * y) & ~above(low.y - 32 * y);
        for (int x = low.x / 32; 32 * x < high.x; x++) {
            uint points = rows & leftOf(high.x - 32 * x) & ~leftOf(low.x - 32 * x);
            if (points == 0) continue;
            uint index = 4 * (y * uint(_ScreenParams.x) + x), weight = bitCount(points);
            uvec3 sums = uvec3(color * weight + splat.dither.w);
            // A union of points, so that copies which overlap by chance are not counted twice.
            atomicOr(splatAreas[index], points);
            atomicMax(splatAreas[index + 1], packNearness(depth + alongLevel(center, vec2(x, y) + 0.5 - center, depth)));
            // Where dozens of copies are piled up, the later ones take their share back before the sums overflow.
            uint blueAndWeight = sums.b | weight << 16;
            if (atomicAdd(splatAreas[index + 3], blueAndWeight) >> 16 < MOST_WEIGHT) atomicAdd(splatAreas[index + 2], sums.r | sums.g << 16);
            else atomicAdd(splatAreas[index + 3], -blueAndWeight);
        }
    }
}
