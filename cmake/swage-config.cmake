# Defines swage::swage, the shared library, and swage::swage_static.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/swage-targets.cmake)
