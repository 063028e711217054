#include <perfring/report.h>
#include <perfring/report.hpp>

#include "c/handles.hpp"

bool perfring_save_report(perfring_profiler* profiler) {
    return profiler != nullptr && perfring::save_report(profiler->inner);
}
