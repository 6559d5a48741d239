find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
find_package(OpenSceneGraph REQUIRED COMPONENTS osgViewer osgUtil osgGA)
find_package(embree 3 REQUIRED)
find_package(SFML 2 REQUIRED COMPONENTS graphics)

add_library(bench_common OBJECT Workloads.cpp Measure.cpp)
ok_own_target(bench_common)
target_link_libraries(bench_common PUBLIC glm::glm)

function(ok_add_benchmark name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(bench_${name} ${arg_SOURCES})
  ok_own_target(bench_${name})
  target_link_libraries(bench_${name} PRIVATE bench_common ${arg_LIBRARIES})
endfunction()

ok_add_benchmark(okengine SOURCES OkEngineBench.cpp LIBRARIES OkEngine::OkEngine)
ok_add_benchmark(parts SOURCES GameParts.cpp LIBRARIES OkEngine::OkEngine)
ok_add_benchmark(look SOURCES Look.cpp LIBRARIES OkEngine::OkEngine)
target_compile_definitions(bench_look PRIVATE OK_GALLERY_ASSETS="${PROJECT_SOURCE_DIR}/apps/gallery/assets")
ok_add_benchmark(sfml SOURCES Sfml.cpp LIBRARIES sfml-graphics OpenGL::OpenGL)
ok_add_benchmark(gl SOURCES HandWrittenGl.cpp PeerContext.cpp LIBRARIES OpenGL::OpenGL OpenGL::EGL)
ok_add_benchmark(osg SOURCES OpenSceneGraph.cpp PeerContext.cpp LIBRARIES ${OPENSCENEGRAPH_LIBRARIES} OpenGL::OpenGL OpenGL::EGL)
ok_add_benchmark(embree SOURCES Embree.cpp LIBRARIES embree)
ok_add_benchmark(png SOURCES Png.cpp $<TARGET_OBJECTS:ok_stb> LIBRARIES OkEngine::OkEngine ok_stb)

add_custom_target(benchmarks DEPENDS bench_okengine bench_gl bench_osg bench_embree bench_png bench_parts bench_look bench_sfml
                                     viewer game)
