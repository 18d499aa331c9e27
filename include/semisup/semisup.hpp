#pragma once

// The core: it needs Eigen and the standard library alone. Include model/zca.hpp, io/ and
// observe/ yourself when you want them.
#include <semisup/data/split.hpp>
#include <semisup/exported.hpp>
#include <semisup/fast_preset.hpp>
#include <semisup/model/multinomial_mixture.hpp>
#include <semisup/presets.hpp>
#include <semisup/strategy/cluster_then_label.hpp>
#include <semisup/strategy/co_training.hpp>
#include <semisup/strategy/em.hpp>
#include <semisup/strategy/fix_match.hpp>
#include <semisup/strategy/gan.hpp>
#include <semisup/strategy/graph_smoothing.hpp>
#include <semisup/strategy/harmonic.hpp>
#include <semisup/strategy/label_spreading.hpp>
#include <semisup/strategy/labels_only.hpp>
#include <semisup/strategy/mean_teacher.hpp>
#include <semisup/strategy/pi_model.hpp>
#include <semisup/strategy/poisson.hpp>
#include <semisup/strategy/self_training.hpp>
#include <semisup/strategy/temporal_ensembling.hpp>
#include <semisup/strategy/tsvm.hpp>
#include <semisup/strategy/vat.hpp>
#include <semisup/trainer.hpp>
