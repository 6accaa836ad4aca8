package kernel

import "golang.org/x/sys/cpu"

// Both tiles multiply signed bytes, so they take 128 from each input.
func integerVersions() []integerStep {
	versions := []integerStep{plainIntegers, {name: "NEON", tile: tileNEON, offset: 128}}
	if cpu.ARM64.HasASIMDDP {
		versions = append(versions, integerStep{name: "NEON dot product", tile: tileDotProduct, offset: 128})
	}
	return versions
}

//go:noescape
func tileNEON(out *float32, outStride int, in, weights *int32, words int, ahead *int32)

//go:noescape
func tileDotProduct(out *float32, outStride int, in, weights *int32, words int, ahead *int32)
