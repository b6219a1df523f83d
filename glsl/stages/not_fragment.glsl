// A material's file holds both vert() and frag(), so frag() must also compile in other stages.
#ifndef discard
#define discard
#define SCREEN_DEPENDENT 0.0
#define FACING 0.0
#endif
#define DEMOTE discard
#define dFdx(x) ((x) * SCREEN_DEPENDENT)
#define dFdy dFdx
#define fwidth dFdx
#define dFdxFine dFdx
#define dFdyFine dFdx
#define fwidthFine dFdx
#define dFdxCoarse dFdx
#define dFdyCoarse dFdx
#define fwidthCoarse dFdx
#define textureQueryLod(name, uv) vec2(SCREEN_DEPENDENT)
#define gl_FragCoord vec4(SCREEN_DEPENDENT)
#define gl_FrontFacing (FACING >= 0.0)
#define gl_FragDepth unusedDepth
float unusedDepth;
