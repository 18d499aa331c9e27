#define BOOST_TEST_MODULE semisup
#include <boost/test/included/unit_test.hpp>
