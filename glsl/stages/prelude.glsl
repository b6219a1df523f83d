// What stands before a material's code. src/shader/program.rs answers the name "material keywords".
#ifndef PRELUDE_GLSL
#define PRELUDE_GLSL
#include "material keywords"

// A ForwardAdd pass is compiled once for each kind of light.
#if defined(UNITY_PASS_FORWARDADD) && !defined(DIRECTIONAL) && !defined(SPOT)
#define POINT 1
#endif
#if defined(UNITY_PASS_FORWARDBASE) || defined(DIRECTIONAL)
#define USING_DIRECTIONAL_LIGHT 1
#endif
#ifndef DEMOTE
#define DEMOTE demote
#endif
#include "unity.glsl"

// With the further UV sets, if it has any, the same as the first.
appdata makeAppdata(vec4 vertex, vec3 normal, vec4 tangent, vec2 uv, vec4 color) {
#ifdef MORE_UVS
    return appdata(vertex, normal, tangent, uv, color, uv, uv, uv);
#else
    return appdata(vertex, normal, tangent, uv, color);
#endif
}

#endif
