# tare's own benchmarks. `make bench` has those that need a sandbox or a server.
fetch:
  run: cd web && npm ci --ignore-scripts --no-audit --no-fund && touch node_modules/.installed
  inputs: [web/package-lock.json]
build: make build/tare build/tests/programs/read_results
benchmarks:
  - name: start
    run: build/tare --version
  - name: read-go
    setup: seq 5000 | sed 's|.*|BenchmarkCase&-2  1000  &.5 ns/op  16 B/op|' > results.txt
    run: build/tests/programs/read_results go results.txt
  - name: read-google-benchmark
    setup: |
      case='{"name": "BM_Case/&", "iterations": 9, "real_time": &, "cpu_time": &, "time_unit": "ns"}'
      echo "{\"benchmarks\": [$(seq 5000 | sed "s|.*|$case|" | paste -sd,)]}" > results.json
    run: build/tests/programs/read_results google-benchmark results.json
