version: 2
project_name: gyrus
builds:
  - main: ./cmd/gyrus
    env: [CGO_ENABLED=0, GOEXPERIMENT=simd, GOTOOLCHAIN=go1.27.3]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
archives:
  - wrap_in_directory: true
    files: [README.md, LICENSE, CHANGELOG.md, docs, examples/README.md, examples/python/*.*, examples/typescript/*.*, deploy/gyrus.service, deploy/gyrusctl]
changelog:
  disable: true
snapshot:
  version_template: "{{ envOrDefault \"VERSION\" .Version }}"
