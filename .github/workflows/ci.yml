name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    # Ubuntu has Chromium only as a snap. DSH's sandbox needs namespaces, hence the privilege.
    container:
      image: python:3.11-bookworm
      options: --privileged
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: bash .ci/run
