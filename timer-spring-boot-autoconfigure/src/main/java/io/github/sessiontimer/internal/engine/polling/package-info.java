/** Decides how much to claim, sends the polls, and takes in their replies. */
@NullMarked
package io.github.sessiontimer.internal.engine.polling;

import org.jspecify.annotations.NullMarked;
