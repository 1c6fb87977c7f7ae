/** What the configuration says of a timer and its stages, with every default filled in. */
@NullMarked
package io.github.sessiontimer.internal.definition;

import org.jspecify.annotations.NullMarked;
