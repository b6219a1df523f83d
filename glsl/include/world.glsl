// The scene as the GPU holds it. src/render/tables.rs has the twins of these structs.
#ifndef WORLD_GLSL
#define WORLD_GLSL
#include "frame.glsl"

// Copies are sorted into this many bands by their size on the screen, largest first.
const uint BANDS = 16;
const float BAND_RATIO = 1.6;
const float SMALLEST_BAND_PIXELS = 2.0;
// An entry in the list of visible copies has the copy's index below this bit, and its level of detail above.
const int LEVEL_SHIFT = 24;
const uint SPLAT_LEVEL = BANDS;

struct Instance {
    vec3 position;
    float scale;
    ivec2 tintAndBump;
    float yaw;
    uint part;
};

// A mesh's place within its model, as the rows of a 3 x 4 matrix.
struct Part {
    mat3x4 meshToModel;
    mat3x4 normalToModel;           // the fourth column: the determinant's sign, and whether shadows fall on it
};

// A prefab, or one mesh with its materials.
struct Model {
    vec3 center;
    float radius;
    vec2 cylinder;                  // the radius and half-height around the centre
    uvec2 levels;                   // each band's level of detail, in four bits
    float splatPixels;              // copies up to this size are splats; 0 for never
    uint readsPointLights;
    uint impostor;
    uint unused;
};

// Up to 64 neighbouring copies of one model.
struct Cluster {
    vec3 low;                       // of the copies' positions
    uint first;
    vec3 high;
    uint count;
    vec2 scales;                    // the least and the greatest
    float scalesSquared;            // summed
    uint model;
    uvec2 tally;                    // where its first band is counted, and the step to the next band
    uvec2 unused;
};

layout(set = 0, binding = 3) readonly buffer Parts { Part parts[]; };
layout(set = 0, binding = 4) readonly buffer Models { Model models[]; };
layout(set = 2, binding = 0) readonly buffer Instances { Instance instances[]; };
layout(set = 2, binding = 2) readonly buffer Clusters { Cluster clusters[]; };

mat3 yawRotation(float yaw) {
    float c = cos(yaw), s = sin(yaw);
    return mat3(c, 0, -s, 0, 1, 0, s, 0, c);
}

// The tint, ready to multiply by, and the bump strength.
vec4 factorsOf(Instance instance) {
    ivec2 halves = instance.tintAndBump;
    vec4 factors = vec4(ivec4(halves.x << 16, halves.x, halves.y << 16, halves.y) >> 16) / 2048.0;
    return vec4(decodeColor(factors.rgb), factors.a);
}

#endif
