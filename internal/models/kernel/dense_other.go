//go:build !amd64 && !arm64

package kernel

func integerVersions() []integerStep { return []integerStep{plainIntegers} }
