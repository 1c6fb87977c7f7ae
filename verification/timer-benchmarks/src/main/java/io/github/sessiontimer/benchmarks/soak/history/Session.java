package io.github.sessiontimer.benchmarks.soak.history;

import java.util.List;

/** All that happened to one session id: its calls in order, and its deliveries in any. */
public record Session(String id, List<Call> calls, List<Delivery> deliveries) {}
