// The tests that culling is made of. The same shaders serve both camera phases and every cascade.
#include "world.glsl"

layout(push_constant) uniform Cull {
    vec2 sizes;                     // this phase takes copies larger than x pixels, up to y
    uint view;
    uint clusterCount;
    uint drawCount;
    uint frustum;                   // these five switch a technique on
    uint occlusion;
    uint detail;
    uint splats;
    uint areaSplats;
} cull;

layout(set = 1, binding = 2) uniform sampler2D depthPyramid;

// Each cluster that survives goes on one or two of these lists, and gets a workgroup of the shader for that list.
// The last list is the longest, because a cluster of large splats is shared among several workgroups.
const uint MESHES = 0, AREA_SPLATS = 1, SAMPLED_SPLATS = 2;
const uint SPARE_WORKGROUPS = 16384;

// An entry on a list: the cluster, which of its workgroups this is, and how many more it has.
uint packEntry(uint cluster, uint share, uint others) {
    return cluster | share << 16 | others << 24;
}

// Relative to the view.
struct Box {
    vec3 center;
    vec3 extent;
};

Box boxOf(Instance instance, Model model, uint view) {
    vec3 offset = yawRotation(instance.yaw) * model.center * instance.scale;
    return Box(instance.position - engine.views[view].position + offset, model.cylinder.xyx * instance.scale);
}

// Gives a point's clip w: its depth under perspective, and otherwise 1.
vec4 depthRow() {
    return transpose(engine.views[cull.view].relativeToClip)[3];
}

// The most pixels that a sphere's diameter can span.
float pixelsAcross(float radius, float depth) {
    return 2.0 * radius * engine.views[cull.view].pixelsPerUnit / max(depth - radius * length(depthRow().xyz), 1e-9);
}

float pixelsOf(Instance instance, Model model, Box box) {
    return pixelsAcross(model.radius * instance.scale, dot(depthRow(), vec4(box.center, 1)));
}

bool nearPointLight(Model model, Box box) {
    if (model.readsPointLights == 0) return false;
    vec3 center = engine.origin + engine.views[cull.view].position + box.center;
    bool near = false;
    for (int i = 0; i < 4; i++)
        near = near || length(max(abs(unity_LightPosition[i].xyz - center) - box.extent, 0.0)) < unity_LightColor[i].w;
    return near;
}

bool isSplat(Model model, Box box, float pixels) {
    return pixels < model.splatPixels * cull.splats && !nearPointLight(model, box);
}

// Also false for a caster that falls wholly on the part of a cascade kept from earlier frames.
bool inView(Box box) {
    bool inside = true;
    for (int i = 0; i < 6; i++) {
        vec4 plane = engine.views[cull.view].planes[i];
        inside = inside && dot(plane, vec4(box.center, 1)) + dot(abs(plane.xyz), box.extent) >= 0.0;
    }
    mat4 rows = transpose(engine.views[cull.view].relativeToClip);
    vec2 center = (vec4(box.center, 1) * rows).xy;
    vec2 extent = vec2(dot(abs(rows[0].xyz), box.extent), dot(abs(rows[1].xyz), box.extent));
    vec4 kept = engine.views[cull.view].kept;
    bool isKept = all(greaterThan(vec4(center - extent, kept.zw), vec4(kept.xy, center + extent)));
    return cull.frustum == 0 || inside && !isKept;
}

// True if the box's nearest corner is behind the farthest thing drawn anywhere on its rectangle of the screen.
bool occluded(Box box) {
    if (cull.occlusion == 0) return false;
    mat4 toClip = engine.views[cull.view].relativeToClip;
    vec3 low = vec3(1e30), high = vec3(-1e30);
    float nearestW = 1e30;
    for (int i = 0; i < 8; i++) {
        vec4 corner = toClip * vec4(box.center + box.extent * (vec3(i & 1, i >> 1 & 1, i >> 2) * 2.0 - 1.0), 1);
        nearestW = min(nearestW, corner.w);
        low = min(low, corner.xyz / corner.w);
        high = max(high, corner.xyz / corner.w);
    }
    if (nearestW <= 0.0) return false;

    // One more pixel all round, because splats are sampled between the depth buffer's own samples.
    vec2 size = _ScreenParams.xy;
    ivec2 first = ivec2(clamp((0.5 + 0.5 * low.xy) * size - 1.0, vec2(0), size - 1.0)) / 4;
    ivec2 last = ivec2(clamp((0.5 + 0.5 * high.xy) * size + 1.0, vec2(0), size - 1.0)) / 4;
    // Far things are wide and flat, and a square texel as wide as they are would take in the sky above them.
    ivec2 span = last - first;
    int level = clamp(findMSB(max(span.x / 6, span.y / 2)) + 1, 0, textureQueryLevels(depthPyramid) - 1);
    float farthest = 1.0;
    for (int y = first.y >> level; y <= last.y >> level; y++)
        for (int x = first.x >> level; x <= last.x >> level; x++)
            farthest = min(farthest, texelFetch(depthPyramid, ivec2(x, y), level).r);
    // The margin keeps a surface that lies exactly on the one in front.
    return high.z * 1.00001 < farthest;
}
