#pragma once

#include <functional>
#include <semisup/backend/cudnn/calls.hpp>
#include <span>

// The simulated GPU's memory. Mixing it up with the host's fails here as it would on a real one.
namespace semisup::test {

/// Zero-filled. Touching it outside as_device() is a segmentation fault.
cudnn::Block allocate_hidden(std::uint64_t bytes);

void as_device(const std::function<void()>& work);

/// Whether any aligned word is the address of memory that is not the simulated GPU's.
bool holds_host_pointer(std::span<const std::byte> object);

}  // namespace semisup::test
