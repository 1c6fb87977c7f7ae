package io.github.sessiontimer.benchmarks.harness;

/** The way from a system to its Redis. */
enum Route {
    LOOPBACK,
    /** Through a {@link DelayProxy}. */
    NETWORK,
    NETWORK_WITH_TLS,
    /** Through a proxy that is so slow that the time of a call tells its round trips. */
    SLOW_NETWORK
}
