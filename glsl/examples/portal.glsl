// An opening into another place, where `beyond_portal` objects with the same _Place show. Put it on a quad.
Properties {
    _Place ("Stencil value", Range(1, 255)) = 1
    _Color ("Its sky, above", Color) = (0.1, 0.03, 0.3, 1)
    _HorizonColor ("Its sky, at the horizon", Color) = (0.9, 0.3, 0.5, 1)
}
// After the sky and the water, which would otherwise draw into the opening.
Queue Transparent-50
CastShadows Off

struct v2f {
    vec4 pos;
};

v2f vert(appdata v) {
    return v2f(UnityObjectToClipPos(v.vertex));
}

Pass "Mark the opening" {
    ColorMask 0
    Stencil { Ref [_Place]  Pass Replace }

    vec4 frag(v2f i) {
        return vec4(0);
    }
}

Pass "Empty it" {
    ZTest Always
    Stencil { Ref [_Place]  Comp Equal }

    vec4 frag(v2f i) {
        // The far plane, as depth is reversed.
        gl_FragDepth = 0.0;
        return vec4(mix(_HorizonColor.rgb, _Color.rgb, saturate(5.0 * abs(viewDirection().y))), 1);
    }
}
