layout(location = 0) in vec2 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 color;
#if PICTURES > 1
layout(location = 3) in float picture;
flat out float canvasPicture;
#endif
#ifdef REGIONS
// The uvs of the vertices two before and two after this one. One of them is the opposite vertex of its quad.
layout(location = 4) in vec2 precedingUv;
layout(location = 5) in vec2 followingUv;
flat out vec4 canvasUvBounds;
#endif

uniform vec2 clipPerUnit;

out vec2 canvasUv;
out vec4 canvasColor;

void main() {
#if PICTURES > 1
  canvasPicture = picture;
#endif
#ifdef REGIONS
  vec2 oppositeUv = (gl_VertexID & 2) != 0 ? precedingUv : followingUv;
  canvasUvBounds = vec4(min(uv, oppositeUv), max(uv, oppositeUv));
#endif
  canvasUv = uv;
  canvasColor = color;
  gl_Position = vec4(position * clipPerUnit + vec2(-1.0, 1.0), 0.0, 1.0);
}
