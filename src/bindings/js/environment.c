/* Expat asks for its debugging switches, and wasi-libc would exit on finding no environment. */
#include <stdlib.h>

char *getenv(const char *name)
{
    (void)name;
    return NULL;
}
