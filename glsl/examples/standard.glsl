// Unity's Standard shader, with its properties. _Workflow = 1 is "Standard (Specular setup)".
Properties {
    [KeywordEnum(Opaque, Cutout, Fade, Transparent)] _Mode ("Rendering mode", Float) = 0
    [KeywordEnum(Metallic, Specular)] _Workflow ("Workflow", Float) = 0
    _Color ("Colour", Color) = (1, 1, 1, 1)
    _MainTex ("Albedo", 2D) = "white"
    _Cutoff ("Alpha cutoff", Range(0, 1)) = 0.5

    _Metallic ("Metallic", Range(0, 1)) = 0
    [Keyword(_METALLICGLOSSMAP)] [Linear] _MetallicGlossMap ("Metallic in red, smoothness in alpha", 2D) = "white"
    _SpecColor ("Specular colour", Color) = (0.2, 0.2, 0.2, 1)
    [Keyword(_SPECGLOSSMAP)] _SpecGlossMap ("Specular colour, smoothness in alpha", 2D) = "white"
    _Glossiness ("Smoothness", Range(0, 1)) = 0.5
    _GlossMapScale ("Smoothness from a map", Range(0, 1)) = 1
    [KeywordEnum(Map, Albedo)] _SmoothnessTextureChannel ("Smoothness is the alpha of", Float) = 0
    [ToggleOff] _SpecularHighlights ("Highlights", Float) = 1
    [ToggleOff] _GlossyReflections ("Reflections", Float) = 1

    [Keyword(_NORMALMAP)] _BumpMap ("Normal map", 2D) = "bump"
    _BumpScale ("Bump strength", Float) = 1
    [Keyword(_PARALLAXMAP)] [Linear] _ParallaxMap ("Height, in green", 2D) = "black"
    _Parallax ("Height scale", Range(0.005, 0.08)) = 0.02
    [Keyword(_OCCLUSIONMAP)] [Linear] _OcclusionMap ("Occlusion, in green", 2D) = "white"
    _OcclusionStrength ("Occlusion strength", Range(0, 1)) = 1
    _EmissionColor ("Emission", Color) = (0, 0, 0, 1)
    [Keyword(_EMISSIONMAP)] _EmissionMap ("Emission map", 2D) = "white"

    _DetailMask ("Detail mask, in alpha", 2D) = "white"
    [Keyword(_DETAIL_MULX2)] _DetailAlbedoMap ("Detail albedo, doubled", 2D) = "gray"
    [Keyword(_DETAIL_NORMALMAP)] _DetailNormalMap ("Detail normal map", 2D) = "bump"
    _DetailNormalMapScale ("Detail bump strength", Float) = 1
    [KeywordEnum(Set0, Set1)] _UVSec ("Detail maps' UVs", Float) = 0
}
When _MODE_CUTOUT { Queue AlphaTest }
When _MODE_FADE { Queue Transparent  ZWrite Off  Blend SrcAlpha OneMinusSrcAlpha }
When _MODE_TRANSPARENT { Queue Transparent  ZWrite Off  Blend One OneMinusSrcAlpha }

Pass "Base" {
    LightMode ForwardBase
}

Pass "Add" {
    LightMode ForwardAdd
    ZWrite Off
    Blend One One
    When _MODE_FADE { Blend SrcAlpha One }
}

Pass "Shadow" {
    LightMode ShadowCaster
    ZWrite On
    Blend Off
}

#if defined(_NORMALMAP) || defined(_DETAIL_NORMALMAP) || defined(_PARALLAXMAP)
#define NEEDS_TANGENTS
#endif

struct v2f {
    vec4 pos;
    vec4 uv;        // As in Unity, zw is for both detail maps, and xy has the albedo's tiling for all the others.
    vec3 normal;    // The rest are in world space.
    vec3 toLight;
#ifdef NEEDS_TANGENTS
    vec3 tangent;
    vec3 bitangent;
#endif
};

v2f vert(appdata v) {
    v2f o;
    o.pos = UnityObjectToClipPos(v.vertex);
    o.uv.xy = TRANSFORM_TEX(v.uv, _MainTex);
#ifdef _UVSEC_SET1
    o.uv.zw = TRANSFORM_TEX(v.uv1, _DetailAlbedoMap);
#else
    o.uv.zw = TRANSFORM_TEX(v.uv, _DetailAlbedoMap);
#endif
    o.normal = UnityObjectToWorldNormal(v.normal);
#ifdef UNITY_PASS_FORWARDADD
    o.toLight = WorldSpaceLightDir(v.vertex);
#else
    o.toLight = vec3(0);
#endif
#ifdef NEEDS_TANGENTS
    mat3 tangentToWorld = transpose(worldToTangent(v));
    o.tangent = tangentToWorld[0];
    o.bitangent = tangentToWorld[1];
#endif
    return o;
}

vec4 surfaceUv(v2f i) {
#if defined(_PARALLAXMAP) && !defined(UNITY_PASS_SHADOWCASTER)
    vec3 toCamera = viewDirection() * mat3(i.tangent, i.bitangent, i.normal);
    return i.uv + ParallaxOffset(tex2D(_ParallaxMap, i.uv.xy).g, _Parallax, toCamera).xyxy;
#else
    return i.uv;
#endif
}

