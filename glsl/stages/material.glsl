// Pulls in the material that is being compiled. src/shader/compile.rs answers these two names.
#include "unity.glsl"
#include "material properties"
#include "material code"
