#include "cli/topics.h"
