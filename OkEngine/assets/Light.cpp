#include <OkEngine/assets/Light.h>

void okDescribe(OkFields<OkLightType> &type) {
  type.name("LightType");
  type.add("point", OkLightType::Point);
  type.add("spot", OkLightType::Spot);
  type.add("directional", OkLightType::Directional);
}

void okDescribe(OkFields<OkLight> &type) {
  type.name("Light");
  type.add("type", &OkLight::type);
  type.add("color", &OkLight::color).range(0, 1);
  type.add("intensity", &OkLight::intensity).range(0, 1e12);
  type.add("range", &OkLight::range).range(0, 1e12);
  type.add("inner_deg", &OkLight::innerDegrees).range(0, 90);
  type.add("outer_deg", &OkLight::outerDegrees).range(0, 90);
}
