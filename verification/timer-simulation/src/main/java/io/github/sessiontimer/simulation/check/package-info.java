/**
 * What docs/guarantees.md promises, as checks. It is told of calls, claims, handlers and settlements in its own terms, and
 * uses nothing of the library but its public result types. Times and spans are in microseconds.
 */
package io.github.sessiontimer.simulation.check;
