package io.github.sessiontimer.benchmarks.replay;

import java.time.Duration;

/** One message of a trace, at a time since the trace's own zero. */
record TraceMessage(Duration at, String session, long sequence, boolean fromAgent) {}
