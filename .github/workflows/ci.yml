name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "23 5 * * 1"

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    container: python:${{ matrix.python }}-bookworm  # Debian, for its Chromium
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
        # The weekly run ignores the lock file, to learn early what a new release breaks.
        libraries: ["${{ github.event_name == 'schedule' && 'newest' || 'locked' }}"]
        include:
          - { python: "3.11", libraries: lowest }
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run ${{ matrix.libraries }}
