module github.com/xgeval/xgeval

go 1.27.0

ignore node_modules

require (
	github.com/agnivade/levenshtein v1.2.2
	github.com/andybalholm/brotli v1.4.0
	github.com/klauspost/compress v1.21.1
	github.com/parquet-go/bitpack v1.1.1
	github.com/parquet-go/parquet-go v0.34.2
	github.com/pierrec/lz4/v4 v4.2.1
	github.com/spf13/cobra v1.10.2
	github.com/spf13/pflag v1.1.0
	github.com/stretchr/testify v1.12.1
	github.com/tetratelabs/wazero v1.12.0
	golang.org/x/sys v0.51.0
	golang.org/x/term v0.49.0
	golang.org/x/text v0.45.0
	gorgonia.org/cu v0.9.6
)

require (
	github.com/google/uuid v1.6.0 // indirect
	github.com/inconshreveable/mousetrap v1.1.0 // indirect
	github.com/pkg/errors v0.9.1 // indirect
	go.yaml.in/yaml/v3 v3.0.6 // indirect
)
