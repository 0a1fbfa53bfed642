#include "cli/status.h"
