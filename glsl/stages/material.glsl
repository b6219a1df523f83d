// Pulls in the material that is being compiled. src/shader/compile.rs answers these two names.
#include "material keywords"
#include "unity.glsl"
#include "material properties"
// A binding of the material's own would be in no descriptor set, so make declaring one an error.
#define layout @
#include "material code"
#undef layout
