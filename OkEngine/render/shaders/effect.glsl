// Put before each shader that covers its target.
in vec2 screenUv;
flat in vec4 parameters;

uniform sampler2D source0;
uniform sampler2D source1;
uniform sampler2D source2;

out vec4 fragment;

const float pi = 3.14159265;

// Along the camera's axis, from a value in the depth buffer.
float depthOf(float stored) {
  float near = cameraRight.w;
  float far = cameraUp.w;
  return cameraBack.w > 0.5 ? mix(near, far, stored) : near * far / mix(far, near, stored);
}

vec3 acrossView() {
  return cameraRight.xyz * (screenUv.x * 2.0 - 1.0) + cameraUp.xyz * (screenUv.y * 2.0 - 1.0);
}

vec2 panoramaUv(vec3 direction) {
  return vec2(atan(direction.x, -direction.z + 1e-9) / (2.0 * pi) + 0.5, acos(clamp(direction.y, -1.0, 1.0)) / pi);
}

// Of source0, at four places that many texels away along both axes.
vec4 meanAround(float texels) {
  vec4 apart = vec4(texels, texels, -texels, -texels) / vec2(textureSize(source0, 0)).xyxy;
  return (textureLod(source0, screenUv + apart.xy, 0.0) + textureLod(source0, screenUv + apart.xw, 0.0) +
          textureLod(source0, screenUv + apart.zy, 0.0) + textureLod(source0, screenUv + apart.zw, 0.0)) * 0.25;
}
