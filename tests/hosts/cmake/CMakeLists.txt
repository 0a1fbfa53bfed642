# A user's project. The tests copy it out of the checkout, with the first program of docs/c.md.
cmake_minimum_required(VERSION 3.10)
project(first C)

find_package(trigex 3 QUIET)
if(trigex_FOUND)
  message(FATAL_ERROR "This release claims to be version 3")
endif()
find_package(trigex 1.0 REQUIRED)

add_executable(first first.c)
target_link_libraries(first trigex::trigex)

if(NOT WIN32)
  add_executable(first-static first.c)
  target_link_libraries(first-static trigex::static)
endif()
