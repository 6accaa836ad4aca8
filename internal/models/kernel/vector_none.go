//go:build !goexperiment.simd || !(amd64 || arm64)

package kernel

func floatVersions() []floatSteps { return []floatSteps{plainFloats} }
