//go:build goexperiment.simd

package models

// builtWithSIMD reports whether the float32 steps' vector versions are compiled in.
const builtWithSIMD = true
