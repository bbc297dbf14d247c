.PHONY: demo generate test limits latest lint conformance deployment bench

LINT_VERSION := v2.15.0
# Installed by version, so that its dependencies stay out of go.mod.
LINT := $(CURDIR)/.cache/golangci-lint-$(LINT_VERSION)/golangci-lint

demo:
	go generate ./tooldefs
	go run ./cmd/demo

generate:
	go generate ./...

# A module of its own, so that users' builds do not select OpenTelemetry's SDK.
SDKTEST := inventory/otelmcp/sdktest

# The tests that build users' modules take their dependencies from the module cache.
test:
	go mod download
	go test $(TESTFLAGS) ./...
	go -C $(SDKTEST) test $(TESTFLAGS) ./...

# The tests that go past each stated limit, with 512 MiB of memory. Needs Linux's prlimit.
CAPPED := GOMEMLIMIT=400MiB go test -short -exec "prlimit --data=536870912"
limits:
	$(CAPPED) ./inventory/... ./tooldefs/... ./internal/... ./gen/... ./cmd/ghserver ./cmd/invgen/internal/...
	$(CAPPED) -run TestScripts/limits ./cmd/invgen

# Each direct requirement at its newest. "go get -u" would also ask a proxy for invgen itself.
NEWEST := {{if not (or .Main .Indirect .Replace)}}{{.Path}}@latest{{end}}

# Tests a copy of the tracked files against the newest of every dependency, which users' upgrades select.
# It skips only the test that our requirements are old.
latest:
	copy=$$(mktemp -d) && trap 'rm -rf "$$copy"' EXIT && \
	git ls-files -z | xargs -0 tar -cf - | tar -xf - -C "$$copy" && cd "$$copy" && \
	git init -q && git add -A && go get -u -t ./... && go mod tidy && \
	(cd $(SDKTEST) && go mod tidy && go get $$(go list -m -f '$(NEWEST)' all) && go mod tidy) && \
	git diff -- '*go.mod' && $(MAKE) test TESTFLAGS="$(TESTFLAGS) -skip=TestInstall/host"

lint: $(LINT)
	go vet -tags conformance,deployment ./...
	$(LINT) run --build-tags conformance,deployment
	cd $(SDKTEST) && go vet ./... && $(LINT) run
	cd bench && go vet ./... && $(LINT) run

$(LINT):
	GOBIN="$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

# Needs Node 22.
conformance:
	go test -tags conformance -count=1 ./conformance

# The real parts of docs/deployment.md. Needs micromamba, to install them with.
PARTS := $(CURDIR)/.cache/deployment
deployment: $(PARTS)/bin/gitea
	PATH="$(PARTS)/bin:$$PATH" go test -tags conformance,deployment -count=1 -timeout=30m -run=Deployment $(TESTFLAGS) ./conformance

$(PARTS)/bin/gitea:
	micromamba create --quiet --yes --prefix "$(PARTS)" --override-channels --channel conda-forge gitea=1.25.5 nginx=1.31 nodejs=22

bench:
	cd bench && go run ./run $(BENCHFLAGS)
