name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    # Debian, where .ci/run knows how to install a browser and the linters.
    container: rust:1.95-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update && apt-get install --yes nodejs npm python3-venv
      - run: rustup component add clippy rustfmt
      - run: bash .ci/run
