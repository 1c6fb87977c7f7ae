/**
 * Judges a history. It knows the promises, and none of the library's code. These are the rules behind each {@code
 * Finding}:
 *
 * <ul>
 *   <li>Lost: a timer was started, no stop or restart ended it, and no handler returned for its last stage or asked for a
 *       dead letter. A later start is no excuse, nor is its handler's own stop. Or a call found it gone too soon.
 *   <li>Early: a handler began before its deadline, or before an owed delivery had ended. Or the deadline was sooner than
 *       the start, the stage and the pauses allow.
 *   <li>Late: a handler began more than the tolerance after its deadline, or after {@code Fault.holdsBackUntil}.
 *   <li>After a stop: a handler ran after STOPPED, RESTARTED or NOT_FOUND, more than one ran after FIRING, or one was
 *       current after any of them. A handler that outlasts a stop within the guarantee's limit is counted apart.
 *   <li>Revived: a reschedule or fireNow led to a delivery of a stopped timer, or of a handled stage.
 *   <li>While paused: a handler began between a pause and its resume, other than one that was already claimed.
 *   <li>Unexplained repeat: the delivery before it did not throw or outlast a shutdown, and no fault that can cost a lease
 *       struck within a second of it.
 *   <li>Unexplained attempt: the first delivery is not attempt 1, and no fault can have stranded a claim.
 *   <li>Wrong event: a repeat has another event id, two timeouts share one, or the payload is not that of the start.
 *   <li>Never started: a delivery belongs to no start, to a stage that was skipped or ended, or to a start that certainly
 *       failed.
 *   <li>Wrong order: a numbered call answered STALE when it should not have, or the reverse.
 *   <li>Half a change: a change reached one of its timers and not the other.
 *   <li>Wrong answer: the timer's state rules the answer out, or a call failed with anything but an outage.
 *   <li>Stored data: 90 s after every listed timer was stopped, a key, a member or a field still names a session.
 * </ul>
 */
@NullMarked
package io.github.sessiontimer.benchmarks.soak.check;

import org.jspecify.annotations.NullMarked;
