module github.com/xgeval/xgeval/internal/gen

go 1.27.0

require github.com/stretchr/testify v1.12.1

require go.yaml.in/yaml/v3 v3.0.6 // indirect
