// Descriptors reach their names although gigabytes lie between the sections of
// small data and those of large data. Here nearly everything counts as large.
char huge[3ul << 30];
__attribute__((noinline)) void a_function_with_a_long_name(unsigned long index) { huge[index]++; }
int main(int argc, char **argv) { a_function_with_a_long_name(sizeof huge - argc); }

// REQUIRES: x86_64
// DEFINE: %{medium} = -O2 -mcmodel=medium -mlarge-data-threshold=16
// RUN: %exact "%{medium}" "%{medium} -fPIC" "%{medium} -fuse-ld=lld" "-O2 -mcmodel=large -fuse-ld=lld"
// CALLS: main 1
// CALLS: main;a_function_with_a_long_name 1
