// What every shader may read about the frame. src/render/uniforms.rs fills it in.
#ifndef FRAME_GLSL
#define FRAME_GLSL
#include "color.glsl"

const float PI = 3.14159265359;

// The values that Unity declares, under Unity's names.
layout(set = 0, binding = 0) uniform UnityPerFrame {
    mat4 UNITY_MATRIX_V;            // world to view, looking along -Z as in Unity
    vec4 _Time;                     // seconds / 20, seconds, 2 x seconds, 3 x seconds
    vec4 _ScreenParams;             // width, height, 1 + 1/width, 1 + 1/height
    vec4 _WorldSpaceLightPos0;      // towards the sun
    vec4 _LightColor0;              // the sun's colour x intensity
    vec4 UNITY_LIGHTMODEL_AMBIENT;
    vec4 unity_SH[3];               // ambient light as a polynomial in the normal's y
    vec4 unity_LightPosition[4];    // w: 25 / range^2
    vec4 unity_LightColor[4];       // w: the distance beyond which the light is too weak to see
    vec4 unity_FogColor;
    vec4 unity_FogParams;           // density, then the linear fog's slope and offset
    vec3 _WorldSpaceCameraPos;
    float unity_ColorSpaceIsLinear;
};

// The camera, or the sun over one cascade. "Relative" positions are measured from the view's
// position, which keeps them small, and so precise, however far the scene is from the origin.
struct View {
    mat4 relativeToClip;
    vec4 planes[6];
    vec4 kept;                      // the rectangle of clip space that is already drawn
    vec3 position;
    float pixelsPerUnit;            // at a depth of 1
};

const uint CAMERA = 0;
const uint CULLING_CAMERA = 1;      // the same, unless the inspector has frozen culling

layout(set = 0, binding = 1) uniform Engine {
    View views[6];                  // the two cameras, then the four cascades
    mat4 clipToRelative;
    mat4 relativeToSun;             // a rotation: x and y run across the shadow map, z along the rays
    mat4 clipToSun;
    vec4 cascadeLookup[4];          // xyz: the camera's place in the shadow map; w: UV per unit
    vec4 cascadeEnds;
    vec4 skyZenith;                 // w: cloud cover
    vec4 skyHorizon;                // w: 0 for a plain background of this colour
    vec3 origin;                    // of the scene, in the world
    float shadowStrength;
    vec3 cameraForward;
    float perspective;              // 1, or 0 for an orthographic camera
    vec2 splatRange;                // the nearest and farthest depth at which a splat can be
    vec2 depthFromDistance;         // x + y / distance, or x + y * distance without perspective
    vec2 casterBias;                // along the normal and along the rays, in texels
    float shadowDepthPerUv;
    uint countCopies;
} engine;

#define saturate(x) clamp(x, 0.0, 1.0)

// The unit vector from a relative position to the camera. Without perspective it is the same everywhere.
vec3 directionToCamera(vec3 relative) {
    return mix(-engine.cameraForward, -normalize(relative), engine.perspective);
}

// From a colour as a person writes it to the numbers that this frame computes with.
vec3 decodeColor(vec3 c) {
    return unity_ColorSpaceIsLinear > 0.0 ? GammaToLinearSpace(c) : c;
}

#endif
