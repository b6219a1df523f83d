// Pulls in the material that is being compiled. src/shader/program.rs answers the three names with a space in them.
#include "prelude.glsl"
// Descriptor set 1, made from the file's Properties, and the helpers that its code calls.
#include "material properties"
// A binding of the material's own would be in no descriptor set, so make declaring one an error.
#define layout @
#include "material code"
#undef layout
// Lets go of the material's names that the stages have a use for.
#include "material end"
