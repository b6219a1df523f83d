// A material's file holds both vert() and frag(), so frag() must also compile in a vertex shader.
#ifndef discard
#define discard
#endif
#ifndef SCREEN_DEPENDENT
#define SCREEN_DEPENDENT 0.0
#endif
#define dFdx(x) (x)
#define dFdy(x) (x)
#define fwidth(x) (x)
#define gl_FragCoord vec4(SCREEN_DEPENDENT)
#define gl_FrontFacing (SCREEN_DEPENDENT > 0.0)
float unusedDepth;
#define gl_FragDepth unusedDepth

float shadowAttenuation() {
    return 1.0;
}
