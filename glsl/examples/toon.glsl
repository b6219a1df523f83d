// Hard-edged light from every lamp, and an outline, as three passes of one file.
Properties {
    _Color ("Colour", Color) = (1, 1, 1, 1)
    _MainTex ("Main texture", 2D) = "white"
    _Shininess ("Highlight tightness", Range(1, 256)) = 80
    _OutlineColor ("Outline colour", Color) = (0, 0, 0, 1)
    _OutlineWidth ("Outline width", Range(0, 0.2)) = 0.02
}

struct v2f {
    vec4 pos;
    vec2 uv;
    vec3 worldNormal;
    vec3 toLight;
};

v2f pushedOut(appdata v, float distance) {
    v2f o;
    o.pos = UnityObjectToClipPos(v.vertex.xyz + v.normal * distance);
    o.uv = TRANSFORM_TEX(v.uv, _MainTex);
    o.worldNormal = UnityObjectToWorldNormal(v.normal);
    o.toLight = WorldSpaceLightDir(v.vertex);
    return o;
}

vec4 banded(v2f i, vec3 ambient, float attenuation) {
    vec3 albedo = tex2D(_MainTex, i.uv).rgb * _Color.rgb * _CopyTint;
    vec3 normal = normalize(i.worldNormal), toLight = Unity_SafeNormalize(i.toLight);
    float facing = dot(normal, toLight);
    float bands = 0.6 * smoothstep(0.08, 0.1, facing) + 0.4 * smoothstep(0.53, 0.55, facing);
    float highlight = pow(DotClamped(normal, Unity_SafeNormalize(toLight + viewDirection())), _Shininess);
    vec3 lit = albedo + 0.5 * smoothstep(0.48, 0.52, highlight);
    return vec4(albedo * ambient + lit * _LightColor0.rgb * bands * attenuation, 1);
}

Pass "Sun" {
    v2f vert(appdata v) { return pushedOut(v, 0.0); }
    vec4 frag(v2f i) { return banded(i, UNITY_LIGHTMODEL_AMBIENT.rgb, SHADOW_ATTENUATION(i)); }
}

Pass "Lamps" {
    LightMode ForwardAdd
    ZWrite Off
    Blend One One
    v2f vert(appdata v) { return pushedOut(v, 0.0); }
    vec4 frag(v2f i) { return banded(i, vec3(0), LIGHT_ATTENUATION(i)); }
}

Pass "Outline" {
    Cull Front
    v2f vert(appdata v) { return pushedOut(v, _OutlineWidth); }
    vec4 frag(v2f i) { return vec4(_OutlineColor.rgb, 1); }
}
