// One face of one level of a sky's cube map: the panorama as a surface of that roughness mirrors it. Each sample is
// taken from a mipmap as wide as its share of the lobe (Colbert and Krivanek, 2007).
// parameters: face, roughness, samples, the face's size.
vec3 directionOnFace(int face, vec2 at) {
  float way = face % 2 == 0 ? 1.0 : -1.0;
  if (face / 2 == 1) {
    return vec3(at.x, way, at.y * way);
  }
  return face < 2 ? vec3(way, -at.y, -at.x * way) : vec3(at.x * way, -at.y, way);
}

void main() {
  vec3 normal = normalize(directionOnFace(int(parameters.x), screenUv * 2.0 - 1.0));
  vec3 across = normalize(cross(abs(normal.y) < 0.99 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0), normal));
  mat3 axes = mat3(across, cross(normal, across), normal);
  float alpha2 = max(parameters.y * parameters.y * parameters.y * parameters.y, 1e-6);
  float texelAngle = pi / float(textureSize(source0, 0).y);
  vec4 sum = vec4(0.0);
  for (float index = 0.0; index < parameters.z; index += 1.0) {
    float share = index / parameters.z;
    float cosine2 = (1.0 - share) / (1.0 + (alpha2 - 1.0) * share);
    vec3 halfway = vec3(vec2(cos(index * 2.399963), sin(index * 2.399963)) * sqrt(max(1.0 - cosine2, 0.0)), sqrt(cosine2));
    vec3 towards = 2.0 * halfway.z * halfway - vec3(0.0, 0.0, 1.0);
    float spread = cosine2 * (alpha2 - 1.0) + 1.0;
    float angle = max(sqrt(8.0 * pi * spread * spread / (alpha2 * parameters.z)), 1.6 / parameters.w);
    sum += vec4(textureLod(source0, panoramaUv(axes * towards), log2(angle / texelAngle)).rgb, 1.0) * max(towards.z, 0.0);
  }
  fragment = vec4(sum.rgb / sum.a, 1.0);
}
