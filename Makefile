# .ci/run calls most of these targets: see docs/contributing.md.

TOOLS     ?= bin
FUZZTIME  ?= 20000x
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
VERSION   ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
DIST      ?= dist
BENCH     ?=
# The commit whose API must keep working.
RELEASED  ?= f69011303c93af0191fa981a4ea796f39ea4128b

GOLANGCI_LINT := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
ACTIONLINT    := github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
TAGS          := bench,browser,realfuzz,whole

.PHONY: test whole race long fuzz realfuzz browser bench planted bench-test lint vet32 tools api-check dist

test:
	go test ./...

whole:
	RINGCHECK_WHOLE=1 go test -tags whole -timeout 30m ./...

# Only the library's concurrent parts: under the detector, everything takes ten minutes.
race:
	RINGCHECK_WHOLE= go test -tags whole -race -short -timeout 30m ./fuzz ./internal/base/watch
	RINGCHECK_WHOLE= go test -tags whole -race -short -timeout 30m -run 'Cores|Cancel|Panic|Shards|Parallel' ./internal/prove/exact ./internal/search ./internal/output/record

long:
	RINGCHECK_LONG=1 go test -tags bench,whole -timeout 0 ./...

# A count, not a duration: golang/go#75804 can fail a timed run spuriously.
fuzz:
	.ci/fuzz $(FUZZTIME)

realfuzz:
	go test -tags bench,realfuzz -run RealFuzz $$(grep -rl --include='*_test.go' '^//go:build realfuzz' . | xargs -n1 dirname | sort -u)

browser:
	go test -tags browser ./internal/output/render ./internal/output/curve

bench:
	go run -tags bench ./bench $(BENCH)
	go run -tags bench ./bench $(BENCH) -heldout recall drivers baselines shrinking

# The benchmark's catalogue of faults, its disguises and a sample of the mutants, as tests.
planted:
	RINGCHECK_WHOLE=1 go test -timeout 30m -tags bench,whole ./bench/internal/catalogue ./internal/testkit/disguise

bench-test:
	go test -tags bench ./bench ./bench/internal/gofuzz ./bench/internal/plain ./bench/internal/spin

# Constants that overflow an int show only when it has 32 bits.
vet32:
	GOARCH=386 GOOS=linux go vet -tags whole ./...

# golangci-lint runs go vet's checks too.
lint: tools
	go mod tidy -diff
	$(TOOLS)/golangci-lint run --allow-parallel-runners --build-tags $(TAGS) ./... ./.ci/apicheck
	$(TOOLS)/actionlint .github/workflows/*.yml
	@echo "linting the workflow that ringcheck init writes"
	@dir=$$(mktemp -d) && trap 'rm -rf "$$dir"' EXIT && go run ./cmd/ringcheck init "$$dir/new" >/dev/null && \
		$(TOOLS)/actionlint "$$dir/new/.github/workflows/ringcheck.yml"

tools: $(TOOLS)/golangci-lint $(TOOLS)/actionlint

$(TOOLS)/golangci-lint:
	GOBIN=$(abspath $(TOOLS)) go install -ldflags='-s -w' $(GOLANGCI_LINT)

$(TOOLS)/actionlint:
	GOBIN=$(abspath $(TOOLS)) go install -ldflags='-s -w' $(ACTIONLINT)

api-check:
	.ci/api $(RELEASED)

dist:
	.ci/dist $(DIST) $(VERSION) $(PLATFORMS)
