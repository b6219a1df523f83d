// Lambert light, with any mix of what a model file's material can ask for. Keywords leave out the parts it does not.
Properties {
    // The simpler shaders know these by different names, so all are here, and they multiply.
    _Color ("Colour", Color) = (1, 1, 1, 1)
    _MainColor ("Main colour", Color) = (1, 1, 1, 1)
    _MainTex ("Main texture", 2D) = "white"

    [KeywordEnum(Opaque, Cutout, Fade)] _Mode ("Alpha mode", Float) = 0
    _Cutoff ("Alpha cutoff", Range(0, 1)) = 0.5
    _AphlaScale ("Opacity", Range(0, 1)) = 1
    [Keyword(_OPACITYMAP)] _OpacityTex ("Opacity map, in its alpha", 2D) = "white"

    [Keyword(_NORMALMAP)] _NormalTex ("Normal map", 2D) = "bump"
    [KeywordEnum(Set0, Set1, Set2, Set3)] _NormalUV ("Normal map's UVs", Float) = 0
    _AoTu ("Bump strength", Float) = 1

    _EmissionColor ("Emission", Color) = (0, 0, 0, 1)
    [Keyword(_EMISSIONMAP)] _EmissionMap ("Emission map", 2D) = "white"
    [KeywordEnum(Set0, Set1, Set2, Set3)] _EmissionUV ("Emission map's UVs", Float) = 0

    [Toggle] _Unlit ("Unlit", Float) = 0
    [Toggle] _TwoSided ("Light the back too", Float) = 0
}
When _MODE_CUTOUT { Queue AlphaTest }
When _MODE_FADE { Queue Transparent  ZWrite Off  Blend SrcAlpha OneMinusSrcAlpha }
When _TWOSIDED_ON { Cull Off }

struct v2f {
    vec4 pos;
    vec4 uv;        // xy for the colour, zw for the opacity map
    vec4 mapUv;     // xy for the normal map, zw for the emission map
    vec4 color;
    vec3 normal;    // these three are in world space
    vec3 tangent;
    vec3 bitangent;
};

vec2 normalUv(appdata v) {
#if defined(_NORMALUV_SET1)
    return v.uv1;
#elif defined(_NORMALUV_SET2)
    return v.uv2;
#elif defined(_NORMALUV_SET3)
    return v.uv3;
#else
    return v.uv;
#endif
}

vec2 emissionUv(appdata v) {
#if defined(_EMISSIONUV_SET1)
    return v.uv1;
#elif defined(_EMISSIONUV_SET2)
    return v.uv2;
#elif defined(_EMISSIONUV_SET3)
    return v.uv3;
#else
    return v.uv;
#endif
}

v2f vert(appdata v) {
    v2f o;
    o.pos = UnityObjectToClipPos(v.vertex);
    o.uv = vec4(TRANSFORM_TEX(v.uv, _MainTex), TRANSFORM_TEX(v.uv, _OpacityTex));
    o.mapUv = vec4(TRANSFORM_TEX(normalUv(v), _NormalTex), TRANSFORM_TEX(emissionUv(v), _EmissionMap));
    o.color = v.color;
    o.normal = UnityObjectToWorldNormal(v.normal);
#ifdef _NORMALMAP
    mat3 tangentToWorld = transpose(worldToTangent(v));
    o.tangent = tangentToWorld[0];
    o.bitangent = tangentToWorld[1];
#else
    o.tangent = o.bitangent = vec3(0);
#endif
    return o;
}

vec3 surfaceNormal(v2f i) {
    vec3 normal = Unity_SafeNormalize(i.normal);
#ifdef _NORMALMAP
    vec4 texel = tex2D(_NormalTex, i.mapUv.xy);
    // A model's own map has z in blue and no alpha. A scene may give one that is packed Unity's way.
    bool isPacked = texel.a < 0.998 || texel.b < 0.5;
    vec3 bump = isPacked ? UnpackNormal(texel) : texel.rgb * 2.0 - 1.0;
    bump.xy *= _AoTu * _CopyBump;
    normal = Unity_SafeNormalize(mat3(i.tangent, i.bitangent, normal) * bump);
#endif
#ifdef _TWOSIDED_ON
    if (!gl_FrontFacing) normal = -normal;
#endif
    return normal;
}

vec4 frag(v2f i) {
    // Under MSAA a pixel's centre can lie outside a sliver of a triangle, where its colours run past their range.
    vec4 painted = saturate(i.color);
    vec4 albedo = tex2D(_MainTex, i.uv.xy) * _Color * _MainColor * vec4(decodeColor(painted.rgb), painted.a);
    float alpha = albedo.a * _AphlaScale;
#ifdef _OPACITYMAP
    alpha *= tex2D(_OpacityTex, i.uv.zw).a;
#endif

    vec3 color = albedo.rgb * _CopyTint;
#ifndef _UNLIT_ON
    vec3 normal = surfaceNormal(i);
    float sun = max(0.0, dot(normal, _WorldSpaceLightPos0.xyz)) * SHADOW_ATTENUATION(i);
    color *= ShadeSH9(normal) + _LightColor0.rgb * sun;
#endif
#ifdef _EMISSIONMAP
    color += _EmissionColor.rgb * tex2D(_EmissionMap, i.mapUv.zw).rgb;
#else
    color += _EmissionColor.rgb;
#endif

#if defined(_MODE_CUTOUT)
    clip(alpha - _Cutoff);
#elif defined(_MODE_FADE)
    // Otherwise the clear parts would cast a shadow.
    clip(alpha - 0.004);
    return vec4(color, alpha);
#endif
    return vec4(color, 1);
}
