#include <OkEngine/assets/Material.h>

void okDescribe(OkFields<OkShading> &type) {
  type.name("Shading");
  type.add("pbr", OkShading::Pbr);
  type.add("lambert", OkShading::Lambert);
  type.add("unlit", OkShading::Unlit);
}

void okDescribe(OkFields<OkAlphaMode> &type) {
  type.name("AlphaMode");
  type.add("auto", OkAlphaMode::Auto);
  type.add("opaque", OkAlphaMode::Opaque);
  type.add("mask", OkAlphaMode::Mask);
  type.add("blend", OkAlphaMode::Blend);
}

void okDescribe(OkFields<OkWrap> &type) {
  type.name("Wrap");
  type.add("repeat", OkWrap::Repeat);
  type.add("clamp", OkWrap::Clamp);
  type.add("mirror", OkWrap::Mirror);
}

void okDescribe(OkFields<OkFilter> &type) {
  type.name("Filter");
  type.add("smooth", OkFilter::Smooth);
  type.add("nearest", OkFilter::Nearest);
}

void okDescribe(OkFields<OkMipmaps> &type) {
  type.name("Mipmaps");
  type.add("blend", OkMipmaps::Blend);
  type.add("nearest", OkMipmaps::Nearest);
  type.add("none", OkMipmaps::None);
}

void okDescribe(OkFields<OkUniform> &type) {
  type.name("Uniform");
  type.add("name", &OkUniform::name);
  type.add("value", &OkUniform::value);
}

void okDescribe(OkFields<OkTextureMap> &type) {
  type.name("TextureMap");
  type.add("wrap_u", &OkTextureMap::wrapU);
  type.add("wrap_v", &OkTextureMap::wrapV);
  type.add("filter", &OkTextureMap::filter);
  type.add("min_filter", &OkTextureMap::minFilter);
  type.add("mipmaps", &OkTextureMap::mipmaps);
  type.add("uvs2", &OkTextureMap::usesUvs2);
  type.add("scale", &OkTextureMap::scale);
  type.add("rotation", &OkTextureMap::rotation);
  type.add("offset", &OkTextureMap::offset);
}

void okDescribe(OkFields<OkMaterial> &type) {
  type.name("Material");
  type.add("color", &OkMaterial::color).range(0, 1);
  type.add("shading", &OkMaterial::shading);
  type.add("metallic", &OkMaterial::metallic).range(0, 1);
  type.add("roughness", &OkMaterial::roughness).range(0, 1);
  type.add("normal_scale", &OkMaterial::normalScale);
  type.add("occlusion_strength", &OkMaterial::occlusionStrength).range(0, 1);
  type.add("emissive", &OkMaterial::emissive).range(0, 100);
  type.add("emissive_strength", &OkMaterial::emissiveStrength).range(0, 1e4);
  type.add("alpha_mode", &OkMaterial::alphaMode);
  type.add("alpha_cutoff", &OkMaterial::alphaCutoff).range(0, 1);
  type.add("double_sided", &OkMaterial::doubleSided);
  type.add("point_size", &OkMaterial::pointSize).range(0, 1024);
  type.add("casts_shadow", &OkMaterial::castsShadow);
  type.add("full_detail", &OkMaterial::fullDetail);
  type.add("uniforms", &OkMaterial::uniforms);
  type.add("displacement", &OkMaterial::displacement).range(0, 1e9);
}
