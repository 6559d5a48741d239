// Lines and billboards in the scene.
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 color;
layout(location = 3) in vec4 uvBounds;

out vec2 markerUv;
out vec4 markerColor;
out vec3 markerPosition;
flat out vec4 markerUvBounds;

void main() {
  markerPosition = position;
  markerUv = uv;
  markerUvBounds = uvBounds;
  markerColor = color;
  gl_Position = clipFromEye * vec4(position, 1.0);
}
