package io.github.sessiontimer.benchmarks.harness;

/** The way from a system to its Redis. */
enum Route {
    LOOPBACK,
    /** Through a {@link DelayProxy}. */
    NETWORK,
    NETWORK_WITH_TLS
}
