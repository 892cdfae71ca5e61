# The build itself is in CMakeLists.txt, and the steps of each target are in tools/.
PREFIX ?= /usr/local
DEVICE ?= cpu

.PHONY: all demo install plugin plugin-cuda test lint test-c test-r test-install test-device
.PHONY: test-ports test-cran format bench bench-sampling fuzz distilgpt2 clean
.NOTPARALLEL:

all:
	@tools/build.sh release

demo:
	@tools/build.sh release example_logistic
	@tools/plugin.sh cpu || echo "XLA's plugin could not be installed."
	@build/release/examples/logistic examples/data/infert.safetensors

install: all
	cmake --install build/release --prefix "$(PREFIX)"

plugin:
	@tools/plugin.sh cpu

plugin-cuda:
	@tools/plugin.sh cuda

lint:
	@tools/lint.sh

format:
	@tools/lint.sh --fix

test test-c test-cran test-install test-r:
	@tools/$@.sh

test-ports:
	@tools/test-ports.sh $(PORTS)

test-device:
	@tools/test-device.sh "$(DEVICE)"

bench fuzz:
	@$@/run.sh

bench-sampling:
	@bench/run.sh sampling

distilgpt2:
	@examples/distilgpt2/run.sh

clean:
	rm -rf build
