// Sets what Unity keeps in its per-object constants, from one copy and one part of its model.
#include "world.glsl"

bool receivesShadows;

void placeObject(Instance instance, uint partOfModel, vec3 viewPosition) {
    Part part = parts[instance.part + partOfModel];
    mat3 yaw = yawRotation(instance.yaw);
    mat4x3 meshToCopy = instance.scale * yaw * transpose(part.meshToModel);
    objectToWorldLinear = mat3(meshToCopy);
    objectToWorldNormal = yaw * transpose(mat3(part.normalToModel));
    objectPosition = engine.origin + instance.position + meshToCopy[3];
    // The two large positions cancel first, before any small offset can be rounded away.
    precise vec3 fromView = instance.position - viewPosition;
    objectToRelative = affine(objectToWorldLinear, fromView + meshToCopy[3]);
    relativeOrigin = engine.origin + viewPosition;
    unity_WorldTransformParams = vec4(0, 0, 0, part.normalToModel[0].w);
    receivesShadows = part.normalToModel[1].w > 0.0;
    vec4 factors = factorsOf(instance);
    _CopyTint = factors.rgb * _MaterialTint.rgb;
    _CopyBump = factors.a;
}
