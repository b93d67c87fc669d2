PREFIX ?= /usr/local
BIN := target/release/laneproof
NAME := laneproof-$(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)-$(shell uname -m)

.PHONY: prove test fuzz build z3 tools lint bench install dist

## Build, and prove the examples and the rule corpus.
prove: build
	$(BIN) verify examples/right
	$(BIN) verify corpus/rules --target all

## Install what the tests need, and run them.
test: z3 tools
	cargo test --locked --workspace

## Run each cargo-fuzz target for FUZZ_SECONDS.
FUZZ_SECONDS ?= 60
fuzz: z3
	tools/fuzz $(FUZZ_SECONDS) $(FUZZ_TARGETS)

build: z3
	cargo build --locked --release

z3:
	tools/get-z3

tools:
	tools/get-test-tools

lint: z3
	cargo fmt --all --check
	cargo fmt --check --manifest-path fuzz/Cargo.toml
	cargo clippy --locked --workspace --all-targets -- -D warnings
	cargo clippy --locked --manifest-path fuzz/Cargo.toml --target-dir target --all-targets -- -D warnings

## The benchmarks of docs/performance.md. ALIVE_TV names an alive-tv to run side by side.
bench: z3 tools
	cargo bench --locked --bench speed --bench reduce
	cargo bench --locked -p laneproof-campaign --bench throughput
	cargo run --locked --release -p laneproof-time-to-find

install: build
	tools/install "$(DESTDIR)$(PREFIX)"

## An archive that runs wherever it is unpacked.
dist: build
	rm -rf dist/$(NAME)
	tools/install dist/$(NAME)
	tar -C dist -czf dist/$(NAME).tar.gz $(NAME)
