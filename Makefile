PREFIX ?= $(HOME)/.local
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
TESTFLAGS ?=
GOLANGCI_LINT_VERSION := v2.12.2
GOLANGCI_LINT ?= .cache/golangci-lint-$(GOLANGCI_LINT_VERSION)/golangci-lint

GO_BUILD = CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X git-arbor/pkg/cli.stampedVersion=$(VERSION)'

# A shell leaves the ~ of PREFIX=~/dir as it is, unless it is bash.
prefix = $(DESTDIR)$(PREFIX:~/%=$(HOME)/%)

.PHONY: build install test lint lint-js linter linter-version man demo bench soak dist clean

build:
	$(GO_BUILD) -o bin/git-arbor ./git-arbor

# ALIASES=1 also links arbor and agent-merge.
install: build
	mkdir -p "$(prefix)/bin"
	install -m 755 bin/git-arbor "$(prefix)/bin/git-arbor"
	"$(prefix)/bin/git-arbor" install-extras --prefix "$(prefix)" $(if $(filter-out 0,$(ALIASES)),--aliases)

test:
	go test $(TESTFLAGS) ./...
	@{ command -v chromium || command -v chromium-browser || command -v google-chrome; } >/dev/null || echo "The browser tests were skipped: there is no chromium on PATH."

lint: linter
	@unformatted=$$(gofmt -l git-arbor pkg scripts); test -z "$$unformatted" || { echo "needs gofmt: $$unformatted"; exit 1; }
	go vet ./...
	$(GOLANGCI_LINT) run ./...

# FIX=1 also formats the files.
lint-js: scripts/lint-js/node_modules
	cd scripts/lint-js && node_modules/.bin/biome check --error-on-warnings $(if $(FIX),--write) --config-path . ../../pkg/web/assets/js
	cd scripts/lint-js && node_modules/.bin/tsc

scripts/lint-js/node_modules: scripts/lint-js/package-lock.json
	cd scripts/lint-js && npm ci --no-audit --no-fund --ignore-scripts
	touch $@

linter: $(GOLANGCI_LINT)

linter-version:
	@echo $(GOLANGCI_LINT_VERSION:v%=%)

.cache/golangci-lint-%/golangci-lint:
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$*

# Writes man/ and docs/commands.md from the commands and pkg/cli/manual.
man:
	go run ./git-arbor __generate-manual .

demo: build
	PATH="$(CURDIR)/bin:$$PATH" sh scripts/demo/demo.sh

bench:
	go run ./scripts/bench $(ARGS)

soak:
	go run ./scripts/soak $(ARGS)

# Each archive unpacks to a prefix of its own: bin/ and share/.
dist:
	rm -rf dist
	set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*}; arch=$${platform#*/}; name=git-arbor_$(VERSION:v%=%)_$${os}_$$arch; \
		GOOS=$$os GOARCH=$$arch $(GO_BUILD) -o dist/$$name/bin/git-arbor ./git-arbor; \
		go run ./git-arbor install-extras --prefix dist/$$name >/dev/null; \
		cp -R README.md docs dist/$$name; \
		tar -C dist -czf dist/$$name.tar.gz $$name; \
		rm -r dist/$$name; \
	done
	cd dist && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) *.tar.gz >checksums.txt

clean:
	rm -rf bin dist .cache
