/** Replays recorded chats through the starter, and compares its timeouts with those that the record implies. */
@NullMarked
package io.github.sessiontimer.benchmarks.replay;

import org.jspecify.annotations.NullMarked;
