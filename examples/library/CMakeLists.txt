# Each example uses only the public headers. test/commands/examples.test runs
# them.
foreach(example custom-building custom-data custom-format)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE Bough::bough)
  set_target_properties(${example} PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()
