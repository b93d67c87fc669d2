# A gate for pull requests to an LLVM tree, for GitHub Actions: copy it to .github/workflows/laneproof.yml, and set the
# variable LANEPROOF_URL to laneproof's repository. docs/reviewing.md explains the steps.
name: laneproof

on:
  pull_request:
    paths: ["llvm/lib/**", "llvm/include/**", "llvm/test/**"]

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-24.04
    env:
      TARGET_FLAGS: -mtriple=aarch64 -global-isel
    steps:
      # The merge of the request, and the commit that it is merged into.
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2

      - name: Install laneproof
        env:
          URL: ${{ vars.LANEPROOF_URL }}
        run: |
          sudo apt-get update
          sudo apt-get install --yes lld ninja-build python3-pip qemu-user
          cargo install --locked --git "$URL" laneproof

      - name: Build the compiler without the patch, and with it
        run: |
          patched=$(git rev-parse HEAD)
          git checkout --quiet HEAD^1
          cmake -S llvm -B build -G Ninja -DCMAKE_BUILD_TYPE=Release -DLLVM_ENABLE_ASSERTIONS=ON \
            -DLLVM_TARGETS_TO_BUILD="AArch64;AMDGPU;X86" -DLLVM_USE_LINKER=lld
          ninja -C build opt llc
          mkdir baseline results
          cp build/bin/opt build/bin/llc baseline/
          git checkout --quiet "$patched"
          ninja -C build opt llc

      - name: Check the tests that the patch adds or changes
        run: |
          mapfile -d '' tests < <(git diff -z --name-only --diff-filter=d HEAD^1 -- \
            'llvm/test/*.ll' 'llvm/test/*.mir' ':!*/Inputs/*')
          [ "${#tests[@]}" -gt 0 ] || exit 0
          touch laneproof-known.txt
          laneproof validate "${tests[@]}" --llvm-bin build/bin --baseline baseline \
            --known laneproof-known.txt --answered 80 --summary results/tests.json --junit results/tests.xml

      - name: Look for what the patch breaks
        if: ${{ !cancelled() }}
        run: |
          read -ra flags <<< "$TARGET_FLAGS"
          laneproof fuzz --out results/found --time 600 --baseline baseline/llc \
            --summary results/fuzz.json --junit results/fuzz.xml -- build/bin/llc "${flags[@]}"

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: laneproof
          path: results
