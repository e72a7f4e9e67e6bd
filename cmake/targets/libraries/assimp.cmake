# Assimp's headers. Windows has no Assimp to load, so there the command also carries its readers of FBX, OBJ and BVH.
# Assimp's own build needs libraries that Debian takes out of its source, for formats that Sinew does not read.

set(source "${SOURCES}/assimp")
file(STRINGS "${source}/CMakeLists.txt" project REGEX "^PROJECT\\(Assimp VERSION")
string(REGEX MATCH "([0-9]+)\\.([0-9]+)\\.([0-9]+)" version "${project}")
set(ASSIMP_VERSION_MAJOR ${CMAKE_MATCH_1})
set(ASSIMP_VERSION_MINOR ${CMAKE_MATCH_2})
set(ASSIMP_VERSION_PATCH ${CMAKE_MATCH_3})
set(ASSIMP_PACKAGE_VERSION 0)
set(GIT_COMMIT_HASH 0)
file(COPY "${source}/include/assimp" DESTINATION "${headers}")
configure_file("${source}/include/assimp/config.h.in" "${headers}/assimp/config.h")
list(APPEND libraries ASSIMP)
if(NOT WIN32)
  add_library(ASSIMP INTERFACE)
  target_include_directories(ASSIMP INTERFACE "${headers}")
  return()
endif()

configure_file("${source}/revision.h.in" assimp/revision.h)
file(COPY /usr/include/utf8cpp/ DESTINATION assimp FOLLOW_SYMLINK_CHAIN)

set(unwanted ASSIMP_BUILD_NO_EXPORT ASSIMP_BUILD_NO_OWN_ZLIB)
foreach(registry ImporterRegistry PostStepRegistry)
  file(READ "${source}/code/Common/${registry}.cpp" text)
  string(REGEX MATCHALL "ASSIMP_BUILD_NO_[A-Z0-9_]+" switches "${text}")
  list(APPEND unwanted ${switches})
endforeach()
# Leaving out ARMATUREPOPULATE would change the layout of public structs.
list(FILTER unwanted EXCLUDE REGEX "_NO_(FBX|OBJ|BVH|TRIANGULATE|VALIDATEDS|ARMATUREPOPULATE)_")

# Most of a file's compile time is in its headers, so each group is compiled as one. They are split where names clash.
add_library(ASSIMP STATIC)
set_target_properties(ASSIMP PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP CXX_STANDARD 17)
function(add_group group folder)
  list(TRANSFORM ARGN REPLACE ".+" "${source}/code/${folder}/\\0.cpp")
  target_sources(ASSIMP PRIVATE ${ARGN})
  set_source_files_properties(${ARGN} PROPERTIES UNITY_GROUP ${group})
endfunction()
add_group(common Common Assimp AssertHandler Base64 BaseImporter BaseProcess Compression CreateAnimMesh Exceptional IOSystem
  Importer ImporterRegistry PostStepRegistry SceneCombiner ScenePreprocessor SkeletonMeshBuilder SpatialSort Version
  material scene)
add_group(common CApi CInterfaceIOWrapper)
add_group(common Material MaterialSystem)
add_group(common PostProcessing ArmaturePopulate ConvertToLHProcess ProcessHelper TriangulateProcess ValidateDataStructure)
add_group(windows Common DefaultIOStream DefaultIOSystem DefaultLogger)
add_group(fbx AssetLib/FBX FBXAnimation FBXBinaryTokenizer FBXConverter FBXDeformer FBXDocument FBXDocumentUtil FBXMaterial
  FBXMeshGeometry FBXModel FBXNodeAttribute FBXProperties FBXTokenizer FBXUtil)
add_group(fbx_parser AssetLib/FBX FBXParser FBXImporter)
add_group(obj AssetLib/Obj ObjFileImporter ObjFileMtlImporter ObjFileParser)
add_group(bvh AssetLib/BVH BVHLoader)
target_compile_options(ASSIMP PRIVATE -O1)
target_compile_definitions(ASSIMP PRIVATE ${unwanted})
target_include_directories(ASSIMP PUBLIC "${headers}" PRIVATE "${source}" "${source}/code" "${PROJECT_BINARY_DIR}/assimp")
target_link_libraries(ASSIMP PRIVATE z stdc++)
add_licence(Assimp "${source}/LICENSE")
add_licence(UTF8-CPP /usr/share/doc/libutfcpp-dev/copyright)
add_licence(zlib /usr/share/doc/libz-mingw-w64-dev/copyright)
