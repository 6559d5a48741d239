#include <OkEngine/scene/Environment.h>

void okDescribe(OkFields<OkEnvironment> &type) {
  type.name("Environment");
  type.add("sun_direction", &OkEnvironment::sunDirection);
  type.add("sun_color", &OkEnvironment::sunColor);
  type.add("sun_intensity", &OkEnvironment::sunIntensity);
  type.add("shadow_distance", &OkEnvironment::shadowDistance);
  type.add("sky_color", &OkEnvironment::skyColor);
  type.add("horizon_color", &OkEnvironment::horizonColor);
  type.add("ground_color", &OkEnvironment::groundColor);
  type.add("ambient_intensity", &OkEnvironment::ambientIntensity);
  type.add("sky_image_intensity", &OkEnvironment::skyImageIntensity);
  type.add("sky_image_rotation", &OkEnvironment::skyImageRotation);
  type.add("show_sky", &OkEnvironment::showSky);
  type.add("background", &OkEnvironment::background);
  type.add("fog_start", &OkEnvironment::fogStart);
  type.add("fog_end", &OkEnvironment::fogEnd);
}
