file(GLOB programs CONFIGURE_DEPENDS c/*.c)
add_executable(bench_worker ${programs})
set_target_properties(bench_worker PROPERTIES OUTPUT_NAME worker)
target_link_libraries(bench_worker swage::swage_static)
