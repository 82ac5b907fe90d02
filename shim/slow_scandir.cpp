// The smallest useful shim: every scandir64 takes a second longer.
//
//     LD_PRELOAD=build/lib/libslow-scandir.so build/bin/poollabd
//
// The dynamic linker searches a preloaded library first, so the program's calls land here.
#include <dirent.h>
#include <dlfcn.h>
#include <unistd.h>

using Filter = int (*)(const dirent64*);
using Compare = int (*)(const dirent64**, const dirent64**);

extern "C" [[gnu::visibility("default")]]
int scandir64(const char* path, dirent64*** names, Filter filter, Compare compare) {
  // RTLD_NEXT finds the definition that this one hides: libc's.
  auto* const real = reinterpret_cast<decltype(&scandir64)>(dlsym(RTLD_NEXT, "scandir64"));
  sleep(1);
  return real(path, names, filter, compare);
}
