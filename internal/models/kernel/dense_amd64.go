package kernel

import "golang.org/x/sys/cpu"

func integerVersions() []integerStep {
	versions := []integerStep{plainIntegers}
	if cpu.X86.HasAVX2 {
		versions = append(versions, integerStep{name: "AVX2", tile: tileAVX2})
	}
	if cpu.X86.HasAVX2 && cpu.X86.HasAVXVNNI {
		versions = append(versions, integerStep{name: "AVX-VNNI", tile: tileAVXVNNI})
	}
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512VNNI {
		versions = append(versions, integerStep{name: "AVX-512 VNNI", tile: tileAVX512})
	}
	return versions
}

//go:noescape
func tileAVX2(out *float32, outStride int, in, weights *int32, words int, ahead *int32)

//go:noescape
func tileAVXVNNI(out *float32, outStride int, in, weights *int32, words int, ahead *int32)

//go:noescape
func tileAVX512(out *float32, outStride int, in, weights *int32, words int, ahead *int32)
