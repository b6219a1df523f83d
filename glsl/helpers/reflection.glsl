// The sky's reflection, which unity_SpecCube0 holds at seven roughnesses.
#ifndef REFLECTION_GLSL
#define REFLECTION_GLSL

#define UNITY_SPECCUBE_LOD_STEPS (REFLECTION_MIP_COUNT - 1)
// It holds half floats, so there is nothing to decode.
#define unity_SpecCube0_HDR vec4(1, 1, 0, 0)

// `encoding` is a factor, an exponent, and in w whether alpha holds a further factor.
vec3 DecodeHDR(vec4 texel, vec4 encoding) {
    return texel.rgb * encoding.x * pow(mix(1.0, texel.a, encoding.w), encoding.y);
}

float perceptualRoughnessToMipmapLevel(float perceptualRoughness) {
    return perceptualRoughness * UNITY_SPECCUBE_LOD_STEPS;
}

vec3 skyReflection(vec3 direction, float smoothness) {
    float roughness = 1.0 - smoothness;
    // Unity's fit of a roughness to its level.
    float level = perceptualRoughnessToMipmapLevel(roughness * (1.7 - 0.7 * roughness));
    return textureLod(unity_SpecCube0, direction, level).rgb;
}

#endif
