// Package suite holds the tests and benchmarks that drive the whole product, from
// source text to printed results.
//
// Most tests run each program in several ways, which must agree. These flags of
// go test choose among the ways, and among the random programs:
//
//	-ways PATTERN  only the ways whose name matches
//	-programs N    how many random programs each property takes
//	-seed N        the seed of the first of them
package suite
