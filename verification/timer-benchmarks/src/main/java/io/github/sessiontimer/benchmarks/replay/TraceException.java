package io.github.sessiontimer.benchmarks.replay;

/** A trace that cannot be read. Its message is meant for whoever made the file. */
final class TraceException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    TraceException(String message) {
        super(message);
    }

    TraceException(String message, Throwable cause) {
        super(message, cause);
    }
}
