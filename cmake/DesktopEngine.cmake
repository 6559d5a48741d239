# What the engine links on a desktop.
target_link_libraries(OkEngine PUBLIC glm::glm PRIVATE glfw Threads::Threads ${CMAKE_DL_LIBS} ${OK_LIBDEFLATE} ${OK_AUDIO_LINK_LIBRARIES}
                                                       ${OK_UTF8PROC_LINK_LIBRARIES} ${OK_MESHOPTIMIZER} ${OK_JPEG_LINK_LIBRARIES}
                                                       ${OK_FONT_READERS_LINK_LIBRARIES})
if(OK_HAS_DRACO)
  target_compile_definitions(OkEngine PRIVATE OK_WITH_DRACO)
  target_include_directories(OkEngine SYSTEM PRIVATE ${OK_DRACO_DIR})
  target_link_libraries(OkEngine PRIVATE ${OK_DRACO})
endif()
# Dear ImGui is linked here alone and exported, so that apps share the engine's copy of its state.
if(OK_IMGUI_FOUND)
  target_link_libraries(OkEngine PRIVATE ${OK_IMGUI_ARCHIVE})
else()
  target_sources(OkEngine PRIVATE $<TARGET_OBJECTS:ok_imgui>)
endif()
foreach(part ok_glad ok_stb ok_tinygltf ok_tinyobj)
  target_sources(OkEngine PRIVATE $<TARGET_OBJECTS:${part}>)
  target_link_libraries(OkEngine PRIVATE $<BUILD_INTERFACE:${part}>)
endforeach()

if(WIN32)
  target_link_libraries(OkEngine PRIVATE imm32)
elseif(APPLE)
  target_link_libraries(OkEngine PRIVATE "-framework AppKit")
elseif(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  find_package(OpenGL REQUIRED COMPONENTS EGL)
  find_package(X11 REQUIRED)
  target_link_libraries(OkEngine PRIVATE OpenGL::EGL X11::X11)
  ok_cxx_library_option(cxx_library)
  target_link_options(OkEngine PUBLIC $<BUILD_INTERFACE:${cxx_library}>)
  # Calls inside the library go direct, and can be inlined.
  target_compile_options(OkEngine PRIVATE -fno-semantic-interposition)
  target_link_options(OkEngine PRIVATE LINKER:-Bsymbolic-functions)
endif()
