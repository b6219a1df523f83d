// Reading the screen: a grabbed picture, and the depth and depth-normals textures.
#ifndef SCREEN_GLSL
#define SCREEN_GLSL
#include "packing.glsl"

#define UNITY_REVERSED_Z 1
#define SAMPLE_DEPTH_TEXTURE(map, uv) (textureLod(map, uv, 0.0).r)
#define SAMPLE_DEPTH_TEXTURE_PROJ(map, place) (textureProjLod(map, place, 0.0).r)
#define SAMPLE_DEPTH_TEXTURE_LOD(map, place) (textureLod(map, (place).xy, (place).w).r)
#define UNITY_SAMPLE_DEPTH(texel) ((texel).r)
#define DECODE_EYEDEPTH LinearEyeDepth
// These two are for vert(), whose argument must be named v.
#define COMPUTE_EYEDEPTH(depth) depth = eyeDepthOf(v.vertex)
#define COMPUTE_DEPTH_01 (eyeDepthOf(v.vertex) * _ProjectionParams.w)

// Every screen texture has its bottom row first, so there is nothing to flip.
#define ComputeGrabScreenPos ComputeScreenPos
#define ComputeNonStereoScreenPos ComputeScreenPos

float eyeDepthOf(vec4 vertex) {
    return dot((objectToRelative * vertex).xyz, engine.cameraForward);
}

// From a value in the depth texture to the distance in front of the camera. Unlike Unity's, it is also right for an
// orthographic camera.
float LinearEyeDepth(float depth) {
    if (unity_OrthoParams.w > 0.0) return mix(_ProjectionParams.z, _ProjectionParams.y, depth);
    return 1.0 / (_ZBufferParams.z * depth + _ZBufferParams.w);
}

// The same, with the far plane at 1.
float Linear01Depth(float depth) {
    return LinearEyeDepth(depth) * _ProjectionParams.w;
}

// From a texel of _CameraDepthNormalsTexture: the depth as Linear01Depth gives it, and the normal in view space.
void DecodeDepthNormal(vec4 texel, out float depth, out vec3 normal) {
    depth = DecodeFloatRG(texel.zw);
    normal = DecodeViewNormalStereo(texel);
}

#endif
