// The counterparts of the transforms in UnityCG.cginc.
#ifndef TRANSFORMS_GLSL
#define TRANSFORMS_GLSL
#include "frame.glsl"

struct appdata {
    vec4 vertex;
    vec3 normal;
    vec4 tangent;
    vec2 uv;
    vec4 color;
#ifdef MORE_UVS
    vec2 uv1;
    vec2 uv2;
    vec2 uv3;
#endif
};

// The object being drawn. stages/object.glsl sets these before it calls vert() or frag().
mat3 objectToWorldLinear;
mat3 objectToWorldNormal;           // the inverse transpose, up to a positive factor
vec3 objectPosition;
mat4 objectToRelative;
mat4 relativeToClip;
vec3 relativeOrigin;                // the point in the world that relative positions are measured from
vec4 unity_WorldTransformParams;    // w: -1 if the object is mirrored
vec3 _CopyTint;                     // multiply the surface's colour by this
float _CopyBump;                    // and the normal map's strength by this

mat4 affine(mat3 linear, vec3 translation) {
    return mat4(vec4(linear[0], 0), vec4(linear[1], 0), vec4(linear[2], 0), vec4(translation, 1));
}

// The model matrix.
#define unity_ObjectToWorld affine(objectToWorldLinear, objectPosition)
#define unity_WorldToObject inverse(unity_ObjectToWorld)
#define UNITY_MATRIX_VP (relativeToClip * affine(mat3(1), -relativeOrigin))
#define UNITY_MATRIX_P (relativeToClip * affine(transpose(mat3(UNITY_MATRIX_V)), _WorldSpaceCameraPos - relativeOrigin))
#define UNITY_MATRIX_MV (UNITY_MATRIX_V * unity_ObjectToWorld)
#define UNITY_MATRIX_MVP (relativeToClip * objectToRelative)

vec3 Unity_SafeNormalize(vec3 v) {
    return v * inversesqrt(max(dot(v, v), 1e-30));
}

vec4 UnityObjectToClipPos(vec3 p) {
    return relativeToClip * (objectToRelative * vec4(p, 1));
}

vec4 UnityObjectToClipPos(vec4 p) {
    return UnityObjectToClipPos(p.xyz);
}

vec4 UnityWorldToClipPos(vec3 p) {
    return relativeToClip * vec4(p - relativeOrigin, 1);
}

// One sum for each axis, so that a shader which reads only the height is seen to depend on nothing else.
vec3 UnityObjectToWorldPos(vec4 p) {
    vec3 offset = objectToWorldLinear * p.xyz;
    return vec3(offset.x + objectPosition.x, offset.y + objectPosition.y, offset.z + objectPosition.z);
}

vec3 WorldSpaceViewDir(vec4 p) {
    return _WorldSpaceCameraPos - UnityObjectToWorldPos(p);
}

// xy / w runs from 0 at the bottom left of the screen to 1 at the top right.
vec4 ComputeScreenPos(vec4 clip) {
    return vec4(0.5 * (clip.xy * vec2(1, -1) + clip.w), clip.zw);
}

vec3 UnityObjectToWorldDir(vec3 direction) {
    return Unity_SafeNormalize(objectToWorldLinear * direction);
}

vec3 UnityObjectToWorldNormal(vec3 normal) {
    return Unity_SafeNormalize(objectToWorldNormal * normal);
}

// From world space to tangent space. Unity's macro starts from object space, which uneven scale skews.
mat3 worldToTangent(appdata v) {
    vec3 normal = UnityObjectToWorldNormal(v.normal);
    vec3 tangent = UnityObjectToWorldDir(v.tangent.xyz);
    vec3 bitangent = cross(normal, tangent) * v.tangent.w * unity_WorldTransformParams.w;
    return transpose(mat3(tangent, bitangent, normal));
}

#define TANGENT_SPACE_ROTATION mat3 rotation = worldToTangent(v)

#endif