vec3 surfaceAlbedo(vec4 uv, vec3 texel) {
    vec3 albedo = texel * _Color.rgb * _CopyTint;
#ifdef _DETAIL_MULX2
    vec3 detail = tex2D(_DetailAlbedoMap, uv.zw).rgb * unity_ColorSpaceDouble.rgb;
    albedo *= LerpWhiteTo(detail, tex2D(_DetailMask, uv.xy).a);
#endif
    return albedo;
}

vec3 surfaceNormal(v2f i, vec4 uv) {
#ifdef NEEDS_TANGENTS
    vec3 bump = vec3(0, 0, 1);
#ifdef _NORMALMAP
    bump = UnpackNormalWithScale(tex2D(_BumpMap, uv.xy), _BumpScale * _CopyBump);
#endif
#ifdef _DETAIL_NORMALMAP
    vec3 detail = UnpackNormalWithScale(tex2D(_DetailNormalMap, uv.zw), _DetailNormalMapScale);
    bump = mix(bump, BlendNormals(bump, detail), tex2D(_DetailMask, uv.xy).a);
#endif
    return Unity_SafeNormalize(mat3(i.tangent, i.bitangent, i.normal) * bump);
#else
    return Unity_SafeNormalize(i.normal);
#endif
}

// The specular colour, or in red the metalness; and in alpha the smoothness.
vec4 surfaceFinish(vec2 uv, float albedoAlpha) {
#if defined(_WORKFLOW_SPECULAR) && defined(_SPECGLOSSMAP)
    vec4 finish = tex2D(_SpecGlossMap, uv) * vec4(1, 1, 1, _GlossMapScale);
#elif defined(_WORKFLOW_SPECULAR)
    vec4 finish = vec4(_SpecColor.rgb, _Glossiness);
#elif defined(_METALLICGLOSSMAP)
    vec4 finish = tex2D(_MetallicGlossMap, uv) * vec4(1, 1, 1, _GlossMapScale);
#else
    // Unity decodes this one number as if it were a colour.
    vec4 finish = vec4(decodeColor(vec3(_Metallic)), _Glossiness);
#endif
#ifdef _SMOOTHNESSTEXTURECHANNEL_ALBEDO
    finish.a = albedoAlpha * _GlossMapScale;
#endif
    return finish;
}

UnityIndirect indirectLight(vec2 uv, vec3 normal, float smoothness) {
    vec3 mirrored = reflect(-viewDirection(), normal);
#ifdef _GLOSSYREFLECTIONS_OFF
    vec3 reflection = ShadeSH9(mirrored);
#else
    vec3 reflection = skyReflection(mirrored, smoothness);
#endif
    float open = 1.0;
#ifdef _OCCLUSIONMAP
    open = LerpOneTo(tex2D(_OcclusionMap, uv).g, _OcclusionStrength);
#endif
    return UnityIndirect(open * ShadeSH9(normal), open * reflection);
}

vec3 emission(vec2 uv) {
#ifdef _EMISSIONMAP
    return _EmissionColor.rgb * tex2D(_EmissionMap, uv).rgb;
#else
    return _EmissionColor.rgb;
#endif
}

vec4 frag(v2f i) {
    vec4 uv = surfaceUv(i), texel = tex2D(_MainTex, uv.xy), finish = surfaceFinish(uv.xy, texel.a);
#ifdef _SMOOTHNESSTEXTURECHANNEL_ALBEDO
    float alpha = _Color.a;
#else
    float alpha = _Color.a * texel.a;
#endif

    vec3 albedo = surfaceAlbedo(uv, texel.rgb), specular = finish.rgb;
    float unmirrored;
#ifdef _WORKFLOW_SPECULAR
    vec3 diffuse = EnergyConservationBetweenDiffuseAndSpecular(albedo, specular, unmirrored);
#else
    vec3 diffuse = DiffuseAndSpecularFromMetallic(albedo, finish.r, specular, unmirrored);
#endif
#ifdef _MODE_TRANSPARENT
    // Clear glass loses its colour and keeps its reflections, which hide their share of what is behind.
    diffuse *= alpha;
    alpha = mix(1.0, alpha, unmirrored);
#endif
#if defined(_MODE_CUTOUT) || defined(UNITY_PASS_SHADOWCASTER) && !defined(_MODE_OPAQUE)
    clip(alpha - _Cutoff);
#endif

#ifdef UNITY_PASS_SHADOWCASTER
    return vec4(1);
#else
    vec3 normal = surfaceNormal(i, uv);
    UnityLight light = UnityLight(_LightColor0.rgb * LIGHT_ATTENUATION(i), _WorldSpaceLightPos0.xyz);
    UnityIndirect indirect = UnityIndirect(vec3(0), vec3(0));
    vec3 color = vec3(0);
#ifdef UNITY_PASS_FORWARDADD
    light.dir = Unity_SafeNormalize(i.toLight);
#else
    indirect = indirectLight(uv.xy, normal, finish.a);
    color = emission(uv.xy);
#endif
    color += BRDF1_Unity_PBS(diffuse, specular, unmirrored, finish.a, normal, viewDirection(), light, indirect).rgb;
#if defined(_MODE_OPAQUE) || defined(_MODE_CUTOUT)
    alpha = 1.0;
#endif
    return vec4(color, alpha);
#endif
}
