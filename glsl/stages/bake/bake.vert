#version 460
// Draws a prefab with its real vert(): from every direction for its shape, or unfolded for its lightmap.
#define WITHOUT_VERTEX_LIGHTS 1  // copies near a light stay on meshes
#include "stages/not_fragment.glsl"
#include "stages/material.glsl"
#include "stages/object.glsl"
#include "stages/vertex.glsl"
#include "stages/debug.glsl"
#define VARYING out
#include "bake.glsl"

layout(location = LIGHTMAP_CELL_LOCATION) in uvec4 CELL;  // the triangle's square in the lightmap: x, y, side; and which corner this is

void main() {
    Impostor impostor = impostors[bake.impostor];
    uint copy = gl_InstanceIndex;
    placeSample(PART, copy);
    interpolated = vert(readVertex());
    debugValue = debugVertex(readVertex(), NO_LEVEL);
    bakedNormal = UnityObjectToWorldNormal(readVertex().normal);
    cellPartAndCopy = uvec3(CELL.x | CELL.y << 16, PART, copy);

    vec2 corner = vec2(CELL.w == 1, CELL.w == 2);
    vec2 texel;
    if (bake.lighting != 0) {
        // Half a texel of extra reach covers the centre of every texel that the shape can name.
        texel = (vec2(variantCorner(impostor, copy) + CELL.xy) + corner * (CELL.z + 0.5)) / impostor.lightmapSize;
        cellAndDepth = vec3(0);
    } else {
        ImpostorView view = impostorView(impostor, copy, 0.0);
        vec3 offset = interpolated.pos.xyz / impostor.scale - impostor.center;
        vec2 inTile = 0.5 + 0.5 * (offset * view.axes).xy / view.extent;
        // Each view is shifted by its own part of a texel, so that no thin edge is missed in all of them.
        vec2 shift = 0.98 * (noise(copy).xy - 0.5);
        // A level of detail can bulge a hair past the bounds, and must not spill into the next view.
        texel = (vec2(tileCorner(copy)) + saturate(inTile) * TILE + shift) / (TILE * VIEWS_ACROSS);
        cellAndDepth = vec3(corner * (CELL.z - 0.01), 0.5 + 0.499 * clamp(dot(offset, view.axes[2]) / impostor.radius, -1.0, 1.0));
    }
    gl_Position = vec4(2.0 * texel - 1.0, cellAndDepth.z, 1);
}
