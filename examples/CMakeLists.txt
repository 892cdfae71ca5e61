# Each C file is a program: logistic.c is example_logistic.
file(GLOB programs CONFIGURE_DEPENDS *.c)
foreach(program ${programs})
  get_filename_component(name ${program} NAME_WE)
  add_executable(example_${name} ${program})
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(example_${name} swage::swage_static)
endforeach()
