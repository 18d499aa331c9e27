#include "traces.hpp"

namespace semisup::test {

Trace cpu_network_trace(const NetworkCase& given) { return network_trace(EigenCpu{}, given); }
Trace cpu_rule_trace() { return rule_trace(EigenCpu{1}); }
Trace cpu_saas_trace(const SaasCase& given) { return saas_trace(EigenCpu{1}, given); }
Trace cpu_consistency_trace() { return consistency_trace(EigenCpu{1}); }

}  // namespace semisup::test
