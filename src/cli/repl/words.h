#include "cli/words.h"
