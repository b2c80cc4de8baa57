module github.com/cwviz/cwviz/wfparse

go 1.26.0

require (
	github.com/cwviz/cwviz/vizgraph v0.1.0
	github.com/dop251/goja v0.0.0-20261118204651-8dfece3d1e1d
	github.com/matryer/is v1.4.1
)

require (
	github.com/tidwall/match v1.1.1 // indirect
	github.com/tidwall/pretty v1.3.0 // indirect
)

require (
	github.com/dlclark/regexp2/v2 v2.11.0 // indirect
	github.com/go-sourcemap/sourcemap v2.1.3+incompatible // indirect
	github.com/google/pprof v0.0.0-20230207041349-798e818bf904 // indirect
	github.com/tidwall/gjson v1.21.0
	golang.org/x/text v0.43.0 // indirect
	gopkg.in/yaml.v3 v3.0.1 // indirect
)
