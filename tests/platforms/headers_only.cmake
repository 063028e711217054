# Debian has no Dear ImGui, SDL or simdjson for MinGW. With their headers, what needs them can be
# compiled, though not linked. CLI11 and GLM are only headers anyway.
get_filename_component(headers ${CMAKE_CURRENT_LIST_DIR}/../../build/portable/usr/include ABSOLUTE)
foreach(library IN ITEMS imgui SDL2 simdjson CLI11 glm)
    add_library(${library}::${library} INTERFACE IMPORTED)
    target_include_directories(${library}::${library} INTERFACE ${headers})
endforeach()
target_include_directories(imgui::imgui INTERFACE ${headers}/imgui)
target_include_directories(SDL2::SDL2 INTERFACE ${headers}/SDL2)
