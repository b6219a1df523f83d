// Bends the picture behind it, which GrabPass copies, and mirrors the sky at low angles.
Properties {
    _Color ("Tint", Color) = (0.85, 0.96, 0.95, 1)
    _Index ("Index of refraction", Range(1, 2.5)) = 1.5
    _Thickness ("How far the bent ray goes", Range(0, 4)) = 0.8
}
Queue Transparent
CastShadows Off
// What it shows is already fogged.
Fog Off
GrabPass { }

struct v2f {
    vec4 pos;
    vec3 worldPos;
    vec3 worldNormal;
};

v2f vert(appdata v) {
    return v2f(UnityObjectToClipPos(v.vertex), UnityObjectToWorldPos(v.vertex), UnityObjectToWorldNormal(v.normal));
}

vec4 frag(v2f i) {
    vec3 normal = normalize(i.worldNormal), ray = -viewDirection();
    vec3 exit = i.worldPos + _Thickness * refract(ray, normal, 1.0 / _Index);
    vec3 behind = tex2Dproj(_GrabTexture, ComputeGrabScreenPos(UnityWorldToClipPos(exit))).rgb;

    vec3 mirrored = reflect(ray, normal);
    float glint = pow(DotClamped(mirrored, _WorldSpaceLightPos0.xyz), 400.0) * SHADOW_ATTENUATION(i);
    vec3 fresnel = FresnelTerm(unity_ColorSpaceDielectricSpec.rgb, DotClamped(normal, -ray));
    vec3 color = mix(behind * _Color.rgb * _CopyTint, skyReflection(mirrored, 1.0), fresnel);
    return vec4(color + 4.0 * glint * _LightColor0.rgb, 1);
}
