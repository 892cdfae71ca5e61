# A user's project. tools/test-install.sh copies it out of the checkout, and adds gradient.cpp.
cmake_minimum_required(VERSION 3.18)
project(user LANGUAGES C CXX)
find_package(swage 0.1 REQUIRED)

foreach(language c cpp)
  add_executable(cmake_shared_${language} gradient.${language})
  target_link_libraries(cmake_shared_${language} swage::swage)
  add_executable(cmake_static_${language} gradient.${language})
  target_link_libraries(cmake_static_${language} swage::swage_static)
endforeach()
