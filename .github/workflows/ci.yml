name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    name: ${{ matrix.name }} on JDK ${{ matrix.java }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: All tests, java: 17, command: scripts/test }
          - { name: All tests, java: 25, command: scripts/test }
          - { name: Spring Boot 4, java: 17, command: scripts/test --boot-4 }
          - { name: Spring Boot 4, java: 25, command: scripts/test --boot-4 }
          - { name: "Redis, Valkey and MySQL versions", java: 17, command: scripts/test --matrix }
          - { name: Install in a new project, java: 17, command: scripts/check-install }
          - { name: Reproducible build, java: 17, command: scripts/check-reproducible }
          - { name: Alerts and dashboard, java: 17, command: scripts/check-monitoring }
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # The releases are built from history.
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: ${{ matrix.java }}
          cache: maven
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: ${{ matrix.command }}
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: test-reports-${{ strategy.job-index }}
          path: "**/target/surefire-reports"
