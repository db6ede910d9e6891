# cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.20)
project(example C)
find_package(foldjit REQUIRED)

# Kernels that are compiled ahead of time. The program needs nothing of foldjit to run.
foldjit_add_kernels(kernels brightness.c OPTIONS --require-vector)
add_executable(ahead ahead.c)
target_link_libraries(ahead PRIVATE kernels)

# A program that compiles its kernels as it runs.
add_executable(nearest ../nearest.c)
target_link_libraries(nearest PRIVATE foldjit::foldjit)
