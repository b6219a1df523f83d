// The rarer ways to read a texture.
#ifndef SAMPLING_GLSL
#define SAMPLING_GLSL

#define UNITY_PROJ_COORD(place) (place)
#define tex2Dproj textureProj
#define tex2Dgrad textureGrad
#define texCUBE texture
#define UNITY_SAMPLE_TEXCUBE texture
#define UNITY_SAMPLE_TEXCUBE_LOD textureLod

vec4 texCUBElod(samplerCube cube, vec4 place) {
    return textureLod(cube, place.xyz, place.w);
}

// GLSL's own bias compiles only in a fragment stage. Each doubling of the derivatives is one mip level.
vec4 tex2Dbias(sampler2D map, vec4 place) {
    return textureGrad(map, place.xy, dFdx(place.xy) * exp2(place.w), dFdy(place.xy) * exp2(place.w));
}

vec4 texCUBEbias(samplerCube cube, vec4 place) {
    return textureGrad(cube, place.xyz, dFdx(place.xyz) * exp2(place.w), dFdy(place.xyz) * exp2(place.w));
}

#endif
