/* The least that SDL's headers need to know about a system. */
#pragma once

#include "SDL_platform.h"

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
