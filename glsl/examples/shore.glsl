// Still water that is clear where it is shallow, and foams where it meets anything. It reads the depth texture.
Properties {
    _ShallowColor ("Shallow colour", Color) = (0.3, 0.8, 0.75, 0.3)
    _Color ("Deep colour", Color) = (0.03, 0.3, 0.45, 0.95)
    _Depth ("Depth of the deep colour", Range(0.01, 10)) = 0.6
    _FoamDepth ("Depth that foam reaches", Range(0.001, 1)) = 0.1
    _Ripples ("Ripples to a unit", Range(0.1, 20)) = 4
}
Queue Transparent-100
CastShadows Off
ZWrite Off
Blend SrcAlpha OneMinusSrcAlpha

#include "noise.glsl"

struct v2f {
    vec4 pos;
    vec4 screenPos;     // with the eye depth in z
    vec2 ground;
};

v2f vert(appdata v) {
    v2f o;
    o.pos = UnityObjectToClipPos(v.vertex);
    o.screenPos = ComputeScreenPos(o.pos);
    COMPUTE_EYEDEPTH(o.screenPos.z);
    o.ground = UnityObjectToWorldPos(v.vertex).xz;
    return o;
}

vec4 frag(v2f i) {
    vec3 toCamera = viewDirection();
    float beyond = LinearEyeDepth(SAMPLE_DEPTH_TEXTURE_PROJ(_CameraDepthTexture, i.screenPos)) - i.screenPos.z;
    // That is measured along the camera's axis. This is straight down.
    // It is negative where a nearer object covers only some of a pixel's samples, and no foam belongs there.
    float depth = abs(beyond) * abs(toCamera.y) / (mat3(UNITY_MATRIX_V) * toCamera).z;
    vec4 water = mix(_ShallowColor, _Color, saturate(depth / _Depth));

    vec2 place = i.ground * _Ripples;
    vec2 ripple = vec2(smoothNoise(place + 0.5 * _Time.y), smoothNoise(place.yx * 1.3 - 0.4 * _Time.y)) - 0.5;
    // Ripples finer than a pixel would only sparkle.
    ripple *= 1.0 - smoothstep(0.2, 0.8, length(fwidth(place)));
    vec3 normal = normalize(vec3(ripple.x, 7, ripple.y));
    float fresnel = pow(1.0 - DotClamped(normal, toCamera), 4.0);
    float foam = 1.0 - smoothstep(0.45, 0.6, depth / _FoamDepth + 0.6 * ripple.x);

    vec3 sun = _LightColor0.rgb * DotClamped(normal, _WorldSpaceLightPos0.xyz) * SHADOW_ATTENUATION(i);
    vec3 light = ShadeSH9(normal) + sun;
    vec4 mirrored = vec4(skyReflection(reflect(-toCamera, normal), 1.0), 1);
    return mix(mix(vec4(water.rgb * _CopyTint * light, water.a), mirrored, fresnel), vec4(light, 1), foam);
}
