file(GLOB sources CONFIGURE_DEPENDS *.cpp)
target_sources(bough_lib PRIVATE ${sources})
