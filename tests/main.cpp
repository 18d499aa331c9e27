#define BOOST_TEST_MODULE semisup
#include <boost/test/unit_test.hpp>
