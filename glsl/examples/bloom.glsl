// An image effect that spreads a glow around whatever is brighter than a threshold. It wants `hdr = true`.
Properties {
    [Mips] _MainTex ("The picture so far", 2D) = "black"
    _Threshold ("Threshold", Range(0, 4)) = 1
    _Intensity ("Intensity", Range(0, 4)) = 0.7
}
Cull Off
ZWrite Off
ZTest Always

struct v2f {
    vec4 pos;
    vec2 uv;
};

v2f vert(appdata v) {
    return v2f(UnityObjectToClipPos(v.vertex), v.uv);
}

float brightness(vec3 color) {
    return max(color.r, max(color.g, color.b));
}

// Mip levels would average a small light down to below the threshold, so its excess is set aside first, in alpha.
Pass "Find the excess" {
    vec4 frag(v2f i) {
        vec3 color = textureLod(_MainTex, i.uv, 0.0).rgb;
        // The limit keeps one stray glint from flashing across the picture.
        return vec4(color, clamp(brightness(color) - _Threshold, 0.0, 16.0));
    }
}

Pass "Spread it" {
    const int LEVELS = 5;

    // A tent over 3 x 3 texels hides the level's square blocks.
    vec4 blurred(vec2 uv, float level) {
        vec2 texel = exp2(level) * _MainTex_TexelSize.xy;
        vec4 sum = vec4(0);
        for (int tap = 0; tap < 9; tap++) {
            vec2 offset = vec2(tap % 3, tap / 3) - 1.0, weight = 0.5 - 0.25 * abs(offset);
            sum += weight.x * weight.y * textureLod(_MainTex, uv + offset * texel, level);
        }
        return sum;
    }

    vec4 frag(v2f i) {
        // The glow is as wide at any resolution.
        float finest = log2(_MainTex_TexelSize.w / 270.0);
        vec3 glow = vec3(0);
        for (int level = 0; level < LEVELS; level++) {
            vec4 around = blurred(i.uv, max(finest + level, 0.0));
            glow += around.a * around.rgb / max(brightness(around.rgb), 1e-4);
        }
        return vec4(textureLod(_MainTex, i.uv, 0.0).rgb + glow * _Intensity / LEVELS, 1);
    }
}
