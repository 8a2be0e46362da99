/* Loads the library under musl, where no .NET runtime is at hand: it must start its threads and catch a panic. */
#include <dlfcn.h>
#include <stddef.h>
#include <stdio.h>

int main(int count, char **arguments) {
    void *library = count == 2 ? dlopen(arguments[1], RTLD_NOW) : NULL;
    if (!library) {
        fprintf(stderr, "%s\n", dlerror());
        return 1;
    }
    enum { OK = 0, PANIC = 7 };
    unsigned char (*start)(size_t) = dlsym(library, "densor_start");
    unsigned char (*panic)(size_t) = dlsym(library, "densor_panic");
    int works = start(2) == OK && panic(1 << 30) == PANIC;
    puts(works ? "linux-musl-x64: loads, starts its pool and catches a planted panic" : "linux-musl-x64: failed");
    return !works;
}
