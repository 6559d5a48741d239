if(EMSCRIPTEN)
  set(sources platform/web/Web.cpp platform/web/WebMemory.cpp platform/web/WebWindow.cpp)
elseif(WIN32)
  set(sources platform/os/Windows.cpp platform/os/WindowsProcess.cpp platform/os/WindowsWindow.cpp
              platform/os/WindowsMemory.cpp platform/os/HiddenWindow.cpp platform/os/WindowsMappedFile.cpp
              platform/os/WindowsRenameOnCrash.cpp)
elseif(APPLE)
  set(sources platform/os/Posix.cpp platform/os/PosixProcess.cpp platform/os/Mac.cpp platform/os/AppKit.mm
              platform/os/PosixMemory.cpp platform/os/HiddenWindow.cpp platform/os/PosixMappedFile.cpp
              platform/os/PosixRenameOnCrash.cpp)
else()
  set(sources platform/os/Posix.cpp platform/os/PosixProcess.cpp platform/os/Linux.cpp platform/os/Egl.cpp
              platform/os/PosixMemory.cpp platform/os/X11.cpp platform/os/PosixMappedFile.cpp
              platform/os/PosixRenameOnCrash.cpp)
endif()

if(OK_SHARED)
  add_library(OkEngine SHARED ${sources})
else()
  add_library(OkEngine STATIC ${sources})
endif()
add_library(OkEngine::OkEngine ALIAS OkEngine)
ok_use_internals(OkEngine)
foreach(folder base assets platform input scene audio render ui app core)
  file(GLOB folder_sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/detail/*.cpp)
  if(EMSCRIPTEN)
    list(FILTER folder_sources EXCLUDE REGEX "/(platform/detail/(Desktop.*|Gamepads|Glfw|Headless|Process)|FontFile|CrashRecording|ScenarioAppender).cpp$")
  endif()
  target_sources(OkEngine PRIVATE ${folder_sources})
  list(FILTER folder_sources EXCLUDE REGEX "/AllExtras.cpp$")
  ok_compile_together(OkEngine ${folder} ${folder_sources})
endforeach()
file(GLOB shaders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/render render/shaders/*.glsl)
ok_embed_files(OkEngine ${CMAKE_CURRENT_SOURCE_DIR}/render ${shaders})
set(shader_table "")
foreach(shader ${shaders})
  cmake_path(GET shader STEM LAST_ONLY name)
  string(APPEND shader_table "{\"${name}\",\n#include <${shader}.inc>\n},\n")
endforeach()
file(CONFIGURE OUTPUT embedded/shaders/all.inc CONTENT "${shader_table}")
ok_embed_files(OkEngine ${OK_FONT_DIR} Roboto-Regular.ttf)
set_target_properties(OkEngine PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
                                          VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(OkEngine PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_include_directories(OkEngine SYSTEM PUBLIC $<BUILD_INTERFACE:${OK_GLAD_DIR}/include> $<BUILD_INTERFACE:${OK_IMGUI_DIR}>
                                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/OkEngine/third_party>
                           PRIVATE ${OK_XXHASH_DIR} ${OK_LIBDEFLATE_DIR} ${OK_AUDIO_INCLUDE_DIRS} ${OK_UTF8PROC_INCLUDE_DIRS}
                                   ${OK_MESHOPTIMIZER_DIR} ${OK_JPEG_INCLUDE_DIRS} ${OK_FONT_READERS_INCLUDE_DIRS})
if(EMSCRIPTEN)
  include(${PROJECT_SOURCE_DIR}/cmake/WebEngine.cmake)
else()
  include(${PROJECT_SOURCE_DIR}/cmake/DesktopEngine.cmake)
endif()

# An app built with no build type still gets a fast engine.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  target_compile_options(OkEngine PRIVATE -O2)
endif()

if(OK_WITH_MCP)
  add_subdirectory(side/mcp)
  target_compile_definitions(OkEngine PRIVATE OK_WITH_MCP)
  target_sources(OkEngine PRIVATE $<TARGET_OBJECTS:OkEngineMcp>)
  target_link_libraries(OkEngine PRIVATE ${OK_MCP_LIBRARIES})
endif()

# A game's library goes only with an editor whose public headers are those that it was compiled with.
file(GLOB public_headers CONFIGURE_DEPENDS */*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${public_headers})
set(headers_hash "")
foreach(header ${public_headers})
  file(SHA1 ${header} header_hash)
  string(SHA1 headers_hash "${headers_hash}${header_hash}")
endforeach()
string(SUBSTRING ${headers_hash} 0 8 headers_hash)
set(OK_ENGINE_STAMP ${PROJECT_VERSION}+${headers_hash})
set_target_properties(OkEngine PROPERTIES OK_STAMP ${OK_ENGINE_STAMP} EXPORT_PROPERTIES OK_STAMP)

if(OK_BUILD_APPS)
  add_subdirectory(editor)
endif()
if(OK_BUILD_APPS OR (WIN32 AND NOT CMAKE_CROSSCOMPILING))
  add_subdirectory(side/packaging)
endif()
