name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  run:
    name: ${{ matrix.script }}
    runs-on: ubuntu-latest
    timeout-minutes: 45
    container:
      image: debian:12
      # ThreadSanitizer turns address randomisation off, which Docker's default profile forbids.
      options: --security-opt seccomp=unconfined
    strategy:
      fail-fast: false
      matrix:
        script: [.ci/run, scripts/portability]
    steps:
      - name: Install Git and Python
        run: |
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates git python3
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
      - run: ${{ matrix.script }}
