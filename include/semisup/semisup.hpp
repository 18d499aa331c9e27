#pragma once

// The core: it needs Eigen and the standard library alone. Include model/zca.hpp, io/ and
// observe/ yourself when you want them.
#include <semisup/data/split.hpp>
#include <semisup/presets.hpp>
#include <semisup/trainer.hpp>
