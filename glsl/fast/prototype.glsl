// What culling knows of the scene.
#ifndef PROTOTYPE_GLSL
#define PROTOTYPE_GLSL
#include "instance.glsl"
#include "fast/constants.glsl"

// A prefab, or one mesh with its materials.
struct Prototype {
    vec3 center;
    float radius;
    vec2 cylinder;                  // the radius and half-height around the centre
    uvec2 levels;                   // each size class's level of detail, in four bits
    float smallestMeshPixels;       // smaller copies are left to the far-copy accelerator
    uint impostor;
    uint isUnbounded;               // its shader may put it anywhere, so it is never culled
};

// Neighbouring copies of one prototype.
struct Cluster {
    vec3 low;                       // of the copies' positions
    uint first;
    vec3 high;
    uint count;
    vec2 scales;                    // the least and the greatest
    float scalesSquared;            // summed
    uint prototype;
    uint firstCounter;              // where its largest size class is counted
    uint counterStride;             // the step to the next class
    uvec2 staysMesh;                // a bit for each copy that a light reaches
    uvec2 staysWhole;               // and for each that a ForwardAdd pass draws again at full detail
};

bool hasBit(uvec2 bits, uint index) {
    return (bits[index / 32] >> index % 32 & 1) != 0;
}

#endif
