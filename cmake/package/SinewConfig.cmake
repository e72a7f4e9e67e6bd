# find_package(Sinew) gives the target Sinew::sinew.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/SinewTargets.cmake")
